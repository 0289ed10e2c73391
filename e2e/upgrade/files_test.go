//go:build e2e

package upgrade

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// files has the content of each file of a configuration, by its path in the root module's folder.
type files map[string]string

// String gives the files in the txtar format.
func (f files) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&text, "-- %s --\n%s", name, f[name])
	}
	return text.String()
}

// inNativeSyntax returns only the .tf files.
func (f files) inNativeSyntax() files {
	kept := maps.Clone(f)
	maps.DeleteFunc(kept, func(name, _ string) bool { return filepath.Ext(name) != ".tf" })
	return kept
}

// readArchive reads the files of a txtar archive in testdata.
func readArchive(t *testing.T, name string) files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	must(t, err)
	found := files{}
	for _, file := range archive.Files {
		found[file.Name] = string(file.Data)
	}
	return found
}

// write writes the files to a new temporary folder, and returns its path.
func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

// readFiles reads every file in dir and below it.
func readFiles(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		found[strings.TrimPrefix(path, dir+"/")] = string(content)
		return err
	}))
	return found
}
