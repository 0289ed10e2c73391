//go:build e2e && unix

package github_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const releaseBranch = "relbot/prepare/main"

// merge merges a pull request through the API, once Gitea has checked its newest head.
func (f *forge) merge(t *testing.T, number int, style string, deleteBranch bool) {
	eventually.Holds(t, "Gitea to merge the pull request", func() bool {
		status, _ := f.send(f.token, http.MethodPost, fmt.Sprintf("%s/pulls/%d/merge", giteaRepo, number), fmt.Sprintf(`{"Do": %q, "delete_branch_after_merge": %v}`, style, deleteBranch))
		return status == http.StatusOK
	})
	f.clone.Git("checkout", "--quiet", "main")
	f.clone.Git("pull", "--quiet", "--ff-only", "origin", "main")
}

// land opens a pull request with one commit, and squashes it into main.
func (f *forge) land(t *testing.T, branch, title string, inputs ...string) {
	f.clone.Git("checkout", "--quiet", "-b", branch, "main")
	f.clone.Write(branch+".go", "package queue\n")
	f.push(inputs...)
	opened := call[githubtest.Pull](f.gitea, f.token, http.MethodPost, giteaRepo+"/pulls", fmt.Sprintf(`{"title": %q, "head": %q, "base": "main"}`, title, branch))
	f.merge(t, opened.Number, "squash", true)
}

// freshClone makes a clone of main whose remote has no credentials, and which does not sign.
func (f *forge) freshClone(t *testing.T) *gittest.Repo {
	clone := gittest.New(t)
	clone.Git("config", "commit.gpgSign", "false")
	clone.Git("remote", "add", "origin", f.url+"/maintainer/widgets.git")
	clone.Git("pull", "--quiet", "--tags", "origin", "main")
	return clone
}

// onMain runs relbot in a fresh clone.
func (f *forge) onMain(t *testing.T, args ...string) commandtest.Outcome {
	return run(t, f.freshClone(t).Dir, f.env(), f.relbot, args...)
}

// releasePull fails the test unless exactly one release pull request is open.
func (f *forge) releasePull(t *testing.T) (found githubtest.Pull) {
	t.Helper()
	count := 0
	for _, pull := range call[[]githubtest.Pull](f.gitea, f.token, http.MethodGet, giteaRepo+"/pulls?state=open", "") {
		if pull.Head.Ref == releaseBranch {
			found, count = pull, count+1
		}
	}
	if count != 1 {
		t.Fatalf("%d release pull requests are open", count)
	}
	return found
}

// addByHand commits a line below the newest release's heading, and gives the commit.
func (f *forge) addByHand(line string) string {
	f.clone.Git("fetch", "--quiet", "origin", releaseBranch)
	f.clone.Git("checkout", "--quiet", "--detach", "FETCH_HEAD")
	top, rest, _ := strings.Cut(f.clone.Git("show", "HEAD:CHANGELOG.md"), "\n\n- ")
	f.clone.Write("CHANGELOG.md", top+"\n\n"+line+"\n\n- "+rest+"\n")
	commit := f.clone.Commit("Add a word of our own")
	f.clone.Git("push", "--quiet", "origin", "HEAD:"+releaseBranch)
	return commit
}

func (f *forge) testReleasePullRequests(t *testing.T) {
	f.land(t, "order", "fix: keep the order", "name", "delay")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.0.1 was opened")
	f.land(t, "tags", "feat: add tags", "name", "delay", "tags")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.1.0 was updated")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.1.0 is up to date")
	pull := f.releasePull(t)
	commandtest.Outcome{Stdout: pull.Title + pull.Body}.Expect(t, 0, "v2.1.0", "eep the order", "dd tags")

	personal := f.addByHand("Thanks to all who tested this.")
	f.land(t, "drain", "fix: drain paused queues", "name", "delay", "tags")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.1.0 was updated")
	f.clone.Git("fetch", "--quiet", "origin", releaseBranch)
	f.clone.Git("merge-base", "--is-ancestor", personal, "FETCH_HEAD")

	f.merge(t, f.releasePull(t).Number, "squash", false)
	f.onMain(t, "release").Expect(t, 0, "as v2.1.0", "The release v2.1.0 was created")
	f.onMain(t, "release").Expect(t, 0, "The release v2.1.0 is up to date")
	if tags, want := f.clone.Git("ls-remote", "--tags", "origin", "v2.1*"), f.clone.Git("rev-parse", "main")+"\trefs/tags/v2.1.0"; tags != want {
		t.Errorf("the tags are %q, want %q", tags, want)
	}
	if all := call[[]githubtest.Release](f.gitea, f.token, http.MethodGet, giteaRepo+"/releases", ""); len(all) != 4 {
		t.Fatalf("the releases are %+v, want one more than the three before", all)
	}
	published := call[githubtest.Release](f.gitea, f.token, http.MethodGet, giteaRepo+"/releases/tags/v2.1.0", "")
	commandtest.Outcome{Stdout: published.Body}.Expect(t, 0, "Thanks to all who tested this.", "eep the order", "dd tags", "rain paused queues")

	// The branch of the merged pull request starts afresh. A person's commit on it outlives even the closing of the next.
	f.land(t, "retry", "fix: retry", "name", "delay", "tags")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.1.1 was opened")
	personal = f.addByHand("This one is urgent.")
	call[struct{}](f.gitea, f.token, http.MethodPatch, fmt.Sprintf("%s/pulls/%d", giteaRepo, f.releasePull(t).Number), `{"state": "closed"}`)
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.1.1 was opened")
	f.merge(t, f.releasePull(t).Number, "merge", true)
	f.clone.Git("merge-base", "--is-ancestor", personal, "main")
	f.onMain(t, "release").Expect(t, 0, "The release v2.1.1 was created")

	f.land(t, "limit", "fix: raise the limit", "name", "delay", "tags")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "for v2.1.2 was opened")
	f.clone.Git("revert", "--no-edit", "HEAD")
	f.clone.Git("push", "--quiet", "origin", "main")
	f.onMain(t, "prepare", "--pr").Expect(t, 0, "The release pull request was closed")
	if left := f.clone.Git("ls-remote", "origin", releaseBranch); left != "" {
		t.Errorf("the branch is left at %s", left)
	}
}
