package main

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

const commentMarker = "<!-- schemarelease:report -->"

// stageBreak is a pull request that removes the input fifo, in a repository with the given config.
func stageBreak(t *testing.T, config string) *actionstest.Stage {
	t.Helper()
	files := actionstest.Queue("name", "fifo", "delay")
	if config != "" {
		files[".schemarelease.yaml"] = config
	}
	stage := actionstest.New(t, files)
	stage.Push(actionstest.Queue("name", "delay"))
	return stage
}

func runPR(t *testing.T, job actionstest.Job, args ...string) commandtest.Outcome {
	t.Helper()
	outcome := commandtest.Call{Dir: job.Dir, Env: job.Env}.Run(t, newApp, append([]string{"pr"}, args...)...)
	mustLack(t, outcome.Stdout+outcome.Stderr+job.Summary(), githubtest.Token)
	return outcome
}

// onlyComment fails the test unless the pull request has one comment, which has each of parts.
func onlyComment(t *testing.T, stage *actionstest.Stage, parts ...string) string {
	t.Helper()
	if len(stage.Comments) != 1 {
		t.Fatalf("there are %d comments, want 1", len(stage.Comments))
	}
	mustHave(t, stage.Comments[0].Body, parts...)
	return stage.Comments[0].Body
}

func mustHave(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func mustLack(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}

func mustNotWrite(t *testing.T, server *githubtest.Server) {
	t.Helper()
	if writes := server.Writes(); len(writes) > 0 {
		t.Errorf("it wrote: %v", writes)
	}
}

var htmlCode = regexp.MustCompile(`(?s)<code.*?</code>`)

func markdownAsHTML(t *testing.T, markdown string) string {
	t.Helper()
	var out bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestThreePushesLeaveOneComment(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	runPR(t, stage.PullRequest()).Expect(t, 1, "Posted the comment")
	onlyComment(t, stage, "1 breaking change", "`fifo`", "at least `v2.0.0`", "release-note:breaking-change")

	stage.Push(actionstest.Queue("name"))
	runPR(t, stage.PullRequest()).Expect(t, 1, "Updated the comment")
	onlyComment(t, stage, "2 breaking changes")

	stage.Push(actionstest.Queue("name", "fifo", "delay"))
	runPR(t, stage.PullRequest()).Expect(t, 0)
	mustLack(t, onlyComment(t, stage, "No changes"), "fifo")
}

func TestAnUnchangedReportMakesNoWrite(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {checkRun: true, labels: {breaking: breaks}}")
	runPR(t, stage.PullRequest()).Expect(t, 1)
	stage.Requests = nil
	runPR(t, stage.PullRequest()).Expect(t, 1, "up to date")
	mustNotWrite(t, stage.Server)

	stage.Push(actionstest.Files{"README.md": "Hello\n"})
	runPR(t, stage.PullRequest()).Expect(t, 1, "up to date")
	if want := []string{"POST " + githubtest.RepoPath + "/check-runs"}; !slices.Equal(stage.Writes(), want) {
		t.Errorf("a new head wrote %v, want only its check run", stage.Writes())
	}
}

func TestOursIsFoundAmongOtherComments(t *testing.T) {
	t.Parallel()
	for _, login := range []string{github.ActionsLogin, "release-app[bot]", "maintainer"} {
		stage := stageBreak(t, "")
		stage.Login = login
		for i := range 250 {
			stage.AddComment(actionstest.Number, "reviewer", fmt.Sprint("Remark ", i))
		}
		others := []*githubtest.Comment{
			stage.AddComment(actionstest.Number, "reviewer", commentMarker+"\ntheirs"),
			stage.AddComment(actionstest.Number, "other-app[bot]", commentMarker+"\ntheirs"),
			stage.AddComment(actionstest.Number, login, "> "+commentMarker+"\ntheirs"),
			stage.AddComment(actionstest.Number, login, "<!-- schemarelease:report-2 -->\ntheirs"),
		}
		ours := stage.AddComment(actionstest.Number, login, commentMarker+"\nold")
		stage.AddComment(actionstest.Number, login, commentMarker+"\nduplicate")

		runPR(t, stage.PullRequest()).Expect(t, 1)
		mustHave(t, ours.Body, "1 breaking change")
		if !slices.Equal(stage.Comments[250:], append(others, ours)) {
			t.Errorf("%s: the wrong comments are left", login)
		}
		for _, other := range others {
			mustHave(t, other.Body, "theirs")
		}
	}
}

func TestFiveThousandFindingsFitOneComment(t *testing.T) {
	t.Parallel()
	inputs := []string{"name"}
	for i := range 5000 {
		inputs = append(inputs, fmt.Sprintf("größe%04d", i))
	}
	files := actionstest.Queue(inputs...)
	files[".schemarelease.yaml"] = "github: {checkRun: true}"
	stage := actionstest.New(t, files)
	stage.Push(actionstest.Queue("name"))
	job := stage.PullRequest()
	runPR(t, job).Expect(t, 1)

	body := onlyComment(t, stage, "5000 breaking changes", " of 5000 findings", "in the job summary", "Changelog:", "This was shortened")
	if len(body) >= 65536 || len(body) < 50_000 {
		t.Errorf("the comment has %d bytes", len(body))
	}
	if page := markdownAsHTML(t, body); strings.Count(page, "<details>") != strings.Count(page, "</details>") || !strings.Contains(page, "<summary><b>Changelog:</b>") {
		t.Errorf("the comment is not valid Markdown; it ends:\n%s", body[len(body)-2000:])
	}
	mustHave(t, job.Summary(), "größe4999")
	if got := job.Outputs()["breaking"]; got != "5000" {
		t.Errorf("the output breaking is %s", got)
	}
	if len(stage.CheckRuns) != 1 || stage.CheckRuns[0].Output.AnnotationsCount != 200 {
		t.Errorf("the check runs are %d", len(stage.CheckRuns))
	}
}

func TestFaultsKeepTheVerdictAndMakeNoDuplicate(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]githubtest.Fault{
		"429":                  {Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "0"}},
		"403 secondary limit":  {Status: http.StatusForbidden, Header: map[string]string{"Retry-After": "0"}},
		"502 after it's saved": {Status: http.StatusBadGateway, Stored: true},
		"502 before":           {Status: http.StatusBadGateway},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stage := stageBreak(t, "")
			fault.Method, fault.PathSuffix = http.MethodPost, "/comments"
			stage.Inject(fault)
			runPR(t, stage.PullRequest()).Expect(t, 1, "trying again", "Posted the comment")
			onlyComment(t, stage, "1 breaking change")
		})
	}
}

func TestAReadOnlyTokenFallsBackToTheSummary(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {checkRun: true, labels: {breaking: breaks}}")
	stage.FromFork()
	stage.Writable = nil
	job := stage.PullRequest()
	runPR(t, job).Expect(t, 1, "::warning::The comment was not", "pull-requests: write", "checks: write", "forks and Dependabot", "::error file=")
	mustHave(t, job.Summary(), "1 breaking change")

	stage.Push(actionstest.Queue("name", "fifo", "delay", "tags"))
	runPR(t, stage.PullRequest()).Expect(t, 0, "::warning::The comment was not")
	if len(stage.Comments) != 0 {
		t.Error("a comment was stored")
	}
}

func TestRunsThatRace(t *testing.T) {
	t.Parallel()
	t.Run("an older head", func(t *testing.T) {
		stage := stageBreak(t, "github: {labels: {breaking: breaks}}")
		older := stage.PullRequest()
		stage.Push(actionstest.Queue("name", "fifo", "delay"))
		runPR(t, stage.PullRequest()).Expect(t, 0)
		stage.Requests = nil
		runPR(t, older).Expect(t, 1, "left to the newer run")
		mustNotWrite(t, stage.Server)
	})
	for name, want := range map[string]string{"both post": "1 breaking change", "both post, and the other is newer": "the other run"} {
		t.Run(name, func(t *testing.T) {
			stage := stageBreak(t, "")
			stage.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/comments", Before: func() {
				stage.AddComment(actionstest.Number, stage.Login, commentMarker+"\nthe other run")
				if name != "both post" {
					stage.Pull.Head.SHA = "abc123"
				}
			}})
			runPR(t, stage.PullRequest()).Expect(t, 1)
			onlyComment(t, stage, want)
		})
	}
	t.Run("the comment is deleted meanwhile", func(t *testing.T) {
		stage := stageBreak(t, "")
		stage.AddComment(actionstest.Number, stage.Login, commentMarker+"\nold")
		stage.Inject(githubtest.Fault{Method: http.MethodPatch, Before: func() { stage.Comments = nil }})
		runPR(t, stage.PullRequest()).Expect(t, 1)
		onlyComment(t, stage, "1 breaking change")
	})
}

func TestNamesStayInert(t *testing.T) {
	t.Parallel()
	names := []string{"@org/team", "</details>", "a|b", "::error::x", "x\n::error::x", "##[error]x", "<!--", "```"}
	stage := actionstest.New(t, actionstest.Queue(append(names, "name")...))
	change := actionstest.Queue("name")
	change[".schemarelease.yaml"] = `waivers: [{subject: "@org/team", reason: "@org/team </details>\n::error::x"}]`
	stage.Push(change)
	job := stage.PullRequest()
	outcome := runPR(t, job).Expect(t, 1)
	preview := runPR(t, stage.PullRequest(), "--dry-run").Expect(t, 1)

	for _, markdown := range []string{strings.TrimPrefix(onlyComment(t, stage), commentMarker), job.Summary()} {
		page := markdownAsHTML(t, markdown)
		mustHave(t, page, "<code>@org/team</code>", "<code>&lt;/details&gt;</code>", "<code>a|b</code>", "<code>::error::x</code>")
		mustLack(t, htmlCode.ReplaceAllString(page, ""), "@org", "<table", "<!--", "::error")
		if strings.Count(page, "<details>") != strings.Count(page, "</details>") {
			t.Errorf("a fold is closed early:\n%s", page)
		}
	}
	log := outcome.Stdout + outcome.Stderr + preview.Stdout + preview.Stderr
	mustLack(t, log, "##[")
	for line := range strings.Lines(log) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") && !strings.HasPrefix(line, "::error file=") && !strings.HasPrefix(line, "::warning::The waiver") {
			t.Errorf("the log has the command %q", line)
		}
	}
}

func TestAnOrdinaryRunCostsAtMostTenRequests(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {labels: {breaking: breaks}}")
	for _, job := range []func() actionstest.Job{stage.PullRequest, stage.PullRequest, stage.PullRequestTarget} {
		stage.Requests = nil
		stage.Push(actionstest.Queue("name", fmt.Sprint("input", len(stage.Comments), stage.Merge)))
		runPR(t, job()).Expect(t, 1)
		t.Log(len(stage.Requests))
		if len(stage.Requests) > 10 {
			t.Errorf("%d requests:\n%s", len(stage.Requests), strings.Join(stage.Requests, "\n"))
		}
	}
}

func TestTheStepGetsOutputsAndAnnotations(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	job := stage.PullRequest()
	runPR(t, job).Expect(t, 1, "::error file="+actionstest.SchemaPath+",line=")
	outputs := job.Outputs()
	saved, err := os.ReadFile(outputs["report-path"])
	if err != nil {
		t.Fatal(err)
	}
	mustHave(t, string(saved), `"path": "fifo"`)
	delete(outputs, "report-path")
	want := map[string]string{
		"passed": "false", "breaking": "1", "risky": "0", "safe": "0", "waived": "0",
		"bump": "major", "next-version": "v2.0.0", "comment-url": stage.Comments[0].URL,
	}
	if !maps.Equal(outputs, want) {
		t.Errorf("the outputs are %v, want %v", outputs, want)
	}
	runPR(t, stage.PullRequest(), "--fail-on", "never").Expect(t, 0)
}

func TestTheSummaryCountsWhatTheStepAlreadyWrote(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	for _, room := range []int{0, 100, 900} {
		job := stage.PullRequest()
		if err := os.WriteFile(job.Env["GITHUB_STEP_SUMMARY"], bytes.Repeat([]byte("x"), 1<<20-room), 0o600); err != nil {
			t.Fatal(err)
		}
		runPR(t, job).Expect(t, 1)
		if summary := job.Summary(); len(summary) > 1<<20 || room == 900 && !strings.Contains(summary, "1 breaking change") {
			t.Errorf("with room for %d bytes, the summary has %d", room, len(summary))
		}
	}
}

func TestPRUsage(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	outside := actionstest.Job{Dir: t.TempDir(), Env: stage.Env()}
	for want, args := range map[string][]string{
		"give --pr NUMBER":    nil,
		"say what to compare": {"--dry-run"},
		"go together":         {"--old", "a.json"},
		"not both":            {"--old", "a", "--new", "b", "--report", "c"},
		"not 0":               {"--pr", "0"},
		"pull request 8":      {"--pr", "8"},
		"--id takes":          {"--id", "a --> b"},
		"OWNER/NAME":          {"--repo", "widgets"},
		"only flags":          {"7"},
		"--comment takes":     {"--comment", "sometimes"},
	} {
		commandtest.Call{Dir: outside.Dir, Env: outside.Env}.Run(t, newApp, append([]string{"pr"}, args...)...).Expect(t, 2, want)
	}
	job := stage.PullRequest()
	delete(job.Env, "GITHUB_TOKEN")
	runPR(t, job).Expect(t, 2, "set GITHUB_TOKEN")
	runPR(t, job, "--dry-run").Expect(t, 2, "a private repository needs a token")
	mustNotWrite(t, stage.Server)
}
