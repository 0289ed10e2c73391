package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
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

// batched is the file that changie has for the release already, or nil: that of its version or, if that is still open, the newest that has no tag.
func (w *Workspace) batched(p *plan.Plan) (*changie.VersionFile, error) {
	if !w.keepsChangie() || w.wantsUnreleased() {
		return nil, nil
	}
	versions, err := w.Reader.Changie.Versions(w.disk())
	for _, file := range versions {
		version := p.Version.With(file.Version)
		if isOpen := !p.Tagged && w.Version == ""; version.Is(p.Version) || isOpen && w.To == "" && isUpcoming(p, version) {
			return &file, err
		}
	}
	return nil, err
}

// isIn reports whether a changelog's text has a changie fragment's words.
func isIn(text string, n note.Note) bool {
	return n.Changie != nil && n.Changie.Body != "" && strings.Contains(changelog.BareText(text), changelog.BareText(n.Changie.Body))
}

// takeBatched adds the entries that only a version's file has. It gives the notes that the version was not chosen for.
func takeBatched(p *plan.Plan, file changie.VersionFile, r *changelog.Release) (undecided []note.Note) {
	p.Open(p.Version.With(file.Version), file.Path)
	content := string(file.Data)
	undecided = slices.DeleteFunc(slices.Clone(r.Notes), func(n note.Note) bool { return n.Kind != note.Breaking && isIn(content, n) })
	for _, n := range r.OnlyIn(content) {
		if !slices.ContainsFunc(r.Notes, func(known note.Note) bool { return isIn(n.Text, known) }) {
			n.Source, n.File = note.FromChangie, file.Path
			r.Notes = append(r.Notes, n)
		}
	}
	return undecided
}
