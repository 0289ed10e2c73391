package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// specComparison walks out from the kinds that both Kubernetes specs serve, so that
// definitions which only a removed or a new kind reaches are never reported.
type specComparison struct {
	*comparison
	// reachedFrom maps each definition to the kinds and definitions that lead to it on both sides.
	reachedFrom map[schema.Key][]schema.Key
	// asKind maps the definition of a served kind to that kind, under whose name it is reported.
	asKind  map[schema.Key]schema.Key
	queue   []schema.Key
	walkers []*walker
}

func (c *comparison) compareSpecs() error {
	s := &specComparison{comparison: c, reachedFrom: map[schema.Key][]schema.Key{}, asKind: map[schema.Key]schema.Key{}}
	covers := s.allowForOrigins()
	olds, news := servedKinds(c.old), servedKinds(c.new)
	var kept []schema.Key
	for _, key := range slices.SortedFunc(maps.Keys(olds), schema.Key.Compare) {
		if kind := olds[key]; news[key] != nil {
			kept = append(kept, key)
			s.asKind[schema.TypeKey(kind.Definition)] = key
		} else if covers(kind.Group) {
			s.walkers = append(s.walkers, s.kindRemoved(key, kind, news))
		}
	}
	for key, kind := range news {
		if olds[key] == nil && covers(kind.Group) {
			w := c.kindWalker(kind.GroupVersionKind, c.new.Entries[key])
			w.note(site{}, finding.KindAdded)
			s.walkers = append(s.walkers, w)
		}
	}
	s.spread(inParallel(kept, func(key schema.Key) *walker { return s.kindPair(olds[key], news[key]) }))
	for len(s.queue) > 0 {
		level := s.queue
		s.queue = nil
		s.spread(inParallel(level, s.definitionPair))
	}
	s.attribute(olds)
	definitions, _ := splitTypes(c.new.Keys())
	c.brokenReferences(c.referrers(definitions))
	return c.collect(s.walkers...)
}

func servedKinds(side *schema.Schema) map[schema.Key]*schema.ServedKind {
	kinds := map[schema.Key]*schema.ServedKind{}
	for key, entry := range side.Entries {
		if key.Kind != schema.KindKind {
			continue
		}
		if subject, err := entry.Subject(); err == nil {
			kinds[key] = subject.Kind
		}
	}
	return kinds
}

// allowForOrigins switches off what only one of the specs can show, and says which groups both cover.
func (s *specComparison) allowForOrigins() (covers func(group string) bool) {
	was, is := s.old.Spec, s.new.Spec
	covers = func(string) bool { return true }
	s.ignoreEnums = (was.CheckedIn || was.DefinitionsOnly) != (is.CheckedIn || is.DefinitionsOnly)
	s.ignoreDefaults = s.ignoreEnums || was.OpenAPI != is.OpenAPI
	gap := finding.SpecsDiffer{Enums: s.ignoreEnums, Defaults: s.ignoreDefaults}
	if was.OpenAPI != is.OpenAPI {
		whole, partial := s.old, s.new
		if was.OpenAPI == 3 {
			whole, partial = partial, whole
		}
		groups := groupsOf(partial)
		covers = func(group string) bool { return slices.Contains(groups, group) }
		gap.Groups = lists.Without(groupsOf(whole), groups)
	}
	if gap.Enums || gap.Defaults {
		s.notChecked(gap)
	}
	if was.DefinitionsOnly || is.DefinitionsOnly {
		s.notChecked(finding.KindsInferred{})
	}
	return covers
}

func groupsOf(side *schema.Schema) []string {
	var groups []string
	for _, kind := range servedKinds(side) {
		groups = append(groups, kind.Group)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// inAlpha qualifies the changes that only alpha versions have.
var inAlpha = &finding.Statement{Form: finding.InAlpha}

func isAlpha(version string) bool { return strings.Contains(version, "alpha") }

func (c *comparison) kindWalker(kind schema.GroupVersionKind, entry *schema.Entry) *walker {
	w := c.newWalker(schema.Key{Kind: schema.KindKind, Name: kind.String()}, entry)
	if w.alpha = isAlpha(kind.Version); w.alpha {
		w.qualifier = inAlpha
	}
	return w
}

func (s *specComparison) kindRemoved(key schema.Key, kind *schema.ServedKind, served map[schema.Key]*schema.ServedKind) *walker {
	w := s.kindWalker(kind.GroupVersionKind, s.old.Entries[key])
	var candidates []schema.GroupVersionKind
	for _, other := range served {
		// The kinds of "extensions" moved to groups of their own. Elsewhere a namesake is another thing.
		if other.Kind == kind.Kind && (other.Group == kind.Group || kind.Group == "extensions") {
			candidates = append(candidates, other.GroupVersionKind)
		}
	}
	var warning schema.Deprecation
	if definition := s.old.Entries[schema.TypeKey(kind.Definition)]; definition != nil {
		warning = w.decode(definition).Deprecation
	}
	w.noteRemoval(site{}, finding.KindRemoved, warning, mostMature(candidates)).withItsVersion(kind.GroupVersionKind).InOld = true
	return w
}

// mostMature is the apiVersion to recommend among those that serve a kind, or "".
func mostMature(kinds []schema.GroupVersionKind) string {
	if len(kinds) == 0 {
		return ""
	}
	return slices.MaxFunc(kinds, func(a, b schema.GroupVersionKind) int {
		if order := schema.CompareVersions(a.Version, b.Version); order != 0 {
			return order
		}
		return strings.Compare(a.Group, b.Group)
	}).APIVersion()
}

func (s *specComparison) kindPair(before, after *schema.ServedKind) *walker {
	w := s.kindWalker(before.GroupVersionKind, s.new.Entries[schema.Key{Kind: schema.KindKind, Name: after.String()}])
	if before.Plural != "" && after.Plural != "" {
		w.renamedTo("plural", before.Plural, after.Plural, nil)
		if before.Namespaced != after.Namespaced {
			w.scopeChanged(after.Namespaced, nil)
		}
		w.features("subresource", finding.SubresourceRemoved, finding.FeatureAdded, before.Subresources, after.Subresources, nil)
		w.reached = lists.Without(before.Payloads, lists.Without(before.Payloads, after.Payloads))
	}
	w.definitions(s.old.Entries[schema.TypeKey(before.Definition)], s.new.Entries[schema.TypeKey(after.Definition)])
	return w
}

func (s *specComparison) definitionPair(key schema.Key) *walker {
	w := s.newWalker(key, s.new.Entries[key])
	w.definitions(s.old.Entries[key], w.entry)
	return w
}

func (w *walker) definitions(before, after *schema.Entry) {
	switch {
	case before == nil || after == nil:
	case sameBytes(before, after):
		for _, key := range w.old.Mentions(before) {
			w.reached = append(w.reached, key.Name)
		}
	default:
		was, is := w.decode(before), w.decode(after)
		w.part(site{role: schema.Body, direction: schema.Input}, was, is)
	}
}

// spread queues the definitions that finished walkers reached for the first time.
func (s *specComparison) spread(walkers []*walker) {
	for _, w := range walkers {
		if len(w.notes) > 0 || w.err != nil {
			s.walkers = append(s.walkers, w)
		}
		for _, name := range w.reached {
			key := schema.TypeKey(name)
			if kind, ok := s.asKind[key]; ok {
				key = kind
			} else if s.reachedFrom[key] == nil {
				s.queue = append(s.queue, key)
			}
			s.reachedFrom[key] = append(s.reachedFrom[key], w.subject)
		}
	}
}

// attribute names the kinds that reach each shared definition that has changed.
func (s *specComparison) attribute(kinds map[schema.Key]*schema.ServedKind) {
	shared := slices.DeleteFunc(slices.Clone(s.walkers), func(w *walker) bool { return !isType(w.subject) || len(w.notes) == 0 })
	above := func(key schema.Key) []schema.Key { return s.reachedFrom[key] }
	uses := newReaches(lists.Distinct(shared, func(w *walker) schema.Key { return w.subject }), above, func(_ *walker, key schema.Key) reach {
		if kind := kinds[key]; kind != nil {
			return reach{users: []string{key.Name}, stable: !isAlpha(kind.Version)}
		}
		return reach{}
	})
	for _, w := range shared {
		found := uses.of(w, w.subject)
		if w.usedBy, w.alpha = found.users, !found.stable; w.alpha {
			w.qualifier = inAlpha
		}
	}
}
