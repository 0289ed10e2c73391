package compare

import (
	"bytes"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Cache keeps what was made of files, so that a series of releases parses each version
// of a file once, and decodes each version of a CRD once. The nil Cache keeps nothing.
type Cache struct {
	lock sync.Mutex
	// byPath has the versions of each file, the last used first.
	byPath map[string][]*parsedFile
}

// versionsKept is how many versions of a file a Cache holds: the two that are being compared,
// and that of a line's first release, which the next line is compared with.
const versionsKept = 3

// NewCache makes an empty Cache.
func NewCache() *Cache { return &Cache{byPath: map[string][]*parsedFile{}} }

// Files lists every version of every file that the cache holds, so that a caller need not read those from git again.
func (c *Cache) Files() []source.File {
	if c == nil {
		return nil
	}
	c.lock.Lock()
	defer c.lock.Unlock()

	var files []source.File
	for _, versions := range c.byPath {
		for _, version := range versions {
			files = append(files, version.File)
		}
	}
	return files
}

// Load returns the schema in a source, like the function Load, but reuses the files that were parsed for earlier
// releases. A nil Cache reuses nothing.
//
// A cached file is labelled with the release that it first came from, so an error in it would name the wrong release.
// After an error, the source is therefore loaded again without the cache.
func (c *Cache) Load(set source.Set) (*schema.Schema, error) {
	if c == nil {
		return Load(set)
	}
	loadUncached := sync.OnceValues(func() (*schema.Schema, error) { return Load(set) })

	cached := c.cachedFiles(set)
	loaded, files, err := loadReusing(set, cached)
	if err != nil {
		if len(cached) > 0 {
			return loadUncached()
		}
		return nil, err
	}

	c.store(files, loaded)
	for _, entry := range loaded.Entries {
		retryUncached(entry, loadUncached)
	}
	return loaded, nil
}

// retryUncached makes an entry that fails to decode try again in a copy of its schema that was loaded without the
// cache. That fails too, but its error names the right release, and not the one that first had the file.
func retryUncached(entry *schema.Entry, loadUncached func() (*schema.Schema, error)) {
	key := entry.Key
	decode := entry.Decode
	entry.Decode = func(entry *schema.Entry) (*schema.Subject, error) {
		if subject, err := decode(entry); err == nil {
			return subject, nil
		}
		uncached, err := loadUncached()
		if err != nil {
			return nil, err
		}
		return uncached.Entries[key].Subject()
	}
}

// cachedFiles returns, by their paths, the files of a source that the cache holds with the same content.
func (c *Cache) cachedFiles(set source.Set) map[string]*parsedFile {
	c.lock.Lock()
	defer c.lock.Unlock()

	cached := map[string]*parsedFile{}
	for _, file := range set.Files {
		for _, version := range c.byPath[file.Path] {
			if bytes.Equal(version.Data, file.Data) {
				cached[file.Path] = version
				break
			}
		}
	}
	return cached
}

// store adds a schema's parsed files to the cache for later releases to reuse. For CRDs it also arranges that each is
// decoded only once for all the releases that have the same file.
func (c *Cache) store(files []*parsedFile, loaded *schema.Schema) {
	c.lock.Lock()
	defer c.lock.Unlock()

	stored := map[string]*parsedFile{}
	for _, file := range files {
		c.markLastUsed(file)
		stored[file.Path] = file
	}

	if loaded.Format != schema.CRD {
		return
	}
	for _, entry := range loaded.Entries {
		path, _ := entry.Value.Position()
		if file := stored[path]; file != nil {
			file.shareDecoding(entry)
		}
	}
}

// markLastUsed puts a version of a file first among those that the cache holds for its path,
// and drops the one that was used longest ago if there are too many. The caller holds the lock.
func (c *Cache) markLastUsed(file *parsedFile) {
	others := lists.Reject(c.byPath[file.Path], func(other *parsedFile) bool { return bytes.Equal(other.Data, file.Data) })
	versions := append([]*parsedFile{file}, others[:min(len(others), versionsKept-1)]...)
	c.byPath[file.Path] = versions
}

// shareDecoding makes the entry of a CRD in a cached file decode through one entry that the file keeps,
// so that the CRD is decoded only once for all the releases that have this version of the file.
func (f *parsedFile) shareDecoding(entry *schema.Entry) {
	shared := f.crds[entry.Key]
	if shared == nil {
		shared = &schema.Entry{Key: entry.Key, Value: entry.Value, Annex: entry.Annex, Decode: entry.Decode}
		f.crds[entry.Key] = shared
	}
	entry.Decode = func(*schema.Entry) (*schema.Subject, error) { return shared.Subject() }
}
