package collect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

type repo struct{ *gittest.Repo }

func (r repo) fragment(name, noteType, text string) {
	r.Write(".changelog/"+name+".txt", note.Fragment(noteType, text))
}

// merge makes a branch of commits, and merges it into the current one.
func (r repo) merge(message string, commits ...string) string {
	r.Git("checkout", "--quiet", "-B", "topic")
	for _, commit := range commits {
		r.Commit(commit)
	}
	r.Git("checkout", "--quiet", "main")
	r.Git("merge", "--quiet", "--no-ff", "--message", message, "topic")
	return r.Git("rev-parse", "HEAD")
}

func reverting(subject, hash string) string { return subject + "\n\nThis reverts commit " + hash + "." }

func TestCollect(t *testing.T) {
	for _, c := range []struct {
		name          string
		build         func(repo)
		want, leftOut string
	}{
		{"one change in three sources", func(r repo) {
			r.fragment("1", "bug", "From the file")
			r.Commit("fix: from the title (#1)\n\n" + note.Fragment("bug", "From the body"))
		}, "bug From the file [1]", "the description of #1"},
		{"a fragment that came later", func(r repo) {
			r.Commit("Add x (#1)")
			r.fragment("1", "feature", "X")
			r.Commit("Add y (#2)")
		}, "feature X [1]|feature Add y [2]", ""},
		{"a fragment with no number", func(r repo) {
			r.fragment("topic", "bug", "Fixed")
			r.merge("Merge pull request #3 from a/topic\n\nFix it", "work")
		}, "bug Fixed [3]", ""},
		{"a backport", func(r repo) {
			r.fragment("1", "bug", "Fixed")
			r.Commit("Fix it (#1) (#9)")
		}, "bug Fixed [1]", ""},
		{"a break that only the commit declares", func(r repo) {
			r.fragment("1", "enhancement", "Rework x")
			r.Commit("feat: rework (#1)\n\nBREAKING CHANGE: set y")
		}, "breaking Rework x\n\nset y [1]", ""},
		{"an edit to a released fragment", func(r repo) {
			r.fragment("old", "bug", "Reworded")
			r.Commit("chore: reword (#1)")
		}, "", ".changelog/old.txt #1"},
		{"merges", func(r repo) {
			r.merge("Merge pull request #1 from a/b\n\nAdd x", "start", "fix: typo")
			r.merge("Merge pull request #2 from a/b\n\nSeveral things", "feat: y", "fix: z", "test: y")
			r.merge("Merge pull request #3 from a/fix-the-thing", "one", "two")
			r.merge("Merge branch 'other'", "Fix w (#4)")
		}, "feature Add x [1]|feature y [2]|bug z [2]|bug fix the thing [3]|bug Fix w [4]", ""},
		{"the merges of other hosts", func(r repo) {
			r.merge("Merge branch 'a' into 'main'\n\nFix a\n\nCloses #90\n\nSee merge request acme/widgets!1", "work")
			r.merge("Merged in b (pull request #2)\n\nFix b\n\nApproved-by: Someone", "work")
			r.Commit("Merged PR 3: feat!: drop c")
			r.merge("Pull request #4: Fix d\n\nMerge in ACME/widgets from d to main", "work")
			r.merge("Merge pull request 5 from e into main", "Fix e")
		}, "bug Fix a [1]|bug Fix b [2]|breaking drop c [3]|bug Fix d [4]|bug Fix e [5]", ""},
		{"a sign on one of a pull request's commits", func(r repo) {
			r.merge("Merge pull request #1 from a/b\n\nRework x", "⚠️ Drop y", "work")
		}, "breaking Drop y [1]", ""},
		{"a bot's update that copies upstream's notes", func(r repo) {
			r.Git("commit", "--quiet", "--allow-empty", "--author", "Update Bot <updates@example.com>", "--message", "Bump a from 1 to 2 (#1)\n\nBREAKING CHANGE: theirs")
		}, "dependency Bump a from 1 to 2 [1]", ""},
		{"an override in a squash's message", func(r repo) {
			r.Commit("test: widen the matrix (#1)\n\n```rp-commits\nfeat: support x (#1)\nfix: y (#1)\n```")
		}, "feature support x [1]|bug y [1]", ""},
		{"reverts by hash, number and title", func(r repo) {
			r.fragment("1", "feature", "A")
			r.Commit(reverting("Revert the first (#4)", r.Commit("Add a (#1)")))
			r.Commit("Add b (#2)")
			r.Commit("Add c (#3)")
			r.Commit("Revert \"Add b (#2)\" (#5)")
			r.merge("Merge pull request #6 from a/revert\n\nRevert \"Add c\"", "Revert \"Add c (#3)\"")
		}, "", "#1 #4 #2 #3 #5 #6 .changelog/1.txt"},
		{"a reverted merge", func(r repo) {
			r.Commit(reverting("Revert \"Merge\" (#2)", r.merge("Merge pull request #1 from a/b\n\nAdd x", "feat: x")))
		}, "", "#1 #2"},
		{"a revert of a revert", func(r repo) {
			r.fragment("1", "feature", "A")
			added := r.Commit("Add a (#1)")
			r.Git("rm", "--quiet", ".changelog/1.txt")
			reverted := r.Commit(reverting(`Revert "Add a (#1)" (#2)`, added))
			r.fragment("1", "feature", "A")
			r.Commit(reverting(`Reapply "Add a (#1)" (#3)`, reverted))
		}, "feature A [1]", "#2 #3"},
		{"a second attempt", func(r repo) {
			r.Commit(reverting("Revert it (#2)", r.Commit("Add a (#1)")))
			r.fragment("1", "feature", "A")
			r.Commit("Add a again (#3)")
		}, "feature A [1]", "#1 #2"},
		{"reverts that cancel nothing", func(r repo) {
			r.Commit(reverting("Revert part of a (#2)", r.Commit("Add a (#1)")))
			r.Commit(`Revert "Add an old thing" (#3)`)
		}, `feature Add a [1]|other Revert part of a [2]|note Revert "Add an old thing" [3]`, ""},
		{"changie, before and after a batch", func(r repo) {
			r.Write(".changes/unreleased/a.yaml", "kind: Added\nbody: A\n")
			r.Commit("Add a (#1)")
			r.Git("rm", "--quiet", ".changes/unreleased/a.yaml")
			r.Write(".changes/v1.1.0.md", "A\n")
			r.Commit("v1.1.0 (#2)")
			r.Write(".changes/unreleased/b.yaml", "kind: Fixed\nbody: B\n")
			r.Commit("Fix b (#3)")
		}, "feature A [1]|bug B [3]", "#2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := repo{gittest.New(t)}
			r.fragment("old", "bug", "Released")
			from := r.Commit("Add an old thing")
			c.build(r)
			got, err := Collect(t.Context(), git.Repo{Dir: r.Dir}, Options{From: from, To: r.Git("rev-parse", "HEAD")})
			if err != nil || len(got.Problems) > 0 {
				t.Fatal(err, got.Problems)
			}
			var notes, leftOut []string
			for _, n := range got.Notes {
				notes = append(notes, fmt.Sprint(n.Kind, " ", n.Text, " ", n.Numbers))
			}
			for _, one := range got.LeftOut {
				leftOut = append(leftOut, one.What)
			}
			if strings.Join(notes, "|") != c.want || strings.Join(leftOut, " ") != c.leftOut {
				t.Errorf("got %q, leaving out %q", notes, leftOut)
			}
		})
	}
}

func FuzzCommits(f *testing.F) {
	f.Add("Add a (#1)", `Revert "Add a (#1)" (#2)`, "Reverts a/b#1")
	f.Add("Merge pull request #1 from a/b", "Merge pull request 'T' (#2) from a into b", "This reverts commit aaaaaaa.")
	f.Fuzz(func(t *testing.T, older, newer, body string) {
		commits := readCommits([]git.Commit{
			{Hash: "bbbbbbb", Parents: []string{"0", "aaaaaaa"}, Subject: newer, Body: body},
			{Hash: "aaaaaaa", Subject: older, Body: body},
		})
		cancelReverts(commits)
		for _, c := range commits {
			c.fallbackTitle()
			if c.isCancelled() && !revertTitle.MatchString(c.cancellingRevert().title) {
				t.Errorf("%q was cancelled by what is no revert", c.Subject)
			}
		}
	})
}
