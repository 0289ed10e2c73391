package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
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

// Resolve is a path that the user gave, as seen from the working directory dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (r *Reader) resolve(name string) string { return Resolve(r.Dir, name) }

func (r *Reader) readPath(name string) (Set, error) {
	info, err := os.Stat(r.resolve(name))
	if err != nil {
		return Set{}, fileError(name, err)
	}
	if !info.IsDir() {
		file, err := r.readFile(name)
		return Set{Name: name, Files: []File{file}}, err
	}

	set := Set{Name: name, Folder: true}
	if err := r.readFolder(&set, name, []fs.FileInfo{info}); err != nil {
		return Set{}, err
	}
	if len(set.Files) == 0 {
		return Set{}, fmt.Errorf("%s: %w", name, ErrNoDocuments)
	}
	return set, nil
}

// ErrNoDocuments marks a folder with nothing to read.
var ErrNoDocuments = errors.New("the folder holds no JSON or YAML file")

// readFolder adds the documents under dir to set. It follows links, except back into a parent.
func (r *Reader) readFolder(set *Set, dir string, parents []fs.FileInfo) error {
	entries, err := os.ReadDir(r.resolve(dir))
	if err != nil {
		return fileError(dir, err)
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if isHidden(entry.Name()) {
			continue
		}
		info, err := os.Stat(r.resolve(name))
		switch {
		case err == nil && info.IsDir():
			if !containsFile(parents, info) {
				if err := r.readFolder(set, name, append(parents, info)); err != nil {
					return err
				}
			}
		case !IsDocumentName(name):
		case err != nil:
			return fileError(name, err)
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s: not a regular file", name)
		default:
			file, err := r.readFile(name)
			if err != nil {
				return err
			}
			set.Files = append(set.Files, file)
		}
	}
	return nil
}

func containsFile(infos []fs.FileInfo, info fs.FileInfo) bool {
	for _, other := range infos {
		if os.SameFile(other, info) {
			return true
		}
	}
	return false
}

// isHidden reports names such as ".git" and editors' and archivers' side files.
func isHidden(base string) bool {
	return strings.HasPrefix(base, ".")
}

// InFolder reports whether a file, given by its slashed path from a folder, is read with that folder.
func InFolder(relative string) bool {
	for part := range strings.SplitSeq(relative, "/") {
		if isHidden(part) {
			return false
		}
	}
	return IsDocumentName(relative)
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
