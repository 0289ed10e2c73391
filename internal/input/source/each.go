package source

import (
	"context"
	"os"
	"path"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// ReadEach reads several sources, such as files, folders and URLs, for a command that should carry on past a bad file.
// It returns the files that could be read, without duplicates, and an error for each that could not. In a folder on
// disk it reads only the files whose names wanted accepts. Each File records whether the user named it directly
// (IsNamed), and which of the named folders hold it (Folders).
func (r *Reader) ReadEach(
	ctx context.Context, specs []string, wanted func(name string) bool,
) (files []File, errs []error) {
	indexByName := map[string]int{}
	for _, spec := range specs {
		set, setErrs := r.readPastErrors(ctx, spec, wanted)
		errs = append(errs, setErrs...)

		for _, file := range set.Files {
			name := path.Clean(file.Name)
			index, seen := indexByName[name]
			if !seen {
				index = len(files)
				indexByName[name] = index
				files = append(files, file)
			}
			if set.Folder {
				files[index].Folders = append(files[index].Folders, set.Name)
			} else {
				files[index].IsNamed = true
			}
		}
	}
	return files, errs
}

// readPastErrors reads one source for ReadEach. For a folder on disk, it returns the wanted files that could be read,
// and an error for each that could not, so that one bad file does not hide the others. Any other source is read whole
// or not at all.
func (r *Reader) readPastErrors(ctx context.Context, spec string, wanted func(name string) bool) (Set, []error) {
	info, err := os.Stat(r.diskPath(spec))
	isFolder := err == nil && info.IsDir() && spec != "" && spec != "-"
	if isFolder {
		files, errs := r.readFolder(spec, info, wanted)
		return Set{Name: spec, Folder: true, Files: files}, errs
	}

	set, err := r.Read(ctx, spec)
	if err != nil {
		return Set{}, []error{err}
	}
	return set, nil
}

// FoldersWithout takes the files from ReadEach, and lists the folders that the user named in which isUsable accepts no
// file, such as a folder with no manifest. The caller reports those, since the user would otherwise believe that they
// were checked.
func FoldersWithout(files []File, isUsable func(File) bool) []string {
	var all, withUsableFile []string
	for _, file := range files {
		all = append(all, file.Folders...)
		if isUsable(file) {
			withUsableFile = append(withUsableFile, file.Folders...)
		}
	}
	return lists.Without(all, withUsableFile)
}
