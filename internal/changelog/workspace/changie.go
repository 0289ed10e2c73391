package workspace

import (
	"context"
	"fmt"
	"path"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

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
func (w *Workspace) textOf(ctx context.Context, p *plan.Plan, file string) (string, error) {
	if file == "" {
		return "", nil
	}
	raw, err := w.end(p).ReadFile(ctx, file)
	if err != nil {
		return "", err
	}
	if raw, err = source.Decode(raw); err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return string(raw), nil
}

// uncommittedFragments differ from HEAD. Those of changie's are waiting, and count as they are on disk. The others go unread.
type uncommittedFragments struct{ waiting, unread []note.File }

func (w *Workspace) uncommittedByTool(ctx context.Context) (u uncommittedFragments, err error) {
	if w.To != "" {
		return u, nil
	}
	files, err := w.uncommitted(ctx)
	for _, file := range files {
		if w.Reader.KeepsChangie() && w.Reader.SourceOf(file.Path) == note.FromChangie {
			u.waiting = append(u.waiting, file)
		} else {
			u.unread = append(u.unread, file)
		}
	}
	return u, err
}

// warnOfNestedChangie names a configuration between the user's folder and the root, which is not read.
func (w *Workspace) warnOfNestedChangie(ctx context.Context) error {
	folder, err := git.Repo{Dir: w.Dir}.Prefix(ctx)
	for folder = path.Clean(folder); folder != "."; folder = path.Dir(folder) {
		for _, name := range changie.Files() {
			if file := path.Join(folder, name); w.root.Has(ctx, file) {
				w.warn("%s is not read: changie's configuration counts only at the repository's root.", file)
			}
		}
	}
	return err
}
