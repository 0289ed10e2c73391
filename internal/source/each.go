package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ReadEach is Read for callers that carry on past a bad file: it gives
// the files of a folder that can be read, and an error for each that cannot.
func (r *Reader) ReadEach(ctx context.Context, spec string) ([]File, []error) {
	return r.readEach(spec, nil, func() (Set, error) { return r.Read(ctx, spec) })
}

func (r *Reader) readEach(name string, parents []fs.FileInfo, read func() (Set, error)) ([]File, []error) {
	set, err := read()
	if err == nil {
		return set.Files, nil
	}
	info, statErr := os.Stat(r.resolve(name))
	if name == "" || statErr != nil || !info.IsDir() || errors.Is(err, ErrNoDocuments) {
		return nil, []error{err}
	}
	entries, listErr := os.ReadDir(r.resolve(name))
	if listErr != nil {
		return nil, []error{err}
	}
	parents = append(parents, info)
	var files []File
	var errs []error
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		inner := filepath.Join(name, entry.Name())
		someFiles, someErrs := r.readEach(inner, parents, func() (Set, error) { return r.readEntry(inner, parents) })
		files, errs = append(files, someFiles...), append(errs, someErrs...)
	}
	return files, errs
}

// readEntry reads one thing in a folder, as readFolder would.
func (r *Reader) readEntry(name string, parents []fs.FileInfo) (set Set, err error) {
	info, err := os.Stat(r.resolve(name))
	switch {
	case err == nil && info.IsDir():
		if !containsFile(parents, info) {
			err = r.readFolder(&set, name, append(parents, info))
		}
		return set, err
	case !IsDocumentName(name):
		return set, nil
	case err == nil && !info.Mode().IsRegular():
		return set, fileError(name, errors.New("not a regular file"))
	}
	return r.readPath(name)
}
