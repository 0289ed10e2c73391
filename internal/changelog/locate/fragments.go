package locate

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Fragments are the folders of fragments that no tool's configuration names.
type Fragments struct {
	// Dir, unless empty, holds plain fragments. Files are those that it holds, or held until a recent release.
	Dir   string
	Files []string
	// Unread are the folders that seem to hold notes in a form that is not read.
	Unread []string
}

// UnreadWarning is the sentence that tells the user of one of the folders that are not read.
func UnreadWarning(dir string) string {
	return dir + "/ seems to hold release notes, in a form that relbot does not read."
}

// Released lists the files that were deleted by the last few commits that touched the changelog, which are likely to be
// the fragments that releases consumed. git keeps no empty folder, so between a release and the next fragment only
// these show that the repository writes fragments, and how it names them.
func (r Repository) Released(ctx context.Context, changelog Changelog) []string {
	const commits = 5

	// For a path that never existed, git would search the whole history.
	if !r.Files.Has(ctx, changelog.Root()) {
		return nil
	}
	deleted, _ := r.Clone.DeletedWith(ctx, "HEAD", changelog.Root(), commits) // There may be no clone, or no commit.
	return deleted
}

// FindFragments looks for a folder of plain-text fragments that no tool's configuration names, such as
// changelogs/unreleased. It searches a project's folder and, if that has none, the whole repository. released are the
// files that recent releases have deleted, which reveal a folder that is empty just now.
//
// The result's Unread lists the folders that seem to hold notes in a form that relbot cannot read. The user is warned
// of those, so it has the ones from both searches.
func (r Repository) FindFragments(folder string, released []string) Fragments {
	paths := lists.Union(r.paths(folder), released...)
	found := fragmentsAmong(folder, lists.Filter(paths, func(file string) bool { return tree.Within(folder, file) }))
	// A folder that is gone leaves no notes unread.
	found.Unread = lists.Filter(found.Unread, func(dir string) bool { return len(r.paths(dir)) > 0 })

	if found.Dir == "" && folder != "." {
		shared := r.FindFragments(".", released)
		shared.Unread = append(shared.Unread, found.Unread...)
		return shared
	}
	return found
}

// FragmentsIn returns the files in dir, the folder that the config names for fragments, if they are plain-text ones.
// released are the files that recent releases have deleted, which count too. The result is empty if no name starts with
// a digit, as a pull request's number does, or if any file is a tool's: go-changelog's ".txt", or YAML or JSON.
func (r Repository) FragmentsIn(dir string, released []string) Fragments {
	paths := lists.Union(lists.Map(r.Entries, func(entry git.Entry) string { return entry.Path }), released...)
	files := lists.Filter(paths, func(file string) bool { return tree.Within(dir, file) })

	isNumbered := func(file string) bool { return unicode.IsDigit(rune(path.Base(file)[0])) }
	isOfATool := func(file string) bool { return path.Ext(file) == ".txt" || tree.IsDocument(file) }
	if !slices.ContainsFunc(files, isNumbered) || slices.ContainsFunc(files, isOfATool) {
		return Fragments{}
	}
	return Fragments{Dir: dir, Files: files}
}

var (
	// waitingFolders are the names that a folder of notes gives the one in it that holds the next release's.
	waitingFolders = []string{"unreleased", "current", "next", "pending", "upcoming", "fragments"}
	// ownFolders hold nothing but fragments.
	ownFolders = []string{"changelog.d", "newsfragments"}
	// toolFolders hold the fragments of changesets and of chloggen. The latter's are read only at the repository's root.
	toolFolders = []string{".changeset", ".chloggen"}
)

// fragmentsAmong finds, among the paths of a project's files, its folder of plain-text fragments. Any other folder of
// fragments is listed as Unread, so that the user can be warned: one in which at least half of the files are YAML or
// JSON, one of a tool such as changesets, and any after the first.
func fragmentsAmong(project string, paths []string) Fragments {
	var found Fragments
	for _, files := range lists.Groups(paths, func(file string) string { return fragmentDirOf(project, file) }) {
		dir := fragmentDirOf(project, files[0])
		isData := 2*lists.Count(files, tree.IsDocument) >= len(files)
		switch {
		case dir == "", dir == ".chloggen":
			// These files are in no folder of fragments, or are chloggen's at the root, which have a reader of their own.
		case isData || slices.Contains(toolFolders, path.Base(dir)) || found.Dir != "":
			found.Unread = append(found.Unread, dir)
		default:
			found.Dir = dir
			found.Files = files
		}
	}
	return found
}

// fragmentDirOf returns the folder of fragments that a project's file is in, going by the folders' names, or "" if it
// is in none. It recognises three layouts:
//
//	changelog.d/12.bugfix.md      gives changelog.d
//	changelogs/unreleased/12-ann  gives changelogs/unreleased
//	changelog/v1.2.0/fix.yaml     gives changelog
func fragmentDirOf(project, file string) string {
	// names are the folders in lower case and without separators, and written has the path's own spelling.
	names := foldersBetween(project, file)
	written := strings.Split(strings.TrimPrefix(file, project+"/"), "/")
	switch {
	case len(names) == 0:
		return ""
	case slices.Contains(ownFolders, names[0]), slices.Contains(toolFolders, names[0]):
		// A folder such as changelog.d, or a tool's such as .changeset, holds nothing but fragments.
		return path.Join(project, written[0])
	case len(names) == 1 || !slices.Contains(notesFolders, names[0]):
		return "" // The other layouts are two folders deep, and the outer has a name such as "changelogs".
	case slices.Contains(waitingFolders, names[1]):
		// The inner folder has a name such as "unreleased" or "next".
		return path.Join(project, written[0], written[1])
	case tree.IsDocument(file):
		// Some tools keep a YAML or JSON file for each change, in inner folders that are named for versions, say.
		return path.Join(project, written[0])
	}
	return ""
}
