package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// referrer is an entry of the new side, with what it refers to.
type referrer struct {
	key     schema.Key
	targets []schema.Key
	// missing has each of the targets that the new side lacks, once.
	missing []schema.Key
}

// referrers returns, for each of the given entries of the new side, the targets of its "$ref"s and which of those the
// new side lacks. That is the input for finding broken references. It searches the entries' bytes, and does not decode
// them.
func (c *comparison) referrers(keys []schema.Key) []referrer {
	isMissing := func(target schema.Key) bool { return c.new.Entries[target] == nil }
	return lists.MapInParallel(keys, func(key schema.Key) referrer {
		targets := c.new.Mentions(c.new.Entries[key])
		return referrer{key: key, targets: targets, missing: lists.WithoutRepeats(lists.Filter(targets, isMissing))}
	})
}

// reportBrokenReferences adds a finding for each "$ref" target that the new side refers to but does not define, and
// returns the set of targets that it reported. It skips references that were already broken on the old side, since this
// release did not break them.
func (c *comparison) reportBrokenReferences(referrers []referrer) map[schema.Key]bool {
	referrersOf := map[schema.Key][]schema.Key{}
	for _, r := range referrers {
		for _, target := range r.missing {
			referrersOf[target] = append(referrersOf[target], r.key)
		}
	}

	wasBroken := c.targetsBrokenBefore(referrers)
	reported := map[schema.Key]bool{}
	for target, keys := range referrersOf {
		// A resource or a function that was removed has a finding for that, which says enough.
		isRemovedMember := !isType(target) && c.old.Entries[target] != nil
		if !wasBroken[target] && !isRemovedMember {
			c.reportBrokenReference(target, keys)
			reported[target] = true
		}
	}
	return reported
}

// targetsBrokenBefore returns the missing "$ref" targets that were already missing on the old side, where the same
// entry referred to them. Those are not reported, since the new release did not break them.
func (c *comparison) targetsBrokenBefore(referrers []referrer) map[schema.Key]bool {
	broken := map[schema.Key]bool{}
	for _, r := range referrers {
		oldEntry := c.old.Entries[r.key]
		if oldEntry == nil || len(r.missing) == 0 {
			continue
		}
		for _, target := range inBoth(r.missing, c.old.Mentions(oldEntry)) {
			if c.old.Entries[target] == nil {
				broken[target] = true
			}
		}
	}
	return broken
}

// reportBrokenReference adds the finding for one "$ref" target that the new side does not define. The finding lists all
// the entries that refer to the target, and shows the line of the first.
func (c *comparison) reportBrokenReference(target schema.Key, referrers []schema.Key) {
	slices.SortFunc(referrers, schema.Key.Compare)
	w := c.newWalker(target, c.new.Entries[referrers[0]])
	w.usedBy = lists.Map(referrers, func(key schema.Key) string { return key.Name })
	w.note(wholeSubject, finding.ReferenceBroken)
	c.addFindingsOf(w)
}
