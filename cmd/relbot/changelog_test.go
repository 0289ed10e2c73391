package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// notesRepo is a provider's repository, for the changelog commands.
type notesRepo struct {
	*gittest.Repo
	t   *testing.T
	env map[string]string
}

const notesSite = "https://git.example/acme/widgets"

// newNotesRepo has released v1.0.0, whose Queue has the inputs name and maxSize.
func newNotesRepo(t *testing.T) *notesRepo {
	t.Parallel()
	r := &notesRepo{Repo: gittest.New(t), t: t}
	r.Git("remote", "add", "origin", notesSite+".git")
	r.queueInputs("name", "maxSize")
	r.Commit("Start")
	r.Git("tag", "v1.0.0")
	return r
}

func (r *notesRepo) queueInputs(names ...string) {
	r.Write(actionstest.SchemaPath, actionstest.Schema(names...))
}

func (r *notesRepo) changelog(args ...string) commandtest.Outcome {
	r.t.Helper()
	return commandtest.Call{Dir: r.Dir, Env: r.env}.Run(r.t, newApp, append([]string{"changelog"}, args...)...)
}

func (r *notesRepo) release(args ...string) (release changelog.Release) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.changelog(append(args, "--format", "json")...).Expect(r.t, 0).Stdout), &release); err != nil {
		r.t.Fatal(err)
	}
	return release
}

func (r *notesRepo) read(path string) string {
	r.t.Helper()
	return filetest.Read(r.t, r.Dir, path)
}

func TestChangelogStyles(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".schemarelease.yaml", "kubernetes: {versions: 1.20}\nchangelog: {sources: [fragments, conventional-commits, schema]}\n")
	r.Commit("feat: add retries (#1)")
	r.Write(".changelog/2.txt", note.Fragment("bug", "Fix two crashes:\n- one\n- two"))
	r.queueInputs("name")
	r.Commit("Fix crashes (#2)")
	const removal = "`acme:index:Queue`: Input `maxSize` was removed. Remove any use of it before upgrading.\n"
	for style, want := range map[string]string{
		"hashicorp": "## 2.0.0 (Jan 15, 2026)\n\nBREAKING CHANGES:\n\n* " + removal + "\nFEATURES:\n\n* add retries [[GH-1](SITE/issues/1)]\n\n" +
			"BUG FIXES:\n\n* Fix two crashes: [[GH-2](SITE/issues/2)]\n  - one\n  - two\n",
		"pulumi": "## 2.0.0 (January 15, 2026)\n\n### Supported Kubernetes versions\n\n- 1.20 (end of life 2022-02-28)\n\n### Important\n\n- **Breaking:** " + removal +
			"\n### Major changes\n\n- add retries ([#1](SITE/pull/1))\n\n### Bug fixes\n\n- Fix two crashes: ([#2](SITE/pull/2))\n  - one\n  - two\n",
		"keepachangelog": "## [2.0.0] - 2026-01-15\n\n### Added\n\n- add retries ([#1](SITE/pull/1))\n\n### Removed\n\n- **Breaking:** " + removal +
			"\n### Fixed\n\n- Fix two crashes: ([#2](SITE/pull/2))\n  - one\n  - two\n\n[2.0.0]: SITE/compare/v1.0.0...v2.0.0\n",
	} {
		if got := strings.ReplaceAll(r.changelog("--style", style).Expect(t, 0).Stdout, notesSite, "SITE"); got != want {
			t.Errorf("%s:\n%s", style, got)
		}
	}
	r.changelog("--style", "github").Expect(t, 0, "### 1 breaking change.", "## What's Changed\n\n* add retries in "+notesSite+"/pull/1\n",
		"**Full Changelog**: "+notesSite+"/compare/v1.0.0...v2.0.0\n")
}

func TestChangelogVersionAndRange(t *testing.T) {
	r := newNotesRepo(t)
	expect := func(version, previous string, notes int, args ...string) {
		t.Helper()
		if got := r.release(args...); got.Version != version || got.PreviousTag != previous || len(got.Notes) != notes {
			t.Errorf("%v: %s after %q with %d notes", args, got.Version, got.PreviousTag, len(got.Notes))
		}
	}
	r.Commit("fix: a")
	expect("1.0.1", "v1.0.0", 1)
	r.Git("branch", "release-1.0")
	r.queueInputs("name", "maxSize", "added")
	r.Commit("fix: b needs the input `added`")
	expect("1.1.0", "v1.0.0", 2)
	r.Git("tag", "v1.1.0")
	expect("1.1.0", "v1.0.0", 2)
	r.Commit("fix!: c")
	expect("2.0.0", "v1.1.0", 1)
	expect("2.0.0", "v1.0.0", 3, "--from", "v1.0.0")
	expect("1.1.0", "v1.0.0", 2, "--to", "v1.1.0")
	expect("1.0.1", "v1.0.0", 1, "--to", "release-1.0")
	expect("1.0.0", "", 0, "--to", "v1.0.0")
	expect("", "v1.1.0", 1, "--version", "Unreleased")
	r.changelog("--version", "1.2.0").Expect(t, 0, "warning: v1.2.0 has breaking changes, which need v2.0.0.")
}

func TestChangelogWrite(t *testing.T) {
	r := newNotesRepo(t)
	const old = "## 1.0.0 (Dec 3, 2025)\r\n\r\nFEATURES:\r\n\r\n* Everything"
	r.Write("CHANGELOG.md", old)
	r.Commit("Fix a crash (#1)")
	patch := r.changelog("--dry-run").Expect(t, 0, "+## 1.0.1 (Jan 15, 2026)\r\n").Stdout
	if r.read("CHANGELOG.md") != old {
		t.Fatal("a dry run changed the file")
	}
	r.Write("patch", patch)
	r.Git("apply", "patch")
	patched := r.read("CHANGELOG.md")
	r.Write("CHANGELOG.md", old)

	r.changelog("--write").Expect(t, 0, "Wrote 1.0.1 to CHANGELOG.md.")
	if got := r.read("CHANGELOG.md"); got != patched || !strings.HasSuffix(got, old) {
		t.Errorf("the dry run promised %q, and the run wrote %q", patched, got)
	}
	later := commandtest.Call{Dir: filepath.Join(r.Dir, "provider"), Now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
	later.Run(t, newApp, "changelog", "--write").Expect(t, 0, "CHANGELOG.md is up to date for 1.0.1.")

	r.changelog("--dry-run", "--version", "1.1.0").Expect(t, 0, "The section of 1.0.1 lists some of the same changes.")
	r.changelog("--write", "--file", "NEW.md").Expect(t, 0)
	mustHave(t, r.read("NEW.md"), "# Changelog\n\n## 1.0.1 (January 15, 2026)\n\n### Bug fixes\n")
}

func TestChangelogTemplate(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".schemarelease.yaml", "changelog: {template: notes.tmpl, types: {speed: bug}, sources: [fragments]}\n")
	r.Write("notes.tmpl", "# {{.Tag}} / {{date \"2 Jan\" .Date}}\n\n{{len .Notes}} notes.\n\n{{range .NotesByKind.bug}}- {{indent 2 .Markdown}}{{.Links}}\n{{end}}")
	r.Write(".changelog/1.txt", note.Fragment("speed", "Faster")+note.Fragment("note", "Unseen"))
	r.Commit("Speed up (#1)")
	r.Commit("Fix a thing (#2)")
	const want = "# v1.0.1 / 15 Jan\n\n2 notes.\n\n- Faster [[GH-1](" + notesSite + "/issues/1)]\n"
	r.changelog().Expect(t, 0, want, `warning: The template does not print a note of the kind "note": Unseen`, "Left out (no note in the configured sources): #2.")
	r.changelog("--write").Expect(t, 0)
	r.changelog("--write").Expect(t, 0, "up to date")
	mustHave(t, r.read("CHANGELOG.md"), want)
}

func TestChangelogDropsNoNoteSilently(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".changelog/1.txt", note.Fragment("bugg", "Misfiled"))
	r.Write(".changelog/2.txt", "Bare text")
	r.Commit("Add notes")
	r.Write(".changelog/3.txt", note.Fragment("bug", "Uncommitted"))
	r.changelog().Expect(t, 0, "NOTES:\n\n* Misfiled", "* Bare text", `unknown note type "bugg"; the nearest is "bug"`, ".changelog/3.txt has changes that are not committed")
	r.changelog("check").Expect(t, 1, "The notes have 2 faults.", ".changelog/1.txt:1: unknown", ".changelog/2.txt:1: this text is outside a block")

	r.Write(".changes/unreleased/a.yaml", "body: [")
	r.Commit("Add more")
	r.changelog("--write").Expect(t, 2, "1 fragment could not be read", ".changes/unreleased/a.yaml")
}

func TestChangelogRefusesBadInput(t *testing.T) {
	r := newNotesRepo(t)
	r.Commit("fix: a")
	for args, want := range map[string]string{
		"--style hashi":                "the styles are hashicorp,",
		"--date 2026-02-30":            "is not a date",
		"--version two":                "is not a version",
		"--from --all":                 `unknown ref "--all"`,
		"--from HEAD --to v1.0.0":      "comes after",
		"--template none.tmpl":         "none.tmpl: there is no such template",
		"chek":                         `the nearest is "check"`,
		"check --from a --base b":      "not both",
		"new ../1":                     "cannot name a fragment",
		"new 1 --type bugg --body Fix": `the nearest is "bug"`,
	} {
		r.changelog(strings.Fields(args)...).Expect(t, 2, want)
	}
	r.Write(actionstest.SchemaPath, "{")
	r.changelog("check").Expect(t, 2, "schema.json")

	clone := t.TempDir()
	r.Git("clone", "--quiet", "--depth", "1", "file://"+r.Dir, clone)
	commandtest.Call{Dir: clone}.Run(t, newApp, "changelog").Expect(t, 2, "fetch-depth: 0")
}

func TestChangelogCheckAndNew(t *testing.T) {
	r := newNotesRepo(t)
	r.queueInputs("name")
	r.changelog("check").Expect(t, 1, "missing for 1 of 1 breaking change", "```release-note:breaking-change\n`acme:index:Queue`: Input `maxSize` was removed.")
	r.changelog("check", "--format", "json").Expect(t, 1, `"passed": false`, `"path": "maxSize"`)

	const byHand = "```release-note:bug\r\nBy hand\r\n```"
	r.Write(".changelog/7.txt", byHand)
	r.changelog("new", "7", "--dry-run").Expect(t, 0, "Would add to .changelog/7.txt", "maxSize")
	r.changelog("new", "--pr", "7", "--type", "note", "--body", "Mine").Expect(t, 0, ".changelog/7.txt")
	mustHave(t, r.read(".changelog/7.txt"), byHand+"\r\n\r\n```release-note:note\r\nMine\r\n", "`maxSize` was removed")
	r.changelog("new", "7", "--type", "note", "--body", "Mine").Expect(t, 0, "Nothing was written")
	r.changelog("check").Expect(t, 0, "The notes name every breaking change (1).")
}

func TestChangelogCheckBlamesOnlyTheBranch(t *testing.T) {
	r := newNotesRepo(t)
	r.queueInputs("name")
	r.Commit("Break it on main")
	r.Git("checkout", "--quiet", "-b", "topic")
	r.Commit("fix: a")
	r.changelog("check").Expect(t, 1)
	r.changelog("check", "--base", "main").Expect(t, 0)
	r.changelog("--from", "main", "check").Expect(t, 0)
}

func TestChangelogNewWritesForChangie(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".changie.yaml", "kinds: [{label: Added, auto: minor}, {label: Removed, auto: major}]\ncustom: [{key: Issue}]\n")
	r.queueInputs("name")
	path := strings.TrimSpace(r.changelog("new", "7").Expect(t, 0, ".changes/unreleased/7-20260115-120000-1.yaml").Stdout)
	mustHave(t, r.read(path), "kind: Removed", "maxSize", `Issue: "7"`)
	r.changelog("check").Expect(t, 0)
}

func TestChangelogCheckOnATagChecksThatRelease(t *testing.T) {
	r := newNotesRepo(t)
	r.queueInputs("name")
	r.Commit("Break it")
	r.Git("tag", "v2.0.0")
	r.Write("build.log", "untracked")
	r.changelog("check").Expect(t, 1, "since v1.0.0", "maxSize")
	r.Write(".changelog/1.txt", note.Fragment("bug", "Work on the next release"))
	r.changelog("check").Expect(t, 0, "since v2.0.0")
}
