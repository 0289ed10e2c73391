// Package corpus finds the real schemas that tests read in place, and the invented ones that stand in for them.
package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Path returns the absolute path of a file or folder in the corpus of real schemas, where it may have ".gz" added.
// The variable SCHEMA_CORPUS names the corpus's folder. Without it, the test is skipped.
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

// Read returns the unzipped content of a file in the corpus, the folder of real schemas that SCHEMA_CORPUS names. It
// skips the test if that variable is not set.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	raw, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	content, err := source.Decode(raw)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
