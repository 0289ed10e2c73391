package source

import (
	"context"
	"os"
	"path"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// ReadEach is Read for callers that carry on past a bad file: it gives the files that can be read, each once,
// and an error for each that cannot. Of a folder on disk it takes those whose names are wanted.
func (r *Reader) ReadEach(ctx context.Context, specs []string, wanted func(name string) bool) (files []File, errs []error) {
	positions := map[string]int{}
	for _, spec := range specs {
		set, faults := r.readWhatCanBe(ctx, spec, wanted)
		errs = append(errs, faults...)

		for _, file := range set.Files {
			name := path.Clean(file.Name)
			at, seen := positions[name]
			if !seen {
				at = len(files)
				positions[name] = at
				files = append(files, file)
			}
			if set.Folder {
				files[at].Folders = append(files[at].Folders, set.Name)
			} else {
				files[at].IsNamed = true
			}
		}
	}
	return files, errs
}

func (r *Reader) readWhatCanBe(ctx context.Context, spec string, wanted func(name string) bool) (Set, []error) {
	info, err := os.Stat(r.resolve(spec))
	if err == nil && info.IsDir() && spec != "" && spec != "-" {
		files, faults := r.readFolder(spec, info, wanted)
		return Set{Name: spec, Folder: true, Files: files}, faults
	}

	set, err := r.Read(ctx, spec)
	if err != nil {
		return Set{}, []error{err}
	}
	return set, nil
}

// FoldersWithout lists the named folders in which no file is of the sort that the caller reads.
// The user expects such a folder to have been checked, so it must not pass in silence beside a good one.
func FoldersWithout(files []File, isOfTheSort func(File) bool) []string {
	var all, withSome []string
	for _, file := range files {
		all = append(all, file.Folders...)
		if isOfTheSort(file) {
			withSome = append(withSome, file.Folders...)
		}
	}
	return lists.Without(all, withSome)
}
