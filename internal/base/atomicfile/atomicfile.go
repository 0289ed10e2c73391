// Package atomicfile replaces users' files so that a crash or a full disk leaves the old content whole.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// Write creates or replaces a file, and makes its folder if that is missing.
// It keeps the file's permissions, and writes through a symbolic link.
func Write(path string, data []byte) error {
	_, err := Apply(Change{Path: path, Data: data})
	return err
}

// IsStream reports whether path is a pipe or a device, such as /dev/stdout. Those have to be written to directly, and
// cannot be replaced by renaming a temporary file.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Output writes a result to a path that the user gave. A file is replaced as
// by Write, while a stream such as /dev/stdout is simply written to.
func Output(path string, data []byte) error {
	if IsStream(path) {
		return writeError(path, os.WriteFile(path, data, 0o666))
	}
	return Write(path, data)
}

// Append adds data to the end of a file in place, since other programs may hold the
// file open. If the write fails part way, the file is cut back to its old length.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return writeError(path, err)
	}
	before, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return writeError(path, err)
	}

	if _, err := file.Write(data); err != nil {
		_ = os.Truncate(path, before.Size()) // This fails for a stream, which cannot be cut back.
		_ = file.Close()
		return writeError(path, err)
	}
	return writeError(path, file.Close())
}

// Change writes one file as Write does, or deletes it.
type Change struct {
	Path   string
	Data   []byte
	Delete bool
}

// Apply makes several changes together. It writes all the new content to temporary files before it
// touches any file, so a full disk, a read-only folder or an interruption changes none. Only the
// renames and deletions that follow can stop part way, and made counts those that were done.
func Apply(changes ...Change) (made int, err error) {
	var staged batch
	discard := cleanup.Defer(staged.discard)
	defer discard()

	for _, change := range changes {
		if err := staged.stageChange(change); err != nil {
			return 0, writeError(change.Path, err)
		}
	}
	return staged.commit()
}

// Replace puts a new file in place of whatever is at path, in one step. Unlike Write it keeps
// neither a symbolic link nor the old permissions. A mode of 0 leaves the permissions to the umask.
func Replace(path string, content io.Reader, mode fs.FileMode) error {
	var staged batch
	discard := cleanup.Defer(staged.discard)
	defer discard()

	if err := staged.stageContent(path, content, mode); err != nil {
		return writeError(path, err)
	}
	_, err := staged.commit()
	return err
}

// writeError wraps err as "writing PATH: …", and returns nil if err is nil. It drops the path that the system's error
// holds, since that may be a temporary file's and not the user's.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("writing %s: %w", path, err)
}
