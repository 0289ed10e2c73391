package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
)

func TestChangelogBuild(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".changelog/1.txt", note.Fragment("bug", "Released"))
	r.Commit("Old")
	r.Git("tag", "v1.1.0")
	r.Write(".changelog/note.tmpl", `{{define "note"}}{{.Body}}{{if not (stringHasPrefix .Issue "_")}} [GH-{{.Issue}}]{{end}}{{end}}`)
	r.Write(".changelog/changelog.tmpl", `{{range combineTypes .NotesByType.improvement .NotesByType.bug | sort}}* {{template "note" .}}
{{end}}{{with index (sortByDate .Notes) 0}}{{.Hash}} {{not .Date.IsZero}}{{end}}`)
	r.Write(".changelog/1.txt", note.Fragment("bug", "Reworded"))
	r.Write(".changelog/9.txt", "```release-note:improvement:\r\nSample:\r\n```hcl\r\na = 1\r\n```\r\n```")
	r.Write(".changelog/_a.txt", note.Fragment("bug", "B")+note.Fragment("security", "Unprinted"))
	r.Write(".changelog/10.txt", note.Fragment("bug", "A"))
	hash := r.Commit("New")
	build := func(args ...string) commandtest.Outcome {
		templates := filepath.Join(r.Dir, ".changelog")
		return commandtest.Call{Dir: t.TempDir()}.Run(t, newApp, append([]string{
			"changelog-build", "-this-release", "HEAD", "-entries-dir", ".changelog/", "-git-dir", r.Dir, "-local-fs", "-storage-mode=filesystem",
			"-changelog-template", filepath.Join(templates, "changelog.tmpl"), "-note-template", filepath.Join(templates, "note.tmpl"),
		}, args...)...)
	}

	outcome := build("-last-release", "v1.1.0").Expect(t, 0, `warning: The template does not print the "security" note of _a: Unprinted`)
	if want := "* A [GH-10]\n* B\n* Sample:\n```hcl\na = 1\n``` [GH-9]\n" + hash + " true"; outcome.Stdout != want {
		t.Errorf("got\n%s", outcome.Stdout)
	}
	build("-last-release", "-").Expect(t, 0, "* Reworded [GH-1]")
	build("-last-release", "-", "-entries-dir", filepath.Join(r.Dir, ".changelog")).Expect(t, 0, "* Reworded [GH-1]")
	for _, gitDir := range []string{"file://" + r.Dir, "file://" + strings.Replace(r.Dir, "Test", "%54est", 1) + "/.git/"} {
		build("-last-release", "-", "-git-dir", gitDir, "-entries-dir", filepath.Join(r.Dir, ".changelog")).Expect(t, 0, "* Reworded [GH-1]")
	}
	build("-last-release", "-", "-git-dir", "https://git.example/acme/widgets").Expect(t, 1, "clone the https:// one first")
	build().Expect(t, 1, "-last-release is required")
	build("-last-release", "nowhere").Expect(t, 1, `unknown ref "nowhere"`)
	build("-last-release", "-", "-entries-dir", "notes").Expect(t, 1, "no folder notes")
	build("-unknown").Expect(t, 1)
}
