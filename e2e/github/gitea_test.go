//go:build e2e && unix

package github_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const giteaRepo = "/repos/maintainer/widgets"

// forge is a repository on Gitea, and its maintainer's clone.
type forge struct {
	*gitea
	relbot, token string
	clone         *gittest.Repo
}

// newForge starts Gitea with a repository whose main branch is at v1.2.0.
func newForge(t *testing.T) *forge {
	f := &forge{relbot: harness.Build(t, "relbot"), gitea: startGitea(t), clone: gittest.New(t)}
	f.token = f.addUser("maintainer")
	call[struct{}](f.gitea, f.token, http.MethodPost, "/user/repos", `{"name": "widgets", "default_branch": "main"}`)
	f.clone.Git("remote", "add", "origin", strings.Replace(f.url, "//", "//maintainer:"+f.token+"@", 1)+"/maintainer/widgets.git")
	f.clone.Write(actionstest.SchemaPath, actionstest.Schema("name", "fifo", "delay"))
	f.clone.Commit("Add queues")
	f.clone.Git("tag", "v1.2.0")
	f.clone.Git("push", "--quiet", "--tags", "origin", "main")
	return f
}

func TestGitea(t *testing.T) {
	f := newForge(t)
	t.Run("comments", f.testComments)
	t.Run("releases", f.testReleases)
	t.Run("release pull requests", f.testReleasePullRequests)
}

func (f *forge) env() map[string]string {
	return map[string]string{"GITHUB_API_URL": f.url + "/api/v1", "GITHUB_REPOSITORY": "maintainer/widgets", "GITHUB_TOKEN": f.token}
}

func (f *forge) push(inputs ...string) string {
	f.clone.Write(actionstest.SchemaPath, actionstest.Schema(inputs...))
	head := f.clone.Commit("Change the queue")
	f.clone.Git("push", "--quiet", "origin", "HEAD")
	return head
}

// pullRequestJob is a shallow checkout of a test merge, so that the base has to come through the API.
func (f *forge) pullRequestJob(t *testing.T, head string) (dir string, env map[string]string) {
	var pull githubtest.Pull
	eventually.Holds(t, "the pull request's new head", func() bool {
		pull = call[githubtest.Pull](f.gitea, f.token, http.MethodGet, giteaRepo+"/pulls/1", "")
		return pull.Head.SHA == head
	})
	merge := f.clone.Git("commit-tree", "-m", "Test merge", "-p", "main", "-p", head, head+"^{tree}")
	workspace := gittest.New(t)
	workspace.Git("fetch", "--quiet", "--depth=1", "--no-tags", f.clone.Dir, merge)
	workspace.Git("checkout", "--quiet", merge)
	env = f.env()
	env["GITHUB_EVENT_NAME"], env["GITHUB_SHA"], env["GITHUB_EVENT_PATH"] = "pull_request", merge, filepath.Join(t.TempDir(), "event.json")
	event, err := json.Marshal(actionstest.Event{Action: "synchronize", PullRequest: &pull})
	must(t, err)
	must(t, os.WriteFile(env["GITHUB_EVENT_PATH"], event, 0o600))
	return workspace.Dir, env
}

func (f *forge) testComments(t *testing.T) {
	const comments, marker = giteaRepo + "/issues/1/comments", "<!-- schemarelease:report -->"
	f.clone.Git("checkout", "--quiet", "-b", "change")
	head := f.push("name", "delay")
	eventually.Holds(t, "the branches", func() bool {
		return len(call[[]struct{}](f.gitea, f.token, http.MethodGet, giteaRepo+"/branches", "")) == 2
	})
	call[struct{}](f.gitea, f.token, http.MethodPost, giteaRepo+"/pulls", `{"title": "Simplify queues", "head": "change", "base": "main"}`)
	reviewer := f.addUser("reviewer")
	const remarks = 60 // More than Gitea's largest page.
	for i := range remarks {
		call[struct{}](f.gitea, reviewer, http.MethodPost, comments, fmt.Sprintf(`{"body": "%s\nRemark %d"}`, marker, i))
	}
	expect := func(parts ...string) {
		t.Helper()
		all := call[[]githubtest.Comment](f.gitea, f.token, http.MethodGet, comments, "")
		if len(all) != remarks+1 || !strings.HasSuffix(all[0].Body, "Remark 0") {
			t.Fatalf("there are %d comments, of which the first is %q", len(all), all[0].Body)
		}
		commandtest.Outcome{Stdout: all[remarks].Body}.Expect(t, 0, parts...)
	}

	firstDir, firstEnv := f.pullRequestJob(t, head)
	run(t, firstDir, firstEnv, f.relbot, "pr").Expect(t, 1, "Posted the comment")
	run(t, firstDir, firstEnv, f.relbot, "pr").Expect(t, 1, "The comment is up to date")
	expect("1 breaking change", "`fifo`", "`v2.0.0`")

	call[struct{}](f.gitea, f.token, http.MethodPost, comments, `{"body": "`+marker+`\nA duplicate"}`)
	dir, env := f.pullRequestJob(t, f.push("name"))
	run(t, dir, env, f.relbot, "pr").Expect(t, 1, "Updated the comment")
	run(t, firstDir, firstEnv, f.relbot, "pr").Expect(t, 1, "left to the newer run")
	run(t, t.TempDir(), f.env(), f.relbot, "pr", "--pr", "1").Expect(t, 1, "The comment is up to date")
	expect("2 breaking changes")

	dir, env = f.pullRequestJob(t, f.push("name", "fifo", "delay"))
	env["GITHUB_TOKEN"] = f.gitea.token("maintainer", "read:repository,read:issue,read:user")
	run(t, dir, env, f.relbot, "pr").Expect(t, 0, "::warning::The comment was not", "403")
	run(t, f.clone.Dir, f.env(), f.relbot, "pr", "--pr", "1").Expect(t, 0, "Updated the comment")
	expect("No changes")
}

func (f *forge) testReleases(t *testing.T) {
	// These tags are not pushed: Gitea takes in a pushed tag some time later, and then publishes any draft of it.
	tag := func(version, note string, inputs ...string) {
		f.clone.Write("CHANGELOG.md", "# Changelog\n\n## "+version+"\n\n- "+note+"\n")
		f.push(inputs...)
		f.clone.Git("tag", "v"+version)
	}
	release := func(args ...string) commandtest.Outcome {
		return run(t, f.clone.Dir, f.env(), f.relbot, append([]string{"release", "--tag"}, args...)...)
	}
	f.clone.Git("checkout", "--quiet", "main")
	release("v1.2.0", "--first-release").Expect(t, 0, "The release v1.2.0 was created")
	tag("2.0.0-rc.1", "A trial.", "name", "delay")
	release("v2.0.0-rc.1").Expect(t, 0, "The pre-release v2.0.0-rc.1 was created")
	tag("2.0.0", "Queues are never FIFO.", "name", "delay")
	release("v2.0.0", "--draft").Expect(t, 0, "The draft of v2.0.0 was created")
	release("v2.0.0").Expect(t, 0, "The draft of v2.0.0 is up to date")
	release("v2.0.0", "--draft=false").Expect(t, 0, "The release v2.0.0 was updated")
	release("v2.0.0").Expect(t, 0, "The release v2.0.0 is up to date")

	if all := call[[]githubtest.Release](f.gitea, f.token, http.MethodGet, giteaRepo+"/releases", ""); len(all) != 3 {
		t.Errorf("the releases are %+v, want three", all)
	}
	if tagged, head := f.clone.Git("ls-remote", "origin", "v2.0.0", "v2.0.0^{}"), f.clone.Git("rev-parse", "HEAD"); !strings.Contains(tagged, head) {
		t.Errorf("the tag is at %q, want %s", tagged, head)
	}
	published := call[githubtest.Release](f.gitea, f.token, http.MethodGet, giteaRepo+"/releases/tags/v2.0.0", "")
	commandtest.Outcome{Stdout: published.Body}.Expect(t, 0, "Queues are never FIFO.", "1 breaking change", "`fifo`")
}
