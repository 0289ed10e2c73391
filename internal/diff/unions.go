package diff

import (
	"maps"
	"slices"
	"strconv"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareUnions compares two types of which at least one is a union. It notes a change in the
// alternatives as a whole, and then compares each alternative that both sides have.
func (w *walker) compareUnions(s site, before, after *schema.Type) {
	if rule, differ := w.ruleForValues(before, after); differ {
		w.noteRetyping(s, rule)
	} else if w.isFormat(schema.Pulumi) && !w.sameAlternatives(before, after) {
		w.noteRedeclared(s, before, after)
	}

	areBothUnions := before.Shape == after.Shape
	for _, was := range alternatives(before) {
		is := w.findAlternative(after, was)
		if is == nil {
			continue
		}
		if areBothUnions {
			w.compareTypes(s, was, is)
		} else {
			w.compareWithAlternative(s, was, is)
		}
	}

	// A named type's constraints stand in its definition, and not beside the reference.
	if before.Shape != schema.Named && after.Shape != schema.Named {
		w.compareConstraints(s, before, after)
	}
	if areBothUnions {
		w.compareDiscriminators(s, before.Discriminator, after.Discriminator)
	}
}

// noteRedeclared notes a Pulumi union whose alternatives changed although it accepts the same values, as when "string
// or Color" becomes "string". That is safe, unless an input loses a named type such as the enum Color: code in C#, Go
// and Java that passes the enum's constants then stops compiling.
func (w *walker) noteRedeclared(s site, before, after *schema.Type) {
	d := w.note(s, finding.ConstraintLoosened).as(finding.Redeclared)
	d.from(finding.Type{Type: s.oldFieldType}).to(finding.Type{Type: s.newFieldType})

	isLostName := func(was *schema.Type) bool { return was.Shape == schema.Named && w.findAlternative(after, was) == nil }
	if s.direction.IsInput() && slices.ContainsFunc(alternatives(before), isLostName) {
		d.Direction = schema.Input
		d.retypedIn = staticallyTyped
	}
}

// compareWithAlternative handles a Pulumi or Kubernetes type that became one alternative of a union, or the reverse, as
// from "string" to "string or integer". before and after are that type on each side. Constraints are usually written on
// the union and not on the alternative, so it compares only Pulumi's "plain" flag and references to resources or other
// packages.
func (w *walker) compareWithAlternative(s site, before, after *schema.Type) {
	if after.Plain && !before.Plain && s.direction.IsInput() {
		w.note(s, finding.PlainEnabled)
	}

	was, is := before.Innermost(), after.Innermost()
	if was.Shape == schema.Opaque {
		w.compareOpaque(s, was.Ref, is.Ref)
	}
}

// alternatives lists the members of a union. Any other type counts as a union of itself alone.
func alternatives(t *schema.Type) []*schema.Type {
	if t.Shape == schema.Union {
		return t.Members
	}
	return []*schema.Type{t}
}

// findAlternative finds the first of a union's alternatives that is the same type as one from the other side, or returns nil.
func (w *walker) findAlternative(union, wanted *schema.Type) *schema.Type {
	for _, alternative := range alternatives(union) {
		if w.sameType(wanted, alternative) {
			return alternative
		}
	}
	return nil
}

// sameAlternatives reports whether two types have the same alternatives, in any order.
func (w *walker) sameAlternatives(a, b *schema.Type) bool {
	isInA := func(t *schema.Type) bool { return w.findAlternative(a, t) != nil }
	isInB := func(t *schema.Type) bool { return w.findAlternative(b, t) != nil }
	return lists.All(alternatives(a), isInB) && lists.All(alternatives(b), isInA)
}

// compareDiscriminators notes a change to the property that tells a union's alternatives apart. Either side may have none.
func (w *walker) compareDiscriminators(s site, before, after *schema.Discriminator) {
	switch {
	case before == nil && after == nil:
		return
	case before == nil:
		w.note(s, finding.DiscriminatorChanged).as(finding.DiscriminatorAdded).to(finding.Name(after.Property))
	case after == nil:
		w.note(s, finding.DiscriminatorChanged).as(finding.DiscriminatorRemoved).from(finding.Name(before.Property))
	case before.Property != after.Property:
		d := w.note(s, finding.DiscriminatorChanged).as(finding.DiscriminatorReplaced)
		d.from(finding.Name(before.Property)).to(finding.Name(after.Property))
	default:
		w.compareDiscriminatorMappings(s, before.Mapping, after.Mapping)
	}
}

// compareDiscriminatorMappings compares the mappings of a Pulumi union's discriminator, the property whose value
// selects one of the union's types. It notes each value that now selects another type, or none. A value whose type has
// left the union is skipped, since the finding on the union covers it.
func (w *walker) compareDiscriminatorMappings(s site, before, after map[string]string) {
	isStillInUnion := map[string]bool{}
	s.newFieldType.EachNamed(func(name string) { isStillInUnion[name] = true })

	for _, value := range slices.Sorted(maps.Keys(before)) {
		oldType, newType := before[value], after[value]
		if oldType == newType || !isStillInUnion[oldType] {
			continue
		}

		d := w.note(s, finding.DiscriminatorChanged).about(finding.Values{strconv.Quote(value)}).from(finding.Name(oldType))
		if newType == "" {
			d.as(finding.DiscriminatorUnmapped)
		} else {
			d.as(finding.DiscriminatorRemapped).to(finding.Name(newType))
		}
	}
}
