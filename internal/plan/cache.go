package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/atomicfile"
	"github.com/schemarelease/schemarelease/internal/compare"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/source"
)

// cacheSlot is the path, less its ending, of the files that keep one generated schema. The empty slot keeps nothing.
// The cache only saves time, so a failure to read or write it is a miss, not an error.
type cacheSlot string

// A provider that is probed has its binary and its answers kept too.
const (
	schemaEnding  = ".schema"
	binaryEnding  = ".exe"
	answersEnding = ".answers"
)

func (s cacheSlot) file(ending string) string {
	if s == "" {
		return ""
	}
	return string(s) + ending
}

func (o Options) cacheSlot(commit string, entry config.Schema) cacheSlot {
	dir := o.cacheDir()
	if dir == "" || commit == "" {
		return ""
	}
	return cacheSlot(filepath.Join(dir, slotName(commit, entry)))
}

func slotName(commit string, entry config.Schema) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "1 %q %q %q", commit, entry.Command, entry.Path)))
}

func (o Options) cacheDir() string {
	if o.Getenv == nil {
		return ""
	}
	for _, place := range [][2]string{
		{"SCHEMARELEASE_CACHE", ""}, {"XDG_CACHE_HOME", "schemarelease"}, {"LOCALAPPDATA", "schemarelease"}, {"HOME", ".cache/schemarelease"},
	} {
		if dir := o.Getenv(place[0]); dir != "" {
			return filepath.Join(dir, place[1])
		}
	}
	return ""
}

func (s cacheSlot) read() (source.Set, bool) {
	file, err := os.Open(s.file(schemaEnding))
	if err != nil {
		return source.Set{}, false
	}
	defer file.Close()
	var set source.Set
	err = gob.NewDecoder(file).Decode(&set)
	return set, err == nil
}

func (s cacheSlot) write(set source.Set) {
	if s == "" {
		return
	}
	// Only what loads is kept, or one bad run would fail every later one.
	var encoded bytes.Buffer
	if _, err := compare.Load(set); err == nil && os.MkdirAll(filepath.Dir(string(s)), 0o700) == nil && gob.NewEncoder(&encoded).Encode(set) == nil {
		_ = atomicfile.Write(s.file(schemaEnding), encoded.Bytes())
	}
}
