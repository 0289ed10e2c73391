package compare

import (
	"cmp"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Cache keeps what was made of the files of commits, so that a series of releases parses each version
// of a file once, and decodes each version of a CRD once. The nil Cache keeps nothing.
type Cache struct {
	lock sync.Mutex
	// byPath has the versions of each file, the last used first.
	byPath map[string][]*parsedFile
}

// versionsKept covers a line's first release, which the next line follows, beside the two that are being compared.
const versionsKept = 3

// NewCache makes an empty Cache.
func NewCache() *Cache { return &Cache{byPath: map[string][]*parsedFile{}} }

type parsedFile struct {
	source.File
	documents []document.Node
	// crds holds the entries that the file defines, each of which keeps what it has decoded.
	crds map[schema.Key]*schema.Entry
}

// Files lists those that need not be read again.
func (c *Cache) Files() (files []source.File) {
	if c == nil {
		return nil
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, versions := range c.byPath {
		for _, version := range versions {
			files = append(files, version.File)
		}
	}
	return files
}

// Load gives what the function of that name does. What is kept bears the name of the release
// that it came from, so a source with a fault is loaded afresh for the sake of the error.
func (c *Cache) Load(set source.Set) (*schema.Schema, error) {
	if c == nil {
		return Load(set)
	}
	known, afresh := c.find(set), sync.OnceValues(func() (*schema.Schema, error) { return Load(set) })
	loaded, files, err := load(set, known)
	if err != nil && len(known) > 0 {
		return afresh()
	} else if err != nil {
		return nil, err
	}
	c.keep(files, loaded)
	for key, entry := range loaded.Entries {
		decode := entry.Decode
		entry.Decode = func(entry *schema.Entry) (*schema.Subject, error) {
			if subject, err := decode(entry); err == nil {
				return subject, nil
			}
			own, err := afresh()
			if err != nil {
				return nil, err
			}
			return own.Entries[key].Subject()
		}
	}
	return loaded, nil
}

// find gives the files of a source that have been parsed, by their paths.
func (c *Cache) find(set source.Set) map[string]*parsedFile {
	c.lock.Lock()
	defer c.lock.Unlock()
	known := map[string]*parsedFile{}
	for _, file := range set.Files {
		if at := slices.IndexFunc(c.byPath[file.Path], func(version *parsedFile) bool { return version.Blob == file.Blob }); at >= 0 {
			known[file.Path] = c.byPath[file.Path][at]
		}
	}
	return known
}

// keep takes in the files of a schema, and has each of its CRDs decoded by the entry that its file had first.
func (c *Cache) keep(files []*parsedFile, loaded *schema.Schema) {
	c.lock.Lock()
	defer c.lock.Unlock()
	kept := map[string]*parsedFile{}
	for _, file := range files {
		if file.Blob != "" {
			others := slices.DeleteFunc(c.byPath[file.Path], func(other *parsedFile) bool { return other.Blob == file.Blob })
			kept[file.Path], c.byPath[file.Path] = file, append([]*parsedFile{file}, others[:min(len(others), versionsKept-1)]...)
		}
	}
	if loaded.Format != schema.CRD {
		return
	}
	for key, entry := range loaded.Entries {
		if path, _ := entry.Value.Position(); kept[path] != nil {
			first := cmp.Or(kept[path].crds[key], &schema.Entry{Key: key, Value: entry.Value, Annex: entry.Annex, Decode: entry.Decode})
			kept[path].crds[key], entry.Decode = first, func(*schema.Entry) (*schema.Subject, error) { return first.Subject() }
		}
	}
}
