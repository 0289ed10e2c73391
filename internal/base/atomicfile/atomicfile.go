// Package atomicfile replaces users' files so that a crash or a full disk leaves the old content whole.
package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// Write creates or replaces a file, and makes its folder if that is missing.
// It keeps the file's permissions, and writes through a symbolic link.
func Write(path string, data []byte) error {
	_, err := Apply(Change{Path: path, Data: data})
	return err
}

// IsStream reports whether path is a pipe or a device, such as /dev/stdout, which has no content to keep.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Output is Write for a path that a user gave for a result, which may also be a stream.
func Output(path string, data []byte) error {
	if IsStream(path) {
		return failed(path, os.WriteFile(path, data, 0o666))
	}
	return Write(path, data)
}

// Append adds to a file in place, as others may hold it open. It takes back what a failed write has added.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return failed(path, err)
	}
	before, err := file.Stat()
	if err == nil {
		if _, err = file.Write(data); err != nil {
			_ = os.Truncate(path, before.Size()) // A stream cannot be.
		}
	}
	return failed(path, cmp.Or(err, file.Close()))
}

// Change writes one file as Write does, or deletes it.
type Change struct {
	Path   string
	Data   []byte
	Delete bool
}

// Apply writes all the new content aside before it touches a file, so a full disk, a read-only folder or
// an interruption changes none. Only the renames and deletions that follow can stop part way; made counts them.
func Apply(changes ...Change) (made int, err error) {
	var b batch
	defer cleanup.Defer(b.discard)()
	for _, change := range changes {
		if err := b.prepare(change); err != nil {
			return 0, failed(change.Path, err)
		}
	}
	return b.commit()
}

// Replace puts a new file in place of whatever is at path. A mode of 0 leaves its permissions to the umask.
func Replace(path string, content io.Reader, mode fs.FileMode) error {
	var b batch
	defer cleanup.Defer(b.discard)()
	if err := b.stage(path, content, mode); err != nil {
		return failed(path, err)
	}
	_, err := b.commit()
	return err
}

// failed names the user's file, and not the temporary one.
func failed(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

type batch struct {
	// made lists the temporary files and the new folders, the outermost first.
	made  []string
	steps []step
}

// step renames a temporary file to path. With none it deletes path.
type step struct{ temporary, path string }

func (b *batch) prepare(change Change) error {
	path := change.Path
	if change.Delete {
		// A folder that takes a new file lets an old one go.
		trial, err := b.create(path)
		if err != nil {
			return err
		}
		b.steps = append(b.steps, step{path: path})
		return trial.Close()
	}
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	var mode fs.FileMode
	switch old, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	default:
		mode = old.Mode().Perm()
	}
	return b.stage(path, bytes.NewReader(change.Data), mode)
}

func (b *batch) stage(path string, content io.Reader, mode fs.FileMode) error {
	file, err := b.create(path)
	if err != nil {
		return err
	}
	b.steps = append(b.steps, step{file.Name(), path})
	var modeErr error
	if mode != 0 {
		modeErr = file.Chmod(mode)
	}
	_, writeErr := io.Copy(file, content)
	return cmp.Or(modeErr, writeErr, file.Sync(), file.Close())
}

// create opens a temporary file beside path.
func (b *batch) create(path string) (*os.File, error) {
	defer cleanup.Hold()()
	folder, at := filepath.Dir(path), len(b.made)
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		b.made = slices.Insert(b.made, at, dir)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	temporary := filepath.Join(folder, "."+filepath.Base(path)+"."+rand.Text()[:8])
	b.made = append(b.made, temporary)
	return os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func (b *batch) commit() (made int, err error) {
	defer cleanup.Hold()()
	for i, s := range b.steps {
		if s.temporary == "" {
			err = os.Remove(s.path)
		} else {
			err = failed(s.path, os.Rename(s.temporary, s.path))
		}
		if err != nil {
			return i, err
		}
	}
	return len(b.steps), nil
}

// discard leaves what was committed: a renamed file is not there to remove, and its folder is not empty.
func (b *batch) discard() {
	for _, path := range slices.Backward(b.made) {
		_ = os.Remove(path)
	}
}
