package workspace

import (
	"context"
	"fmt"
	"path"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// changieStyle reads what is needed to lay out a release by the formats in changie's configuration: the files of the
// earlier versions, and the optional header and footer files in the fragments' folder. Those two are meant for the next
// release, so they are not read for one that is tagged already.
func (w *Workspace) changieStyle(ctx context.Context, p *plan.Plan) (*style.Changie, error) {
	versions, err := w.Reader.Changie.Versions(w.disk())
	if err != nil {
		return nil, err
	}
	formats := &style.Changie{Reader: w.Reader, Versions: versions}
	if p.Tagged {
		return formats, nil
	}

	headerPath, footerPath := w.Reader.Changie.HeaderAndFooterPaths()
	formats.Header, err = w.readTextAtEnd(ctx, p, headerPath)
	if err != nil {
		return nil, err
	}
	formats.Footer, err = w.readTextAtEnd(ctx, p, footerPath)
	if err != nil {
		return nil, err
	}
	return formats, nil
}

// readTextAtEnd returns the decoded text of a file at the end of a plan's range. It is "" if the path is empty, or
// there is no such file.
func (w *Workspace) readTextAtEnd(ctx context.Context, p *plan.Plan, file string) (string, error) {
	if file == "" {
		return "", nil
	}
	raw, err := w.filesAtEnd(p).ReadFile(ctx, file)
	if err != nil {
		return "", err
	}
	decoded, err := source.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return string(decoded), nil
}

// warnOfNestedChangie warns of each changie configuration in the user's folder, or in one between that and the
// repository's root. Only the one at the root is read.
func (w *Workspace) warnOfNestedChangie(ctx context.Context) error {
	usersFolder, err := git.Repo{Dir: w.Dir}.Prefix(ctx)
	if err != nil {
		return err
	}
	for folder := path.Clean(usersFolder); folder != "."; folder = path.Dir(folder) {
		for _, name := range changie.Files() {
			file := path.Join(folder, name)
			if w.root.Has(ctx, file) {
				w.warn("%s is not read: changie's configuration counts only at the repository's root.", file)
			}
		}
	}
	return nil
}
