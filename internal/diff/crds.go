package diff

import (
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareCRDs is the driver for sets of CRDs. CRDs share no types, so it compares each pair independently and collects
// the findings. It records one gap for the CRDs whose versions newly differ but that declare no conversion strategy,
// since a webhook may be patched in when they are packaged.
func (c *comparison) compareCRDs() error {
	var walkers []*walker
	var withoutConversion []string
	for _, outcome := range lists.MapInParallel(c.pairCRDs(), c.compareCRD) {
		walkers = append(walkers, outcome.walkers...)
		if outcome.withoutConversion != "" {
			withoutConversion = append(withoutConversion, outcome.withoutConversion)
		}
	}

	if len(withoutConversion) > 0 {
		c.addGap(finding.ConversionUndeclared{CRDs: withoutConversion})
	}
	return c.collect(walkers)
}

// crdPair holds a CRD's entries on the two sides. One is nil when the CRD was added or removed.
type crdPair struct{ old, new *schema.Entry }

// pairCRDs lists the CRDs that were changed, removed or added. A CRD is named after its plural, so one with a new plural
// looks like another CRD. A removed one is therefore paired with an added one that defines the same kind in the same group.
func (c *comparison) pairCRDs() []crdPair {
	changed, removed, added := c.partition()

	var pairs []crdPair
	for _, key := range changed {
		pairs = append(pairs, crdPair{old: c.old.Entries[key], new: c.new.Entries[key]})
	}

	addedByKind := lists.ByKey(added, func(key schema.Key) groupKind { return groupKindOf(c.new.Entries[key]) })
	var paired []schema.Key
	for _, key := range removed {
		pair := crdPair{old: c.old.Entries[key]}
		kind := groupKindOf(pair.old)
		if successors := addedByKind[kind]; len(successors) > 0 {
			pair.new = c.new.Entries[successors[0]]
			paired = append(paired, successors[0])
			addedByKind[kind] = successors[1:]
		}
		pairs = append(pairs, pair)
	}

	for _, key := range lists.Without(added, paired) {
		pairs = append(pairs, crdPair{new: c.new.Entries[key]})
	}
	return pairs
}

// groupKind is a Kubernetes kind without a version.
type groupKind struct{ group, kind string }

// groupKindOf returns the kind that a CRD defines. It is known without decoding the CRD.
func groupKindOf(crd *schema.Entry) groupKind {
	return groupKind{group: crd.Group(), kind: crd.Defines}
}

// crdOutcome is what one CRD's comparison leaves for the driver.
type crdOutcome struct {
	// walkers has one for the CRD itself, and one for each of its versions that needs any.
	walkers []*walker
	// withoutConversion is the CRD's name if its versions newly differ in shape and it names no conversion strategy.
	withoutConversion string
}

// compareCRD finds the changes to one CRD, which may have been added or removed as a whole.
func (c *comparison) compareCRD(pair crdPair) crdOutcome {
	switch {
	case pair.new == nil:
		return crdOutcome{walkers: []*walker{c.walkRemovedCRD(pair.old)}}
	case pair.old == nil:
		return c.compareAddedCRD(pair.new)
	}
	return c.compareKeptCRD(pair)
}

// walkRemovedCRD returns a walker with the finding on a CRD which only the old side has.
// The CRD counts as deprecated if all its served versions were, and as an alpha if all its versions were.
func (c *comparison) walkRemovedCRD(entry *schema.Entry) *walker {
	w := c.newWalker(entry.Key, entry)
	crd := w.decode(entry).CRD
	if w.err != nil {
		return w
	}

	if lists.All(crd.Versions, func(v *schema.Version) bool { return schema.IsAlpha(v.Name) }) {
		w.markAlpha()
	}
	wasDeprecated := lists.All(crd.Versions, func(v *schema.Version) bool { return !v.Served || v.Deprecation.Is })
	w.noteRemoval(wholeSubject, finding.CRDRemoved, schema.Deprecation{Is: wasDeprecated}, "").as(finding.Removed).inOldFile()
	return w
}

// compareAddedCRD notes the served versions of a CRD that only the new side has, any reasons for which the API server
// would refuse it, and any missing conversion between its versions.
func (c *comparison) compareAddedCRD(entry *schema.Entry) crdOutcome {
	w := c.newWalker(entry.Key, entry)
	crd := w.decode(entry).CRD
	if w.err != nil {
		return crdOutcome{walkers: []*walker{w}}
	}

	w.noteRefusals(crd.Refusals())
	noVersions := &schema.CustomResource{}
	return w.compareVersionLists(noVersions, crd)
}

// compareKeptCRD compares a CRD that both sides have: its own settings, whether it can still be installed, and its versions.
// It marks the changes that come from the Kubernetes types which the CRD embeds.
func (c *comparison) compareKeptCRD(pair crdPair) crdOutcome {
	// One large CRD is often all that changed, so a second core takes the slow steps that need no walker. Each keeps its
	// result, or its error, for the call further down.
	var ahead sync.WaitGroup
	defer ahead.Wait()

	w := c.newWalker(pair.old.Key, pair.new)
	ahead.Go(func() { _, _ = pair.old.Subject() })
	after := w.decode(pair.new)
	before := w.decode(pair.old)
	if w.err != nil {
		return crdOutcome{walkers: []*walker{w}}
	}
	ahead.Go(func() { after.CRD.Refusals() })

	w.compareCRDNames(before.CRD, after.CRD)
	w.compareStorageVersions(before.CRD, after.CRD)
	w.compareUnknownKeywords(wholeSubject, before.Unknown, after.Unknown)
	w.compareConnectionKeys(before.CRD.ConnectionKeys, after.CRD.ConnectionKeys)

	outcome := w.compareVersionLists(before.CRD, after.CRD)
	markUpstreamChanges(outcome.walkers, before.CRD, after.CRD)
	w.compareInstallation(before.CRD, after.CRD)
	return outcome
}

// compareCRDNames compares the names by which users and kubectl address a CRD's objects, and whether those are namespaced.
func (w *walker) compareCRDNames(before, after *schema.CustomResource) {
	names := entryRoot.In("names")
	w.compareAPIName(names.In("plural"), finding.PluralName, before.Plural, after.Plural)
	w.compareAPIName(names.In("kind"), finding.KindName, before.Kind, after.Kind)
	// These two follow from the kind, so the finding on a new kind covers them.
	if before.Kind == after.Kind {
		w.compareAPIName(names.In("listKind"), finding.ListKindName, before.ListKind, after.ListKind)
		w.compareAPIName(names.In("singular"), finding.SingularName, before.Singular, after.Singular)
	}

	w.compareScopes(entryRoot.In("scope"), before.Scope == "Namespaced", after.Scope == "Namespaced")
	w.compareFeatures(names, shortNames, before.ShortNames, after.ShortNames)

	lost, gained := lostAndGained(before.Categories, after.Categories)
	if len(lost) > 0 {
		w.note(site{at: names}, finding.CategoryRemoved).from(finding.Names(lost))
	}
	if len(gained) > 0 {
		w.note(site{at: names}, finding.KubectlNameAdded).as(finding.CategoriesAdded).to(finding.Names(gained))
	}
}

// compareStorageVersions notes that a CRD stores its objects in another version. A version that the old
// release did not have gets a rule of its own, since after a rollback nothing could read what was stored in it.
func (w *walker) compareStorageVersions(before, after *schema.CustomResource) {
	was, is := storageVersion(before), storageVersion(after)
	if was.Name == is.Name {
		return
	}

	s := site{at: is.At}
	if before.Version(is.Name) == nil {
		d := w.note(s, finding.StorageVersionNew).to(finding.Name(is.Name))
		d.because(string(finding.StorageVersionNew), after.KindAt(is).APIVersion())
	} else {
		w.note(s, finding.StorageVersionMoved).from(finding.Name(was.Name)).to(finding.Name(is.Name))
	}
}

// storageVersion returns the version in which a CRD's objects are stored. The loader has checked that there is exactly one.
func storageVersion(crd *schema.CustomResource) *schema.Version {
	at := slices.IndexFunc(crd.Versions, func(v *schema.Version) bool { return v.Storage })
	return crd.Versions[at]
}

// compareConnectionKeys notes that a Crossplane composite publishes fewer keys in its connection secret.
// An empty list lets every key through, so a first list is a restriction too.
func (w *walker) compareConnectionKeys(before, after []string) {
	if len(after) == 0 {
		return
	}

	s := site{at: entryRoot.In("connectionSecretKeys")}
	lost := lists.Without(before, after)
	switch {
	case len(lost) > 0:
		w.note(s, finding.UnexplainedChange).as(finding.ConnectionKeysLost).from(finding.Names(lost))
	case len(before) == 0:
		w.note(s, finding.UnexplainedChange).as(finding.ConnectionKeysListed).to(finding.Names(after))
	}
}
