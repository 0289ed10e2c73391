package changelog

import (
	"context"
	"path"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/tree"
)

// NewReader makes the reader of a repository's notes, or of the chosen project's.
func NewReader(ctx context.Context, cfg config.Config, files tree.Files) (note.Reader, error) {
	reader := note.Reader{Dir: string(cfg.Changelog.Fragments), Types: map[string]note.Kind{}}
	if project := cfg.Project; project != nil && project.Fragments == "" {
		if own := path.Join(project.Paths[0], reader.FragmentDir()); files.Has(ctx, own) {
			reader.Dir = own
		}
	}
	for name, kind := range cfg.Changelog.Types {
		reader.Types[name] = note.Kind(kind)
	}
	for _, source := range cfg.Changelog.Sources {
		reader.Sources = append(reader.Sources, note.Source(source))
	}
	changie, err := FirstFile(ctx, files, note.ChangieFiles()...)
	if changie != nil {
		reader.Changie, err = note.ParseChangie(*changie)
	}
	return reader, err
}

// FirstFile is the first of the named files that exists, or nil.
func FirstFile(ctx context.Context, files tree.Files, names ...string) (*note.File, error) {
	for _, name := range names {
		if data, err := files.ReadFile(ctx, name); err != nil {
			return nil, err
		} else if data != nil {
			return &note.File{Path: name, Data: data}, nil
		}
	}
	return nil, nil
}
