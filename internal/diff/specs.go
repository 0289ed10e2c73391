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
	// walkers holds those that have notes or an error.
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
	s.allowForOrigins()

	kept := s.pairKinds()
	reached := s.takeIn(inParallel(kept, s.walkKeptKind))
	for len(reached) > 0 {
		reached = s.takeIn(inParallel(reached, s.walkDefinition))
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

// allowForOrigins switches off the comparison of what only one of the two specs can show, and records that as a gap.
// Otherwise a server's spec against the one in Kubernetes' source tree would have every enum as a change.
func (s *specComparison) allowForOrigins() {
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

// showsEnums reports whether a spec is of the sort that lists the values of enums, as only those from a running server do.
func showsEnums(spec schema.Spec) bool { return !spec.CheckedIn && !spec.DefinitionsOnly }

// bothCover reports whether both specs would show the kinds of an API group, so that a kind that one lacks is a change.
func (s *specComparison) bothCover(group string) bool {
	return s.old.Spec.OpenAPI == s.new.Spec.OpenAPI || slices.Contains(s.groupsInV3, group)
}

// pairKinds notes the kinds that only one of the specs serves, and returns those that both do, in order.
func (s *specComparison) pairKinds() (kept []schema.Key) {
	for _, key := range sortedKeys(s.oldKinds) {
		kind := s.oldKinds[key]
		switch {
		case s.newKinds[key] != nil:
			kept = append(kept, key)
			s.kindOfDefinition[schema.TypeKey(kind.Definition)] = key
		case s.bothCover(kind.Group):
			s.walkers = append(s.walkers, s.walkRemovedKind(key))
		}
	}

	for key, kind := range s.newKinds {
		if s.oldKinds[key] == nil && s.bothCover(kind.Group) {
			w := s.newKindWalker(kind.GroupVersionKind, s.new.Entries[key])
			w.note(site{}, finding.KindAdded)
			s.walkers = append(s.walkers, w)
		}
	}
	return kept
}

// walkRemovedKind returns a walker that has noted a kind which the new spec no longer serves in one API version.
func (s *specComparison) walkRemovedKind(key schema.Key) *walker {
	kind := s.oldKinds[key]
	w := s.newKindWalker(kind.GroupVersionKind, s.old.Entries[key])

	var deprecation schema.Deprecation
	if definition := s.old.Entries[schema.TypeKey(kind.Definition)]; definition != nil {
		deprecation = w.decode(definition).Deprecation
	}

	n := w.noteRemoval(site{}, finding.KindRemoved, deprecation, s.replacementAPIVersion(kind))
	n.sharingCauseOfVersion(kind.GroupVersionKind).inOldFile()
	return w
}

// replacementAPIVersion is the most mature apiVersion in which the new spec still serves a removed kind, or "".
// A kind of the same name in another group is another thing, except that those of "extensions" moved to groups of their own.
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
		w.compareAPIName(entryRoot, "plural", before.Plural, after.Plural)
		w.compareScopes(entryRoot, before.Namespaced, after.Namespaced)
		w.compareFeatures(entryRoot, subresources, before.Subresources, after.Subresources)
		w.reachedTypes = inBoth(before.Payloads, after.Payloads)
	}

	w.compareDefinitionEntries(s.old.Entries[schema.TypeKey(before.Definition)], s.new.Entries[schema.TypeKey(after.Definition)])
	return w
}

// walkDefinition returns a walker that has compared a definition which kinds of both specs lead to.
func (s *specComparison) walkDefinition(key schema.Key) *walker {
	w := s.newWalker(key, s.new.Entries[key])
	w.compareDefinitionEntries(s.old.Entries[key], w.entry)
	return w
}

// compareDefinitionEntries compares two definitions of Kubernetes specs, and records those that both lead on to.
// Two that are written alike are not decoded. A missing one is left to the search for broken references.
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

// takeIn keeps the finished walkers that have anything to report, and records what each has reached.
// It returns the definitions that were reached for the first time, which are to be compared next.
func (s *specComparison) takeIn(walkers []*walker) (firstReached []schema.Key) {
	for _, w := range walkers {
		if len(w.notes) > 0 || w.err != nil {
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

// nameUsersOfDefinitions gives the walker of each changed definition the kinds that use it, at any depth.
// If those are all alphas, so is the change.
func (s *specComparison) nameUsersOfDefinitions() {
	changed := lists.Filter(s.walkers, func(w *walker) bool { return isType(w.subject) && len(w.notes) > 0 })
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

// directUsage is what one kind or definition adds to the usage of all that it leads to.
// A kind counts as its own user, and a mere definition has none.
func (s *specComparison) directUsage(_ *walker, key schema.Key) usage {
	kind := s.oldKinds[key]
	if kind == nil {
		return usage{}
	}
	return usage{users: []string{key.Name}, inStableKind: !isAlpha(kind.Version)}
}
