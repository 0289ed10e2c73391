package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// promisesDir holds what release 4b29acb left on GitHub. Those files are never rewritten.
const promisesDir = "../../test/testdata/promises/4b29acb"

// stagePromisedPullRequest is a repository with the release pull request for v1.3.0 that 4b29acb opened,
// for "fix: keep the order (#1)" and "feat: add tags (#2)". A person has written above and below its text.
// The history is imported with its hashes, since the description and the branch's commit both name one.
func stagePromisedPullRequest(t *testing.T) (trunk, *githubtest.Pull) {
	t.Helper()
	s := stageTrunk(t)
	load := exec.Command("git", "fast-import", "--quiet", "--force")
	load.Dir = s.Origin.Dir
	load.Env = append(os.Environ(), gittest.Environment()...)
	load.Stdin = strings.NewReader(filetest.Read(t, promisesDir, "release-pull-request.fast-import"))
	out, err := load.CombinedOutput()
	if err != nil {
		t.Fatalf("git fast-import: %v\n%s", err, out)
	}
	s.Origin.Git("reset", "--quiet", "--hard")

	pull := s.OpenPull(100, s.Origin.Git("rev-parse", "main"), s.Origin.Git("rev-parse", releaseBranch))
	pull.Head.Ref = releaseBranch
	pull.User.Login = s.Login
	pull.Title = "chore: release v1.3.0"
	pull.Body = filetest.Read(t, promisesDir, "release-pull-request.md")
	return s, pull
}

func TestPromisedReleasePullRequestIsUpdated(t *testing.T) {
	t.Parallel()
	s, pull := stagePromisedPullRequest(t)
	s.land("fix: drain queues (#3)", nil)
	s.propose().Expect(t, 0, "v1.3.0")

	if s.open(1) != pull {
		t.Fatal("another pull request has taken its place")
	}
	if !strings.HasPrefix(pull.Body, "Ship on Monday.\n") || !strings.HasSuffix(pull.Body, "\n- [ ] Tell the docs team.\n") {
		t.Errorf("the person's text is no longer around relbot's:\n%s", pull.Body)
	}
	for _, entry := range []string{"keep the order", "add tags", "drain queues"} {
		if strings.Count(pull.Body, entry) != 1 {
			t.Errorf("%q should be in the description once:\n%s", entry, pull.Body)
		}
	}
	// relbot replaces only a commit that it knows for its own. It would merge with any other.
	commits := s.Origin.Git("rev-list", "--count", "main.."+releaseBranch)
	if commits != "1" {
		t.Errorf("the branch has %s commits, want 1", commits)
	}
	mustHave(t, s.onBranch("CHANGELOG.md"), "drain queues")
}

func TestPromisedReleasePullRequestIsReleased(t *testing.T) {
	t.Parallel()
	s, pull := stagePromisedPullRequest(t)
	// The section lacks two fixes. Only the description's record tells the one that a person took out from the one that came late.
	s.asPerson(s.reword("- keep the order ([#1](https://github.example/acme/widgets/pull/1))", "- Speed up the start"))
	s.land("fix: drain queues (#3)", nil)
	merge := s.squash(pull)

	outcome := s.run(s.job(), "release").Expect(t, 0, "drain queues")
	mustLack(t, outcome.Stdout+outcome.Stderr, "keep the order")
	if len(s.Releases) != 1 {
		t.Fatalf("there are %d releases, want 1", len(s.Releases))
	}
	mustHave(t, s.Releases[0].Body, "add tags", "Speed up the start")
	tagged := s.Origin.Git("rev-parse", "v1.3.0")
	if tagged != merge {
		t.Errorf("v1.3.0 is at %s, want the merge %s", tagged, merge)
	}
}

func TestPromisedCommentStillRecordsWhatALabelAccepted(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accepted}")
	stage.Pull.Labels = []githubtest.Label{{Name: "accepted"}}
	stage.AddComment(actionstest.Number, stage.Login, filetest.Read(t, promisesDir, "accepted-comment.md"))

	stage.Push(actionstest.Files{"README.md": "Hello\n"})
	runPR(t, stage.PullRequest()).Expect(t, 0)
	mustBeLabelled(t, stage, "accepted")
	onlyComment(t, stage, "fifo")
}
