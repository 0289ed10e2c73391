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
	c.addGapsInDeclarations()

	changed, removed, added := c.partition()
	removed = withoutDependents(removed)
	added = withoutDependents(added)
	// OpenTofu prints fewer kinds of subject than Terraform, which must not look like removals or additions.
	if c.new.Dump.OpenTofu && !c.old.Dump.OpenTofu {
		removed = c.dropKindsOpenTofuOmits(removed, c.new.Dump, finding.NewSide)
	}
	if c.old.Dump.OpenTofu && !c.new.Dump.OpenTofu {
		added = c.dropKindsOpenTofuOmits(added, c.old.Dump, finding.OldSide)
	}

	_, added = c.findRenames(lists.Filter(removed, canBeRenamed), added)
	removed = lists.Reject(removed, c.isRenamed)
	kept := slices.Concat(changed, sortedKeys(c.renamed))

	walkers := slices.Concat(
		lists.MapInParallel(kept, c.walkTerraformPair),
		lists.MapInParallel(removed, c.walkTerraformRemoved),
		lists.MapInParallel(added, c.walkAdded),
		c.compareProtocols(),
	)
	if holdsSeveralProviders(c.new) {
		nameProviders(walkers)
	}
	return c.collect(walkers)
}

// canBeRenamed reports whether rename detection should consider a Terraform subject. It excludes providers, and
// sections of the dump that the loader does not know, which have the kind KindSchema.
func canBeRenamed(key schema.Key) bool {
	return key.Kind != schema.KindProvider && key.Kind != schema.KindSchema
}

// withoutDependents filters a list of removed, or of added, Terraform subjects down to those worth reporting. If a
// whole provider is in the list, its resources and other subjects are dropped. If a resource is, its identity schema is
// dropped.
func withoutDependents(keys []schema.Key) []schema.Key {
	isListed := setOf(keys)
	return lists.Reject(keys, func(key schema.Key) bool {
		provider := schema.Key{Kind: schema.KindProvider, Name: key.Provider, Provider: key.Provider}

		isWithProvider := key.Kind != schema.KindProvider && isListed[provider]
		isWithResource := key.Kind == schema.KindIdentity && isListed[key.Owner()]
		return isWithProvider || isWithResource
	})
}

// dropKindsOpenTofuOmits filters the subjects that a dump made by Terraform has and one made by OpenTofu lacks. OpenTofu does
// not print every kind of subject, so one of a kind that it is not known to print may still exist. Those are recorded
// as gaps for side, which is OpenTofu's. It returns the rest, which really were added or removed.
func (c *comparison) dropKindsOpenTofuOmits(keys []schema.Key, openTofu schema.Dump, side finding.Side) []schema.Key {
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

// holdsSeveralProviders reports whether the subjects of a Terraform dump belong to more than one provider. If so,
// findings have to say which provider they are about.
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

// nameProviders marks findings as coming from a Terraform dump with several providers, so that reports and waivers name
// the provider. It also adds the provider to a finding's sentence if the subject's name does not start with it:
// google-beta's resources are called google_…, and a function's name has no prefix.
func nameProviders(walkers []*walker) {
	for _, w := range walkers {
		for _, d := range w.drafts {
			d.AmongProviders = true
		}

		key := w.subject
		if key.Kind != schema.KindProvider && !strings.HasPrefix(key.Name, key.Provider+"_") {
			w.qualifier = &finding.Statement{Form: finding.OfProvider, About: finding.Name(key.Provider)}
		}
	}
}

// walkTerraformRemoved returns a walker with the finding on a subject that the new Terraform dump lacks. If that dump
// has no section for this kind of subject at all, it may have been made by an older Terraform that cannot print one.
// The finding then says only that the section vanished, and not that the subject was removed.
func (c *comparison) walkTerraformRemoved(key schema.Key) *walker {
	areFromOneProgram := c.old.Dump.Generated && c.new.Dump.Generated
	if c.new.Dump.Shows[key.Kind] || key.Kind == schema.KindSchema || areFromOneProgram {
		return c.walkRemoved(key)
	}

	w := c.newWalker(key, c.old.Entries[key])
	w.note(wholeSubject, finding.SectionVanished).inOldFile().because(string(finding.SectionVanished), string(key.Kind))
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
	w.isUpgraded = after.StateVersion > before.StateVersion
	body := site{role: schema.Body, direction: schema.Input, declared: w.findDeclarations()}
	w.comparePart(body, before, after)
	if body.declared.areKnown() {
		w.compareFieldConstraints(before, after)
		w.compareOperations()
	}
	if key.Kind == schema.KindResource || key.Kind == schema.KindIdentity {
		w.compareStateVersions(before.StateVersion, after.StateVersion)
	}
	return w
}

// compareProtocols notes that a Terraform provider now speaks a later version of the plugin protocol. It returns one
// walker that holds that finding, or none. Only a built provider tells its version, so that of a dump is 0.
func (c *comparison) compareProtocols() []*walker {
	was, is := c.old.Dump.Protocol, c.new.Dump.Protocol
	if was == 0 || is <= was {
		return nil
	}

	key := c.new.ProviderBlock()
	w := c.newWalker(key, c.new.Entries[key])
	w.note(wholeSubject, finding.ProtocolRaised).from(finding.Count(was)).to(finding.Count(is))
	return []*walker{w}
}

// compareStateVersions notes a change to the schema version of a Terraform resource's stored state. It also notes an
// unchanged version if some attributes are now stored as another type, since Terraform runs a state upgrader only when
// the version rises. Call it after comparing the fields, which lists those attributes in w.retypedInState.
func (w *walker) compareStateVersions(before, after uint64) {
	s := site{at: entryRoot.In("version")}
	switch {
	case after < before:
		w.note(s, finding.StateVersionLowered).from(finding.Count(before)).to(finding.Count(after))
	case after > before:
		w.note(s, finding.StateVersionRaised).from(finding.Count(before)).to(finding.Count(after))
		if w.lacksUpgraderFrom(before) {
			w.note(s, finding.UpgraderMissing).from(finding.Count(before))
		}
	case len(w.retypedInState) > 0:
		w.note(s, finding.StoredTypeChanged).about(finding.Names(w.retypedInState)).to(finding.Count(after))
	}
}
