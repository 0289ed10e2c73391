package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareTerraform is the driver for Terraform schema dumps. Their subjects share no types,
// so once renames are found, each subject is compared by itself.
func (c *comparison) compareTerraform() error {
	c.addGap(finding.NotProbed{})

	changed, removed, added := c.partition()
	removed = withoutDependents(removed)
	added = withoutDependents(added)
	if c.new.Dump.OpenTofu && !c.old.Dump.OpenTofu {
		removed = c.setAsideUnshown(removed, c.new.Dump, finding.NewSide)
	}
	if c.old.Dump.OpenTofu && !c.new.Dump.OpenTofu {
		added = c.setAsideUnshown(added, c.old.Dump, finding.OldSide)
	}

	_, added = c.findRenames(lists.Filter(removed, canBeRenamed), added)
	removed = lists.Reject(removed, c.isRenamed)
	kept := slices.Concat(changed, sortedKeys(c.renamed))

	walkers := slices.Concat(
		inParallel(kept, c.walkTerraformPair),
		inParallel(removed, c.walkTerraformRemoved),
		inParallel(added, c.walkAdded),
	)
	if holdsSeveralProviders(c.new) {
		nameProviders(walkers)
	}
	return c.collect(walkers)
}

// canBeRenamed reports whether a Terraform subject may be paired with one of another name.
// A provider may not, and neither may a section of the dump that the loader does not know.
func canBeRenamed(key schema.Key) bool {
	return key.Kind != schema.KindProvider && key.Kind != schema.KindSchema
}

// withoutDependents takes the removed subjects, or the added ones, and leaves out those that only went or came with
// another in the list: all that belongs to a provider, and the identity of a resource.
func withoutDependents(keys []schema.Key) []schema.Key {
	isListed := setOf(keys)
	return lists.Reject(keys, func(key schema.Key) bool {
		provider := schema.Key{Kind: schema.KindProvider, Name: key.Provider, Provider: key.Provider}
		resource := schema.Key{Kind: schema.KindResource, Name: key.Name, Provider: key.Provider}

		isWithProvider := key.Kind != schema.KindProvider && isListed[provider]
		isWithResource := key.Kind == schema.KindIdentity && isListed[resource]
		return isWithProvider || isWithResource
	})
}

// setAsideUnshown takes the subjects that Terraform's dump has and OpenTofu's lacks. Those of a sort that OpenTofu is not
// known to print may well be there, so it records them as gaps on OpenTofu's side. It returns the rest, which are changes.
func (c *comparison) setAsideUnshown(keys []schema.Key, openTofu schema.Dump, side finding.Side) []schema.Key {
	var shown []schema.Key
	unshown := map[schema.SubjectKind][]string{}
	for _, key := range keys {
		// Both programs print functions, and a section that the loader does not know is always reported.
		if openTofu.Shows[key.Kind] || key.Kind == schema.KindFunction || key.Kind == schema.KindSchema {
			shown = append(shown, key)
		} else {
			unshown[key.Kind] = append(unshown[key.Kind], key.Name)
		}
	}

	for _, kind := range slices.Sorted(maps.Keys(unshown)) {
		c.addGap(finding.SectionUnshown{Side: side, Kind: kind, Subjects: unshown[kind]})
	}
	return shown
}

// holdsSeveralProviders reports whether the subjects of a Terraform dump belong to more than one provider.
func holdsSeveralProviders(dump *schema.Schema) bool {
	first := ""
	for key := range dump.Entries {
		if first == "" {
			first = key.Provider
		}
		if key.Provider != first {
			return true
		}
	}
	return false
}

// nameProviders makes finished walkers' findings tell which of a dump's several providers they are in. Their sentences name
// it only where the subject's name does not: google-beta's resources are called google_…, and a function's name has no prefix.
func nameProviders(walkers []*walker) {
	for _, w := range walkers {
		for _, n := range w.notes {
			n.AmongProviders = true
		}

		key := w.subject
		if key.Kind != schema.KindProvider && !strings.HasPrefix(key.Name, key.Provider+"_") {
			w.qualifier = &finding.Statement{Form: finding.OfProvider, About: finding.Name(key.Provider)}
		}
	}
}

// walkTerraformRemoved returns a walker that has noted a subject which the new dump lacks. If that dump has no section
// for such subjects at all, an older Terraform may have made it that does not know them. The note then says only that.
func (c *comparison) walkTerraformRemoved(key schema.Key) *walker {
	areFromOneProgram := c.old.Dump.Generated && c.new.Dump.Generated
	if c.new.Dump.Shows[key.Kind] || key.Kind == schema.KindSchema || areFromOneProgram {
		return c.walkRemoved(key)
	}

	w := c.newWalker(key, c.old.Entries[key])
	w.note(site{}, finding.SectionVanished).inOldFile().because(string(finding.SectionVanished), string(key.Kind))
	return w
}

// walkTerraformPair returns a walker that has compared a resource, function or other subject which both dumps have.
func (c *comparison) walkTerraformPair(key schema.Key) *walker {
	w, before, after := c.beginPair(key)
	if w.err != nil {
		return w
	}

	if key.Kind == schema.KindFunction {
		w.compareTerraformFunction(before, after)
		return w
	}
	w.comparePart(site{role: schema.Body, direction: schema.Input}, before, after)
	if key.Kind == schema.KindResource || key.Kind == schema.KindIdentity {
		w.compareStateVersions(before.StateVersion, after.StateVersion)
	}
	return w
}

// compareStateVersions notes a change to the version of a resource's stored state. If the version stays although the walk
// has found attributes that are stored in another way, it notes that, since no state upgrader will run for them.
func (w *walker) compareStateVersions(before, after uint64) {
	s := site{at: entryRoot.In("version")}
	switch {
	case after < before:
		w.note(s, finding.StateVersionLowered).from(finding.Count(before)).to(finding.Count(after))
	case after > before:
		w.note(s, finding.StateVersionRaised).from(finding.Count(before)).to(finding.Count(after))
	case len(w.retypedInState) > 0:
		w.note(s, finding.StoredTypeChanged).about(finding.Names(w.retypedInState)).to(finding.Count(after))
	}
}
