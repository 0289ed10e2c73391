package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// specComparison is the state of the driver for Kubernetes OpenAPI specs.
type specComparison struct {
	*comparison
	oldKinds, newKinds servedKinds
	// groupsInV3 lists the API groups of the OpenAPI v3 side, where the other side is v2.
	groupsInV3 []string

	// kindOfDefinition maps the definition of a kind that both sides serve to that kind, under whose name it is reported.
	kindOfDefinition map[schema.Key]schema.Key
	// reachedFrom maps each definition or kind to the kinds and definitions that refer to it on both sides.
	reachedFrom map[schema.Key][]schema.Key
	// walkers holds those that have drafts or an error.
	walkers []*walker
}

// compareSpecs is the driver for Kubernetes OpenAPI specs. It starts from the kinds that both serve, and follows their
// references from one definition to the next: Deployment, DeploymentSpec, PodTemplateSpec and so on. Each definition is
// compared once, however many kinds use it. One that only a removed or a new kind uses is never reached, and so not reported.
func (c *comparison) compareSpecs() error {
	s := &specComparison{
		comparison:       c,
		oldKinds:         servedKindsOf(c.old),
		newKinds:         servedKindsOf(c.new),
		kindOfDefinition: map[schema.Key]schema.Key{},
		reachedFrom:      map[schema.Key][]schema.Key{},
	}
	s.skipWhatOneSpecLacks()

	kept := s.pairKinds()

	// Each round compares the definitions that the previous round referred to for the first time.
	reached := s.recordRound(lists.MapInParallel(kept, s.walkKeptKind))
	for len(reached) > 0 {
		reached = s.recordRound(lists.MapInParallel(reached, s.walkDefinition))
	}
	s.nameUsersOfDefinitions()

	definitions := lists.Filter(c.new.Keys(), isType)
	c.reportBrokenReferences(c.referrers(definitions))
	return c.collect(s.walkers)
}

// servedKinds holds the kinds that a spec serves, by their keys.
type servedKinds map[schema.Key]*schema.ServedKind

// servedKindsOf picks the kinds out of a spec's entries, the rest of which are definitions.
func servedKindsOf(side *schema.Schema) servedKinds {
	kinds := servedKinds{}
	for key := range side.Entries {
		if key.Kind != schema.KindKind {
			continue
		}
		if subject := side.Find(key); subject != nil {
			kinds[key] = subject.Kind
		}
	}
	return kinds
}

// groups lists the API groups of the kinds, in order.
func (kinds servedKinds) groups() []string {
	var groups []string
	for _, kind := range kinds {
		groups = append(groups, kind.Group)
	}
	return sortAndCompact(groups)
}

// skipWhatOneSpecLacks turns off the comparison of what only one of two Kubernetes specs can show, and records that as a
// gap. What a spec shows depends on its origin: the one in Kubernetes' source tree has no enums, and OpenAPI v2 and v3
// differ in their defaults and in the API groups that they cover. Comparing those would report changes that never
// happened.
func (s *specComparison) skipWhatOneSpecLacks() {
	was, is := s.old.Spec, s.new.Spec
	s.ignoreEnums = showsEnums(was) != showsEnums(is)
	s.ignoreDefaults = s.ignoreEnums || was.OpenAPI != is.OpenAPI
	gap := finding.SpecsDiffer{Enums: s.ignoreEnums, Defaults: s.ignoreDefaults}

	// A v2 spec has every group. In v3 each group is a document of its own, and only some may have been given.
	if was.OpenAPI != is.OpenAPI {
		inV2, inV3 := s.oldKinds, s.newKinds
		if was.OpenAPI == 3 {
			inV2, inV3 = inV3, inV2
		}
		s.groupsInV3 = inV3.groups()
		gap.Groups = lists.Without(inV2.groups(), s.groupsInV3)
	}

	if gap.Enums || gap.Defaults {
		s.addGap(gap)
	}
	if was.DefinitionsOnly || is.DefinitionsOnly {
		s.addGap(finding.KindsInferred{})
	}
}

// showsEnums reports whether a Kubernetes spec lists the values of enums. Only a full spec from a running server does:
// not one that is checked in to Kubernetes' source tree, nor one that has only definitions.
func showsEnums(spec schema.Spec) bool { return !spec.CheckedIn && !spec.DefinitionsOnly }

// bothCoverGroup reports whether both Kubernetes specs are expected to include an API group, so that a kind which only one
// has is a real change. A v2 spec has all groups, but v3 has a document for each, and only some may have been given. So
// between a v2 and a v3 spec, only the groups of the v3 one count.
func (s *specComparison) bothCoverGroup(group string) bool {
	return s.old.Spec.OpenAPI == s.new.Spec.OpenAPI || slices.Contains(s.groupsInV3, group)
}

// pairKinds returns the kinds that both specs serve, in order, and records which definition describes each, so that
// changes to that definition are reported under the kind's name. It notes every other kind as added or removed, unless
// its API group was left out of one side. That happens with OpenAPI v3, which has a separate document for each group.
func (s *specComparison) pairKinds() (kept []schema.Key) {
	for _, key := range sortedKeys(s.oldKinds) {
		kind := s.oldKinds[key]
		switch {
		case s.newKinds[key] != nil:
			kept = append(kept, key)
			s.kindOfDefinition[schema.TypeKey(kind.Definition)] = key
		case s.bothCoverGroup(kind.Group):
			s.walkers = append(s.walkers, s.walkRemovedKind(key))
		}
	}

	for key, kind := range s.newKinds {
		if s.oldKinds[key] == nil && s.bothCoverGroup(kind.Group) {
			w := s.newKindWalker(kind.GroupVersionKind, s.new.Entries[key])
			w.note(wholeSubject, finding.KindAdded)
			s.walkers = append(s.walkers, w)
		}
	}
	return kept
}

// walkRemovedKind returns a walker with the finding on a kind which the new spec no longer serves in one API version.
func (s *specComparison) walkRemovedKind(key schema.Key) *walker {
	kind := s.oldKinds[key]
	w := s.newKindWalker(kind.GroupVersionKind, s.old.Entries[key])

	var deprecation schema.Deprecation
	if definition := s.old.Entries[schema.TypeKey(kind.Definition)]; definition != nil {
		deprecation = w.decode(definition).Deprecation
	}

	d := w.noteRemoval(wholeSubject, finding.KindRemoved, deprecation, s.replacementAPIVersion(kind))
	d.sharingCauseOfVersion(kind.GroupVersionKind).inOldFile()
	return w
}

// replacementAPIVersion returns the apiVersion to recommend for a removed Kubernetes kind: the most mature one in which
// the new spec still serves it, or "" if there is none. It looks only in the same API group, except for the kinds of
// the "extensions" group, which Kubernetes moved to other groups.
func (s *specComparison) replacementAPIVersion(removed *schema.ServedKind) string {
	var candidates []schema.GroupVersionKind
	for _, served := range s.newKinds {
		if served.Kind == removed.Kind && (served.Group == removed.Group || removed.Group == "extensions") {
			candidates = append(candidates, served.GroupVersionKind)
		}
	}
	return mostMatureAPIVersion(candidates)
}

// walkKeptKind returns a walker that has compared a kind which both specs serve: its endpoints, and its own definition.
func (s *specComparison) walkKeptKind(key schema.Key) *walker {
	before, after := s.oldKinds[key], s.newKinds[key]
	w := s.newKindWalker(before.GroupVersionKind, s.new.Entries[key])

	// A spec without paths tells nothing of endpoints.
	if before.Plural != "" && after.Plural != "" {
		w.compareAPIName(entryRoot, finding.PluralName, before.Plural, after.Plural)
		w.compareScopes(entryRoot, before.Namespaced, after.Namespaced)
		w.compareFeatures(entryRoot, subresources, before.Subresources, after.Subresources)

		// The definitions that subresources take, such as Scale, are queued for comparison too.
		w.reachedTypes = inBoth(before.Payloads, after.Payloads)
	}

	w.compareDefinitionEntries(s.old.Entries[schema.TypeKey(before.Definition)], s.new.Entries[schema.TypeKey(after.Definition)])
	return w
}

// walkDefinition compares a definition that the kinds of both Kubernetes specs refer to, such as PodSpec, and returns
// the walker with the findings.
func (s *specComparison) walkDefinition(key schema.Key) *walker {
	w := s.newWalker(key, s.new.Entries[key])
	w.compareDefinitionEntries(s.old.Entries[key], w.entry)
	return w
}

// compareDefinitionEntries compares the old and new versions of a definition in a Kubernetes spec, and records in
// w.reachedTypes the definitions that both refer to, which the driver compares next. Identical entries are not decoded.
// A nil entry is skipped, since a missing definition is reported as a broken reference.
func (w *walker) compareDefinitionEntries(before, after *schema.Entry) {
	if before == nil || after == nil {
		return
	}

	if sameBytes(before, after) {
		for _, key := range w.old.Mentions(before) {
			w.reachedTypes = append(w.reachedTypes, key.Name)
		}
		return
	}
	w.comparePart(site{role: schema.Body, direction: schema.Input}, w.decode(before), w.decode(after))
}

// recordRound records the results of one round of comparing Kubernetes kinds or definitions. It keeps the walkers that have
// findings or an error, and records which definitions each walker's subject refers to. It returns the definitions that
// were referred to for the first time, which the next round compares.
func (s *specComparison) recordRound(walkers []*walker) (firstReached []schema.Key) {
	for _, w := range walkers {
		if len(w.drafts) > 0 || w.err != nil {
			s.walkers = append(s.walkers, w)
		}

		for _, name := range w.reachedTypes {
			key := schema.TypeKey(name)
			if kind, isKind := s.kindOfDefinition[key]; isKind {
				key = kind // It has been compared already, as that kind.
			} else if s.reachedFrom[key] == nil {
				firstReached = append(firstReached, key)
			}
			s.reachedFrom[key] = append(s.reachedFrom[key], w.subject)
		}
	}
	return firstReached
}

// nameUsersOfDefinitions records, for each changed definition of a Kubernetes spec, the kinds that use it directly or
// indirectly, so that its findings can list them. If all those kinds are in alpha versions, the findings say so.
func (s *specComparison) nameUsersOfDefinitions() {
	changed := lists.Filter(s.walkers, func(w *walker) bool { return isType(w.subject) && len(w.drafts) > 0 })
	keys := lists.Map(changed, func(w *walker) schema.Key { return w.subject })
	parentsOf := func(key schema.Key) []schema.Key { return s.reachedFrom[key] }
	graph := newUsageGraph(keys, parentsOf, s.directUsage)

	for _, w := range changed {
		found := graph.usageOf(w, w.subject)
		w.usedBy = found.users
		if !found.inStableKind {
			w.markAlpha()
		}
	}
}

// directUsage tells the usage graph which subjects of a Kubernetes spec count as users of the definitions that they
// refer to. For a kind, it returns that kind as the only user, and whether its version is past alpha. For a definition
// it returns no users, since findings list only kinds.
func (s *specComparison) directUsage(_ *walker, key schema.Key) usage {
	kind := s.oldKinds[key]
	if kind == nil {
		return usage{}
	}
	return usage{users: []string{key.Name}, inStableKind: !schema.IsAlpha(kind.Version)}
}
