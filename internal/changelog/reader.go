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

// NewReader makes the reader of a repository's notes from the config: where the fragments are, which note types exist,
// and which sources count. In a repository of several projects, it is for the one that is being released (cfg.Project).
// tool is changie's configuration, or nil where changie is not used.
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

// keepsFragments reports whether the repository writes its release notes in fragment files: it configures changie, or it
// has a folder for fragments. Such a repository does not, by default, take notes from pull requests' titles and
// descriptions.
func keepsFragments(ctx context.Context, files tree.Files, reader note.Reader) bool {
	if reader.Changie != nil {
		return true
	}
	// The tool release-please takes its notes from commit messages, so its users rely on those even if they have fragments.
	if UsesReleasePlease(ctx, files) {
		return false
	}
	// reader.Changie is nil here, for which UnreleasedDir returns changie's default folder.
	return files.Has(ctx, reader.FragmentDir()) || files.Has(ctx, reader.Changie.UnreleasedDir())
}

// ReleasePleaseFiles lists the usual paths of the configuration of release-please, another release tool. relbot follows
// that configuration where a repository has one.
func ReleasePleaseFiles() []string {
	return []string{"release-please-config.json", ".release-please-config.json", ".github/release-please-config.json"}
}

// UsesReleasePlease reports whether the repository has a configuration for release-please, a release tool that takes its
// notes from commit messages. Such a repository is not expected to write fragments.
func UsesReleasePlease(ctx context.Context, files tree.Files) bool {
	return slices.ContainsFunc(ReleasePleaseFiles(), func(file string) bool { return files.Has(ctx, file) })
}

// ReadChangie reads changie's configuration, and returns nil if the repository has none. The templates in it read
// environment variables through getenv. That must be nil if the files may come from a fork, whose templates could
// otherwise print secrets.
func ReadChangie(ctx context.Context, files tree.Files, getenv func(string) string) (*changie.Config, error) {
	file, err := FirstFile(ctx, files, changie.Files()...)
	if file == nil {
		return nil, err
	}
	return changie.Parse(file.Path, file.Data, getenv)
}

// JoinChangie makes relbot's config (cfg) and changie's (tool) agree on the project and the changelog file, so that
// users need not configure them twice. It may modify both. It selects in tool the project that cfg has selected, and
// sets cfg's changelog path to changie's unless the user has set one. It does nothing if tool is nil, as where changie
// is not used.
func JoinChangie(cfg *config.Config, tool *changie.Config) {
	if tool == nil {
		return
	}
	if project := changieProjectFor(cfg, tool); project != nil {
		tool.Project = project
	}

	// For a project that names no changelog, cfg.Changelog.File holds a default path, which changie's may replace.
	hasProjectDefault := tool.Project != nil && cfg.Project != nil && cfg.Project.Changelog == ""
	isPathUnset := cfg.Changelog.File == "" || hasProjectDefault
	if file := tool.Changelog(); isPathUnset && fs.ValidPath(file) {
		cfg.Changelog.File = config.RootPath(file)
	}
}

// changieProjectFor finds the project in changie's configuration that corresponds to the one being released
// (cfg.Project). It matches by name, or else by the path of the changelog. It returns nil if none matches, or if no
// project is selected.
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
