package changelog

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/chloggen"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Setup is how a repository, or the project in it that is being released, keeps its release notes.
type Setup struct {
	Reader note.Reader
	// Found has the changelog that the config or a tool's configuration names, or else the one that was found.
	locate.Found
	// Unread are the folders that seem to hold notes in a form that is not read.
	Unread []string
	// Folder is the project's own, and "." for a whole repository.
	Folder string
	// ReleasePlease is nil unless that tool is configured, which takes its notes from commit messages.
	ReleasePlease *releaseplease.Config
}

// ReadSetup works out how a repository keeps its release notes, from the config and from its files: which tools it
// uses, where its changelog is, and whether it writes fragments. tool is changie's configuration, or nil where changie
// is not used. If one of changie's projects matches the one being released, it is set as tool.Project.
func ReadSetup(ctx context.Context, cfg config.Config, repo locate.Repository, tool *changie.Config) (s Setup, err error) {
	s = Setup{Reader: readerOf(cfg), Folder: "."}
	if cfg.Project != nil {
		s.Folder = cfg.Project.Paths[0]
	}

	s.Reader.Changie = tool
	if project := changieProjectFor(cfg, tool); project != nil {
		tool.Project = project
	}
	s.Reader.Chloggen, err = chloggen.Read(ctx, repo.Files)
	if err != nil {
		return Setup{}, err
	}
	s.ReleasePlease, err = releaseplease.Read(ctx, repo.Files)
	if err != nil {
		return Setup{}, err
	}

	s.Changelog = locate.Changelog(s.namedChangelog(cfg))
	if s.Changelog == "" {
		s.Found = repo.FindChangelog(ctx, s.Folder) // Found is embedded, so this sets s.Changelog.
	}
	s.Reader.Changelogs = s.allChangelogs(cfg)
	s.findFragments(ctx, cfg, repo)
	s.Reader.KeepsFragments = s.keepsFragments(ctx, repo.Files)
	return s, nil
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
	// Owns tells whether a path is in the project being released, so that the reader can skip the fragments for other
	// projects' changelogs. It stays nil where there are no others.
	if len(cfg.Projects) > 1 {
		reader.Owns = cfg.Owns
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
	// Without a configuration file, chloggen's changelog is only a default, which nobody has named.
	if tool := s.Reader.Chloggen; tool != nil && tool.File != "" {
		if own := lists.Filter(tool.Paths(), cfg.Owns); len(own) > 0 {
			return own[0]
		}
	}
	if pkg := s.ReleasePlease.PackageFor(cfg.Project); pkg != nil {
		return pkg.ChangelogPath
	}
	return ""
}

// allChangelogs lists the changelogs that releases move fragments into. Projects may share their fragments, so another
// project's changelog counts too: a fragment that its release has deleted may be this one's as well.
func (s Setup) allChangelogs(cfg config.Config) []locate.Changelog {
	paths := []string{string(s.Changelog)}
	for _, project := range cfg.Projects {
		paths = append(paths, cmp.Or(string(project.Changelog), path.Join(project.Paths[0], locate.UsualName)))
	}
	if tool := s.Reader.Chloggen; tool != nil {
		paths = append(paths, tool.Paths()...)
	}
	return lists.Distinct(paths, func(file string) locate.Changelog { return locate.Changelog(file) })
}

// findFragments looks for the folders of fragments that no tool's configuration names, and sets them in s.Reader: a
// project's own .changelog, and a folder of plain-text fragments such as changelogs/unreleased. Folders that seem to
// hold notes in some other form go into s.Unread, for a warning.
func (s *Setup) findFragments(ctx context.Context, cfg config.Config, repo locate.Repository) {
	reader := &s.Reader
	// A project whose config names no folder for fragments may still have one inside its own folder.
	if cfg.Project != nil && cfg.Project.Fragments == "" {
		if ownDir := path.Join(s.Folder, reader.FragmentDir()); repo.Files.Has(ctx, ownDir) {
			reader.Dir = ownDir
		}
	}

	// Just after a release, a folder of plain fragments is empty, and only the files that the release deleted reveal
	// it. Asking git for those is needless if a tool is set up, or if go-changelog's default folder is in use.
	isFolderConfigured := cfg.Changelog.Fragments != ""
	usesDefaultFolder := func() bool { return !isFolderConfigured && repo.Files.Has(ctx, reader.FragmentDir()) }
	var deletedByReleases []string
	if !s.hasTool() && !usesDefaultFolder() {
		deletedByReleases = repo.Released(ctx, s.Changelog) // These were deleted by commits that edited the changelog.
	}
	var found locate.Fragments
	if isFolderConfigured {
		found = repo.FragmentsIn(reader.Dir, deletedByReleases)
	} else {
		found = repo.FindFragments(s.Folder, deletedByReleases)
	}

	// changie's folder is read as changie's, even where that tool has no configuration.
	if found.Dir != "" && found.Dir != reader.Changie.UnreleasedDir() {
		reader.Plain = &note.PlainFolder{Dir: found.Dir, Examples: found.Files}
	}
	s.Unread = lists.Reject(found.Unread, func(dir string) bool {
		return slices.ContainsFunc(reader.Dirs(), func(read string) bool { return tree.Within(dir, read) })
	})
}

// hasTool reports whether the repository is set up for a tool that says where its notes are.
func (s Setup) hasTool() bool {
	return s.Reader.Changie != nil || s.Reader.Chloggen != nil || s.ReleasePlease != nil
}

// BesideTitles names the file that marks a folder's fragments as an addition to the notes from titles and commits.
const BesideTitles = ".beside-titles"

// keepsFragments reports whether the repository writes its notes in fragments, and so by default takes none from pull
// requests' titles and descriptions. It goes by the files alone. Package collect later checks the history, in case
// people have stopped adding to the folder.
func (s Setup) keepsFragments(ctx context.Context, files tree.Files) bool {
	reader := s.Reader
	switch {
	case reader.Changie != nil, reader.Chloggen != nil:
		return true
	case s.ReleasePlease != nil, files.Has(ctx, path.Join(reader.OwnForm().Dir, BesideTitles)):
		// release-please takes its notes from commits. A file named .beside-titles says that fragments only add to
		// those.
		return false
	default:
		changiesDefaultDir := reader.Changie.UnreleasedDir() // A nil configuration gives the default.
		return reader.Plain != nil || files.Has(ctx, reader.FragmentDir()) || files.Has(ctx, changiesDefaultDir)
	}
}

// AsksForFragments reports whether an author who lacks a note should be told to add a fragment. Fragments have to count
// as a source of notes. They do by default, so there must also be a sign that the repository wants them: it already
// keeps some, or its config lists the sources.
func (s Setup) AsksForFragments() bool {
	reader := s.Reader
	return reader.Uses(reader.OwnForm().Source) && (reader.KeepsFragments || len(reader.Sources) > 0)
}

// ReadChangie reads changie's configuration, and returns nil if the repository has none. The templates in it read
// environment variables through getenv. That must be nil if the files may come from a fork, whose templates could
// otherwise print secrets.
func ReadChangie(ctx context.Context, files tree.Files, getenv func(string) string) (*changie.Config, error) {
	file, data, err := tree.ReadFirst(ctx, files, changie.Files()...)
	if data == nil {
		return nil, err
	}
	return changie.Parse(file, data, getenv)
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
