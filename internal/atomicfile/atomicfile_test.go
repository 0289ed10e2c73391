package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsTheLinkAndTheMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink("target", link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	entries, _ := os.ReadDir(dir)
	if _, err := os.Readlink(link); err != nil || string(content) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("link: %v, content %q, mode %v, %d files", err, content, info.Mode(), len(entries))
	}
}

func TestWriteRefusesAReadOnlyFileAndAFolder(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := os.WriteFile(path, []byte("old"), 0o444); err != nil {
		t.Fatal(err)
	}
	for _, refused := range []string{path, dir} {
		if Write(refused, []byte("new")) == nil {
			t.Errorf("%s was replaced", refused)
		}
	}
}
