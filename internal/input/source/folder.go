package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// ErrNoDocuments marks a folder with nothing to read.
var ErrNoDocuments = errors.New("the folder holds no JSON or YAML file")

// EmptyFolder is ErrNoDocuments for a folder on disk, by its name.
type EmptyFolder string

// Error names the folder, and says that it holds nothing to read.
func (f EmptyFolder) Error() string { return string(f) + ": " + ErrNoDocuments.Error() }

// Unwrap lets errors.Is take an EmptyFolder for ErrNoDocuments.
func (EmptyFolder) Unwrap() error { return ErrNoDocuments }

// readFolder reads the wanted files under a folder on disk, and gives an error for each that it cannot read.
// A folder with no such file is an error too. Unlike the links in a tree, its links may lead anywhere on disk.
func (r *Reader) readFolder(folder string, info fs.FileInfo, wanted func(name string) bool) ([]File, []error) {
	walk := folderWalk{reader: r, wanted: wanted}
	walk.visitFolder(folder, []fs.FileInfo{info})
	if len(walk.files) == 0 && len(walk.errs) == 0 {
		return nil, []error{EmptyFolder(folder)}
	}
	return walk.files, walk.errs
}

// folderWalk gathers the wanted files under a folder on disk, and the errors of those that cannot be read.
type folderWalk struct {
	reader *Reader
	wanted func(name string) bool

	files []File
	errs  []error
}

// visitFolder reads the wanted files in a folder and its subfolders, and skips hidden ones. ancestors holds this folder
// and those above it in the walk, so that a symbolic link back to one of them is noticed.
func (w *folderWalk) visitFolder(folder string, ancestors []fs.FileInfo) {
	entries, err := os.ReadDir(w.reader.diskPath(folder))
	if err != nil {
		w.errs = append(w.errs, fileError(folder, err))
	}

	for _, entry := range entries {
		if tree.IsHidden(entry.Name()) {
			continue
		}
		if err := w.visitEntry(filepath.Join(folder, entry.Name()), ancestors); err != nil {
			w.errs = append(w.errs, err)
		}
	}
}

// visitEntry reads a wanted file, or goes down into a folder. It follows links, except one that leads back
// to an ancestor, which would never end.
func (w *folderWalk) visitEntry(name string, ancestors []fs.FileInfo) error {
	info, err := os.Stat(w.reader.diskPath(name))
	if err != nil {
		// A broken link matters only if it may have led to something to read.
		mayBeFolder := tree.MayHoldDocuments(filepath.Base(name)) && !tree.IsDocument(name)
		if w.wanted(name) || mayBeFolder {
			return fileError(name, err)
		}
		return nil
	}

	if info.IsDir() {
		leadsBack := slices.ContainsFunc(ancestors, func(other fs.FileInfo) bool { return os.SameFile(other, info) })
		if !leadsBack {
			w.visitFolder(name, append(ancestors, info))
		}
		return nil
	}

	if !w.wanted(name) {
		return nil
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", name)
	}
	file, err := w.reader.readFile(name)
	if err != nil {
		return err
	}
	w.files = append(w.files, file)
	return nil
}
