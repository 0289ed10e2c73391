package workspace

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/plan"
)

// Body is a release's notes without their heading: its section of the changelog, or else generated ones.
func (w *Workspace) Body(ctx context.Context, p *plan.Plan) (body string, err error) {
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
	notes, err := w.notesOf(ctx, p, uncommitted)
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
