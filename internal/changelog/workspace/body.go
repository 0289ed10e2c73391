package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// Body is a release's notes without their heading: its section of the changelog, or else generated ones.
func (w *Workspace) Body(ctx context.Context, p *plan.Plan, untagged UntaggedBatches) (body string, err error) {
	file, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return "", err
	}
	if section, _ := file.Section(p.Version.Version); section.Body != "" {
		w.Warnings = append(w.Warnings, p.Verdict.Warnings...)
		return section.Body + "\n", nil
	}
	uncommitted, err := w.uncommittedByTool(ctx)
	if err != nil {
		return "", err
	}
	notes, err := w.notesOf(ctx, p, uncommitted, untagged)
	if err != nil {
		return "", err
	}
	w.Warnings = append(w.Warnings, notes.Omissions()...)
	switch unreleased, _ := file.Section(nil); {
	case notes.ByHand > 0:
		// The entries under Unreleased at a tag are that release's, whatever version their heading plans.
		if file, err = edit.Parse([]byte("## Unreleased\n\n" + unreleased.Body + "\n")); err == nil {
			_, err = notes.Style.Write(file, notes.Release, true)
			section, _ := file.Section(p.Version.Version)
			body = section.Body + "\n"
		}
	case notes.Style.Name == style.GitHub && notes.Style.Template == nil:
		body, err = notes.Style.Render(notes.Release)
	default:
		_, body, err = notes.Style.Section(notes.Release)
	}
	return body, err
}

// Untold lists the notes of the request's range that its version's section lacks. The request has to name the end of the range.
func (w *Workspace) Untold(ctx context.Context) ([]note.Note, error) {
	notes, err := w.Notes(ctx)
	if err != nil {
		return nil, err
	}
	file, err := parse(ctx, tree.At(w.repo, w.To, w.To), w.ChangelogPath())
	if err != nil {
		return nil, err
	}
	section, _ := file.Section(notes.SemVer())
	rest, _ := notes.Without(section.Body)
	return slices.DeleteFunc(rest.Notes, notes.Style.Finder(section.Body, notes.Release)), nil
}
