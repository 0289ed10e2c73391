package source

import (
	"context"
	"os"
	"path"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// ReadEach is Read for callers that carry on past a bad file: it gives the files that can be read, each once,
// and an error for each that cannot. Of a folder on disk it takes those whose names are wanted.
// Each file says whether the user named it, and which named folders hold it.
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

// readPastErrors reads one source. Of a folder on disk it gives the wanted files that can be read,
// beside an error for each that cannot. Any other source is read whole or not at all.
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

// FoldersWithout lists the folders that the user named to ReadEach, and in which no file is usable to the caller.
// The user expects such a folder to have been checked, so it must not pass in silence beside a good one.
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
