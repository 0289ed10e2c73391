package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

func blobRequests(stage *actionstest.Stage) int {
	return strings.Count(strings.Join(stage.Requests, "\n"), "/git/blobs/")
}

func TestMainsLaterChangesAreNotBlamedOnThePullRequest(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Queue("name", "a", "b", "c", "d"))
	oldBase := stage.Pull.Base.SHA
	stage.PushToMain(actionstest.Queue("addedOnMain", "name", "a", "b", "c", "d"))
	stage.Push(actionstest.Queue("name", "a", "b", "c", "d", "addedHere"))
	event := actionstest.Event{Name: "pull_request", PullRequest: stage.Pull}
	jobs := map[string]actionstest.Job{
		"the test merge":          stage.PullRequest(),
		"the head checked out":    stage.Job(event, stage.Merge, stage.Pull.Head.SHA),
		"nothing checked out":     stage.Job(event, stage.Merge, ""),
		"a test merge that's off": stage.Job(event, "0123abcd", ""),
		"pull_request_target":     stage.PullRequestTarget(),
		"workflow_run":            stage.WorkflowRun(),
	}
	stage.Pull.Base.SHA = oldBase
	jobs["a base that lags"] = stage.PullRequest()
	for name, job := range jobs {
		stage.Comments = nil
		t.Log(name)
		runPR(t, job).Expect(t, 0)
		mustLack(t, onlyComment(t, stage, "addedHere", "1 safe", "`v1.3.0`"), "addedOnMain")
	}
}

func TestOnlyTheBlobsThatDifferAreDownloaded(t *testing.T) {
	t.Parallel()
	files := actionstest.Queue("name")
	for i := range 40 {
		files[fmt.Sprintf("package/crds/kind%d.yaml", i)] = crdtest.YAML(fmt.Sprint("kind", i), "size")
	}
	stage := actionstest.New(t, files)
	stage.Push(actionstest.Files{"package/crds/kind3.yaml": crdtest.YAML("kind3", "colour"), "package/crds/kind9.yaml": ""})
	for _, c := range []struct {
		job            actionstest.Job
		entries, blobs int
	}{{stage.PullRequest(), 1000, 2}, {stage.PullRequestTarget(), 1000, 1}, {stage.PullRequest(), 20, 2}} {
		stage.Requests, stage.MaxTreeEntries = nil, c.entries
		runPR(t, c.job).Expect(t, 1)
		onlyComment(t, stage, "kind3", "kind9")
		if got := blobRequests(stage); got != c.blobs {
			t.Errorf("%d blobs were downloaded, want %d", got, c.blobs)
		}
	}
}

func TestABaseOfFiftyMegabytesIsRead(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Files{actionstest.SchemaPath: actionstest.Schema("name", "fifo") + strings.Repeat(" ", 50<<20)})
	stage.Push(actionstest.Queue("name"))
	runPR(t, stage.PullRequest()).Expect(t, 1, "fifo")
}

func TestABaseThatCannotBeReadNeverPasses(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	blob := stage.Origin.Git("rev-parse", "main:"+actionstest.SchemaPath)
	for status, want := range map[int]string{http.StatusNotFound: "404", http.StatusOK: "is not the blob"} {
		stage.Inject(githubtest.Fault{PathSuffix: blob, Status: status})
		runPR(t, stage.PullRequest()).Expect(t, 2, actionstest.SchemaPath, want)
	}
	mustNotWrite(t, stage.Server)
}

func TestAGeneratedSchemaIsBuiltForABaseThatTheCloneLacks(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Files{
		".schemarelease.yaml": "schemas: [{name: acme, command: cat parts/*}]", "parts/old": actionstest.Schema("name", "fifo"),
	})
	stage.Push(actionstest.Files{"parts/old": "", "parts/new": actionstest.Schema("name")})
	runPR(t, stage.PullRequest()).Expect(t, 1)
	onlyComment(t, stage, "1 breaking change", "`fifo`")
}

func TestASchemaThatAnEarlierStepRewroteCounts(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	job := stage.PullRequest()
	filetest.Write(t, filepath.Join(job.Dir, actionstest.SchemaPath), actionstest.Schema("name"))
	runPR(t, job).Expect(t, 1, "2 breaking changes")
}

func TestOutsideActions(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	stage.Origin.Git("checkout", "--quiet", "change")
	offline := commandtest.Call{Dir: stage.Origin.Dir, Env: map[string]string{"GITHUB_API_URL": stage.URL}}
	offline.Run(t, newApp, "pr", "--dry-run", "--base", "main").Expect(t, 1, commentMarker, "1 breaking change", "`v2.0.0`")
	offline.Run(t, newApp, "pr", "--dry-run", "--base", "main", "--head", "main").Expect(t, 0, "No changes")
	offline.Run(t, newApp, "pr", "--dry-run", "--old", "git:main:"+actionstest.SchemaPath, "--new", actionstest.SchemaPath, "--output", "out/report.json").Expect(t, 1)
	offline.Run(t, newApp, "pr", "--dry-run", "--report", "out/report.json").Expect(t, 1, "`fifo`")
	offline.Run(t, newApp, "pr", "--dry-run", "--report", actionstest.SchemaPath).Expect(t, 2, "not a report")
	if len(stage.Requests) > 0 {
		t.Errorf("dry runs in a whole clone asked for %v", stage.Requests)
	}

	noClone := commandtest.Call{Dir: t.TempDir(), Env: map[string]string{"GH_TOKEN": githubtest.Token}}
	noClone.Run(t, newApp, "pr", "--api-url", stage.URL, "--repo", githubtest.Repository, "--pr", "7").Expect(t, 1, "fifo")
	onlyComment(t, stage, "1 breaking change")
}

func TestADryRunInActionsNeedsNoToken(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {checkRun: true}")
	stage.Private = false
	job := stage.PullRequest()
	delete(job.Env, "GITHUB_TOKEN")
	runPR(t, job, "--dry-run").Expect(t, 1, commentMarker)
	mustNotWrite(t, stage.Server)
}

func TestTheCommentListsConfigChanges(t *testing.T) {
	t.Parallel()
	const earlier = "  - {subject: 'acme:index:Gone', reason: from an earlier pull request}\n"
	stage := stageBreak(t, "rules: {default-changed: breaking}\nwaivers:\n"+earlier)
	stage.Push(actionstest.Files{".schemarelease.yaml": "rules: {default-changed: safe, type-changed: 'off'}\nchangelog: {types: {bug: breaking}}\nwaivers:\n" + earlier +
		"  - {subject: 'acme:index:Queue', path: fifo, reason: never worked}\n  - {subject: 'acme:index:Typo', reason: misspelt}\n"})
	runPR(t, stage.PullRequest()).Expect(t, 0)
	mustLack(t, onlyComment(t, stage, "1 waived", "Adds a waiver for `acme:index:Queue (path \"fifo\")`: never worked",
		"Changes `rules.default-changed` from `breaking` to `safe`", "Sets `rules.type-changed` to `off`", "Sets `changelog.types.bug` to `breaking`", "matches nothing"), "Gone")
}

func TestTheChangelogCheck(t *testing.T) {
	t.Parallel()
	const note = "```release-note:breaking-change\n`acme:index:Queue`: `fifo` was removed.\n```\n"
	stage := stageBreak(t, "github: {requireNotes: true}")
	check := func(status int, want string) {
		t.Helper()
		runPR(t, stage.PullRequest(), "--fail-on", "never").Expect(t, status)
		onlyComment(t, stage, want)
	}
	check(1, "fails the changelog check")
	stage.Pull.Body = note
	check(0, "The notes name every breaking change")
	stage.Pull.Body = ""
	stage.Push(actionstest.Files{".changelog/7.txt": strings.Replace(note, "breaking-change", "braking-change", 1)})
	check(1, "braking-change")
	stage.Push(actionstest.Files{".changelog/7.txt": note})
	check(0, "The notes name every breaking change")
}

func TestARequiredEntry(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Files{
		actionstest.SchemaPath: `{"name": "acme", "resources": {}}`, ".changelog/1.txt": "```release-note:bug\nOld\n```\n",
		".schemarelease.yaml": "github: {requireEntry: true}\nchangelog: {exclude: {paths: [docs]}}",
	})
	stage.Push(actionstest.Files{"docs/queue.md": "Queues"})
	runPR(t, stage.PullRequest()).Expect(t, 0)
	stage.Push(actionstest.Files{"queue.go": "package queue"})
	runPR(t, stage.PullRequest()).Expect(t, 1, "has no release note")
	onlyComment(t, stage, "`relbot changelog new --type TYPE --body TEXT 7`", "`skip-changelog`")
	stage.Push(actionstest.Files{".changelog/7.txt": "```release-note:bug\nKeep the order\n```\n"})
	runPR(t, stage.PullRequest()).Expect(t, 0)
}

func TestTheCommentShowsKubernetesSupport(t *testing.T) {
	t.Parallel()
	provider := func(token string) actionstest.Files {
		return actionstest.Files{actionstest.SchemaPath: fmt.Sprintf(`{"name": "acme", "resources": {%q: {}, "acme:core/v1:Pod": {}}}`, token)}
	}
	stage := actionstest.New(t, provider("acme:batch/v1beta1:CronJob"))
	stage.Push(provider("acme:discovery.k8s.io/v1:EndpointSlice"))
	runPR(t, stage.PullRequest()).Expect(t, 1)
	onlyComment(t, stage, "Drops `batch/v1beta1 CronJob`", "to 1.24. From 1.25, use `batch/v1 CronJob`.", "Adds `discovery.k8s.io/v1 EndpointSlice`, served by Kubernetes 1.21")
}

func TestTheNextVersionFollowsTheBaseBranchsLine(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	for _, tag := range []string{"v0.4.1", "v3.0.0", "v4.0.0-rc.1"} {
		stage.Origin.Git("tag", tag, "main")
	}
	for branch, want := range map[string]string{"main": "major v4.0.0", "release-1.2": "major v2.0.0", "release-0.4": "minor v0.5.0"} {
		stage.Pull.Base.Ref = branch
		job := stage.PullRequest()
		runPR(t, job).Expect(t, 1)
		if got := job.Outputs()["bump"] + " " + job.Outputs()["next-version"]; got != want || strings.Contains(job.Summary(), "is off the") == (branch == "main") {
			t.Errorf("%s: got %s, want %s, in:\n%s", branch, got, want, job.Summary())
		}
	}
}

func TestAShallowJobFindsALineThatWasTaggedOnItsBranch(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Queue("name"))
	stage.Origin.Git("checkout", "--quiet", "-b", "release-1.3")
	for patch := range 6 {
		stage.Origin.Commit("Release")
		stage.Origin.Git("tag", fmt.Sprint("v1.3.", patch))
	}
	stage.Push(actionstest.Queue("name", "fifo"))
	runPR(t, stage.PullRequest()).Expect(t, 0)
	onlyComment(t, stage, "at least `v1.4.0`, after `v1.3.0`")
	if asked := strings.Count(strings.Join(stage.Requests, "\n"), "/compare/"); asked != 2 {
		t.Errorf("%d comparisons in %q", asked, stage.Requests)
	}
}

func TestAForkCannotPlanItsOwnBreaks(t *testing.T) {
	t.Parallel()
	const planned = "release: {next: v2.0.0}"
	for onBase, status := range map[string]int{"": 1, planned: 0} {
		stage := stageBreak(t, onBase)
		stage.Push(actionstest.Files{".schemarelease.yaml": planned})
		stage.FromFork()
		runPR(t, stage.PullRequestTarget()).Expect(t, status)
		onlyComment(t, stage, "1 breaking change")
	}
}

func TestAPlanHoldsOnlyForPullRequestsToATrunk(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "release: {next: v2.0.0}")
	stage.Pull.Base.Repo = &githubtest.Repo{FullName: githubtest.Repository, DefaultBranch: "dev"}
	for base, status := range map[string]int{"dev": 0, "v1": 1} {
		stage.Pull.Base.Ref = base
		runPR(t, stage.PullRequest()).Expect(t, status)
	}
}

func TestAMoveIsFollowedInACommitThatTheCloneLacks(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Files{"deploy/a.yaml": crdtest.YAML("widget", "size")})
	stage.Push(actionstest.Files{"deploy/a.yaml": "", "package/crds/a.yaml": crdtest.YAML("widget", "colour")})
	runPR(t, stage.PullRequest()).Expect(t, 1)
	onlyComment(t, stage, "`size` was removed")
}

func TestAGitHubSourceFollowsTheAPIURLFlag(t *testing.T) {
	t.Parallel()
	named, other := githubtest.New(t), githubtest.New(t)
	named.Handle("GET "+githubtest.RepoPath+"/contents/schema.json", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, actionstest.Schema(r.URL.Query().Get("ref")))
	})
	commandtest.Call{Dir: t.TempDir(), Env: other.Env()}.Run(t, newApp, "pr", "--dry-run", "--api-url", named.URL,
		"--old", "github:acme/widgets@before:schema.json", "--new", "github:acme/widgets@after:schema.json").Expect(t, 1, "`before`")
	if len(other.Requests) > 0 {
		t.Errorf("the token also went with %v", other.Requests)
	}
}
