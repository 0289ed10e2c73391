package corpus

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// EachTwin runs a subtest for each "twin": an invented pair of an old and a new schema, which mixes changes as a real
// release does. Twins let a test run where the corpus of real schemas is not available. They are the files old.yaml and
// new.yaml in the txtar test scripts that match the glob pattern, and the subtest gets their paths.
func EachTwin(t *testing.T, pattern string, test func(t *testing.T, before, after string)) {
	t.Helper()
	scripts, _ := filepath.Glob(pattern)
	found := false
	for _, script := range scripts {
		files := filesInScript(t, script)
		if files["old.yaml"] == "" || files["new.yaml"] == "" {
			continue
		}
		found = true

		dir := filetest.Folder(t, files)
		t.Run(filepath.Base(script), func(t *testing.T) {
			test(t, filepath.Join(dir, "old.yaml"), filepath.Join(dir, "new.yaml"))
		})
	}
	if !found {
		t.Fatalf("no script in %s has an old.yaml and a new.yaml", pattern)
	}
}

// filesInScript returns the contents of the files in a test script, which is a txtar archive, by name.
func filesInScript(t *testing.T, path string) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}
