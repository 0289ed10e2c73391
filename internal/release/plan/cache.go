package plan

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/base/cachefile"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// cacheSlot is the path, less its ending, of the files that keep one generated schema. The empty slot keeps nothing.
type cacheSlot string

// The endings of a slot's files. A provider that is probed has its binary and its answers kept, beside its schema.
const (
	schemaEnding  = ".schema"
	binaryEnding  = ".exe"
	answersEnding = ".answers"
)

// file is the path of the slot's file with an ending. It is empty for the slot that keeps nothing.
func (s cacheSlot) file(ending string) string {
	if s == "" {
		return ""
	}
	return string(s) + ending
}

// cacheSlot is where the cache keeps what a schema's command makes of a commit.
// It is the empty slot if there is no cache, and for the working tree, which has no commit.
func (o Options) cacheSlot(commit string, entry config.Schema) cacheSlot {
	dir := o.cacheDir()
	if dir == "" || commit == "" {
		return ""
	}
	return cacheSlot(filepath.Join(dir, slotName(commit, entry)))
}

// slotName is a file name for a generated schema: a hash of the commit, the command and
// the path, which decide what is generated. The leading 1 is the version of the cache's format.
func slotName(commit string, entry config.Schema) string {
	key := fmt.Appendf(nil, "1 %q %q %q", commit, entry.Command, entry.Path)
	return fmt.Sprintf("%x", sha256.Sum256(key))
}

// cacheDir is the folder for generated schemas: $SCHEMARELEASE_CACHE, or else one
// in the user's own cache folder. It is empty if the environment names neither.
func (o Options) cacheDir() string {
	if o.Getenv == nil {
		return ""
	}
	places := []struct{ variable, subfolder string }{
		{"SCHEMARELEASE_CACHE", ""},
		{"XDG_CACHE_HOME", "schemarelease"},
		{"LOCALAPPDATA", "schemarelease"},
		{"HOME", ".cache/schemarelease"},
	}
	for _, place := range places {
		if dir := o.Getenv(place.variable); dir != "" {
			return filepath.Join(dir, place.subfolder)
		}
	}
	return ""
}

// generated is what a slot keeps of a command's run.
type generated struct {
	Set source.Set
	// Binary is the fingerprint of the provider that was kept with it, if one was.
	Binary string
}

// cameFrom reports whether the provider at a path is still the one that gave the cached schema.
func (g generated) cameFrom(binary string) bool {
	return g.Binary != "" && g.Binary == fingerprint(binary)
}

// fingerprint is a text that changes with a file's content or permissions, and is empty for a file that cannot be read.
// It uses a CRC and no slower hash, since a provider can be a gigabyte.
func fingerprint(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()

	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Mode(), info.Size(), sum.Sum32())
}

// read gives the generated schema that the slot keeps, and reports whether it keeps one.
func (s cacheSlot) read() (generated, bool) { return cachefile.Read[generated](s.file(schemaEnding)) }

// write keeps a generated schema in the slot, with the fingerprint of the provider at binary if there is one.
// Only a schema that loads is kept, or one bad run would fail every later one.
func (s cacheSlot) write(set source.Set, binary string) {
	if s == "" {
		return
	}
	if _, err := compare.Load(set); err == nil {
		cachefile.Write(s.file(schemaEnding), generated{Set: set, Binary: fingerprint(binary)})
	}
}
