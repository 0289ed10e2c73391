package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// batch is a set of changes that are first staged in temporary files, and then committed together.
type batch struct {
	// created lists the temporary files and the new folders, each after the folder that holds it.
	created []string
	steps   []step
}

// step is what commit does to one file: it renames temporary to path or, if temporary is empty, deletes path.
type step struct{ temporary, path string }

// stageChange prepares one change without touching the user's file. New content goes to a temporary
// file with the old file's permissions. If the path is a symbolic link, its target is what will be replaced.
func (b *batch) stageChange(change Change) error {
	if change.Delete {
		return b.stageDeletion(change.Path)
	}

	path := change.Path
	if _, err := os.Lstat(path); err == nil {
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	mode, err := permissionsToKeep(path)
	if err != nil {
		return err
	}
	return b.stageContent(path, bytes.NewReader(change.Data), mode)
}

// permissionsToKeep returns the permissions of a file that is about to be replaced, or 0
// if there is no file yet. It refuses what must not be replaced: a folder, a device or a read-only file.
func permissionsToKeep(path string) (fs.FileMode, error) {
	const anyWritePermission = 0o222

	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, errors.New("it is not a regular file")
	case info.Mode().Perm()&anyWritePermission == 0:
		return 0, errors.New("it is read-only")
	}
	return info.Mode().Perm(), nil
}

// stageDeletion records that a file is to be deleted when the batch is committed. It creates a temporary file in the
// same folder to check that the folder is writable, so that a lack of permission shows before any file is changed.
func (b *batch) stageDeletion(path string) error {
	trial, err := b.createTemporary(path)
	if err != nil {
		return err
	}
	b.steps = append(b.steps, step{path: path})
	return trial.Close()
}

// stageContent writes content to a temporary file and flushes it to disk, so that
// commit only has to rename it to path. A mode of 0 leaves the permissions to the umask.
func (b *batch) stageContent(path string, content io.Reader, mode fs.FileMode) error {
	file, err := b.createTemporary(path)
	if err != nil {
		return err
	}
	b.steps = append(b.steps, step{temporary: file.Name(), path: path})

	var modeErr error
	if mode != 0 {
		modeErr = file.Chmod(mode)
	}
	_, writeErr := io.Copy(file, content)
	syncErr := file.Sync()
	closeErr := file.Close()
	return cmp.Or(modeErr, writeErr, syncErr, closeErr)
}

// createTemporary opens a new hidden file beside path, and makes the
// folder if that is missing. It records both, so that discard can remove them.
func (b *batch) createTemporary(path string) (*os.File, error) {
	release := cleanup.Hold() // An interrupt must not clean up while something is being created.
	defer release()

	folder := filepath.Dir(path)
	b.created = append(b.created, missingFolders(folder)...)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}

	temporary := filepath.Join(folder, "."+filepath.Base(path)+"."+rand.Text()[:8])
	b.created = append(b.created, temporary)
	return os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// missingFolders lists the folders that os.MkdirAll would create for folder, the outermost first, so that they can be
// removed again if the write fails.
func missingFolders(folder string) []string {
	var missing []string
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		_, err := os.Lstat(dir)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	slices.Reverse(missing)
	return missing
}

// commit renames the staged files into place and deletes those that are to go, in order. It stops at
// the first failure, and returns how many changes were made. An interrupt waits until it has finished.
func (b *batch) commit() (made int, err error) {
	release := cleanup.Hold()
	defer release()

	for i, step := range b.steps {
		if step.temporary == "" {
			err = os.Remove(step.path)
		} else {
			err = writeError(step.path, os.Rename(step.temporary, step.path))
		}
		if err != nil {
			return i, err
		}
	}
	return len(b.steps), nil
}

// discard removes the temporary files and the folders that were made for them. It is harmless after a
// commit: a renamed file is no longer there to remove, and a folder that is not empty cannot be removed.
func (b *batch) discard() {
	for _, path := range slices.Backward(b.created) {
		_ = os.Remove(path)
	}
}
