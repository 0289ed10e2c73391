package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// outline is what a subject is recognised by when its name changes.
type outline struct {
	key     schema.Key
	stem    string
	fields  []*schema.Field
	aliases []string
}

func outlines(side *schema.Schema, keys []schema.Key) []*outline {
	return inParallel(keys, func(key schema.Key) *outline {
		o := &outline{key: key, stem: finding.Stem(memberName(key))}
		// A malformed entry is reported when it is walked.
		if subject, err := side.Entries[key].Subject(); err == nil {
			o.aliases = subject.Resource.Aliases
			for _, part := range subject.Parts {
				o.fields = append(o.fields, part.Type.Fields...)
			}
		}
		return o
	})
}

// findRenames pairs removed subjects with added ones, records the pairs, and returns the rest.
func (c *comparison) findRenames(removed, added []schema.Key) (stillRemoved, stillAdded []schema.Key) {
	if len(removed) == 0 || len(added) == 0 {
		return removed, added
	}
	// Only subjects of one kind, and of one provider, can be the same.
	classOf := func(o *outline) schema.Key { return schema.Key{Kind: o.key.Kind, Provider: o.key.Provider} }
	gone, newcomers := lists.ByKey(outlines(c.old, removed), classOf), lists.ByKey(outlines(c.new, added), classOf)
	taken := map[schema.Key]bool{}
	for _, way := range []func(gone, newcomers []*outline) pairing[*outline]{c.byPackage, byAlias, byStem, c.byNeighbours, byFields} {
		for class := range gone {
			p := way(gone[class], newcomers[class])
			for _, before := range gone[class] {
				if after, ok := p.onlyMatch(before); ok {
					c.renamed[before.key], taken[after.key] = after.key, true
				}
			}
			gone[class] = slices.DeleteFunc(gone[class], func(o *outline) bool { return c.isRenamed(o.key) })
			newcomers[class] = slices.DeleteFunc(newcomers[class], func(o *outline) bool { return taken[o.key] })
		}
	}
	return slices.DeleteFunc(removed, c.isRenamed), slices.DeleteFunc(added, func(key schema.Key) bool { return taken[key] })
}

// sharing pairs the subjects that share a key.
func sharing(gone, newcomers []*outline, oldKeys, newKeys func(*outline) []string) pairing[*outline] {
	return byKeys(gone, newcomers, oldKeys, newKeys, func(_, _ *outline) bool { return true })
}

func (c *comparison) byPackage(gone, newcomers []*outline) pairing[*outline] {
	keys := func(o *outline) []string {
		if c.old.Package.Name == c.new.Package.Name {
			return nil
		}
		return []string{withinPackage(o.key)}
	}
	return sharing(gone, newcomers, keys, keys)
}

func byAlias(gone, newcomers []*outline) pairing[*outline] {
	return sharing(gone, newcomers, func(o *outline) []string { return []string{o.key.Name} }, func(o *outline) []string { return o.aliases })
}

func byStem(gone, newcomers []*outline) pairing[*outline] {
	return pairing[*outline]{offerOverlapping(newcomers), offerOverlapping(gone), func(before, after *outline) bool { return overlap(before.fields, after.fields) }}
}

// byNeighbours has namesakes in several modules go where the subjects that have been paired went.
func (c *comparison) byNeighbours(gone, newcomers []*outline) pairing[*outline] {
	moves := c.moduleMoves()
	movesFrom := lists.ByKey(slices.Collect(maps.Keys(moves)), func(move moduleMove) string { return move.from })
	oldKeys := func(o *outline) (keys []string) {
		module := cmp.Or(moduleOf(c.old, o.key), "index")
		for end := len(module); end > 0; end = strings.LastIndexByte(module[:end], '/') {
			for _, move := range movesFrom[module[:end]] {
				keys = append(keys, move.to+module[end:]+":"+memberName(o.key))
			}
		}
		return keys
	}
	newKeys := func(o *outline) []string {
		return []string{cmp.Or(moduleOf(c.new, o.key), "index") + ":" + memberName(o.key)}
	}
	return byKeys(gone, newcomers, oldKeys, newKeys, func(before, after *outline) bool { return moves[c.moveBetween(before.key, after.key)] })
}

func byFields(gone, newcomers []*outline) pairing[*outline] {
	keys := func(o *outline) []string { return twinKeys(o.fields, 2*distinctive+1) }
	return sharing(gone, newcomers, keys, keys)
}

func (c *comparison) isRenamed(key schema.Key) bool {
	_, ok := c.renamed[key]
	return ok
}

// samePackageMember reports whether two keys differ only because the Pulumi package changed its name.
func (c *comparison) samePackageMember(before, after schema.Key) bool {
	return c.old.Package.Name != c.new.Package.Name && withinPackage(before) == withinPackage(after)
}

// withinPackage is a token without its package. A provider's has nothing else.
func withinPackage(key schema.Key) string {
	if key.Kind == schema.KindProvider {
		return ""
	}
	_, rest, _ := strings.Cut(key.Name, ":")
	return rest
}
