// Package cleanup knows what a run must not leave behind, so that an interrupted program
// can end without waiting for its command to return.
package cleanup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"
)

var (
	// gate is locked for reading by each step that Hold protects. Run locks it for writing, and never unlocks it.
	gate sync.RWMutex
	// mutex guards pending.
	mutex sync.Mutex
	// pending lists the functions that Defer registered and that have not been called, the oldest first.
	pending []*func()
)

// Hold makes the cleanup after an interrupt wait until release is called. It protects
// a step that must not be cut in half, and that is short or ends with its context.
//
// Once Run has begun, Hold blocks for ever. So a step that it protects must call neither Hold nor Defer.
func Hold() (release func()) {
	gate.RLock()
	return gate.RUnlock
}

// Defer registers undo to be called exactly once, even if the program is interrupted. Normally the
// caller does that through the returned function. After an interrupt, Run calls undo instead.
func Defer(undo func()) (undoNow func()) {
	release := Hold()
	defer release()

	undoOnce := sync.OnceFunc(undo)
	mutex.Lock()
	defer mutex.Unlock()
	pending = append(pending, &undoOnce)

	return func() {
		undoOnce()

		mutex.Lock()
		defer mutex.Unlock()
		pending = slices.DeleteFunc(pending, func(other *func()) bool { return other == &undoOnce })
	}
}

// Run cleans up just before the program exits, as after Ctrl-C. It waits up to patience for the steps that Hold
// protects to finish, and keeps new ones from starting. Then it calls the functions that were registered with Defer and
// have not run yet, the newest first.
func Run(patience time.Duration) {
	stepsFinished := make(chan struct{})
	go func() {
		gate.Lock()
		close(stepsFinished)
	}()
	select {
	case <-stepsFinished:
	case <-time.After(patience):
	}

	mutex.Lock()
	remaining := slices.Clone(pending)
	mutex.Unlock()

	for _, undo := range slices.Backward(remaining) {
		(*undo)()
	}
}

// TempDir makes a temporary folder, and returns its absolute path and a function
// that removes it. The folder is also removed if the program is interrupted first.
func TempDir(prefix string) (path string, remove func(), err error) {
	return makeTempDir(func(parent string) (string, error) { return os.MkdirTemp(parent, prefix) })
}

// NumberedTempDir is like TempDir, for a folder that should have the same path in each run. Its name is the prefix and
// the lowest number that is free, such as "build-1". Go's build cache goes by the paths of the files, so a folder with
// a random name would be compiled from scratch each time.
func NumberedTempDir(prefix string) (path string, remove func(), err error) {
	return makeTempDir(func(parent string) (string, error) {
		for number := 1; ; number++ {
			dir := filepath.Join(parent, prefix+strconv.Itoa(number))
			err := os.Mkdir(dir, 0o700)
			if err == nil {
				return dir, nil
			}
			if !errors.Is(err, fs.ErrExist) {
				return "", err
			}
		}
	})
}

// makeTempDir has a function make a new folder among the temporary ones, and sees to its removal.
func makeTempDir(makeIn func(parent string) (string, error)) (path string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", nil, err
	}

	// The removal is registered first, so that there is no moment at which an interrupt would leave the folder.
	var dir string
	remove = Defer(func() { removeAll(dir) })

	release := Hold()
	defer release()
	dir, err = makeIn(parent)
	return dir, remove, err
}

// removeAll removes a folder with all that it holds, even read-only folders such as a Go module cache
// that a build put there. It tries several times, since an interrupted command may still be adding files.
func removeAll(dir string) {
	const attempts = 5
	for range attempts {
		if err := os.RemoveAll(dir); err == nil {
			return
		}
		makeFoldersWritable(dir)
	}
}

// makeFoldersWritable lets the owner change dir and every folder in it, as far
// as it can. A file can be removed only from a folder that is writable.
func makeFoldersWritable(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
}
