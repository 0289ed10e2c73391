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
		"the original's hash":     {message: "Drain (#9)\n\n(cherry picked from commit HASH)", want: dropped},
		"its number in a subject": {message: "Drain (#1) (#9)", want: dropped},
		"its number in a title":   {message: "Backport PR #7 and #1 to 1.0 (#9)", want: dropped},
		"its number after others": {message: "Automated cherry pick of #7: Other #1: Drain (#9)", want: dropped},
		"its number in a branch":  {message: "Drain", branch: "backport-1-to-release/v1.0.x", want: dropped},
		"its subject in a squash": {message: "Picks (#9)\n\n* Fix the drain timeout (#1)", want: dropped},
		"its patch":               {message: "Drain (#9)", content: "fixed", want: dropped},
		"its title":               {message: "[release-1.0] Fix the drain timeout (#9)", want: dropped},
		"a version in a branch":   {message: "Drain", branch: "backport-1.0", want: listed},
		"a part of it":            {message: "Partial backport of #1 (#9)", want: listed},
		"a quoted number":         {message: "Bump yaml (#9)\n\n* Parse anchors (#1)", want: listed},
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
		"a plain title":      {"Tidy up", "fix: drain", "feat!: drop x", "1.0.1|drain", "2.0.0|drop x"},
		"one's break":        {"feat!: drop x", "Follow beta", "feat!: drop x", "1.0.1|Follow beta", "2.0.0|drop x"},
		"one's chore":        {"feat: add x", "test: cover x", "feat: add x", "1.0.1", "1.1.0|add x"},
		"one's name":         {"feat(beta)!: drop x", "Follow beta", "work", "1.0.1|Follow beta", "2.0.0|beta: drop x"},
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

func TestExcludedFilesDoNotTieACommitToAProject(t *testing.T) {
	r := newProjectsRepo(t)
	r.Write("alpha/README.md", "new\n")
	r.edit("beta/code", "new", "feat!: drop x (#1)")
	r.expectRelease("1.0.1", "--project", "alpha")
	r.expectRelease("2.0.0|drop x", "--project", "beta")

	r.edit("alpha/README.md", "newer", "docs!: stop supporting y (#2)")
	r.expectRelease("2.0.0|stop supporting y", "--project", "alpha")
}
