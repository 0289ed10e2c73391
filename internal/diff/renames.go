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

// findRenames finds the removed subjects that live on as added ones, records the pairs in c.renamed, and returns the rest.
//
// Schemas do not declare renames, so five heuristics are tried, the surest first, each on the subjects still unpaired:
//
//	the package was renamed     acme:index:Queue   to  acme2:index:Queue
//	an alias                    acme:index:Queue   to  acme:index:Topic, which has the old token as an alias
//	the name, and some fields   acme:index:Queue   to  acme:storage:Queues, with at least half of the fields
//	the module has moved        acme:mq:Policy     to  acme:storage:Policy, as others went from mq to storage
//	all the fields              acme_queue         to  acme_topic, with exactly the same fields, and many
func (c *comparison) findRenames(removed, added []schema.Key) (stillRemoved, stillAdded []schema.Key) {
	if len(removed) == 0 || len(added) == 0 {
		return removed, added
	}

	// A subject keeps its kind and its provider.
	kindAndProvider := func(o *outline) schema.Key { return schema.Key{Kind: o.key.Kind, Provider: o.key.Provider} }
	removedGroups := lists.ByKey(outlines(c.old, removed), kindAndProvider)
	addedGroups := lists.ByKey(outlines(c.new, added), kindAndProvider)

	isNewName := map[schema.Key]bool{}
	signs := []renameSign{c.matchByPackage, matchByAlias, matchByStem, c.matchByModuleMove, matchByFields}
	for _, newMatcher := range signs {
		for group := range removedGroups {
			unpairedOld := lists.Reject(removedGroups[group], func(o *outline) bool { return c.isRenamed(o.key) })
			unpairedNew := lists.Reject(addedGroups[group], func(o *outline) bool { return isNewName[o.key] })

			m := newMatcher(unpairedOld, unpairedNew)
			for _, before := range unpairedOld {
				if after, found := m.onlyMatch(before); found {
					c.renamed[before.key] = after.key
					isNewName[after.key] = true
				}
			}
		}
	}
	return lists.Reject(removed, c.isRenamed), lists.Reject(added, func(key schema.Key) bool { return isNewName[key] })
}

// isRenamed reports whether a subject of the old side has been found under another key on the new side.
func (c *comparison) isRenamed(key schema.Key) bool {
	_, isRenamed := c.renamed[key]
	return isRenamed
}

// outline is what a subject is recognised by when its name changes.
type outline struct {
	key schema.Key
	// stem is that of the subject's own name, without its package and module.
	stem string
	// fields are the top-level ones of all its parts.
	fields  []*schema.Field
	aliases []string
}

// outlines decodes some subjects of one side, and returns for each what rename detection compares: its name without
// case, separators or plural ending, its aliases and its top-level fields.
func outlines(side *schema.Schema, keys []schema.Key) []*outline {
	return lists.MapInParallel(keys, func(key schema.Key) *outline {
		o := &outline{key: key, stem: finding.Stem(memberName(key))}
		subject := side.Find(key)
		if subject == nil {
			return o // A malformed entry is reported when it is walked.
		}

		o.aliases = subject.Resource.Aliases
		for _, part := range subject.Parts {
			o.fields = append(o.fields, part.Type.Fields...)
		}
		return o
	})
}

// renameSign makes the matcher that pairs removed subjects with added ones by one sign of a rename.
type renameSign func(removed, added []*outline) matcher[*outline]

// matchBySharedKey returns a rename matcher that pairs a removed subject with an added one whenever they share a key,
// with no further test. oldKeys returns the keys of a removed subject, such as its token, and newKeys those of an added
// one, such as its aliases.
func matchBySharedKey(removed, added []*outline, oldKeys, newKeys keysFunc[*outline]) matcher[*outline] {
	return matchByKeys(removed, added, oldKeys, newKeys, func(_, _ *outline) bool { return true })
}

// matchByPackage returns a rename matcher for the subjects of a renamed Pulumi package, which pairs tokens that differ
// only in the package: acme:index:Queue and acme2:index:Queue. It matches nothing if the package keeps its name.
func (c *comparison) matchByPackage(removed, added []*outline) matcher[*outline] {
	keys := func(o *outline) []string {
		if !c.isPackageRenamed() {
			return nil
		}
		return []string{withoutPackage(o.key)}
	}
	return matchBySharedKey(removed, added, keys, keys)
}

// matchByAlias returns a rename matcher that pairs a removed Pulumi resource with the added one that lists its token as
// an alias.
func matchByAlias(removed, added []*outline) matcher[*outline] {
	token := func(o *outline) []string { return []string{o.key.Name} }
	aliases := func(o *outline) []string { return o.aliases }
	return matchBySharedKey(removed, added, token, aliases)
}

// matchByStem returns a rename matcher that pairs subjects whose names differ only in module, case, separators or a
// plural ending, and that share at least half of their fields. An example is acme:index:Queue and acme:storage:Queues.
func matchByStem(removed, added []*outline) matcher[*outline] {
	return matcher[*outline]{
		addedCandidates:   newOverlapIndex(added).candidates,
		removedCandidates: newOverlapIndex(removed).candidates,
		matches:           func(before, after *outline) bool { return fieldsOverlap(before.fields, after.fields) },
	}
}

// matchByModuleMove returns a rename matcher that pairs Pulumi subjects of the same name whose module is known to have
// moved. Several modules may each have a Policy, so the name alone is ambiguous. But if mq:Queue has already been
// matched with storage:Queue, then mq:Policy is taken to be storage:Policy.
func (c *comparison) matchByModuleMove(removed, added []*outline) matcher[*outline] {
	isKnownMove := c.knownModuleMoves()
	movesFrom := lists.ByKey(slices.Collect(maps.Keys(isKnownMove)), func(move moduleMove) string { return move.from })

	oldKeys := func(o *outline) []string {
		destinations := possibleDestinations(cmp.Or(moduleOf(c.old, o.key), rootModule), movesFrom)
		return lists.Map(destinations, func(module string) string { return module + ":" + memberName(o.key) })
	}
	newKeys := func(o *outline) []string {
		return []string{cmp.Or(moduleOf(c.new, o.key), rootModule) + ":" + memberName(o.key)}
	}
	followsKnownMove := func(before, after *outline) bool { return isKnownMove[c.moveBetween(before.key, after.key)] }
	return matchByKeys(removed, added, oldKeys, newKeys, followsKnownMove)
}

// possibleDestinations returns the names that a Pulumi module may have on the new side, given the known module renames,
// which movesFrom indexes by their old names. Renames of enclosing modules count too: after a move from mq to storage,
// mq/v1 would be storage/v1.
func possibleDestinations(module string, movesFrom map[string][]moduleMove) []string {
	var destinations []string

	// Try the module and each one around it: a/b/c, then a/b, then a.
	for end := len(module); end > 0; end = strings.LastIndexByte(module[:end], '/') {
		outer, rest := module[:end], module[end:]
		for _, move := range movesFrom[outer] {
			destinations = append(destinations, move.to+rest)
		}
	}
	return destinations
}

// matchByFields returns a rename matcher that pairs subjects with exactly the same fields, whatever their names.
// Subjects with few fields are not matched, since they could be equal by chance.
func matchByFields(removed, added []*outline) matcher[*outline] {
	// A Pulumi property usually counts twice, as an input and as an output, so the threshold for one object is more than doubled.
	const leastFields = 2*distinctiveFieldCount + 1
	keys := func(o *outline) []string { return fieldsFingerprint(o.fields, leastFields) }
	return matchBySharedKey(removed, added, keys, keys)
}
