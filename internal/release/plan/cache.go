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

// generated is what a slot keeps of a command's run.
type generated struct {
	Set source.Set
	// Binary is the fingerprint of the provider that was kept with it, if one was.
	Binary string
}

// matches reports whether a kept provider is still the one that gave the schema.
func (g generated) matches(binary string) bool {
	return g.Binary != "" && g.Binary == fingerprint(binary)
}

// fingerprint changes with a file's content or permissions, and is empty for one that cannot be read.
// It is a CRC, since a provider can be a gigabyte.
func fingerprint(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, copyErr := io.Copy(sum, file)
	info, err := file.Stat()
	if err != nil || copyErr != nil {
		return ""
	}
	return fmt.Sprint(info.Mode(), info.Size(), sum.Sum32())
}

func (s cacheSlot) read() (generated, bool) { return cachefile.Read[generated](s.file(schemaEnding)) }

func (s cacheSlot) write(set source.Set, binary string) {
	if s == "" {
		return
	}
	// Only what loads is kept, or one bad run would fail every later one.
	if _, err := compare.Load(set); err == nil {
		cachefile.Write(s.file(schemaEnding), generated{set, fingerprint(binary)})
	}
}
