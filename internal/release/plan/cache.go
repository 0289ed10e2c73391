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
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/probe/gosource"
)

// cacheSlot is the path, less its ending, of the files that keep one generated schema. The empty slot keeps nothing.
type cacheSlot string

// The endings of a slot's files. A provider that is probed has its binary and its answers kept, beside its schema.
const (
	schemaEnding  = ".schema"
	binaryEnding  = ".exe"
	answersEnding = ".answers"
)

// file returns the path of one of the files that are cached for a generated schema: the slot's path plus an ending such
// as ".schema" or ".exe". The slot "" means that nothing is cached, and all its paths are "" too.
func (s cacheSlot) file(ending string) string {
	if s == "" {
		return ""
	}
	return string(s) + ending
}

// cacheSlot returns the path, without an ending, at which the cache keeps the output of a schema's command for a
// revision: a commit, or the key of a build's inputs. It returns "", which turns caching off, without a cache folder or a revision.
func (o Options) cacheSlot(revision string, entry config.Schema) cacheSlot {
	dir := o.cacheDir()
	if dir == "" || revision == "" {
		return ""
	}
	return cacheSlot(filepath.Join(dir, slotName(revision, entry)))
}

// slotName is a file name for a generated schema: a hash of what decides the result. That is the revision, the command
// and the path and, for a provider, Go's flags and the hook that reads its declarations. The leading 2 is the version of
// the cache's format.
func slotName(revision string, entry config.Schema) string {
	key := fmt.Appendf(nil, "2 %q %q %q", revision, entry.Command, entry.Path)
	if entry.Binary() != "" {
		key = fmt.Appendf(key, " %q %s", os.Getenv("GOFLAGS"), gosource.HookVersion())
	}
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

// cameFrom reports whether the provider binary at a path is still the one that this cached schema was read from. If it
// has been replaced or damaged, the cached schema must not be used with it.
func (g generated) cameFrom(binary string) bool {
	return g.Binary != "" && g.Binary == fingerprint(binary)
}

// fingerprint returns a string that changes with a file's content or permissions, or "" if the file cannot be read. The
// cache uses it to notice that a stored provider binary has been altered. It uses a CRC and not a slower hash, since a
// provider can be a gigabyte.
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

// read returns the generated schema that an earlier run cached at this path, and reports whether there is one.
func (s cacheSlot) read() (generated, bool) { return cachefile.Read[generated](s.file(schemaEnding)) }

// write caches a generated schema, so that later runs need not run its command again. binary is the path of the provider
// that the schema came from, or "".
func (s cacheSlot) write(set source.Set, binary string) {
	cachefile.Write(s.file(schemaEnding), generated{Set: set, Binary: fingerprint(binary)})
}
