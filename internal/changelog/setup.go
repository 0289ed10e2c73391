package changelog

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/chloggen"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Setup is how a repository, or the project in it that is being released, keeps its release notes.
type Setup struct {
	Reader note.Reader
	// Found has the changelog that the config or a tool's configuration names, or else the one that was found.
	locate.Found
	// Folder is the project's own, and "." for a whole repository.
	Folder string
	// ReleasePlease is nil unless that tool is configured, which takes its notes from commit messages.
	ReleasePlease *releaseplease.Config
}

// ReadSetup works out a repository's Setup from the config and from its files, which entries lists. tool is changie's
// configuration, or nil where changie is not used. The config's project is selected in it.
func ReadSetup(
	ctx context.Context, cfg config.Config, files tree.Files, entries []git.Entry, tool *changie.Config,
) (setup Setup, err error) {
	setup = Setup{Reader: readerOf(cfg), Folder: "."}
	if cfg.Project != nil {
		setup.Folder = cfg.Project.Paths[0]
	}
	setup.Found, err = locate.Find(ctx, files, entries, setup.Folder)
	if err != nil {
		return Setup{}, err
	}

	setup.Reader.Changie = tool
	if project := changieProjectFor(cfg, tool); project != nil {
		tool.Project = project
	}
	setup.Reader.Chloggen, err = chloggen.Read(ctx, files)
	if err != nil {
		return Setup{}, err
	}
	setup.ReleasePlease, err = releaseplease.Read(ctx, files)
	if err != nil {
		return Setup{}, err
	}

	if named := setup.namedChangelog(cfg); named != "" {
		setup.Changelog = locate.Changelog(named)
		setup.Unwritable = ""
	}
	setup.Reader.IsChangelog = setup.Changelog.Holds
	setup.findFragments(ctx, cfg, files, entries)
	return setup, nil
}

// readerOf makes the reader of a repository's notes from what the config says: where the fragments are, which note types
// exist, and which sources count.
func readerOf(cfg config.Config) note.Reader {
	reader := note.Reader{Dir: string(cfg.Changelog.Fragments), Types: map[string]note.Kind{}}
	for name, kind := range cfg.Changelog.Types {
		reader.Types[name] = note.Kind(kind)
	}
	for _, source := range cfg.Changelog.Sources {
		reader.Sources = append(reader.Sources, note.Source(source))
	}
	return reader
}

// namedChangelog returns the changelog that the config names, or else a tool's configuration. It is "" if none does.
func (s Setup) namedChangelog(cfg config.Config) string {
	if cfg.Changelog.File != "" {
		return string(cfg.Changelog.File)
	}
	if tool := s.Reader.Changie; tool != nil && fs.ValidPath(tool.Changelog()) {
		return tool.Changelog()
	}
	if tool := s.Reader.Chloggen; tool != nil && tool.File != "" && s.Folder == "." {
		return tool.Paths()[0]
	}
	if pkg := s.ReleasePlease.Package(s.Folder); pkg != nil {
		return pkg.ChangelogPath
	}
	return ""
}

// BesideTitles names the file that marks a folder's fragments as an addition to the notes from titles and commits.
const BesideTitles = ".beside-titles"

// findFragments gives the reader the folders of fragments that no tool's configuration names. It also decides whether the
// repository writes its notes in fragments, and so by default takes none from pull requests' titles and descriptions.
func (s *Setup) findFragments(ctx context.Context, cfg config.Config, files tree.Files, entries []git.Entry) {
	reader := &s.Reader
	// A project whose config names no folder for fragments may still have one inside its own folder.
	if cfg.Project != nil && cfg.Project.Fragments == "" {
		if ownDir := path.Join(s.Folder, reader.FragmentDir()); files.Has(ctx, ownDir) {
			reader.Dir = ownDir
		}
	}

	// changie's default folder is returned where it is not configured too.
	hasFolder := files.Has(ctx, reader.FragmentDir()) || files.Has(ctx, reader.Changie.UnreleasedDir())
	// Those who use release-please rely on commit messages, even if they have fragments.
	reader.KeepsFragments = hasFolder && s.ReleasePlease == nil

	plain := s.Fragments
	if cfg.Changelog.Fragments != "" {
		plain = locate.PlainFolderAt(reader.Dir, entries)
	}
	s.UsePlainFragments(plain)

	if reader.Changie != nil || reader.Chloggen != nil {
		reader.KeepsFragments = true
	} else if files.Has(ctx, path.Join(reader.OwnForm().Dir, BesideTitles)) {
		reader.KeepsFragments = false
	}

	s.Unread = slices.DeleteFunc(s.Unread, func(dir string) bool {
		return slices.ContainsFunc(reader.Dirs(), func(read string) bool { return tree.Within(dir, read) })
	})
}

// UsePlainFragments has the reader take a folder's files as plain fragments. It does nothing for the zero Folder, and for
// a folder that is a tool's.
func (s *Setup) UsePlainFragments(folder locate.Folder) {
	if folder.Dir == "" || folder.Dir == s.Reader.Changie.UnreleasedDir() {
		return
	}
	s.Reader.Plain = note.NewPlainFolder(folder.Dir, folder.Files)
	s.Reader.KeepsFragments = s.Reader.KeepsFragments || s.ReleasePlease == nil
}

// KeepsFragments reports whether an author should be told to add a fragment. Fragments have to be a source of notes. As
// they are by default, there must also be evidence: fragments were found, or the config lists its sources.
func (s Setup) KeepsFragments() bool {
	reader := s.Reader
	return reader.Uses(reader.OwnForm().Source) && (reader.KeepsFragments || len(reader.Sources) > 0)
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

// changieProjectFor finds the project in changie's configuration that corresponds to the one being released
// (cfg.Project). It matches by name, or else by the path of the changelog. It returns nil if none matches, or if no
// project is selected.
func changieProjectFor(cfg config.Config, tool *changie.Config) *changie.Project {
	if cfg.Project == nil || tool == nil {
		return nil
	}
	if named := tool.ProjectNamed(cfg.Project.Name); named != nil {
		return named
	}

	changelog := cmp.Or(string(cfg.Changelog.File), path.Join(cfg.Project.Paths[0], locate.UsualName))
	for i, project := range tool.Projects {
		if path.Clean(project.Changelog) == changelog {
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
