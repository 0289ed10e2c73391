package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// readStdin reads the source "-". Only one source can be that, since a second would find nothing left.
func (r *Reader) readStdin() (Set, error) {
	const name = "standard input"
	wasTaken := r.stdinTaken.Swap(true)
	if r.Stdin == nil || wasTaken {
		return Set{}, errors.New(`standard input can be read once: name "-" for one source only`)
	}

	raw, err := readAll(r.Stdin, 0)
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", name, err)
	}
	return singleFile(name, "-", raw)
}

// diskPath resolves a path that the user gave against the reader's working directory.
func (r *Reader) diskPath(name string) string { return tree.Disk(r.Dir).Path(name) }

// readPath reads a file or a pipe on disk, or the JSON and YAML files under a folder.
// For a folder, the error is that of the first file that cannot be read.
func (r *Reader) readPath(name string) (Set, error) {
	info, err := os.Stat(r.diskPath(name))
	if err != nil {
		return Set{}, fileError(name, err)
	}
	if !info.IsDir() {
		file, err := r.readFile(name)
		return Set{Name: name, Files: []File{file}}, err
	}

	files, errs := r.readFolder(name, info, tree.IsDocument)
	set := Set{Name: name, Folder: true, Files: files}
	if len(errs) > 0 {
		return set, errs[0]
	}
	return set, nil
}

// readFile reads and decodes one file on disk, which may also be a pipe.
func (r *Reader) readFile(name string) (File, error) {
	file, err := os.Open(r.diskPath(name))
	if err != nil {
		return File{}, fileError(name, err)
	}
	defer file.Close()

	var sizeHint int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		sizeHint = info.Size()
	}
	raw, err := readAll(file, sizeHint)
	if err != nil {
		return File{}, fileError(name, err)
	}
	return NewFile(name, path.Clean(filepath.ToSlash(name)), raw)
}

// fileError words an error about a file with the name that the user gave, not the path that the system call saw.
func fileError(name string, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
