// Package corpus finds the real schemas that tests read in place, and their invented twins.
package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Path is the absolute path of a corpus file or folder, with or without its ".gz".
// It skips the test when SCHEMA_CORPUS is not set.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("SCHEMA_CORPUS")
	if root == "" {
		t.Skip("SCHEMA_CORPUS is not set: this test reads real schemas from that folder")
	}
	if !filepath.IsAbs(root) {
		t.Fatalf("SCHEMA_CORPUS must be an absolute path, not %q", root)
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	for _, candidate := range []string{path, path + ".gz"} {
		if _, err := os.Stat(candidate); err == nil {
			return candidate
		}
	}
	t.Fatalf("the corpus has no %s", name)
	return ""
}

// Read is the content of a corpus file, unzipped.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	raw, err := os.ReadFile(Path(t, name))
	if err == nil {
		raw, err = source.Decode(raw)
	}
	if err != nil {
		t.Fatal(err)
	}
	return raw
}
