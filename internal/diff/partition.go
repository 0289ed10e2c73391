package diff

import (
	"bytes"
	"maps"
	"slices"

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
	for i, status := range inParallel(oldKeys, c.statusOf) {
		switch status {
		case entryChanged:
			changed = append(changed, oldKeys[i])
		case entryRemoved:
			removed = append(removed, oldKeys[i])
		}
	}

	keptCount := len(oldKeys) - len(removed)
	if len(c.new.Entries) > keptCount {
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

// statusOf tells from the bytes alone what has become of an entry of the old side. New documentation is no change.
func (c *comparison) statusOf(key schema.Key) entryStatus {
	was, is := c.old.Entries[key], c.new.Entries[key]
	switch {
	case is == nil:
		return entryRemoved
	case sameBytes(was, is), c.sameButForProse(was, is):
		return entryUnchanged
	}
	return entryChanged
}

// sameBytes reports whether two entries are written exactly alike, so that neither has to be decoded.
func sameBytes(a, b *schema.Entry) bool {
	return bytes.Equal(a.Value.Raw, b.Value.Raw) && bytes.Equal(a.Annex.Raw, b.Annex.Raw)
}

// sameButForProse reports whether two entries differ only in their descriptions.
// Asking that spares most of the decoding in a release that rewrites its documentation.
func (c *comparison) sameButForProse(a, b *schema.Entry) bool {
	if c.old.IsProse == nil || !bytes.Equal(a.Annex.Raw, b.Annex.Raw) {
		return false
	}
	return document.EqualBut(a.Value, b.Value, func(path [][]byte) bool { return c.old.IsProse(a.Kind, path) })
}

// isType reports whether a key is that of a named Pulumi type, or of a definition in a Kubernetes spec.
func isType(key schema.Key) bool { return key.Kind == schema.KindType }

// splitTypes parts the keys of named types from the others, and keeps their order.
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
