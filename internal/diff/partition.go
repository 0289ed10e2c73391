package diff

import (
	"bytes"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// entryStatus is what has become of an entry of the old side.
type entryStatus uint8

const (
	entryUnchanged entryStatus = iota
	entryChanged
	entryRemoved
)

// partition lists, in order, the keys of the entries that have changed, that only the old side has, and that only the
// new side has. It decodes nothing. Most entries of a release are in none of the lists, and need no more work.
func (c *comparison) partition() (changed, removed, added []schema.Key) {
	oldKeys := slices.Collect(maps.Keys(c.old.Entries))
	for i, status := range lists.MapInParallel(oldKeys, c.statusOf) {
		switch status {
		case entryChanged:
			changed = append(changed, oldKeys[i])
		case entryRemoved:
			removed = append(removed, oldKeys[i])
		}
	}

	keptCount := len(oldKeys) - len(removed)
	hasAdditions := len(c.new.Entries) > keptCount
	if hasAdditions {
		for key := range c.new.Entries {
			if c.old.Entries[key] == nil {
				added = append(added, key)
			}
		}
	}

	slices.SortFunc(changed, schema.Key.Compare)
	slices.SortFunc(removed, schema.Key.Compare)
	slices.SortFunc(added, schema.Key.Compare)
	return changed, removed, added
}

// statusOf reports whether an entry of the old side is unchanged, changed or removed on the new side. It compares
// bytes, so that unchanged entries need no decoding. An entry that differs only in its descriptions counts as
// unchanged.
func (c *comparison) statusOf(key schema.Key) entryStatus {
	was, is := c.old.Entries[key], c.new.Entries[key]
	switch {
	case is == nil:
		return entryRemoved
	case c.areDeclaredDifferently(key):
		return entryChanged
	case sameBytes(was, is), c.sameButForProse(was, is):
		return entryUnchanged
	}
	return entryChanged
}

// sameBytes reports whether two entries are byte for byte the same, so that neither has to be decoded. That includes
// the Annex, an entry's second part elsewhere in the file, such as a Pulumi provider's config.
func sameBytes(a, b *schema.Entry) bool {
	return bytes.Equal(a.Value.Raw, b.Value.Raw) && bytes.Equal(a.Annex.Raw, b.Annex.Raw)
}

// sameButForProse reports whether two entries differ only in their descriptions, which saves decoding most entries in a
// release that rewrites its documentation. It is always false in a format that has no IsProse function to say where
// descriptions are, and if the entries' second parts (a Pulumi provider's config) differ at all.
func (c *comparison) sameButForProse(a, b *schema.Entry) bool {
	if c.old.IsProse == nil || !bytes.Equal(a.Annex.Raw, b.Annex.Raw) {
		return false
	}
	return document.EqualBut(a.Value, b.Value, func(path [][]byte) bool { return c.old.IsProse(a.Kind, path) })
}

// isType reports whether a key is that of a named Pulumi type, or of a definition in a Kubernetes spec.
func isType(key schema.Key) bool { return key.Kind == schema.KindType }

// splitTypes separates the keys of named types from those of other subjects, such as resources, and keeps their order.
func splitTypes(keys []schema.Key) (types, others []schema.Key) {
	for _, key := range keys {
		if isType(key) {
			types = append(types, key)
		} else {
			others = append(others, key)
		}
	}
	return types, others
}
