package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

// releaseStage is a repository at v1.2.0, whose later tags each get a section in its changelog.
type releaseStage struct {
	*actionstest.Stage
	t *testing.T
}

func stageReleases(t *testing.T) releaseStage {
	return releaseStage{actionstest.New(t, actionstest.Queue("name", "fifo")), t}
}

func (s releaseStage) tag(name, notes string, inputs ...string) {
	s.Origin.Write(actionstest.SchemaPath, actionstest.Schema(inputs...))
	s.Origin.Write("CHANGELOG.md", fmt.Sprintf("# Changelog\n\n## %s\n\n%s\n\n## 1.2.0\n\n- The first.\n", name[strings.Index(name, "v")+1:], notes))
	s.Origin.Commit("Release " + name)
	s.Origin.Git("tag", name)
}

func (s releaseStage) release(args ...string) commandtest.Outcome {
	return commandtest.Call{Dir: s.Origin.Dir, Env: s.Env()}.Run(s.t, newApp, append([]string{"release"}, args...)...)
}

func (s releaseStage) only() *githubtest.Release {
	s.t.Helper()
	if len(s.Releases) != 1 {
		s.t.Fatalf("there are %d releases, want 1", len(s.Releases))
	}
	return s.Releases[0]
}

func TestAReleaseIsSafeToRepeat(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.tag("v2.0.0", "- Queues are never FIFO.", "name")
	stage.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/releases", Status: http.StatusBadGateway, Stored: true})
	stage.release("--tag", "v2.0.0").Expect(t, 0, "was created, as Latest")
	written := stage.only()
	mustHave(t, written.Body, "Queues are never FIFO.", "1 breaking change", "v1.2.0", "`fifo`")
	mustLack(t, written.Body, "The first.", "waivers:")
	if written.Target != "" || written.Draft || stage.Latest != "v2.0.0" {
		t.Errorf("got %+v, and %q is Latest", written, stage.Latest)
	}

	written.Name, written.Body = "The big one", strings.ReplaceAll("Above.\n"+written.Body+"\nBelow.", "\n", "\r\n")
	stage.Requests = nil
	stage.release("--tag", "v2.0.0").Expect(t, 0, "is up to date")
	mustNotWrite(t, stage.Server)

	written.Body = strings.Replace(written.Body, "never", "always", 1)
	stage.release("--tag", "v2.0.0").Expect(t, 0, "was updated")
	mustHave(t, stage.only().Name+stage.only().Body, "The big one", "Above.", "Queues are never FIFO.", "Below.")
}

func TestOnlyTheHighestReleaseBecomesLatest(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.tag("v1.10.0", "- Tags.", "name", "fifo", "tags")
	stage.tag("v2.0.0-rc.1", "- No FIFO.", "name", "tags")
	stage.tag("sdk/v9.0.0", "- A part.", "name", "tags")
	stage.Origin.Git("checkout", "--quiet", "-b", "release-1.2", "v1.2.0")
	stage.tag("v1.2.1", "- A fix.", "name", "fifo")

	stage.release("--tag", "v1.2.1").Expect(t, 0)
	backport := stage.only()
	mustHave(t, backport.Body, "No changes", "v1.2.0")
	if stage.Latest != "" {
		t.Error("a backport became Latest while a higher tag awaited its release")
	}
	stage.release("--tag", "v1.10.0").Expect(t, 0)
	stage.release("--tag", "v2.0.0-rc.1").Expect(t, 0, "The pre-release")
	stage.release("--tag", "sdk/v9.0.0", "--first-release").Expect(t, 0)
	stage.Origin.Git("tag", "--delete", "v1.10.0")
	backport.Body = ""
	stage.release("--tag", "v1.2.1").Expect(t, 0, "was updated")
	if stage.Latest != "v1.10.0" {
		t.Errorf("%q is Latest", stage.Latest)
	}
}

func TestABackportWithOtherWorkflowsIsReleased(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.Origin.Git("checkout", "--quiet", "-b", "release-1.2")
	stage.Origin.Write(".github/workflows/ci.yml", "name: Old\n")
	stage.tag("v1.2.1", "- A fix.", "name", "fifo")
	stage.release("--tag", "v1.2.1").Expect(t, 0, "was created")

	stage.tag("v1.2.2", "- Another.", "name", "fifo")
	stage.Origin.Git("tag", "--delete", "v1.2.2")
	stage.release("--tag", "v1.2.2", "--draft").Expect(t, 2, "push the tag first")
}

func TestAReleaseIsWrittenFromGitWhenPullRequestsCannotBeRead(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.Origin.Commit("fix: keep messages in order (#12)")
	stage.Origin.Git("tag", "v1.2.1")
	stage.Readable, stage.Writable = nil, []githubtest.Scope{githubtest.Contents}
	stage.release("--tag", "v1.2.1").Expect(t, 0, `lacks "pull-requests: read"`, "was created")
	mustHave(t, stage.only().Body, "eep messages in order")

	stage.Inject(githubtest.Fault{PathSuffix: "/graphql", Status: http.StatusUnauthorized, Times: 2})
	stage.release("--tag", "v1.2.1").Expect(t, 2, "--offline")
	stage.release("--tag", "v1.2.1", "--offline").Expect(t, 0, "is up to date")
}

func TestDrafts(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.tag("v1.3.0", "- Tags.", "name", "fifo", "tags")
	stage.Origin.Git("tag", "--delete", "v1.3.0")
	stage.release("--tag", "v1.3.0").Expect(t, 2, "has no tag v1.3.0")
	stage.release("--tag", "v1.3.0", "--draft").Expect(t, 0, "The draft of v1.3.0 was created")
	stage.Origin.Git("tag", "v1.3.0")
	for i := range 120 {
		stage.AddRelease(githubtest.Release{Tag: fmt.Sprintf("v0.0.%d", i)})
	}
	stage.release("--tag", "v1.3.0").Expect(t, 0, "The draft of v1.3.0 is up to date")
	stage.release("--tag", "v1.3.0", "--draft=false").Expect(t, 0, "The release v1.3.0 was updated, as Latest")
	stage.release("--tag", "v1.3.0", "--draft").Expect(t, 0, "The release v1.3.0 is up to date")
	if len(stage.Releases) != 121 || stage.Releases[0].Draft {
		t.Errorf("%d releases, of which ours is %+v", len(stage.Releases), stage.Releases[0])
	}
}

func TestAReleaseFitsAndKeepsWhatOthersWrote(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	var inputs []string
	for i := range 5000 {
		inputs = append(inputs, fmt.Sprint("input", i))
	}
	stage.tag("v1.3.0", "- Many.", inputs...)
	stage.tag("v2.0.0", strings.Repeat("- One of very many notes.\n", 8000), "name")
	stage.AddRelease(githubtest.Release{Tag: "v2.0.0", Body: "Download it below."})
	stage.release("--tag", "v2.0.0").Expect(t, 0)
	mustHave(t, stage.only().Body, "Download it below.", "notes were shortened", "5000 breaking changes", "of 5001 findings")
	if size := len(stage.only().Body); size < 120_000 || size > 125_000 {
		t.Errorf("the release has %d bytes", size)
	}
}

func TestReleaseWithoutASectionOrAToken(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.Origin.Commit("fix: keep messages in order (#12)")
	stage.Origin.Git("tag", "v1.2.1")
	call := commandtest.Call{Dir: stage.Origin.Dir, Env: stage.Env()}
	delete(call.Env, "GITHUB_TOKEN")
	call.Run(t, newApp, "release", "--dry-run").Expect(t, 2, "name the tag")
	call.Run(t, newApp, "release", "--dry-run", "--tag", "latest").Expect(t, 2, "not a version")
	call.Env["GITHUB_REF"] = "refs/tags/v1.2.1"
	call.Run(t, newApp, "release", "--dry-run").Expect(t, 0, "eep messages in order", "No changes")
	call.Run(t, newApp, "release").Expect(t, 2, "set GITHUB_TOKEN")
	if len(stage.Requests) > 0 {
		t.Errorf("it asked for %v", stage.Requests)
	}
}

func TestAReleaseThatCannotBeWrittenFails(t *testing.T) {
	t.Parallel()
	stage := stageReleases(t)
	stage.tag("v1.2.1", "- A fix.", "name", "fifo")
	stage.Writable = nil
	stage.release("--tag", "v1.2.1").Expect(t, 2, "contents: write")

	shallow := stage.Job(actionstest.Event{Name: "push"}, "", stage.Origin.Git("rev-parse", "HEAD"))
	commandtest.Call{Dir: shallow.Dir, Env: shallow.Env}.Run(t, newApp, "release", "--tag", "v1.2.1", "--draft").Expect(t, 2, "fetch-depth: 0")
}

func TestARerunTakesUpTheDraftThatALaterRunMade(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	s.squash(s.open(1))
	s.land("chore: tidy", nil)
	attempt := func(number string, args ...string) map[string]string {
		job := s.job()
		job.Env["GITHUB_RUN_ATTEMPT"] = number
		s.run(job, append([]string{"release"}, args...)...).Expect(t, 0)
		return job.Outputs()
	}

	for _, number := range []string{"1", "2"} {
		if outputs := attempt(number, "--draft"); outputs["tag"] != "v1.2.1" || outputs["draft"] != "true" {
			t.Errorf("the outputs of attempt %s are %v", number, outputs)
		}
	}
	if outputs := attempt("1", "--draft"); len(outputs) > 0 {
		t.Errorf("a new run has the outputs %v", outputs)
	}
	if outputs := attempt("2", "--draft=false"); outputs["draft"] != "false" {
		t.Errorf("the outputs of publishing are %v", outputs)
	}
	if outputs := attempt("3", "--draft"); len(outputs) > 0 {
		t.Errorf("a rerun after publishing has the outputs %v", outputs)
	}
}
