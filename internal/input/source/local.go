package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/tree"
)

func (r *Reader) readStdin() (Set, error) {
	const name = "standard input"
	if r.Stdin == nil || r.stdinTaken.Swap(true) {
		return Set{}, errors.New(`standard input can be read once: name "-" for one source only`)
	}
	raw, err := readAll(r.Stdin, 0)
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", name, err)
	}
	return singleFile(name, "-", raw)
}

func (r *Reader) resolve(name string) string { return tree.Disk(r.Dir).Path(name) }

func (r *Reader) readPath(name string) (Set, error) {
	info, err := os.Stat(r.resolve(name))
	if err != nil {
		return Set{}, fileError(name, err)
	}
	if !info.IsDir() {
		file, err := r.readFile(name)
		return Set{Name: name, Files: []File{file}}, err
	}
	files, errs := r.readFolder(name, info, tree.IsDocument)
	return Set{Name: name, Folder: true, Files: files}, cmp.Or(errs...)
}

// ErrNoDocuments marks a folder with nothing to read.
var ErrNoDocuments = errors.New("the folder holds no JSON or YAML file")

// EmptyFolder is ErrNoDocuments for a folder on disk, by its name.
type EmptyFolder string

func (f EmptyFolder) Error() string { return string(f) + ": " + ErrNoDocuments.Error() }

func (EmptyFolder) Unwrap() error { return ErrNoDocuments }

// readFolder reads the documents under a folder, and gives an error for each that it cannot read.
// Unlike a tree's, its links may lead anywhere on disk, except back into a parent.
func (r *Reader) readFolder(folder string, info fs.FileInfo, wanted func(name string) bool) (files []File, errs []error) {
	var visit func(dir string, parents []fs.FileInfo)
	visit = func(dir string, parents []fs.FileInfo) {
		entries, err := os.ReadDir(r.resolve(dir))
		if err != nil {
			errs = append(errs, fileError(dir, err))
		}
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			switch info, err := os.Stat(r.resolve(name)); {
			case tree.IsHidden(entry.Name()):
			case err != nil && (wanted(name) || tree.MayHoldDocuments(entry.Name()) && !tree.IsDocument(name)):
				errs = append(errs, fileError(name, err))
			case err == nil && info.IsDir():
				if !slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
					visit(name, append(parents, info))
				}
			case !wanted(name):
			case !info.Mode().IsRegular():
				errs = append(errs, fmt.Errorf("%s: not a regular file", name))
			default:
				if file, err := r.readFile(name); err != nil {
					errs = append(errs, err)
				} else {
					files = append(files, file)
				}
			}
		}
	}
	if visit(folder, []fs.FileInfo{info}); len(files)+len(errs) == 0 {
		return nil, []error{EmptyFolder(folder)}
	}
	return files, errs
}

func (r *Reader) readFile(name string) (File, error) {
	file, err := os.Open(r.resolve(name))
	if err != nil {
		return File{}, fileError(name, err)
	}
	defer file.Close()
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	raw, err := readAll(file, size)
	if err != nil {
		return File{}, fileError(name, err)
	}
	return NewFile(name, path.Clean(filepath.ToSlash(name)), raw)
}

// fileError names the file as the user did, not as the system call saw it.
func fileError(name string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
