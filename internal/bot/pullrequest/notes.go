package pullrequest

import (
	"cmp"
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/tree"
)

// checkNotes holds the findings against the notes that the pull request brings.
// Unless notes are required, a check that cannot be made costs only a warning.
func (r *run) checkNotes(ctx context.Context, v *review, pull github.Pull) error {
	if !r.sides.known() {
		return nil
	}
	tool, err := changelog.ReadChangie(ctx, r.sides.after, nil)
	changelog.JoinChangie(&r.cfg, tool)
	reader := changelog.NewReader(ctx, r.cfg, r.sides.after, tool)
	written := changelog.Pull{Number: pull.Number, Title: pull.Title, Body: pull.Body, Labels: pull.Labels}
	if err == nil {
		err = r.readNotes(ctx, reader, &written)
	}
	switch {
	case err == nil:
		v.notes = new(changelog.CheckPull(reader, v.verdict.Findings, written))
	case !v.settings.RequireNotes:
		v.verdict.Warnings = append(v.verdict.Warnings, "The changelog was not checked: "+err.Error()+".")
		return nil
	}
	return err
}

// readNotes reads the fragments that the pull request adds or edits, and the changelog if it edits that.
func (r *run) readNotes(ctx context.Context, reader note.Reader, pull *changelog.Pull) error {
	before, beforeErr := r.sides.before.Entries(ctx)
	after, afterErr := r.sides.after.Entries(ctx)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	changelogPath := r.cfg.Changelog.Path()
	changed := slices.DeleteFunc(tree.FilesNotIn(after, before), func(file git.Entry) bool {
		return file.Symlink || !reader.IsFragment(file.Path) && file.Path != changelogPath
	})
	contents, err := r.sides.after.Read(ctx, changed)
	for i := 0; err == nil && i < len(changed); i++ {
		if changed[i].Path == changelogPath {
			pull.ChangelogAfter = contents[i]
			pull.ChangelogBefore, err = r.sides.before.ReadFile(ctx, changelogPath)
		} else {
			pull.Files = append(pull.Files, note.File{Path: changed[i].Path, Data: contents[i]})
		}
	}
	return err
}
