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

// Released lists the files that the changelog's latest commits have deleted. git keeps no empty folder, so between a
// release and the next fragment only these show that the repository writes fragments, and how it names them.
func (r Repository) Released(ctx context.Context, changelog Changelog) []string {
	const commits = 5

	// For a path that never existed, git would search the whole history.
	if !r.Files.Has(ctx, changelog.Root()) {
		return nil
	}
	deleted, _ := r.Clone.DeletedWith(ctx, "HEAD", changelog.Root(), commits) // There may be no clone, or no commit.
	return deleted
}

// FindFragments looks for the plain fragments of the project in a folder or, if it has none, for the repository's.
// released are the files that recent releases have deleted.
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

// FragmentsIn lists the folder that a config names for fragments, if they are plain ones. It finds none if no file there
// is named after a pull request, or if any is go-changelog's, which end in ".txt".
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

// fragmentsAmong finds, among the paths of a project's files, its folder of plain fragments. It lists a folder as unread
// if its fragments are data or a tool's, or if it is a second one.
func fragmentsAmong(project string, paths []string) Fragments {
	var found Fragments
	for _, files := range lists.Groups(paths, func(file string) string { return fragmentDirOf(project, file) }) {
		dir := fragmentDirOf(project, files[0])
		isData := 2*lists.Count(files, tree.IsDocument) >= len(files)
		switch {
		case dir == "", dir == ".chloggen":
		case isData || slices.Contains(toolFolders, path.Base(dir)) || found.Dir != "":
			found.Unread = append(found.Unread, dir)
		default:
			found.Dir = dir
			found.Files = files
		}
	}
	return found
}

// fragmentDirOf returns the folder of fragments that a project's file is in, or "" if it is in none.
func fragmentDirOf(project, file string) string {
	names := foldersBetween(project, file)
	written := strings.Split(strings.TrimPrefix(file, project+"/"), "/")
	switch {
	case len(names) == 0:
		return ""
	case slices.Contains(ownFolders, names[0]), slices.Contains(toolFolders, names[0]):
		return path.Join(project, written[0])
	case len(names) == 1 || !slices.Contains(notesFolders, names[0]):
		return ""
	case slices.Contains(waitingFolders, names[1]):
		return path.Join(project, written[0], written[1])
	case tree.IsDocument(file):
		// Some tools keep a data file for each change in a folder of its version, or all of them in one.
		return path.Join(project, written[0])
	}
	return ""
}
