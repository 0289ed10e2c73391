package corpus

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// EachTwin runs a subtest on the old.yaml and new.yaml of each script that a pattern matches and that has both.
// Those invented releases mix changes as real ones do, and need no corpus.
func EachTwin(t *testing.T, pattern string, test func(t *testing.T, before, after string)) {
	t.Helper()
	scripts, _ := filepath.Glob(pattern)
	found := false
	for _, script := range scripts {
		archive, err := txtar.ParseFile(script)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		if files["old.yaml"] != "" && files["new.yaml"] != "" {
			dir := filetest.Folder(t, files)
			found = true
			t.Run(filepath.Base(script), func(t *testing.T) { test(t, filepath.Join(dir, "old.yaml"), filepath.Join(dir, "new.yaml")) })
		}
	}
	if !found {
		t.Fatalf("no script in %s has an old.yaml and a new.yaml", pattern)
	}
}
