package changelog

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// NewReader makes the reader of a repository's notes, or of the chosen project's. tool is ReadChangie's.
func NewReader(ctx context.Context, cfg config.Config, files tree.Files, tool *changie.Config) note.Reader {
	reader := note.Reader{Dir: string(cfg.Changelog.Fragments), Types: map[string]note.Kind{}, Changie: tool}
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
	// release-please goes by commits, so beside it a fragment is the exception.
	reader.KeepsFragments = tool != nil || !UsesReleasePlease(ctx, files) && slices.ContainsFunc([]string{reader.FragmentDir(), tool.UnreleasedDir()}, func(dir string) bool { return files.Has(ctx, dir) })
	return reader
}

// ReleasePleaseFiles lists the usual places of release-please's configuration.
func ReleasePleaseFiles() []string {
	return []string{"release-please-config.json", ".release-please-config.json", ".github/release-please-config.json"}
}

// UsesReleasePlease reports whether release-please is configured.
func UsesReleasePlease(ctx context.Context, files tree.Files) bool {
	return slices.ContainsFunc(ReleasePleaseFiles(), func(file string) bool { return files.Has(ctx, file) })
}

// ReadChangie reads changie's configuration, and gives nil if there is none. getenv is nil where that may be a fork's.
func ReadChangie(ctx context.Context, files tree.Files, getenv func(string) string) (*changie.Config, error) {
	file, err := FirstFile(ctx, files, changie.Files()...)
	if file == nil {
		return nil, err
	}
	return changie.Parse(file.Path, file.Data, getenv)
}

// JoinChangie gives changie the config's chosen project, by its name or its changelog, and the config changie's changelog, unless it names one.
func JoinChangie(cfg *config.Config, tool *changie.Config) {
	if tool == nil {
		return
	}
	if cfg.Project != nil {
		at := slices.IndexFunc(tool.Projects, func(p changie.Project) bool { return path.Clean(p.Changelog) == cfg.Changelog.Path() })
		if named := tool.ProjectNamed(cfg.Project.Name); named != nil {
			tool.Project = named
		} else if at >= 0 {
			tool.Project = &tool.Projects[at]
		}
	}
	if file := tool.Changelog(); fs.ValidPath(file) && (cfg.Changelog.File == "" || tool.Project != nil && cfg.Project != nil && cfg.Project.Changelog == "") {
		cfg.Changelog.File = config.RootPath(file)
	}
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
