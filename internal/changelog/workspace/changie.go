package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/source"
)

func (w *Workspace) keepsChangie() bool {
	return w.Reader.Changie != nil && w.Reader.Uses(note.FromChangie)
}

// changieStyle reads what changie's formats are given beside the changes.
func (w *Workspace) changieStyle(ctx context.Context, p *plan.Plan) (s *style.Changie, err error) {
	s = &style.Changie{Reader: w.Reader}
	if s.Versions, err = w.Reader.Changie.Versions(w.disk()); err != nil || p.Tagged {
		return s, err
	}
	header, footer := w.Reader.Changie.Frame()
	if s.Header, err = w.textOf(ctx, p, header); err == nil {
		s.Footer, err = w.textOf(ctx, p, footer)
	}
	return s, err
}

// textOf is "" for no path, and for no file.
func (w *Workspace) textOf(ctx context.Context, p *plan.Plan, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	raw, err := w.end(p).ReadFile(ctx, path)
	if err != nil {
		return "", err
	}
	if raw, err = source.Decode(raw); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(raw), nil
}

// uncommittedByTool divides the fragments that differ from HEAD into changie's, which count as they are on disk, and the others.
func (w *Workspace) uncommittedByTool(ctx context.Context) (changies, others []note.File, err error) {
	if w.To != "" {
		return nil, nil, nil
	}
	files, err := w.uncommitted(ctx)
	for _, file := range files {
		if w.keepsChangie() && w.Reader.SourceOf(file.Path) == note.FromChangie {
			changies = append(changies, file)
		} else {
			others = append(others, file)
		}
	}
	return changies, others, err
}

// declareBatched tells the plan of a version that has its file already.
func (w *Workspace) declareBatched(p *plan.Plan) error {
	if !w.keepsChangie() || w.To != "" {
		return nil
	}
	versions, err := w.Reader.Changie.Versions(w.disk())
	if len(versions) > 0 {
		p.Open(p.Version.With(versions[0].Version), versions[0].Path)
	}
	return err
}

// leaveOutShipped drops the notes of changie's fragments that an earlier release has listed, and left behind.
func leaveOutShipped(ctx context.Context, p *plan.Plan, file *edit.File, r *changelog.Release) {
	r.Notes = slices.DeleteFunc(r.Notes, func(n note.Note) bool {
		if n.Changie == nil || !p.Start.Has(ctx, n.File) || !slices.ContainsFunc(file.Sections(), func(section edit.Section) bool {
			return section.Version != nil && !p.Previous.Before(p.Version.With(section.Version)) &&
				strings.Contains(changelog.BareText(section.Body), changelog.BareText(n.Changie.Body))
		}) {
			return false
		}
		r.LeftOut = append(r.LeftOut, changelog.LeftOut{What: n.File, Reason: "an earlier release lists it"})
		return true
	})
}
