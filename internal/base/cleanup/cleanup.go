// Package cleanup knows what a run must not leave behind, so that an interrupted program
// can end without waiting for its command to return.
package cleanup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

var (
	// gate is shared by the steps that are under way, and is taken for good by Run.
	gate    sync.RWMutex
	mutex   sync.Mutex
	pending []*func()
)

// Hold begins a step that Run waits for: a short one, or one that ends with its context.
// Once Run has begun it never returns, so a step must call neither Hold nor Defer.
func Hold() (release func()) {
	gate.RLock()
	return gate.RUnlock
}

// Defer has undo called once: by the function that it returns, or by Run if that comes first.
func Defer(undo func()) (now func()) {
	defer Hold()()
	once := sync.OnceFunc(undo)
	mutex.Lock()
	defer mutex.Unlock()
	pending = append(pending, &once)
	return func() {
		once()
		mutex.Lock()
		defer mutex.Unlock()
		pending = slices.DeleteFunc(pending, func(other *func()) bool { return other == &once })
	}
}

// Run is the last thing that a program does. It lets no step begin, waits up to patience
// for those that have begun, and undoes what is left, the newest first.
func Run(patience time.Duration) {
	idle := make(chan struct{})
	go func() {
		gate.Lock()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(patience):
	}
	mutex.Lock()
	left := slices.Clone(pending)
	mutex.Unlock()
	for _, undo := range slices.Backward(left) {
		(*undo)()
	}
}

// TempDir makes a temporary folder, and gives its absolute path.
func TempDir(prefix string) (path string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", nil, err
	}
	var dir string
	remove = Defer(func() { removeAll(dir) })
	defer Hold()()
	dir, err = os.MkdirTemp(parent, prefix)
	return dir, remove, err
}

// removeAll also removes read-only folders, such as a Go module cache that a build put there.
// It tries more than twice, since an interrupted command may still be adding files.
func removeAll(dir string) {
	for tries := 5; tries > 0 && os.RemoveAll(dir) != nil; tries-- {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
	}
}
