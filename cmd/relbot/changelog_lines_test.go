package main

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
)

func (r *notesRepo) releaseText(tag string) string {
	r.t.Helper()
	return commandtest.Call{Dir: r.Dir}.Run(r.t, newApp, "release", "--dry-run", "--tag", tag).Expect(r.t, 0).Stdout
}

func TestNotesStartAfterAReleaseThatWasTaggedOnItsBranch(t *testing.T) {
	r := newNotesRepo(t)
	expect := func(version, previous string, notes int) {
		t.Helper()
		if got := r.release(); got.Version != version || got.PreviousTag != previous || len(got.Notes) != notes {
			t.Errorf("got %s after %s with %v", got.Version, got.PreviousTag, got.Notes)
		}
	}
	r.Git("branch", "legacy")
	r.queueInputs("name", "maxSize", "shipped")
	r.Commit("feat: shipped (#1)")
	r.Git("checkout", "--quiet", "-b", "release-1.1")
	r.Commit("fix: backported (#2) (#3)")
	r.Git("tag", "v1.1.0")
	r.Commit("fix: patched (#4)")
	r.Git("tag", "v1.1.1")

	r.Git("checkout", "--quiet", "legacy")
	r.Commit("fix: old (#5)")
	expect("1.0.1", "v1.0.0", 1)

	r.Git("checkout", "--quiet", "main")
	r.Commit("fix: backported (#2)")
	r.Commit("fix: fresh (#6)")
	expect("1.2.0", "v1.1.0", 1)
	r.changelog().Expect(t, 0, "Left out (backported to the previous release): #2.")

	r.Git("checkout", "--quiet", "-b", "release-1.2")
	expect("1.2.0", "v1.1.0", 1)
	r.Git("tag", "v1.2.0")
	published := r.releaseText("v1.2.0")
	mustHave(t, published, "fresh", "Compared with v1.1.0.")
	mustLack(t, published, "shipped", "backported")
}

func TestTheVersionThatTheChangelogOpenedIsTheNext(t *testing.T) {
	r := newNotesRepo(t)
	r.Write("CHANGELOG.md", "## 1.1.0 (Unreleased)\n\nBUG FIXES:\n\n* Fix a crash [GH-1]\n")
	r.Commit("Fix a crash (#1)")
	r.changelog("--write").Expect(t, 0, "Wrote 1.1.0")
	if got := r.read("CHANGELOG.md"); got != "## 1.1.0 (Jan 15, 2026)\n\nBUG FIXES:\n\n* Fix a crash [GH-1]\n" {
		t.Errorf("got\n%s", got)
	}
	r.changelog("--write").Expect(t, 0, "up to date for 1.1.0")
}

func TestEntriesByHandCountAndAreNotRepeated(t *testing.T) {
	r := newNotesRepo(t)
	const head, old = "# Changelog\n\n## Unreleased\n\n", "## 1.0.0 (May 1, 2025)\n\n### Added\n\n- Everything\n"
	r.Write("CHANGELOG.md", head+old)
	r.Commit("chore: keep a changelog")
	r.Write("CHANGELOG.md", head+"### Added\n\n- #30 Charts can include hooks.\n\n"+old)
	r.Commit("Render hooks (#41)")
	r.Commit("Fix a crash (#42)")
	r.changelog().Expect(t, 0, "## 1.1.0 ", "Not printed: 1 item under Unreleased")

	published := r.releaseText("v1.1.0")
	r.changelog("--write").Expect(t, 0, "Wrote 1.1.0", "own wording for #41")
	r.changelog("--write").Expect(t, 0, "up to date for 1.1.0")
	for _, notes := range []string{published, r.read("CHANGELOG.md")} {
		mustHave(t, notes, "Charts can include hooks", "Fix a crash")
		mustLack(t, notes, "Render hooks")
	}
}

func TestWhatIsPublishedGivesMaintainersNoAdvice(t *testing.T) {
	r := newNotesRepo(t)
	r.queueInputs("name")
	r.Commit("Tidy up (#1)")
	for _, published := range []string{r.releaseText("v2.0.0"), r.changelog("--style", "github").Expect(t, 0).Stdout} {
		mustHave(t, published, "### 1 breaking change.\n", "`acme:index:Queue`", "`maxSize` was removed")
		mustLack(t, published, "version bump", "mark it deprecated")
	}
}

func TestAFooterEndsAndStaysInItsEntry(t *testing.T) {
	r := newNotesRepo(t)
	for _, body := range []string{
		"feat: a (#1)\n\nBREAKING CHANGE: ask @someone ![i](x)\n```\n# a comment\n```\n\n## Checklist\n- [x] done",
		"feat: b (#2)\n\nBREAKING CHANGE: gone\n\n* chore: lint",
		"fix: c (#3)\n\n<!--\nBREAKING CHANGE: describe it here\n-->",
		"fix: d (#4)\n\n```release-note\nThanks @helper, of @org/team\n## 9.9.9\n\n[1.0.0]: https://elsewhere.example\n```",
	} {
		r.Git("commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--message", body)
	}
	notes := r.changelog().Expect(t, 0).Stdout
	mustHave(t, notes, `ask @&#8203;someone \![i](x)`, "  # a comment\n", "Thanks @helper, of @&#8203;org/team", "**9.9.9**", `\[1.0.0]:`)
	mustLack(t, notes, "Checklist", "lint", "describe it here")
}

func TestACheckWithNoSchemaClaimsNothingOfBreaks(t *testing.T) {
	r := newNotesRepo(t)
	r.Git("rm", "--quiet", actionstest.SchemaPath)
	r.Commit("Drop the schema")
	r.Git("tag", "v2.0.0")
	r.Commit("fix: a")
	r.changelog("check").Expect(t, 0, "No schemas were compared.")
}

func TestANoteThatBecomesABreakAfterItWasWrittenIsPointedOut(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".changelog/1.txt", note.Fragment("enhancement", "Shorten the timeout"))
	r.Commit("Timeouts (#1)")
	r.changelog("--write", "--version", "2.0.0").Expect(t, 0)
	r.Write(".changelog/1.txt", note.Fragment("breaking-change", "Shorten the timeout"))
	r.Commit("Retype the note")
	r.changelog("--write").Expect(t, 0, "The section does not list this as a breaking change: Shorten the timeout")
}

func TestAWrittenReportIsNotTakenForEntriesByHand(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".schemarelease.yaml", "changelog: {style: github}\nrules: {property-removed: risky}\n")
	r.queueInputs("name", "added")
	r.Commit("Swap an input (#1)")
	r.changelog("--write", "--version", "Unreleased").Expect(t, 0)
	if got := r.changelog().Expect(t, 0, "v1.0.0...v1.1.0"); got.Stderr != "" {
		t.Error(got.Stderr)
	}
}

func TestNotesWhereEveryReleaseIsOnItsBranch(t *testing.T) {
	r := newNotesRepo(t)
	r.Git("tag", "--delete", "v1.0.0")
	r.Commit("feat: shipped (#1)")
	r.Git("checkout", "--quiet", "-b", "release-1.1")
	r.Commit("fix: patched (#2)")
	r.Git("tag", "v1.1.0")
	r.Git("checkout", "--quiet", "main")
	r.Commit("feat: fresh (#3)")
	mustLack(t, r.changelog().Expect(t, 0, "## 1.2.0 ", "fresh").Stdout, "shipped")
}

func TestEntriesLeftUnderUnreleasedCountOnce(t *testing.T) {
	r := newNotesRepo(t)
	r.Write("CHANGELOG.md", "## Unreleased\n\n### Removed\n\n- The old flag\n")
	r.Commit("Drop the flag (#1)")
	r.changelog().Expect(t, 0, "2.0.0")
	r.Git("tag", "v2.0.0")
	r.Commit("fix: a (#2)")
	r.changelog().Expect(t, 0, "2.0.1")
	mustLack(t, r.releaseText("v2.0.1"), "old flag")
}
