package workspace

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Body returns a release's notes without their heading, for its page on GitHub. That is its section of the changelog
// if it has one, and otherwise notes that are generated for it.
func (w *Workspace) Body(ctx context.Context, p *plan.Plan, untagged UntaggedBatches) (string, error) {
	file, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return "", err
	}
	if section, _ := file.Section(p.Version.Version); section.Body != "" {
		w.Warnings = append(w.Warnings, text.Strings(p.Verdict.Warnings)...)
		return section.Body + "\n", nil
	}

	notes, err := w.notesOfPlan(ctx, p, untagged)
	if err != nil {
		return "", err
	}
	w.Warnings = append(w.Warnings, notes.Omissions()...)

	switch {
	case notes.ByHand > 0:
		return notes.bodyWithUnreleased(file, p.Version)
	case notes.Style.Name == style.GitHub && notes.Style.Template == nil:
		return notes.Style.Render(notes.Release)
	default:
		_, body, err := notes.Style.Section(notes.Release)
		return body, err
	}
}

// bodyWithUnreleased returns the release's notes merged with the entries that a changelog has under Unreleased.
// At a tag those entries are that release's, whatever version their heading plans, so they are copied under a plain
// heading before the release is written over them.
func (n Notes) bodyWithUnreleased(file *edit.File, version versioning.Tag) (string, error) {
	unreleased, _ := file.Section(nil)
	scratch, err := edit.Parse([]byte("## Unreleased\n\n" + unreleased.Body + "\n"))
	if err != nil {
		return "", err
	}

	const takeUnreleased = true
	_, err = n.Style.Write(scratch, n.Release, takeUnreleased)
	section, _ := scratch.Section(version.Version)
	return section.Body + "\n", err
}

// Untold lists the notes of the request's range that have no entry in the changelog's section for its version.
// The request has to name the end of the range, since the changelog is read at that commit.
func (w *Workspace) Untold(ctx context.Context) ([]note.Note, error) {
	notes, err := w.Notes(ctx)
	if err != nil {
		return nil, err
	}
	file, err := parseFile(ctx, tree.At(w.repo, w.To, w.To), w.ChangelogPath())
	if err != nil {
		return nil, err
	}

	section, _ := file.Section(notes.SemVer())
	rest, _ := notes.Without(section.Body)
	return lists.Reject(rest.Notes, notes.Style.Finder(section.Body, notes.Release)), nil
}
