package workspace

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Body returns the description for a release's page on GitHub, without a heading. That is the release's section of the
// changelog if it has one. Otherwise it is generated from the release's notes, together with any entries that people
// wrote by hand under Unreleased.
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

// bodyWithUnreleased returns the text of a release's generated notes merged with the entries under the changelog's
// Unreleased heading, for a release that has no section of its own. The merge is done in a scratch changelog with a
// plain "## Unreleased" heading. The real heading may name another version, as "1.3.0 (Unreleased)" does, and its
// entries would then not be taken.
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

// Untold lists the notes of the request's range that have no entry in the changelog's section for its version, such as
// those of changes that were merged after the release was prepared. The request has to name the end of the range
// (w.To), since the changelog is read at that commit.
func (w *Workspace) Untold(ctx context.Context) ([]note.Note, error) {
	notes, err := w.Notes(ctx)
	if err != nil {
		return nil, err
	}
	file, err := changelog.Read(ctx, tree.At(w.repo, w.To, w.To), w.Changelog)
	if err != nil {
		return nil, err
	}

	notes = w.notesFor(string(w.Changelog), notes)
	section, _ := file.Section(notes.SemVer())
	rest, _ := notes.Without(section.Body)
	return lists.Reject(rest.Notes, notes.Style.Finder(section.Body, notes.Release)), nil
}
