package plan

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// builds keeps what commands have made and the cache does not hold, for as long as a plan or a comparison takes.
type builds struct {
	// ofWorkingTree saves a plan that compares the working tree more than once from building it again.
	ofWorkingTree map[config.Schema]source.Set
	// checkout is where the commands run. It outlives the builds if a series of releases shares it.
	checkout *checkout
	isShared bool
	// dir is a temporary folder for providers, once there is one.
	dir       string
	removeDir func()
}

// newBuilds returns an empty store for the schemas and provider binaries that the config's commands will generate. The
// commands run in a temporary checkout: the one that a series of releases shares, if the options have it, or else a new
// one. The caller must call the store's remove method, which deletes the temporary files.
func (o Options) newBuilds() *builds {
	return &builds{
		ofWorkingTree: map[config.Schema]source.Set{},
		checkout:      cmp.Or(o.sharedCheckout, &checkout{}),
		isShared:      o.sharedCheckout != nil,
	}
}

// tempDir is the temporary folder for the providers that the cache does not hold. The first call makes it.
func (b *builds) tempDir() (dir string, err error) {
	if b.dir == "" {
		b.dir, b.removeDir, err = cleanup.TempDir("schemarelease-")
	}
	return b.dir, err
}

// remove deletes the temporary folders: that with the providers that were built, and the checkout unless it is shared.
func (b *builds) remove() {
	if !b.isShared {
		b.checkout.remove()
	}
	if b.dir != "" {
		b.removeDir()
	}
}

// placeForBinary returns the path at which to keep a Terraform provider that was built from a revision. The probe runs it
// after the temporary checkout that it was built in has moved on to another tree. The path is in the cache on disk if that is
// writable, and otherwise in a temporary folder, as it always is without a revision.
func (c *comparer) placeForBinary(revision string, entry config.Schema) (string, error) {
	slot := c.cacheSlot(revision, entry)
	if slot != "" && isWritable(c.cacheDir()) {
		return filepath.Abs(slot.file(binaryEnding))
	}

	dir, err := c.built.tempDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, slotName(revision, entry)+binaryEnding), nil
}

// isWritable creates a folder if it is missing, and reports whether files can be created in it, which a cache
// needs. It tests that by creating and deleting a subfolder. cleanup.Hold delays Ctrl-C meanwhile, so that the
// subfolder is never left behind.
func isWritable(dir string) bool {
	release := cleanup.Hold()
	defer release()

	_ = os.MkdirAll(dir, 0o700) // If this fails, so does the trial.
	trial, err := os.MkdirTemp(dir, "")
	return err == nil && os.Remove(trial) == nil
}

// markUsed sets a kept provider's modification time to now, so that
// trimming the cache removes it last. It reports whether the provider is there.
func markUsed(binary string) bool { return os.Chtimes(binary, time.Time{}, time.Now()) == nil }

// keepBinary copies a built provider out of its temporary checkout to place, where the probe will run it. The copy is
// atomic, so that another run which shares the cache never finds half a file.
func keepBinary(built, place string) error {
	from, err := os.Open(built)
	if err != nil {
		return err
	}
	defer from.Close()
	return atomicfile.Replace(place, from, 0o700)
}

// maxCachedProviders is how many built providers the cache keeps. It is low, since one can be a gigabyte.
const maxCachedProviders = 4

// trimCache removes from the cache all but the providers that were used last,
// each with the answers that it gave to probes. What cannot be removed is left for a later run.
func (o Options) trimCache() {
	dir := o.cacheDir()
	providers := cachedProviders(dir)
	if len(providers) <= maxCachedProviders {
		return
	}

	newestFirst := func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) }
	slices.SortFunc(providers, newestFirst)
	for _, stale := range providers[maxCachedProviders:] {
		slot := cacheSlot(filepath.Join(dir, strings.TrimSuffix(stale.Name(), binaryEnding)))
		_ = os.Remove(slot.file(binaryEnding))
		_ = os.Remove(slot.file(answersEnding))
	}
}

// cachedProviderName matches the name that the cache gives a provider: 64 hex digits and ".exe".
var cachedProviderName = lazyregexp.New(`^[0-9a-f]{64}\.exe$`)

// cachedProviders lists the provider binaries in the cache's folder, so that old ones can be deleted. It lists only files
// that are named as the cache names them, since the folder may also hold the user's own files.
func cachedProviders(dir string) []os.FileInfo {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has nothing to trim.
	var providers []os.FileInfo
	for _, entry := range entries {
		if !cachedProviderName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			providers = append(providers, info)
		}
	}
	return providers
}
