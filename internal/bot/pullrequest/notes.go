package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// checkNotes holds the findings against the notes that the pull request brings.
// Unless notes are required, a check that cannot be made costs only a warning.
func (r *run) checkNotes(ctx context.Context, v *review, pull github.Pull) error {
	if !r.sides.known() {
		return nil
	}
	cfg := r.cfg
	tool, err := changelog.ReadChangie(ctx, r.sides.after, nil)
	changelog.JoinChangie(&cfg, tool)
	reader := changelog.NewReader(ctx, cfg, r.sides.after, tool)
	written := changelog.Pull{Number: pull.Number, Body: pull.Body, Change: changelog.Change{Title: pull.Title, Authors: []string{pull.Author}, Labels: pull.Labels}}
	if err == nil {
		err = r.readNotes(ctx, reader, cfg.Changelog.Path(), &written)
	}
	switch {
	case err == nil:
		if v.notes = new(written.Check(reader, v.changes())); len(v.notes.Missing) > 0 {
			v.draft = r.draftFor(ctx, reader, cfg.Changelog, pull, *v.notes)
		}
		if v.settings.RequireEntry && (cfg.Project == nil || slices.ContainsFunc(written.Files, cfg.Owns)) && written.LacksNote(reader, cfg.Changelog.Exclude) {
			v.missingEntry = howToAddNote(reader, pull.Number)
		}
	case !v.settings.RequireNotes && !v.settings.RequireEntry:
		v.verdict.Warnings = append(v.verdict.Warnings, "The changelog was not checked: "+err.Error()+".")
		return nil
	}
	return err
}

// howToAddNote tells an author, in Markdown, of the way that the repository has.
func howToAddNote(reader note.Reader, number int) string {
	way := "add an entry to the changelog"
	switch {
	case reader.KeepsChangie(), keepsFragments(reader):
		way = fmt.Sprintf("commit the fragment that `relbot changelog new --type TYPE --body TEXT %s` writes", changelog.DraftName(number))
	case reader.Uses(note.FromBody):
		way += ", or a `release-note` block to the description"
	}
	if reader.Uses(note.FromConventional) {
		way += ", or give the title a type such as `fix:`"
	}
	return "This pull request has no release note. To give it one, " + way + ". If users need none, add the label `skip-changelog`."
}

// readNotes lists the files that the pull request touches. It reads the fragments among them, and the changelog.
func (r *run) readNotes(ctx context.Context, reader note.Reader, changelogPath string, pull *changelog.Pull) error {
	before, beforeErr := r.sides.before.Entries(ctx)
	after, afterErr := r.sides.after.Entries(ctx)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	changed := tree.FilesNotIn(after, before)
	for _, file := range slices.Concat(changed, tree.FilesNotIn(before, after)) {
		pull.Files = append(pull.Files, file.Path)
	}
	changed = slices.DeleteFunc(changed, func(file git.Entry) bool {
		return file.Symlink || !reader.IsFragment(file.Path) && file.Path != changelogPath
	})
	contents, err := r.sides.after.Read(ctx, changed)
	for i := 0; err == nil && i < len(changed); i++ {
		var earlier []byte
		if changed[i].Path != changelogPath {
			pull.Fragments = append(pull.Fragments, note.File{Path: changed[i].Path, Data: contents[i]})
		} else if earlier, err = r.sides.before.ReadFile(ctx, changelogPath); err == nil {
			pull.ByHand, err = changelog.AddedByHand(changelogPath, earlier, contents[i])
		}
	}
	return err
}
