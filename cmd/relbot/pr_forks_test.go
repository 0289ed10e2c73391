package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

func TestAnImpactReportStaysOneInAPrivilegedRun(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "waivers: [{address: acme_queue.mail, reason: It goes.}]")
	hit := func(name string) string {
		return `{"rule": "property-removed", "severity": "breaking", "subject": "acme_queue", "path": "fifo", "message": "attribute fifo was removed", "cause": "a",
			"file": "main.tf", "line": 1, "use": "sets", "address": "acme_queue.` + name + `"}`
	}
	saved := filetest.Write(t, filepath.Join(t.TempDir(), "report.json"), `{"formatVersion": 1, "impact": {"unrelated": 3}, "findings": [`+hit("jobs")+", "+hit("mail")+"]}")
	runPR(t, stage.WorkflowRun(), "--report", saved).Expect(t, 1)
	mustLack(t, onlyComment(t, stage, "In these files: 1 breaking change, 1 waived", "`main.tf:1`: `acme_queue.jobs` sets it", "3 other breaking or risky changes"), "version", "Changelog")
}

func TestTheTwoWorkflowRecipe(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {checkRun: true, labels: {breaking: breaks, minor: minor}}")
	stage.FromFork()
	// The same commit, offered from another repository.
	stage.OpenPull(8, stage.Pull.Base.SHA, stage.Pull.Head.SHA).Head.Repo = &githubtest.Repo{FullName: "contributor/other"}
	stage.Pull.Labels = []githubtest.Label{{Name: "breaks"}}
	first := stage.PullRequest()
	runPR(t, first, "--dry-run").Expect(t, 1)
	mustNotWrite(t, stage.Server)

	runPR(t, stage.WorkflowRun(), "--report", first.Outputs()["report-path"]).Expect(t, 1)
	onlyComment(t, stage, "Unverified", "1 breaking change", "Changelog:")
	mustConclude(t, stage, stage.Pull.Head.SHA, "failure")
	if stage.Comments[0].Pull != actionstest.Number {
		t.Errorf("the comment is on pull request %d", stage.Comments[0].Pull)
	}

	stage.Push(actionstest.Files{"README.md": "Hello\n"})
	claim := func(report string) string {
		return filetest.Write(t, filepath.Join(t.TempDir(), "report.json"), report)
	}
	runPR(t, stage.WorkflowRun(), "--report", claim(`{"formatVersion": 1, "number": 8, "conclusion": "Trust me", "findings": [{"rule": "property-added", "severity": "safe"}]}`)).Expect(t, 0, "no check run")
	mustLack(t, onlyComment(t, stage, "Unverified"), "Trust me")
	mustConclude(t, stage, stage.Pull.Head.SHA, "")
	mustBeLabelled(t, stage, "breaks")

	runPR(t, stage.WorkflowRun(), "--report", claim(`{"formatVersion": 1, "findings": [{"rule": "property-removed", "severity": "breaking", "waived": true}]}`)).Expect(t, 1)
	runPR(t, stage.WorkflowRun(), "--report", claim(`{"formatVersion": 1, "findings": [`)).Expect(t, 2, "report.json")
}

func TestAWorkflowRunWhoseHeadIsGonePostsNothing(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	first, second := stage.PullRequest(), stage.WorkflowRun()
	runPR(t, first, "--dry-run").Expect(t, 1)
	stage.Push(actionstest.Queue("name"))
	runPR(t, second).Expect(t, 0, "nothing is posted")
	runPR(t, second, "--report", first.Outputs()["report-path"]).Expect(t, 1, "nothing is posted")
	mustNotWrite(t, stage.Server)
}

// privilegedJobs includes the mistake of checking out the head.
func privilegedJobs(stage *actionstest.Stage) []actionstest.Job {
	onHead := stage.Job(actionstest.Event{Name: "pull_request_target", PullRequest: stage.Pull}, stage.Pull.Base.SHA, stage.Pull.Head.SHA)
	return []actionstest.Job{stage.PullRequestTarget(), stage.WorkflowRun(), onHead}
}

func TestPrivilegedRunsTakeTheConfigFromTheBase(t *testing.T) {
	t.Parallel()
	const waiveAll = "waivers: [{subject: '*', reason: mine}]"
	stage := stageBreak(t, "")
	stage.FromFork()
	stage.PushToMain(actionstest.Files{"ci/schema.yaml": "github: {checkRun: true}"})
	stage.Push(actionstest.Files{".schemarelease.yaml": waiveAll, "head-only.yaml": waiveAll})
	runPR(t, stage.PullRequest()).Expect(t, 0)
	for _, job := range privilegedJobs(stage) {
		runPR(t, job).Expect(t, 1)
		runPR(t, job, "--config", "head-only.yaml").Expect(t, 2, "has to come from the base")
		runPR(t, job, "--config", "ci/schema.yaml").Expect(t, 1)
		mustConclude(t, stage, stage.Pull.Head.SHA, "failure")
	}
	command := stage.Job(actionstest.Event{Name: "issue_comment"}, stage.Pull.Base.SHA, stage.Pull.Head.SHA)
	runPR(t, command, "--pr", "7").Expect(t, 1)
}

func TestPrivilegedRunsStartNothing(t *testing.T) {
	t.Parallel()
	trace := filepath.Join(t.TempDir(), "ran")
	stage := actionstest.New(t, actionstest.Files{
		".schemarelease.yaml": "schemas: [{name: acme, command: sh make.sh}, {name: built, path: 'tfprovider:make.sh', command: sh make.sh, probe: true}]\n" +
			"github: {checkRun: true, acceptLabel: accepted}",
		"make.sh": "true\n",
	})
	stage.Push(actionstest.Files{"make.sh": "touch '" + trace + "'\n"})
	stage.Pull.Labels = []githubtest.Label{{Name: "accepted"}}
	for _, job := range privilegedJobs(stage) {
		runPR(t, job).Expect(t, 1, "was not compared")
		mustConclude(t, stage, stage.Pull.Head.SHA, "failure")
		runPR(t, job, "--probe").Expect(t, 1, "The schema built was not compared")
		runPR(t, job, "--old", "tfprovider:make.sh", "--new", "tfprovider:make.sh", "--probe").Expect(t, 2, "is not started")
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("the pull request's script ran")
	}
}

func TestPrivilegedRunsFollowNoLink(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	stage.Origin.Git("checkout", "--quiet", "change")
	stage.Origin.Git("mv", actionstest.SchemaPath, "moved.json")
	if err := os.Symlink("../../../moved.json", filepath.Join(stage.Origin.Dir, actionstest.SchemaPath)); err != nil {
		t.Fatal(err)
	}
	stage.Push(nil)
	jobs := privilegedJobs(stage)
	for _, job := range jobs {
		mustLack(t, runPR(t, job).Expect(t, 1, "symbolic link").Stdout, "fifo")
	}
	runPR(t, jobs[2], "--old", "moved.json", "--new", "provider").Expect(t, 2, "symbolic link")
}

func TestEveryFieldOfAForksReportStaysText(t *testing.T) {
	t.Parallel()
	const awkward = `"@org/team <img src=x> [link](x)\n::notice::x ##[error]"`
	fields := ""
	for _, name := range []string{"schema", "subjectKind", "subject", "path", "message", "file", "replacement", "deprecation", "before", "after", "waiverReason"} {
		fields += `"` + name + `": ` + awkward + ", "
	}
	fields += `"wording": {"noun": ` + awkward + `, "name": ` + awkward + `, "qualifier": ` + awkward + `, "change": ` + awkward + `, "instead": ` + awkward + "}, "
	f := func(rule string) string {
		return `{` + fields + `"usedBy": [` + awkward + `], "severity": "breaking", "rule": ` + rule + `}`
	}
	report := `{"formatVersion": 1, "title": ` + awkward + `, "notChecked": [` + awkward + `], "findings": [` +
		f(awkward) + "," + f(`"property-removed"`) + "," + f(`"kind-removed"`) + `]}`
	stage := stageBreak(t, "")
	stage.FromFork()
	outcome := runPR(t, stage.WorkflowRun(), "--report", filetest.Write(t, filepath.Join(t.TempDir(), "report.json"), report)).Expect(t, 1)
	mustLack(t, outcome.Stdout+outcome.Stderr, "\n::notice", "##[")
	mustLack(t, htmlCode.ReplaceAllString(markdownAsHTML(t, onlyComment(t, stage, "3 breaking changes")), ""), "@org", "<img", "<a ")
}
