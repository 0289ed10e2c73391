package diff

import (
	"strconv"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// bodyIn follows a named type to its definition in one schema. It gives nil when that leads nowhere.
func (w *walker) bodyIn(side *schema.Schema, t *schema.Type) *schema.Type {
	for hops := 0; t != nil && t.Shape == schema.Named; hops++ {
		entry := side.Entries[schema.TypeKey(t.Ref.Name)]
		if entry == nil || hops > len(side.Entries) {
			return nil
		}
		t = w.decode(entry).Part(schema.Body)
	}
	return t
}

// references compares two references to named types. A type that keeps its name is compared
// once, by the driver. When a field comes to refer to another, the differences belong to the field.
func (w *walker) references(s site, before, after *schema.Type) {
	w.validation(s, before, after)
	pair := typePair{before.Ref.Name, after.Ref.Name}
	if w.sameTarget(before.Ref, after.Ref) {
		w.reached = append(w.reached, pair.old)
		return
	}
	oldBody, newBody := w.bodyIn(w.old, before), w.bodyIn(w.new, after)
	if oldBody == nil || newBody == nil {
		w.explain(before)
		return
	}
	if w.is(schema.Pulumi) {
		if !s.absorbing && w.new.Entries[schema.TypeKey(pair.old)] == nil && w.old.Entries[schema.TypeKey(pair.new)] == nil && w.alike(before, after) {
			w.typeRenames = append(w.typeRenames, pair)
			return
		}
		if !s.absorbing {
			w.retyped(s, finding.TypeChanged)
		}
		w.explain(before)
		if !w.alike(before, after) && !s.absorbing {
			return
		}
		s.absorbing = true
	}
	w.enter(s, oldBody, newBody)
}

// enter compares the definitions behind a field. Each pair is entered once, so cycles end.
func (w *walker) enter(s site, before, after *schema.Type) {
	pair := [2]*schema.Type{before, after}
	if s.entered[pair] {
		return
	}
	if s.entered == nil {
		s.entered = map[[2]*schema.Type]bool{}
	}
	s.entered[pair] = true
	w.types(s, before, after)
}

// dependencyMove is one reference that names another version of another package.
type dependencyMove struct {
	name, from, to string
	entry          *schema.Entry
	site           site
}

func (w *walker) opaque(s site, before, after *schema.Reference) {
	oldKey, newKey := schema.Key{Kind: before.Kind, Name: before.Name}, schema.Key{Kind: after.Kind, Name: after.Name}
	switch {
	case before.Package == "" && w.renamed[oldKey] == newKey:
	case !w.sameTarget(before, after):
		w.retyped(s, finding.TypeChanged)
	case before.Version != after.Version:
		w.moves = append(w.moves, dependencyMove{name: before.Package, from: before.Version, to: after.Version, entry: w.entry, site: site{at: s.at, role: s.role}})
	}
}

func (w *walker) discriminators(s site, before, after *schema.Discriminator) {
	switch {
	case before == nil && after == nil:
	case before == nil:
		w.note(s, finding.DiscriminatorChanged).as(finding.DiscriminatorAdded).to(finding.Name(after.Property))
	case after == nil:
		w.note(s, finding.DiscriminatorChanged).as(finding.DiscriminatorRemoved).from(finding.Name(before.Property))
	case before.Property != after.Property:
		w.note(s, finding.DiscriminatorChanged).as(finding.DiscriminatorReplaced).from(finding.Name(before.Property)).to(finding.Name(after.Property))
	default:
		// A value that comes or goes with its member is covered by the finding on the union.
		stays := map[string]bool{}
		s.after.EachNamed(func(name string) { stays[name] = true })
		for _, value := range keysOfBoth(before.Mapping, nil) {
			if was, is := before.Mapping[value], after.Mapping[value]; was != is && stays[was] {
				n := w.note(s, finding.DiscriminatorChanged).about(finding.Values{strconv.Quote(value)}).from(finding.Name(was))
				if is == "" {
					n.as(finding.DiscriminatorUnmapped)
				} else {
					n.as(finding.DiscriminatorRemapped).to(finding.Name(is))
				}
			}
		}
	}
}

func (w *walker) enums(s site, before, after []schema.EnumValue) {
	switch {
	case len(before) == 0 && len(after) == 0 || w.ignoreEnums:
	case len(after) == 0 && w.is(schema.Pulumi):
		if w.note(s, finding.SDKTypeChanged).as(finding.NoLongerEnum).Severity == finding.Breaking && s.before != nil {
			w.explain(s.before)
		}
	case len(after) == 0:
		w.note(s, finding.EnumLifted)
	case len(before) > 0:
		w.enumValues(s, before, after)
	case w.is(schema.Kubernetes):
		w.note(s, finding.EnumDeclared).to(finding.Values(enumValues(after))).among(finding.Statement{Form: finding.FieldsListValues})
	default:
		w.note(s, finding.EnumIntroduced).to(finding.Values(enumValues(after))).retypedIn = w.retypedIn(s, finding.EnumIntroduced)
	}
}

func enumValues(enum []schema.EnumValue) []string {
	values := make([]string, len(enum))
	for i, member := range enum {
		values[i] = member.Value
	}
	return values
}

func (w *walker) enumValues(s site, before, after []schema.EnumValue) {
	// Several members may share a value, under different names.
	olds, news := map[string]bool{}, map[string][]schema.EnumValue{}
	for _, member := range before {
		olds[member.Value] = true
	}
	var removed, added []string
	for _, member := range after {
		if !olds[member.Value] && news[member.Value] == nil {
			added = append(added, member.Value)
		}
		news[member.Value] = append(news[member.Value], member)
	}
	warned := true
	for _, member := range before {
		if namesakes := news[member.Value]; namesakes != nil {
			w.enumMember(s, member, namesakes)
		} else {
			removed, warned = append(removed, member.Value), warned && member.Deprecation.Is
		}
	}
	if len(removed) > 0 {
		w.note(s, finding.EnumValueRemoved).from(finding.Values(removed)).Change.WasDeprecated = warned
	}
	if len(added) > 0 {
		w.note(s, finding.EnumValueAdded).to(finding.Values(added))
	}
}

func (w *walker) enumMember(s site, before schema.EnumValue, candidates []schema.EnumValue) {
	for _, after := range candidates {
		if identifier(after) != identifier(before) {
			continue
		}
		if after.Deprecation.Is && !before.Deprecation.Is {
			w.note(s, finding.Deprecated).as(finding.EnumValueDeprecated).about(finding.Values{before.Value}).Change.Deprecation = after.Deprecation.Message
		} else if before.Deprecation.Is && !after.Deprecation.Is {
			w.note(s, finding.DeprecationLifted).as(finding.EnumValueUndeprecated).about(finding.Values{before.Value})
		}
		return
	}
	w.note(s, finding.EnumNameChanged).about(finding.Values{before.Value}).from(finding.Name(identifier(before))).to(finding.Name(identifier(candidates[0])))
}
