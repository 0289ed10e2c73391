package main

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
)

// stageProposal has an open release pull request for v1.2.1.
func stageProposal(t *testing.T) trunk {
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.propose().Expect(t, 0, "for v1.2.1 was opened")
	return s
}

func TestAMergeThatLacksALateBreakIsNotReleased(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	s.asPerson(s.reword("keep the order ([#1]("+s.Env()["GITHUB_SERVER_URL"]+"/acme/widgets/pull/1))", "All stays in order"))
	s.land("feat!: drop the old sign-in (#2)", nil)
	s.squash(s.open(1))
	outcome := s.run(s.job(), "release").Expect(t, 1, "::error::The section of v1.2.1 lacks a change that came before the merge: drop the old sign-in (#2)", "v1.2.1 is not tagged")
	mustLack(t, outcome.Stderr, "#1")

	s.propose().Expect(t, 0, "for v2.0.0 was opened")
	s.squash(s.open(1))
	s.run(s.job(), "release").Expect(t, 0, "The release v2.0.0 was created")
	mustHave(t, s.Releases[0].Body+s.Origin.Git("show", "v2.0.0:VERSION"), "old sign-in", "in order", "2.0.0")
}

func TestAMergeWhoseFilesDisagreeIsNotReleased(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	s.asPerson(s.reword("1.2.1", "1.4.0"))
	job := s.job()
	s.run(job, "prepare", "--pr").Expect(t, 0, "::warning::VERSION does not hold 1.4.0")
	if next := job.Outputs()["next-version"]; next != "v1.4.0" {
		t.Errorf("the output next-version is %q", next)
	}
	s.squash(s.open(1))
	s.run(s.job(), "release").Expect(t, 1, "VERSION does not hold 1.4.0")

	s = stageProposal(t)
	s.asPerson(s.reword("2026-01-15", "Unreleased"))
	s.propose().Expect(t, 0, "for v1.2.1 was updated", "merging it releases nothing")
	s.squash(s.open(1))
	s.run(s.job(), "release").Expect(t, 2, "has left no section of a new release")
}

func TestAReleaseIsPublishedOnce(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	merge := s.squash(s.open(1))
	s.run(s.job(), "release", "--draft").Expect(t, 0, "The draft of v1.2.1 was created")
	byHand := s.job()
	byHand.Env["GITHUB_EVENT_NAME"] = "workflow_dispatch"
	s.run(byHand, "release", "--draft").Expect(t, 0, "still a draft")
	if byHand.Outputs()["tag"] != "" {
		t.Error("a run by hand has the output tag")
	}
	s.land("chore: tidy", nil)
	s.run(s.job(), "release", "--draft=false").Expect(t, 0, "The release v1.2.1 was updated")

	// What is withdrawn stays so.
	s.Releases = nil
	s.run(s.job(), "release").Expect(t, 0, "is tagged, and has no release")
	s.Origin.Git("tag", "--delete", "v1.2.1")
	s.Origin.Git("revert", "--no-edit", merge)
	s.run(s.job(), "release").Expect(t, 0, "no section in CHANGELOG.md any more")
	if tags := s.Origin.Git("tag"); tags != "v1.2.0" || len(s.Releases) > 0 {
		t.Errorf("the tags are %q, and the releases %v", tags, s.Releases)
	}
}

func TestAMergeWithOutdatedWorkflowsHasToBeTaggedByHand(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	merge := s.squash(s.open(1))
	s.Origin.Git("branch", "--delete", "--force", releaseBranch, "change")
	s.land("ci: mend the release", actionstest.Files{".github/workflows/release.yml": "name: Release\n"})
	s.run(s.job(), "release").Expect(t, 2, "push the tag at "+merge[:12]+" yourself")
}

func TestAnEditOfWhatWasMergedInStays(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	s.land("chore: credit", actionstest.Files{"CHANGELOG.md": firstSection + "- Thanks\n"})
	s.asPerson(func() {
		s.Origin.Git("merge", "--quiet", "--no-edit", "main")
		s.reword("\n- Thanks", "")()
	})
	s.land("fix: drain (#2)", nil)
	s.propose().Expect(t, 0, "was updated")
	mustHave(t, s.onBranch("CHANGELOG.md"), "drain")
	mustLack(t, s.onBranch("CHANGELOG.md"), "Thanks")
}

func TestAPersonsPullDoesNotHideTheLatestEdits(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	stale := s.asPerson(func() { s.land("Add the guide", actionstest.Files{"guide.md": "One\n"}) })
	s.land("feat: add tags (#2)", actionstest.Files{"tags.go": "package queue\n"})
	s.propose().Expect(t, 0, "for v1.3.0")
	pushed := s.Origin.Git("rev-parse", releaseBranch)
	s.asPerson(func() {
		s.Origin.Git("reset", "--quiet", "--hard", stale)
		s.land("Extend the guide", actionstest.Files{"guide.md": "Two\n"})
		s.Origin.Git("merge", "--quiet", "--no-edit", pushed)
	})
	s.Origin.Git("revert", "--no-edit", "HEAD")
	s.propose().Expect(t, 0, "for v1.2.1 was updated")
	mustLack(t, s.onBranch("CHANGELOG.md"), "tags")
	mustHave(t, s.onBranch("guide.md"), "Two")
}

func TestARebaseHidesNoCommitOfAPersons(t *testing.T) {
	t.Parallel()
	s := stageProposal(t)
	s.land("chore: tidy", nil)
	s.asPerson(func() { s.Origin.Git("rebase", "--quiet", "main") })
	s.land("fix: drain (#2)", nil)
	s.propose().Expect(t, 0, "was updated")
	mustHave(t, s.onBranch("CHANGELOG.md"), "drain")

	reordered := s.asPerson(func() {
		relbots := s.Origin.Git("rev-parse", "HEAD")
		s.Origin.Git("reset", "--quiet", "--hard", "main")
		s.land("Add the guide", actionstest.Files{"guide.md": "One\n"})
		s.Origin.Git("cherry-pick", relbots)
	})
	s.land("fix: retry (#3)", nil)
	s.propose().Expect(t, 0, "was amended or moved")
	if s.Origin.Git("rev-parse", releaseBranch) != reordered {
		t.Error("the branch has moved")
	}
}

func TestACommitThatTheBaseHasDroppedDoesNotComeBack(t *testing.T) {
	t.Parallel()
	for _, personal := range []bool{false, true} {
		s := stageProposal(t)
		s.land("chore: add a key", actionstest.Files{"key.pem": "Secret\n"})
		s.propose().Expect(t, 0)
		if personal {
			s.asPerson(s.reword("the order", "all in order"))
		}
		s.Origin.Git("reset", "--quiet", "--hard", "HEAD~")
		s.land("fix: drain (#2)", nil)
		warned := strings.Contains(s.propose().Expect(t, 0).Stderr, "has been rewritten")
		if kept := s.Origin.Git("ls-tree", releaseBranch, "key.pem") != ""; warned != personal || kept != personal {
			t.Errorf("with a person's commit: %v; warned: %v; the file is there: %v", personal, warned, kept)
		}
	}
}
