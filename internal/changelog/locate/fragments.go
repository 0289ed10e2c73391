package locate

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Folder is a folder of fragments, with the paths of the files in it.
type Folder struct {
	Dir   string
	Files []string
}

var (
	// waitingFolders are the names that a folder of notes gives the one in it that holds the next release's.
	waitingFolders = []string{"unreleased", "current", "next", "pending", "upcoming", "fragments"}
	// ownFolders hold nothing but fragments.
	ownFolders = []string{"changelog.d", "newsfragments"}
)

// fragmentFolders finds, among the paths of a project's files, its folder of plain fragments. It also lists the folders
// whose fragments are data, or are those of the tool changesets, since those are not read.
func fragmentFolders(project string, paths []string) (plain Folder, unread []string) {
	byDir := lists.ByKey(paths, func(file string) string { return fragmentDirOf(project, file) })
	for _, file := range paths {
		dir := fragmentDirOf(project, file)
		if dir == "" || dir == plain.Dir || slices.Contains(unread, dir) {
			continue
		}

		files := byDir[dir]
		isData := 2*lists.Count(files, tree.IsDocument) >= len(files)
		if isData || path.Base(dir) == ".changeset" || plain.Dir != "" {
			unread = append(unread, dir)
		} else {
			plain = Folder{Dir: dir, Files: files}
		}
	}
	return plain, unread
}

// fragmentDirOf returns the folder of fragments that a project's file is in, or "" if it is in none.
func fragmentDirOf(project, file string) string {
	names := foldersBetween(project, file)
	written := strings.Split(strings.TrimPrefix(file, project+"/"), "/")
	switch {
	case len(names) == 0:
		return ""
	case slices.Contains(ownFolders, names[0]), names[0] == ".changeset":
		return path.Join(project, written[0])
	case len(names) == 1 || !slices.Contains(notesFolders, names[0]):
		return ""
	case slices.Contains(waitingFolders, names[1]):
		return path.Join(project, written[0], written[1])
	case tree.IsDocument(file) && names[0] != "releases":
		// Some tools keep a data file for each change in a folder of its version, or all of them in one.
		return path.Join(project, written[0])
	}
	return ""
}

// PlainFragments finds the folder of plain fragments among some paths of a project, such as those that recent commits
// have touched. It returns the zero Folder if there is none.
func PlainFragments(project string, paths []string) Folder {
	plain, _ := fragmentFolders(project, paths)
	return plain
}

// PlainFolderAt lists the folder that a config names for fragments, if they are plain ones. It returns the zero Folder if
// it has none yet, or has any of go-changelog's, which end in ".txt". entries are all the repository's files.
func PlainFolderAt(dir string, entries []git.Entry) Folder {
	paths := lists.Map(entries, func(entry git.Entry) string { return entry.Path })
	files := lists.Filter(paths, func(file string) bool { return tree.Within(dir, file) })

	isNumbered := func(file string) bool { return unicode.IsDigit(rune(path.Base(file)[0])) }
	isOfATool := func(file string) bool { return path.Ext(file) == ".txt" || tree.IsDocument(file) }
	if !slices.ContainsFunc(files, isNumbered) || slices.ContainsFunc(files, isOfATool) {
		return Folder{}
	}
	return Folder{Dir: dir, Files: files}
}

// UnreadWarning is the sentence that tells the user of one of the folders that are not read.
func UnreadWarning(dir string) string {
	return dir + "/ seems to hold release notes, in a form that relbot does not read."
}
