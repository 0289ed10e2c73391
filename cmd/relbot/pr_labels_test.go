package main

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

func mustBeLabelled(t *testing.T, stage *actionstest.Stage, want ...string) {
	t.Helper()
	if got := stage.Pull.LabelNames(); !slices.Equal(got, want) {
		t.Errorf("the labels are %q, want %q", got, want)
	}
}

func mustConclude(t *testing.T, stage *actionstest.Stage, sha, want string) {
	t.Helper()
	got := ""
	for _, run := range stage.CheckRuns {
		if run.HeadSHA == sha {
			got = run.Conclusion
		}
	}
	if got != want {
		t.Errorf("the check run's conclusion is %q, want %q", got, want)
	}
}

func TestLabelsAndTheCheckRunFollowTheVerdict(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, `github: {checkRun: true, labels: {breaking: "impact/100% breaking?", major: major, minor: minor}}`)
	stage.Pull.Labels = []githubtest.Label{{Name: "theirs"}}
	runPR(t, stage.PullRequest()).Expect(t, 1)
	mustBeLabelled(t, stage, "impact/100% breaking?", "major", "theirs")
	mustConclude(t, stage, stage.Pull.Head.SHA, "failure")

	stage.Push(actionstest.Queue("name", "fifo", "delay", "tags"))
	runPR(t, stage.PullRequest()).Expect(t, 0)
	mustBeLabelled(t, stage, "minor", "theirs")
	mustConclude(t, stage, stage.Pull.Head.SHA, "success")
}

func TestACheckRunIsNotDoubledByFaults(t *testing.T) {
	t.Parallel()
	var inputs []string
	for i := range 120 {
		inputs = append(inputs, fmt.Sprint("input", i))
	}
	stage := actionstest.New(t, actionstest.Queue(inputs...))
	change := actionstest.Queue("input0")
	change[".schemarelease.yaml"] = "github: {checkRun: true, comment: never}"
	stage.Push(change)
	stage.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/check-runs", Status: http.StatusBadGateway, Stored: true})
	stage.Inject(githubtest.Fault{Method: http.MethodPatch, Status: http.StatusBadGateway, Stored: true})
	runPR(t, stage.PullRequest()).Expect(t, 1)
	if len(stage.CheckRuns) != 1 || stage.CheckRuns[0].Output.AnnotationsCount != 119 || len(stage.Comments) != 0 {
		t.Errorf("%d check runs and %d comments, want one run with 119 annotations", len(stage.CheckRuns), len(stage.Comments))
	}
}

func TestALabelAcceptsBreaksUntilTheyChange(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accepted, checkRun: true}")
	runPR(t, stage.PullRequest()).Expect(t, 1, "add the label")
	labelled := stage.Label("accepted")
	runPR(t, labelled).Expect(t, 0)
	onlyComment(t, stage, "`accepted` accepts these changes", "1 breaking change", "major")
	mustConclude(t, stage, stage.Pull.Head.SHA, "success")

	stage.Push(actionstest.Queue("tags", "name", "delay"))
	runPR(t, stage.PullRequest()).Expect(t, 0)

	stage.Push(actionstest.Queue("name"))
	job := stage.PullRequest()
	runPR(t, job).Expect(t, 1, "has lapsed")
	mustBeLabelled(t, stage)
	mustConclude(t, stage, stage.Pull.Head.SHA, "failure")
	runPR(t, job).Expect(t, 1)
	runPR(t, stage.Label("other")).Expect(t, 1)
	runPR(t, stage.Label("Accepted")).Expect(t, 0)
}

func TestALabelAcceptsNoDefect(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accepted, checkRun: true}")
	change := actionstest.Queue("name")
	for path := range change {
		change[path] = `{"name": "acme", "resources": {"acme:index:Queue": {"inputProperties": {"name": {"$ref": "#/types/acme:index:Missing"}}}}}`
	}
	stage.Push(change)
	runPR(t, stage.Label("accepted")).Expect(t, 1)
	onlyComment(t, stage, "No label or planned release accepts one", "Defect: Broken references", "rule: reference-broken")
	mustConclude(t, stage, stage.Pull.Head.SHA, "failure")
}

func TestALapsedLabelThatStaysAcceptsNothing(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accepted}")
	runPR(t, stage.Label("accepted")).Expect(t, 0)
	stage.Push(actionstest.Queue("name"))
	stage.Inject(githubtest.Fault{Method: http.MethodDelete, Status: http.StatusForbidden, Times: 2})
	runPR(t, stage.PullRequest()).Expect(t, 1, "was not removed")
	runPR(t, stage.PullRequest()).Expect(t, 1, "has lapsed")
}

func TestTheMergeQueue(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accepted, checkRun: true}")
	queue := stage.Job(actionstest.Event{Name: "merge_group", MergeGroup: map[string]string{
		"head_sha": stage.Merge, "base_sha": stage.Pull.Base.SHA, "base_ref": "refs/heads/main",
		"head_ref": "refs/heads/gh-readonly-queue/main/pr-7-" + stage.Pull.Base.SHA,
	}}, stage.Merge, stage.Merge)
	runPR(t, queue).Expect(t, 1)
	mustConclude(t, stage, stage.Merge, "failure")
	if len(stage.Comments) != 0 {
		t.Error("the queue commented")
	}
	runPR(t, stage.Label("accepted")).Expect(t, 0)
	runPR(t, queue).Expect(t, 0)
	mustConclude(t, stage, stage.Merge, "success")
}

func TestCommentsOnlyOnChanges(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {comment: changes}")
	restore := actionstest.Queue("name", "fifo", "delay")
	stage.Push(restore)
	runPR(t, stage.PullRequest()).Expect(t, 0)
	mustNotWrite(t, stage.Server)
	stage.Push(actionstest.Queue("name"))
	runPR(t, stage.PullRequest()).Expect(t, 1)
	stage.Push(restore)
	runPR(t, stage.PullRequest()).Expect(t, 0)
	onlyComment(t, stage, "No changes")
}

func TestBadGitHubConfig(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	for config, want := range map[string]string{
		"github: {acceptLabel: ok, labels: {breaking: OK}}": "accept themselves",
		"github: {acceptLabel: ok, comment: never}":         "needs the comment",
		"github: {checkrun: true}":                          "checkRun",
		fmt.Sprintf("github: {acceptLabel: x%050d}", 0):     "at most 50",
	} {
		stage.Push(actionstest.Files{".schemarelease.yaml": config})
		runPR(t, stage.PullRequest()).Expect(t, 2, ".schemarelease.yaml:1", want)
	}
}
