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

// NewReader makes the reader of a repository's notes, or of those of the project that the config has chosen.
// tool is changie's configuration as ReadChangie gives it, and nil where changie is not used.
func NewReader(ctx context.Context, cfg config.Config, files tree.Files, tool *changie.Config) note.Reader {
	reader := note.Reader{Dir: string(cfg.Changelog.Fragments), Types: map[string]note.Kind{}, Changie: tool}
	for name, kind := range cfg.Changelog.Types {
		reader.Types[name] = note.Kind(kind)
	}
	for _, source := range cfg.Changelog.Sources {
		reader.Sources = append(reader.Sources, note.Source(source))
	}

	// A project whose config names no folder for fragments may still have one inside its own folder.
	if project := cfg.Project; project != nil && project.Fragments == "" {
		ownDir := path.Join(project.Paths[0], reader.FragmentDir())
		if files.Has(ctx, ownDir) {
			reader.Dir = ownDir
		}
	}

	reader.KeepsFragments = keepsFragments(ctx, files, reader)
	return reader
}

// keepsFragments reports whether it is the repository's custom to describe changes in fragment files:
// it configures changie, or it has a folder for fragments.
func keepsFragments(ctx context.Context, files tree.Files, reader note.Reader) bool {
	if reader.Changie != nil {
		return true
	}
	// release-please goes by commits, so beside it a fragment is the exception.
	if UsesReleasePlease(ctx, files) {
		return false
	}
	// Without a configuration, UnreleasedDir gives changie's usual folder.
	return files.Has(ctx, reader.FragmentDir()) || files.Has(ctx, reader.Changie.UnreleasedDir())
}

// ReleasePleaseFiles lists the usual places of release-please's configuration.
func ReleasePleaseFiles() []string {
	return []string{"release-please-config.json", ".release-please-config.json", ".github/release-please-config.json"}
}

// UsesReleasePlease reports whether the repository has a configuration for release-please in one of the usual places.
func UsesReleasePlease(ctx context.Context, files tree.Files) bool {
	return slices.ContainsFunc(ReleasePleaseFiles(), func(file string) bool { return files.Has(ctx, file) })
}

// ReadChangie reads changie's configuration, and gives nil if there is none. Its templates see the environment
// through getenv, which has to be nil where the files may come from a fork.
func ReadChangie(ctx context.Context, files tree.Files, getenv func(string) string) (*changie.Config, error) {
	file, err := FirstFile(ctx, files, changie.Files()...)
	if file == nil {
		return nil, err
	}
	return changie.Parse(file.Path, file.Data, getenv)
}

// JoinChangie makes our config and changie's agree, and may alter both. Changie's is given the project that ours has chosen.
// Ours is given the path of changie's changelog, unless it names one itself. tool is nil where changie is not used.
func JoinChangie(cfg *config.Config, tool *changie.Config) {
	if tool == nil {
		return
	}
	if project := changieProjectFor(cfg, tool); project != nil {
		tool.Project = project
	}

	// A project's changelog has a default path, which is not the config's own choice.
	hasProjectDefault := tool.Project != nil && cfg.Project != nil && cfg.Project.Changelog == ""
	leavesChoice := cfg.Changelog.File == "" || hasProjectDefault
	if file := tool.Changelog(); leavesChoice && fs.ValidPath(file) {
		cfg.Changelog.File = config.RootPath(file)
	}
}

// changieProjectFor finds the project in changie's configuration that has the name of the one that our config has chosen,
// or else its changelog. It is nil if there is none, or if no project is chosen.
func changieProjectFor(cfg *config.Config, tool *changie.Config) *changie.Project {
	if cfg.Project == nil {
		return nil
	}
	if named := tool.ProjectNamed(cfg.Project.Name); named != nil {
		return named
	}

	for i, project := range tool.Projects {
		if path.Clean(project.Changelog) == cfg.Changelog.Path() {
			return &tool.Projects[i]
		}
	}
	return nil
}

// FirstFile reads the first of the named files that exists. It returns nil and no error if none does.
func FirstFile(ctx context.Context, files tree.Files, names ...string) (*note.File, error) {
	for _, name := range names {
		data, err := files.ReadFile(ctx, name)
		if err != nil {
			return nil, err
		}
		if data != nil {
			return &note.File{Path: name, Data: data}, nil
		}
	}
	return nil, nil
}
