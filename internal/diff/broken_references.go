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

// referrers finds what each of some entries of the new side refers to, without decoding them.
func (c *comparison) referrers(keys []schema.Key) []referrer {
	isMissing := func(target schema.Key) bool { return c.new.Entries[target] == nil }
	return inParallel(keys, func(key schema.Key) referrer {
		targets := c.new.Mentions(c.new.Entries[key])
		return referrer{key: key, targets: targets, missing: withoutRepeats(lists.Filter(targets, isMissing))}
	})
}

// reportBrokenReferences adds a finding for each target that entries of the new side refer to and the new side lacks,
// and returns those targets. It passes over references that led nowhere before, since this release did not break them.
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

// targetsBrokenBefore finds the missing targets that the old side lacked too, although one of the same entries referred to them.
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

// reportBrokenReference adds the finding for one missing target. It names all the entries that refer to it, and points at the first.
func (c *comparison) reportBrokenReference(target schema.Key, referrers []schema.Key) {
	slices.SortFunc(referrers, schema.Key.Compare)
	w := c.newWalker(target, c.new.Entries[referrers[0]])
	w.usedBy = lists.Map(referrers, func(key schema.Key) string { return key.Name })
	w.note(site{}, finding.ReferenceBroken)
	c.addFindingsOf(w)
}
