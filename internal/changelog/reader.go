package changelog

import (
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
)

// NewReader makes the reader of a repository's notes. changie is its changie configuration, or nil.
func NewReader(cfg config.Changelog, changie *note.File) (note.Reader, error) {
	reader := note.Reader{Dir: string(cfg.Fragments), Types: map[string]note.Kind{}}
	for name, kind := range cfg.Types {
		reader.Types[name] = note.Kind(kind)
	}
	for _, source := range cfg.Sources {
		reader.Sources = append(reader.Sources, note.Source(source))
	}
	var err error
	if changie != nil {
		reader.Changie, err = note.ParseChangie(*changie)
	}
	return reader, err
}
