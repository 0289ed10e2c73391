package cachefile

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestAnyDamageIsAMiss(t *testing.T) {
	const value = `{"name": "acme"}`
	path, other := filepath.Join(t.TempDir(), "new", "one"), filepath.Join(t.TempDir(), "other")
	Write(path, value)
	Write(other, "another entry")
	whole, _ := os.ReadFile(path)
	misplaced, _ := os.ReadFile(other)
	damaged := [][]byte{misplaced, append(bytes.Clone(whole), 0)}
	for i := range whole {
		altered := bytes.Clone(whole)
		altered[i] ^= 1
		damaged = append(damaged, whole[:i], altered)
	}
	for _, content := range damaged {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, found := Read[string](path); found {
			t.Errorf("%q gives %q", content, got)
		}
	}
	Write(path, value)
	if got, _ := Read[string](path); got != value {
		t.Errorf("got %q", got)
	}
}
