package plan

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// builds keeps what commands have made and the cache does not hold, for as long as a plan or a comparison takes.
type builds struct {
	// ofWorkingTree saves a plan that compares the working tree more than once from building it again.
	ofWorkingTree map[config.Schema]source.Set
	// dir is a temporary folder for providers, once there is one.
	dir       string
	removeDir func()
}

func newBuilds() *builds {
	return &builds{ofWorkingTree: map[config.Schema]source.Set{}}
}

func (b *builds) remove() {
	if b.dir != "" {
		b.removeDir()
	}
}

// placeForBinary is where a provider stays once its checkout is gone: in the cache if that can hold it.
func (o *comparer) placeForBinary(commit string, entry config.Schema) (path string, err error) {
	if slot := o.cacheSlot(commit, entry); slot != "" && isWritable(o.cacheDir()) {
		return filepath.Abs(slot.file(binaryEnding))
	}
	if o.built.dir == "" {
		if o.built.dir, o.built.removeDir, err = cleanup.TempDir("schemarelease-"); err != nil {
			return "", err
		}
	}
	return filepath.Join(o.built.dir, slotName(commit, entry)+binaryEnding), nil
}

func isWritable(dir string) bool {
	defer cleanup.Hold()()
	_ = os.MkdirAll(dir, 0o700)
	trial, err := os.MkdirTemp(dir, "")
	return err == nil && os.Remove(trial) == nil
}

// markUsed reports whether a binary is there, and keeps it from being the next to go.
func markUsed(binary string) bool { return os.Chtimes(binary, time.Time{}, time.Now()) == nil }

// keepBinary copies a provider, so that another run never finds half of it.
func keepBinary(built, place string) error {
	from, err := os.Open(built)
	if err != nil {
		return err
	}
	defer from.Close()
	return atomicfile.Replace(place, from, 0o700)
}

// trimCache removes all but the providers that were used last, since one can be a gigabyte.
func (o Options) trimCache() {
	const kept = 4
	entries, _ := os.ReadDir(o.cacheDir())
	var binaries []os.FileInfo
	for _, entry := range entries {
		if ownBinary.MatchString(entry.Name()) {
			if info, err := entry.Info(); err == nil {
				binaries = append(binaries, info)
			}
		}
	}
	slices.SortFunc(binaries, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, stale := range binaries[min(kept, len(binaries)):] {
		slot := cacheSlot(filepath.Join(o.cacheDir(), strings.TrimSuffix(stale.Name(), binaryEnding)))
		_, _ = os.Remove(slot.file(binaryEnding)), os.Remove(slot.file(answersEnding))
	}
}

// ownBinary keeps other files safe, where the cache is a folder that has other uses.
var ownBinary = regexp.MustCompile(`^[0-9a-f]{64}\.exe$`)
