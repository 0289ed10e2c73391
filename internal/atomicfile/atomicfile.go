// Package atomicfile replaces users' files so that a crash or a full disk leaves the old content whole.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file. It keeps the file's permissions, and writes through a symbolic link.
func Write(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case old.Mode().Perm()&0o222 == 0:
		return fmt.Errorf("%s is read-only", path)
	}
	var mode fs.FileMode
	if old != nil {
		mode = old.Mode().Perm()
	}
	return Replace(path, bytes.NewReader(data), mode)
}

// Replace puts a new file in place of whatever is at path. A mode of 0 leaves its permissions to the umask.
func Replace(path string, content io.Reader, mode fs.FileMode) error {
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8])
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(temporary)
	var modeErr error
	if mode != 0 {
		modeErr = file.Chmod(mode)
	}
	_, writeErr := io.Copy(file, content)
	if err := errors.Join(modeErr, writeErr, file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return os.Rename(temporary, path)
}
