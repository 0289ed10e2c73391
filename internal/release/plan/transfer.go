package plan

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// transferMovedMembers handles CRDs, or a Pulumi package, that have moved out of the schema from. It moves their old
// definitions into the pairs that have the new ones. Each is then compared with its new self, and is not reported as
// removed from one schema and added to another.
func transferMovedMembers(from *pair, pairs []*pair) {
	switch {
	case from.old.loaded == nil:
		return
	case from.old.loaded.Format == schema.CRD:
		transferCRDs(from, pairs)
	default:
		transferPackage(from, pairs)
	}
}

// transferCRDs finds the CRDs that have moved from one schema to another, and moves each one's old definition into the
// pair that has the new one, so that the two are compared. If the schema from no longer exists at all, its remaining CRDs
// go to the first such pair too, and are reported as removed from the schema that took its place.
func transferCRDs(from *pair, pairs []*pair) {
	old := from.old.loaded
	var successor *pair
	for _, name := range discover.Members(old) {
		to := pairThatGained(name, schema.CRD, from, pairs)
		if to == nil {
			continue
		}
		to.takeOldCRD(from, schema.Key{Kind: schema.KindCRD, Name: name})
		if successor == nil {
			successor = to
		}
	}

	if successor != nil && from.new.loaded == nil {
		for _, key := range old.Keys() {
			successor.takeOldCRD(from, key)
		}
		from.old = side{}
	}
}

// transferPackage joins a Pulumi schema that seems removed with one that seems added, if both declare the same package.
func transferPackage(from *pair, pairs []*pair) {
	old := from.old.loaded
	for _, name := range discover.Members(old) {
		to := pairThatGained(name, old.Format, from, pairs)
		if to != nil && to.old.loaded == nil && from.new.loaded == nil {
			to.takeName(from)
			to.takeOldSide(from)
		}
	}
}

// pairThatGained finds where a CRD or a Pulumi package, named member, has moved to from the schema from. It returns the
// first pair that has the member only on its new side. It returns nil if there is none, or if from still has the member.
func pairThatGained(member string, format schema.Format, from *pair, pairs []*pair) *pair {
	if from.new.declares(member, format) {
		return nil
	}
	for _, p := range pairs {
		if p.new.declares(member, format) && !p.old.declares(member, format) {
			return p
		}
	}
	return nil
}

// declares reports whether the side is a loaded schema of a format, with a Pulumi package or a CRD of that name.
func (s *side) declares(member string, format schema.Format) bool {
	if s.loaded == nil || s.loaded.Format != format {
		return false
	}
	return s.loaded.Package.Name == member || s.loaded.Entries[schema.Key{Kind: schema.KindCRD, Name: member}] != nil
}

// takeOldCRD moves the old definition of a CRD that has changed schemas out of the pair from and into this one, where it
// is compared with the new definition. If this pair has no old side, it gets an empty one first.
func (p *pair) takeOldCRD(from *pair, key schema.Key) {
	p.takeName(from)

	origin := from.old.loaded
	if p.old.loaded == nil {
		p.old.loaded = &schema.Schema{Format: origin.Format, Root: origin.Root, Entries: map[schema.Key]*schema.Entry{}}
	}
	if p.old.loaded.Entries[key] == nil {
		p.old.loaded.Entries[key] = origin.Entries[key]
	}
	delete(origin.Entries, key)
}

// takeOldSide moves the whole old side of another pair to this one, so that the two are compared as one schema.
func (p *pair) takeOldSide(from *pair) {
	p.old = from.old
	from.old = side{}
}

// takeName gives a schema that a search found, and that so has no name in the config,
// the name of the schema that it moved from. Waivers know it by that name.
func (p *pair) takeName(from *pair) {
	if p.new.Name == "" {
		p.name = from.name
	}
}

// pairOnlyAddedWithOnlyRemoved is the last resort for recognising a move. If exactly one schema was added and exactly one
// was removed, and both have the same format, it joins them into one pair, so that they are compared with each other.
func pairOnlyAddedWithOnlyRemoved(pairs []*pair) {
	added := lists.Filter(pairs, (*pair).isAdded)
	removed := lists.Filter(pairs, (*pair).isRemoved)
	if len(added) == 1 && len(removed) == 1 && added[0].new.loaded.Format == removed[0].old.loaded.Format {
		added[0].takeOldSide(removed[0])
	}
}
