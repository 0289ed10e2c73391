package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

func TestApplyChangesNothingUnlessAllCanBeWritten(t *testing.T) {
	dir := t.TempDir()
	kept, gone, added := filepath.Join(dir, "kept"), filepath.Join(dir, "gone"), filepath.Join(dir, "new", "folder", "added")
	if err := errors.Join(Write(kept, []byte("old")), Write(gone, nil)); err != nil {
		t.Fatal(err)
	}
	changes := []Change{{Path: kept, Data: []byte("new")}, {Path: added}, {Path: gone, Delete: true}}
	expect := func(content string, names ...string) {
		t.Helper()
		got, _ := os.ReadFile(kept)
		if entries, _ := fs.Glob(os.DirFS(dir), "*"); string(got) != content || !slices.Equal(entries, names) {
			t.Errorf("got %q among %q", got, entries)
		}
	}
	if made, err := Apply(append(changes, Change{Path: filepath.Join(kept, "below")})...); made != 0 || err == nil {
		t.Errorf("made %d: %v", made, err)
	}
	expect("old", "gone", "kept")
	if made, err := Apply(changes...); made != 3 || err != nil {
		t.Errorf("made %d: %v", made, err)
	}
	expect("new", "kept", "new")
}
