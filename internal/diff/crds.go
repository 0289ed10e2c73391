package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// crdPair holds a CRD's two entries. One is nil when the CRD came or went.
type crdPair struct{ old, new *schema.Entry }

// crdOutcome is what one CRD's comparison leaves for the driver.
type crdOutcome struct {
	walkers []*walker
	// unconverted names the CRD if its versions newly differ in shape and it declares no conversion.
	unconverted string
}

func (c *comparison) compareCRDs() error {
	changed, removed, added := c.partition()
	var pairs []crdPair
	for _, key := range changed {
		pairs = append(pairs, crdPair{c.old.Entries[key], c.new.Entries[key]})
	}
	// A CRD is named after its plural, so a new plural looks like another CRD.
	newcomers := lists.ByKey(added, func(key schema.Key) definedKind { return kindIn(c.new.Entries[key]) })
	var taken []schema.Key
	for _, key := range removed {
		pair := crdPair{old: c.old.Entries[key]}
		if kind := kindIn(pair.old); len(newcomers[kind]) > 0 {
			pair.new, taken, newcomers[kind] = c.new.Entries[newcomers[kind][0]], append(taken, newcomers[kind][0]), newcomers[kind][1:]
		}
		pairs = append(pairs, pair)
	}
	for _, key := range lists.Without(added, taken) {
		pairs = append(pairs, crdPair{new: c.new.Entries[key]})
	}
	var walkers []*walker
	var unconverted []string
	for _, outcome := range inParallel(pairs, c.compareCRD) {
		walkers = append(walkers, outcome.walkers...)
		if outcome.unconverted != "" {
			unconverted = append(unconverted, outcome.unconverted)
		}
	}
	if len(unconverted) > 0 {
		c.notChecked(finding.ConversionUndeclared{CRDs: unconverted})
	}
	return c.collect(walkers...)
}

type definedKind struct{ group, kind string }

func kindIn(crd *schema.Entry) definedKind {
	_, group, _ := strings.Cut(crd.Name, ".")
	return definedKind{group, crd.Defines}
}

func (c *comparison) compareCRD(pair crdPair) crdOutcome {
	if pair.new == nil {
		return crdOutcome{walkers: []*walker{c.crdRemoved(pair.old)}}
	}
	w := c.newWalker(pair.new.Key, pair.new)
	before, after := &schema.CustomResource{}, w.decode(pair.new).CRD
	if pair.old != nil {
		w.subject, before = pair.old.Key, w.decode(pair.old).CRD
	}
	outcome := crdOutcome{walkers: []*walker{w}}
	if w.err != nil {
		return outcome
	}
	if pair.old != nil {
		w.crdNames(before, after)
		w.storage(before, after)
		w.unknown(site{}, w.decode(pair.old).Unknown, w.decode(pair.new).Unknown)
		w.connectionKeys(before.ConnectionKeys, after.ConnectionKeys)
	}
	w.installation(before, after, pair.old == nil)
	for _, version := range before.Versions {
		outcome.walkers = append(outcome.walkers, c.compareVersion(pair.new, before, after, version))
	}
	for _, version := range after.Versions {
		if was := before.Version(version.Name); version.Served && (was == nil || !was.Served) {
			added := c.kindWalker(after.KindAt(version), pair.new)
			added.note(site{at: version.At}, finding.KindAdded)
			outcome.walkers = append(outcome.walkers, added)
		}
	}
	if w.conversion(before, after) {
		outcome.unconverted = pair.new.Name
	}
	return outcome
}

func (c *comparison) crdRemoved(entry *schema.Entry) *walker {
	w := c.newWalker(entry.Key, entry)
	if crd := w.decode(entry).CRD; crd != nil {
		warned := !slices.ContainsFunc(crd.Versions, func(v *schema.Version) bool { return v.Served && !v.Deprecation.Is })
		if w.alpha = !slices.ContainsFunc(crd.Versions, func(v *schema.Version) bool { return !isAlpha(v.Name) }); w.alpha {
			w.qualifier = inAlpha
		}
		w.noteRemoval(site{}, finding.CRDRemoved, schema.Deprecation{Is: warned}, "").as(finding.Removed).InOld = true
	}
	return w
}

func (w *walker) crdNames(before, after *schema.CustomResource) {
	names := top.In("names")
	w.renamedTo("plural", before.Plural, after.Plural, names.In("plural"))
	w.renamedTo("kind", before.Kind, after.Kind, names.In("kind"))
	if before.Kind == after.Kind {
		w.renamedTo("list kind", before.ListKind, after.ListKind, names.In("listKind"))
		w.renamedTo("singular", before.Singular, after.Singular, names.In("singular"))
	}
	if before.Scope != after.Scope {
		w.scopeChanged(after.Scope == "Namespaced", top.In("scope"))
	}
	w.features("short name", finding.ShortNameRemoved, finding.KubectlNameAdded, before.ShortNames, after.ShortNames, names)
	if lost := lists.Without(before.Categories, after.Categories); len(lost) > 0 {
		w.note(site{at: names}, finding.CategoryRemoved).from(finding.Names(lost))
	}
	if gained := lists.Without(after.Categories, before.Categories); len(gained) > 0 {
		w.note(site{at: names}, finding.KubectlNameAdded).as(finding.CategoriesAdded).to(finding.Names(gained))
	}
}

func (w *walker) renamedTo(name, before, after string, at *document.Place) {
	if before != after {
		w.note(site{at: at}, finding.NamesChanged).as(finding.AspectChanged).about(finding.Word(name)).from(finding.Name(before)).to(finding.Name(after)).Change.Replacement = after
	}
}

func (w *walker) scopeChanged(namespaced bool, at *document.Place) {
	if namespaced {
		w.note(site{at: at}, finding.ScopeChanged).as(finding.NowNamespaced)
	} else {
		w.note(site{at: at}, finding.ScopeChanged).as(finding.NowClusterScoped)
	}
}

// features compares lists of things that an API offers, such as subresources.
func (w *walker) features(noun string, removal, addition finding.RuleID, before, after []string, at *document.Place) {
	if lost := lists.Without(before, after); len(lost) > 0 {
		w.note(site{at: at}, removal).as(finding.ItemsLost).about(finding.Word(noun)).from(finding.Names(lost))
	}
	if gained := lists.Without(after, before); len(gained) > 0 {
		w.note(site{at: at}, addition).as(finding.ItemsGained).about(finding.Word(noun)).to(finding.Names(gained))
	}
}

func storageVersion(crd *schema.CustomResource) *schema.Version {
	return crd.Versions[slices.IndexFunc(crd.Versions, func(v *schema.Version) bool { return v.Storage })]
}

func (w *walker) storage(before, after *schema.CustomResource) {
	was, is := storageVersion(before), storageVersion(after)
	switch earlier := before.Version(is.Name); {
	case was.Name == is.Name:
	case earlier == nil:
		w.note(site{at: is.At}, finding.StorageVersionNew).to(finding.Name(is.Name)).because(string(finding.StorageVersionNew), after.KindAt(is).APIVersion())
	default:
		w.note(site{at: is.At}, finding.StorageVersionMoved).from(finding.Name(was.Name)).to(finding.Name(is.Name))
	}
}

func (c *comparison) compareVersion(entry *schema.Entry, before, after *schema.CustomResource, was *schema.Version) *walker {
	w := c.kindWalker(before.KindAt(was), entry)
	is, s := after.Version(was.Name), site{at: top.In("versions")}
	if is != nil {
		s.at = is.At
	}
	var others []schema.GroupVersionKind
	for _, version := range after.Versions {
		if version.Served && version != is {
			others = append(others, after.KindAt(version))
		}
	}
	switch kind, replacement := before.KindAt(was), mostMature(others); {
	case is == nil && was.Storage:
		w.noteRemoval(s, finding.StorageVersionRemoved, was.Deprecation, replacement).withItsVersion(kind)
	case was.Served && (is == nil || !is.Served):
		w.noteRemoval(s, finding.KindRemoved, was.Deprecation, replacement).withItsVersion(kind)
	case is == nil:
		w.note(s, finding.UnservedVersionRemoved).because(string(finding.UnservedVersionRemoved), kind.APIVersion()).Change.WasDeprecated = was.Deprecation.Is
	case was.Served || was.Storage:
		w.deprecation(s, was.Deprecation, is.Deprecation, replacement)
		w.pruning(s, before.NeverPrunes, after.NeverPrunes)
		w.versions(was, is)
	}
	return w
}

// versions compares what two versions of a CRD offer and accept.
func (w *walker) versions(before, after *schema.Version) {
	s := site{at: after.At, direction: schema.Input, before: before.Type, after: after.Type}
	w.types(s, before.Type, after.Type)
	w.features("subresource", finding.SubresourceRemoved, finding.FeatureAdded, before.Subresources, after.Subresources, after.At)
	w.features("selectable field", finding.SelectableFieldRemoved, finding.FeatureAdded, before.SelectableFields, after.SelectableFields, after.At)
	if slices.Contains(before.Subresources, "scale") && slices.Contains(after.Subresources, "scale") {
		w.scale(site{at: after.At.In("subresources").In("scale")}, before.ScalePaths, after.ScalePaths)
	}
}

func (w *walker) scale(s site, before, after map[string]string) {
	for _, setting := range keysOfBoth(before, after) {
		if was, is := before[setting], after[setting]; was == "" && is != "" {
			w.note(s, finding.FeatureAdded).as(finding.ScaleSettingAdded).about(finding.Name(setting))
		} else if was != is {
			n := w.note(s, finding.UnexplainedChange).as(finding.ScaleSettingChanged).about(finding.Name(setting))
			n.Change.Before, n.Change.After = was, is
		}
	}
}

// connectionKeys compares what a Crossplane composite publishes. No list at all lets every key through.
func (w *walker) connectionKeys(before, after []string) {
	s := site{at: top.In("connectionSecretKeys")}
	if lost := lists.Without(before, after); len(after) > 0 && len(lost) > 0 {
		w.note(s, finding.UnexplainedChange).as(finding.ConnectionKeysLost).from(finding.Names(lost))
	} else if len(after) > 0 && len(before) == 0 {
		w.note(s, finding.UnexplainedChange).as(finding.ConnectionKeysListed).to(finding.Names(after))
	}
}
