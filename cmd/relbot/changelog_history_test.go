package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// edit commits one file, and returns the commit's hash.
func (r *notesRepo) edit(path, content, message string) string {
	r.Write(path, content+"\n")
	return r.Commit(message)
}

// mergePull merges the commits that work makes into the current branch, as GitHub merges a pull request.
func (r *notesRepo) mergePull(number int, branch, title string, work func()) {
	target := r.Git("branch", "--show-current")
	r.Git("switch", "--quiet", "--create", branch)
	work()
	r.Git("switch", "--quiet", target)
	message := fmt.Sprintf("Merge pull request #%d from acme/%s\n\n%s", number, branch, title)
	r.Git("merge", "--quiet", "--no-ff", "--message", message, branch)
}

// releasePatch tags the commits that work makes as v1.0.1, on a branch that starts at v1.0.0.
func (r *notesRepo) releasePatch(work func()) {
	r.Git("switch", "--quiet", "--create", "release-1.0", "v1.0.0")
	work()
	r.Git("tag", "v1.0.1")
	r.Git("switch", "--quiet", "main")
}

// expectRelease checks the next version, and the first lines of its notes.
func (r *notesRepo) expectRelease(want string, args ...string) {
	r.t.Helper()
	release := r.release(args...)
	got := []string{release.Version}
	for _, n := range release.Notes {
		got = append(got, n.FirstLine())
	}
	if strings.Join(got, "|") != want {
		r.t.Errorf("got %q, want %q; left out: %v", strings.Join(got, "|"), want, release.LeftOut)
	}
}

func TestSignsOfABackport(t *testing.T) {
	const dropped, listed = "1.1.0", "1.1.0|Fix the drain timeout"
	for name, c := range map[string]struct{ message, branch, content, want string }{
		"the original's hash":      {message: "Drain (#9)\n\n(cherry picked from commit HASH)", want: dropped},
		"its number in a subject":  {message: "Drain (#1) (#9)", want: dropped},
		"its number in a title":    {message: "Backport PR #7 and #1 to 1.0 (#9)", want: dropped},
		"its number after others":  {message: "Automated cherry pick of #7: Other #1: Drain (#9)", want: dropped},
		"its number in a branch":   {message: "Drain", branch: "backport-1-to-release/v1.0.x", want: dropped},
		"its subject in a squash":  {message: "Picks (#9)\n\n* Fix the drain timeout (#1)", want: dropped},
		"its patch":                {message: "Drain (#9)", content: "fixed", want: dropped},
		"its title":                {message: "[release-1.0] Fix the drain timeout (#9)", want: dropped},
		"a version in a branch":    {message: "Drain", branch: "backport-1.0", want: listed},
		"a part of it":             {message: "Partial backport of #1 (#9)", want: listed},
		"its number in a mark":     {message: "Drain (backport #1) (#9)", want: dropped},
		"its number after a type":  {message: "chore: cherry-pick PR 1 to 1.0 (#9)", want: dropped},
		"a mention":                {message: "fix: work around it, since we cannot backport #1 (#9)", want: listed},
		"a sentence about it":      {message: "docs: backport #1 is too risky (#9)", want: listed},
		"a version with hyphens":   {message: "Drain", branch: "backport-1-0-fix", want: listed},
		"a tool's name":            {message: "ci: cherry-pick-1 bot (#9)", want: listed},
		"a limited pick":           {message: "Backport #1 (tests only) (#9)\n\n(cherry picked from commit HASH)", want: listed},
		"a squash that reverts it": {message: "Picks (#9)\n\n* Fix the drain timeout (#1)\n\n* Revert it", want: listed},
		"a quoted number":          {message: "Bump yaml (#9)\n\n* Parse anchors (#1)", want: listed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newNotesRepo(t)
			original := r.edit("drain.go", "fixed", "Fix the drain timeout (#1)")
			r.releasePatch(func() {
				content := c.content
				if content == "" {
					content = "adapted"
				}
				backport := func() { r.edit("drain.go", content, strings.ReplaceAll(c.message, "HASH", original)) }
				if c.branch == "" {
					backport()
				} else {
					r.mergePull(9, c.branch, c.message, backport)
				}
			})
			r.expectRelease(c.want)
		})
	}
}

func TestTitlesThatProveNoBackport(t *testing.T) {
	r := newNotesRepo(t)
	r.Commit("Regenerate the client code (#1)")
	r.Git("tag", "--force", "v1.0.0")
	titles := []string{"Update all dependencies", "Fix panic", "Regenerate the client code", "Sync the locale files"}
	for i, title := range append(titles, "Sync the locale files") {
		r.edit("code", fmt.Sprint("trunk", i), fmt.Sprintf("%s (#%d)", title, 10+i))
	}
	r.releasePatch(func() {
		for i, title := range titles {
			r.edit("code", fmt.Sprint("patch", i), fmt.Sprintf("%s (#%d)", title, 20+i))
		}
	})
	mustHave(t, r.changelog().Expect(t, 0).Stdout, "#10", "#11", "#12", "#13", "#14")
}

func TestABreakThatAPatchShippedIsStillListed(t *testing.T) {
	r := newNotesRepo(t)
	r.edit("flags.go", "gone", "fix!: drop the old flag (#1)")
	r.releasePatch(func() { r.edit("flags.go", "gone", "fix!: drop the old flag (#1) (#9)") })
	r.expectRelease("2.0.0|drop the old flag")
}

func TestOnlyProofHidesABreak(t *testing.T) {
	const (
		before         = "a:\n  enabled: false\nb:\n  enabled: false"
		withA, withB   = "a:\n  enabled: true\nb:\n  enabled: false", "a:\n  enabled: false\nb:\n  enabled: true"
		hidden, listed = "1.2.0", "2.0.0|turn on b by default"
	)
	for name, c := range map[string]struct{ message, content, want string }{
		"its hash":                  {"Turn on b (#9)\n\n(cherry picked from commit HASH)", "adapted", hidden},
		"its patch":                 {"Turn on b (#9)", withB, hidden},
		"its whole subject":         {"[release-1.1] feat!: turn on b by default (#1) (#9)", "adapted", hidden},
		"its number":                {"Backport #1 (#9)", "adapted", listed},
		"its title":                 {"feat!: turn on b by default (#9)", "adapted", listed},
		"its edit in another place": {"fix: turn on a (#9)", withA, listed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newNotesRepo(t)
			r.edit("values.yaml", before, "chore: add values")
			r.Git("branch", "release-1.1")
			original := r.edit("values.yaml", withB, "feat!: turn on b by default (#1)")
			r.Git("switch", "--quiet", "release-1.1")
			r.edit("values.yaml", c.content, strings.ReplaceAll(c.message, "HASH", original))
			r.Git("tag", "v1.1.0")
			r.Git("switch", "--quiet", "main")
			r.expectRelease(c.want)
		})
	}
}

func TestFragmentsOfABackportDoNotComeBack(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".changelog/1.txt", note.Fragment("bug", "Drain paused queues"))
	r.edit("drain.go", "fixed", "Drain (#1)")
	r.Write(".changelog/2.txt", note.Fragment("bug", "Count retries once"))
	r.Commit("Retries (#2)")
	r.releasePatch(func() {
		r.Write(".changelog/9.txt", note.Fragment("bug", "Drain paused queues"))
		r.edit("drain.go", "fixed", "For 1.0 (#9)")
	})
	r.expectRelease("1.1.0|Count retries once")
	r.expectRelease("1.1.0|Drain paused queues|Count retries once", "--from", "v1.0.0")
}

func TestASchemaChangeThatAPatchShippedGetsNoEntry(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".schemarelease.yaml", "rules: {property-removed: risky}\n")
	r.queueInputs("name")
	r.Commit("chore: tidy up")
	mustHave(t, r.changelog().Expect(t, 0).Stdout, "maxSize")
	r.releasePatch(func() {
		r.queueInputs("name")
		r.Commit("chore: tidy up 1.0")
	})
	r.expectRelease("1.1.0")
}

func TestAPullRequestThatShippedInPartIsListed(t *testing.T) {
	r := newNotesRepo(t)
	r.mergePull(1, "queues", "Several things", func() {
		r.edit("drain.go", "fixed", "fix: drain")
		r.edit("retry.go", "fixed", "fix: retry")
	})
	r.releasePatch(func() { r.edit("drain.go", "fixed", "fix: drain (#9)") })
	r.expectRelease("1.1.0|retry")
}

func TestANumberDoesNotShipTheCommitsThatWereLeftBehind(t *testing.T) {
	r := newNotesRepo(t)
	r.mergePull(1, "queues", "Several things", func() {
		r.edit("drain.go", "fixed", "fix: drain")
		r.edit("retry.go", "fixed", "fix: retry")
		r.edit("queue.go", "new", "feat: add queues")
	})
	r.releasePatch(func() {
		r.mergePull(9, "backport-1-to-release-1.0", "Backport #1", func() {
			r.edit("drain.go", "fixed", "fix: drain")
			r.edit("retry.go", "adapted", "fix: retry")
		})
	})
	r.expectRelease("1.1.0|add queues")
}

func TestAMarkedRevertOnTheReleaseBranch(t *testing.T) {
	for name, revert := range map[string]string{
		"of the copy":           "[release-1.0] Revert \"feat: add queues\" (#6)\n\nThis reverts commit HASH.",
		"picked from the trunk": "[release-1.0] Revert \"feat: add queues (#1)\" (#6)",
	} {
		t.Run(name, func(t *testing.T) {
			r := newNotesRepo(t)
			r.edit("queue.go", "new", "feat: add queues (#1)")
			r.releasePatch(func() {
				picked := r.edit("queue.go", "new", "[release-1.0] feat: add queues (#5)")
				r.Git("rm", "--quiet", "queue.go")
				r.Commit(strings.ReplaceAll(revert, "HASH", picked))
			})
			r.expectRelease("1.1.0|add queues")
		})
	}
}

func TestAFixThatLandsASecondTime(t *testing.T) {
	for picked, want := range map[string]string{
		"main~2": `1.1.0|Revert "fix: retry (#1)"|retry again`,
		"main":   "1.1.0",
	} {
		t.Run(picked, func(t *testing.T) {
			r := newNotesRepo(t)
			r.edit("retry.go", "fixed", "fix: retry (#1)")
			r.Git("revert", "--no-edit", "HEAD")
			r.edit("retry.go", "fixed", "fix: retry again (#3)")
			r.releasePatch(func() { r.Git("cherry-pick", "-x", picked) })
			r.expectRelease(want)
		})
	}
}

func TestRevertsAcrossAPatchLine(t *testing.T) {
	r := newNotesRepo(t)
	r.edit("drain.go", "fixed", "Fix the drain timeout (#1)")
	r.edit("retry.go", "fixed", "Fix the retry count (#2)")
	r.releasePatch(func() {
		r.edit("drain.go", "fixed", "Fix the drain timeout (#8)")
		r.edit("retry.go", "fixed", "Fix the retry count (#9)")
		r.Git("revert", "--no-edit", "HEAD")
	})
	r.expectRelease("1.1.0|Fix the retry count")

	r.Git("revert", "--no-edit", "HEAD~")
	r.expectRelease(`1.1.0|Revert "Fix the drain timeout (#1)"|Fix the retry count`)
	r.Git("revert", "--no-edit", "HEAD")
	r.expectRelease("1.1.0|Fix the retry count")
}

func TestAReleaseBranchThatIsMergedBack(t *testing.T) {
	r := newNotesRepo(t)
	r.edit("drain.go", "fixed", "Fix the drain timeout (#1)")
	r.edit("retry.go", "fixed", "Fix the retry count (#2)")
	r.releasePatch(func() { r.edit("drain.go", "fixed", "Drain (#9)") })
	r.Git("merge", "--quiet", "--no-edit", "release-1.0")
	r.expectRelease("1.1.0|Fix the retry count")

	r.Git("switch", "--quiet", "--create", "hotfix", "release-1.0")
	r.Commit("Fix a leak (#10)")
	r.expectRelease("1.0.2|Fix a leak")
}

func TestABranchOffAPatchLineStaysOnIt(t *testing.T) {
	r := newNotesRepo(t)
	r.releasePatch(func() { r.Commit("Fix a crash (#1)") })
	r.Git("switch", "--quiet", "release-1.0")
	r.Commit("Fix a hang (#2)")
	r.Git("tag", "v1.0.2")
	r.Git("switch", "--quiet", "--create", "topic", "v1.0.1")
	r.Commit("Fix a leak (#3)")
	r.expectRelease("1.0.3|Fix a leak")
}

func TestPatchesThatAreTaggedOnShortBranches(t *testing.T) {
	r := newNotesRepo(t)
	for i, version := range []string{"v1.0.1", "v1.0.2"} {
		r.edit("code", version, fmt.Sprintf("fix: before %s (#%d)", version, i+1))
		r.Git("switch", "--quiet", "--detach")
		r.edit("VERSION", version, "chore: release "+version)
		r.Git("tag", version)
		r.Git("switch", "--quiet", "main")
		r.edit("VERSION", version, "chore: release "+version+" (#9)")
	}
	r.Commit("fix: count retries once (#5)")
	r.expectRelease("1.0.3|count retries once")
}

func TestAReleaseBranchThatWasCutLateIsNoShortBranch(t *testing.T) {
	r := newNotesRepo(t)
	r.edit("VERSION", "dev", "chore: back to development")
	r.Git("switch", "--quiet", "--create", "release-1.0")
	r.edit("drain.go", "fixed", "fix: drain (#1)")
	r.Git("tag", "v1.0.1")
	r.Git("switch", "--quiet", "main")
	r.edit("drain.go", "fixed", "fix: drain (#2)")
	r.Commit("fix: count retries once (#3)")
	r.expectRelease("1.1.0|count retries once")
	r.changelog().Expect(t, 0, "raised to v1.1.0 by the tag v1.0.1, which shows that another branch makes the patches")
}

func TestAPatchThatWasNotSquashedDoesNotOpenTheGate(t *testing.T) {
	r := newNotesRepo(t)
	r.edit("VERSION", "dev", "chore: back to development")
	r.Git("switch", "--quiet", "--detach")
	r.queueInputs("name")
	r.Commit("fix: withdraw maxSize")
	r.Git("tag", "v1.0.1")
	r.Git("switch", "--quiet", "main")
	r.queueInputs("name", "fifo")
	r.Commit("feat: replace maxSize (#3)")
	r.prepareOffline().Expect(t, 1, "Baseline: v1.0.0", "maxSize")
}

func TestTheRevertOfAReleasedChangeIsListed(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".changelog/1.txt", note.Fragment("bug", "An older note"))
	r.Commit("Add a note")
	r.edit("pause.go", "new", "feat: pause queues")
	r.edit("Makefile", "new", "chore: tidy the build")
	r.Git("tag", "v1.1.0")
	r.Git("revert", "--no-edit", "HEAD", "HEAD~")
	r.expectRelease(`1.1.1|Revert "feat: pause queues"`)

	r.Write("release-please-config.json", `{"packages": {".": {}}}`)
	r.Commit("chore: configure releases")
	r.changelog().Expect(t, 0, "### Reverts", "pause queues")
}

func TestAFixOfAWorkflowIsUpkeep(t *testing.T) {
	r := newNotesRepo(t)
	r.edit(".github/workflows/test.yaml", "fixed", "Fix the required job (#1)")
	r.Write(".github/workflows/test.yaml", "again\n")
	r.edit("drain.go", "fixed", "Fix the drain timeout (#2)")
	notes := r.release().Notes
	if len(notes) != 2 || notes[0].Kind != note.Bug || notes[1].Kind != note.Other {
		t.Errorf("got %v", notes)
	}
}

// newProjectsRepo has released the projects alpha and beta as 1.0.0, and excludes Markdown files from their notes.
func newProjectsRepo(t *testing.T) *notesRepo {
	r := newNotesRepo(t)
	r.Git("rm", "--quiet", "-r", ".")
	r.Write(".schemarelease.yaml", "changelog: {exclude: {paths: ['*.md']}}\nprojects:\n"+
		"  - {name: alpha, tagPrefix: alpha/, paths: [alpha]}\n  - {name: beta, tagPrefix: beta/, paths: [beta]}\n")
	r.Write("alpha/code", "start\n")
	r.edit("beta/code", "start", "chore: split")
	r.Git("tag", "alpha/v1.0.0")
	r.Git("tag", "beta/v1.0.0")
	return r
}

func TestAPullRequestWithCommitsOfTwoProjects(t *testing.T) {
	for name, c := range map[string]struct{ title, ofAlpha, ofBeta, alpha, beta string }{
		"a plain title":         {"Tidy up", "fix: drain", "feat!: drop x", "1.0.1|drain", "2.0.0|drop x"},
		"one's break":           {"feat!: drop x", "Follow beta", "feat!: drop x", "1.0.1|Follow beta", "2.0.0|drop x"},
		"one's chore":           {"feat: add x", "test: cover x", "feat: add x", "1.0.1", "1.1.0|add x"},
		"one's name":            {"feat(beta)!: drop x", "Follow beta", "work", "1.0.1|Follow beta", "2.0.0|beta: drop x"},
		"a feature over chores": {"feat: add x", "chore: regen", "chore: regen", "1.1.0|add x", "1.1.0|add x"},
		"a feature over fixes":  {"feat: add x", "fix: typo", "fix: typo", "1.1.0|add x", "1.1.0|add x"},
		"a break over a fix":    {"feat!: drop x", "fix: typo", "work", "2.0.0|drop x", "2.0.0|drop x"},
		"one's name and the other's break": {
			"feat(beta)!: drop x", "feat!: drop y", "work", "2.0.0|drop y", "2.0.0|beta: drop x",
		},
		"a break of neither": {"feat!: drop x", "work", "more work", "2.0.0|drop x", "2.0.0|drop x"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newProjectsRepo(t)
			r.mergePull(9, "both", c.title, func() {
				r.edit("alpha/code", "new", c.ofAlpha)
				r.edit("beta/code", "new", c.ofBeta)
			})
			r.expectRelease(c.alpha, "--project", "alpha")
			r.expectRelease(c.beta, "--project", "beta")
		})
	}
}

func TestASharedBreakKeepsItsTextInOneProject(t *testing.T) {
	const detail = "the --foo flag is gone"
	r := newProjectsRepo(t)
	r.mergePull(9, "both", "Rework the config\n\nBREAKING CHANGE: "+detail, func() {
		r.edit("alpha/code", "new", "feat!: drop x")
		r.edit("beta/code", "new", "Follow alpha")
	})
	mustHave(t, r.changelog("--project", "alpha").Expect(t, 0).Stdout, "2.0.0", "drop x", detail)
	r.expectRelease("1.0.1|Follow alpha", "--project", "beta")
	mustHave(t, r.changelog("--project", "beta").Expect(t, 0).Stderr, "#9 declares a break that is left to alpha", detail)
}

func TestExcludedFilesDoNotTieACommitToAProject(t *testing.T) {
	r := newProjectsRepo(t)
	r.Write("alpha/README.md", "new\n")
	r.edit("beta/code", "new", "feat!: drop x (#1)")
	r.expectRelease("1.0.1", "--project", "alpha")
	r.expectRelease("2.0.0|drop x", "--project", "beta")

	r.edit("alpha/README.md", "newer", "docs!: stop supporting y (#2)")
	r.expectRelease("2.0.0|stop supporting y", "--project", "alpha")
}
