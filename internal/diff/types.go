package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// types compares the two types of one place.
func (w *walker) types(s site, before, after *schema.Type) {
	if before == after {
		return
	}
	w.annotations(s, before, after)
	switch {
	case before.Shape == schema.Named && after.Shape == schema.Named:
		w.references(s, before, after)
	case before.Shape == schema.Union || after.Shape == schema.Union:
		w.unions(s, before, after)
	case before.Shape == after.Shape:
		w.sameShape(s, before, after)
	default:
		w.differentShapes(s, before, after)
	}
}

// annotations compares what a type says beside its shape.
func (w *walker) annotations(s site, before, after *schema.Type) {
	switch {
	case before.Plain == after.Plain || !s.direction.IsInput():
	case after.Plain:
		w.note(s, finding.PlainEnabled)
	default:
		input := s
		input.direction = schema.Input
		w.note(input, finding.SDKTypeChanged).as(finding.NoLongerPlain).in(schema.Go)
	}
	switch {
	case before.Const == after.Const:
	case after.Const == "":
		w.note(s, finding.ConstraintLoosened).as(finding.ConstantRemoved).from(finding.Value(before.Const))
	case before.Const == "":
		w.note(s, finding.ConstraintTightened).as(finding.ConstantAdded).to(finding.Value(after.Const))
	default:
		w.note(s, finding.ConstChanged).from(finding.Value(before.Const)).to(finding.Value(after.Const))
	}
	w.unknown(s, before.Unknown, after.Unknown)
}

func (w *walker) sameShape(s site, before, after *schema.Type) {
	w.enums(s, before.Enum, after.Enum)
	w.validation(s, before, after)
	switch {
	case before.Elem != nil:
		w.types(s, before.Elem, after.Elem)
	case before.Shape == schema.Object:
		w.objects(s, before, after)
	case before.Shape == schema.Opaque:
		w.opaque(s, before.Ref, after.Ref)
	case len(before.Members) != len(after.Members):
		w.retyped(s, finding.TypeChanged)
	default:
		for i, member := range before.Members {
			w.types(s, member, after.Members[i])
		}
	}
}

func (w *walker) differentShapes(s site, before, after *schema.Type) {
	oldBody, newBody := w.bodyIn(w.old, before), w.bodyIn(w.new, after)
	switch {
	case oldBody == nil || newBody == nil:
		// A reference that leads nowhere is reported once, by the driver.
		if newBody != nil {
			w.retyped(s, finding.TypeChanged)
		}
		w.explain(before)
	case oldBody.Shape == newBody.Shape && (w.isKubernetes() || len(oldBody.Enum)+len(newBody.Enum) > 0):
		w.enter(s, oldBody, newBody)
	case w.is(schema.CRD) && before.Shape == schema.Object && after.Shape == schema.Map && !keepsUnknown(before):
		w.widenedToMap(s, before, after)
	case before.IsSequence() != after.IsSequence() && before.Shape != schema.Any && after.Shape != schema.Any && w.alike(element(before), element(after)):
		w.note(s, finding.CardinalityChanged).as(cardinality(after))
		w.explain(before)
		s.absorbing = true
		w.types(s, element(before), element(after))
	case before.Elem != nil && after.Elem != nil && w.alike(before.Elem, after.Elem):
		w.retyped(s, finding.TypeChanged)
		s.absorbing = true
		w.types(s, before.Elem, after.Elem)
	case w.is(schema.Pulumi) && s.direction == schema.Input && oldBody.Shape == schema.Integer && after.Shape == schema.Number:
		// Every value still fits, but Go does not take a pulumi.Int for a pulumi.Float64.
		w.retyped(s, finding.SDKTypeChanged)
	default:
		if !w.judgeRange(s, before, after) {
			w.retyped(s, finding.TypeChanged)
		}
		// A wider type may come with a new limit.
		if after.Shape == schema.Any || isNumeric(before) && isNumeric(after) {
			w.enums(s, before.Enum, after.Enum)
			w.validation(s, before, after)
		}
	}
}

// widenedToMap compares each field of an object with the values of the map that took its place.
func (w *walker) widenedToMap(s site, before, after *schema.Type) {
	w.retyped(s, finding.TypeWidened)
	w.validation(s, before, after)
	for _, field := range before.Fields {
		w.within(field.Name, func() {
			s.before, s.after = field.Type, after.Elem
			w.defaults(s, field.Default, "")
			w.types(s, field.Type, after.Elem)
		})
	}
}

func isNumeric(t *schema.Type) bool { return t.Shape == schema.Integer || t.Shape == schema.Number }

// judgeRange notes whether a type takes fewer values, more, or others. It reports whether it does.
func (w *walker) judgeRange(s site, before, after *schema.Type) bool {
	keepsAll, addsNone := w.admits(w.new, after, w.old, before), w.admits(w.old, before, w.new, after)
	switch {
	case keepsAll && addsNone:
		return false
	case keepsAll:
		w.retyped(s, finding.TypeWidened)
	case addsNone:
		w.retyped(s, finding.TypeNarrowed)
	default:
		w.retyped(s, finding.TypeChanged)
	}
	return true
}

// retypingForms has the form of statement for each rule that tells of a change of type.
var retypingForms = map[finding.RuleID]finding.Form{
	finding.TypeChanged:    finding.Retyped,
	finding.TypeWidened:    finding.Widened,
	finding.TypeNarrowed:   finding.Narrowed,
	finding.SDKTypeChanged: finding.Widened,
}

// retyped notes that the whole type of the site's field has changed.
func (w *walker) retyped(s site, rule finding.RuleID) {
	n := w.note(s, rule)
	n.Change.Statement = finding.Retyping(retypingForms[rule], s.before, s.after)
	n.Cause = finding.RetypingCause(n.Change.Statement)
	if n.retypedIn = w.retypedIn(s, rule); rule == finding.SDKTypeChanged {
		n.in(schema.Go, schema.Java)
	}
	if n.Severity == finding.Breaking || len(n.retypedIn) > 0 && s.direction.IsOutput() {
		w.explain(s.before)
	}
}

func (w *walker) unions(s site, before, after *schema.Type) {
	if !w.judgeRange(s, before, after) && !w.sameMembers(before, after) && w.is(schema.Pulumi) {
		n := w.note(s, finding.ConstraintLoosened).as(finding.Redeclared).from(finding.Type{Type: s.before}).to(finding.Type{Type: s.after})
		if s.direction.IsInput() && w.losesNamedMember(before, after) {
			n.Direction, n.retypedIn = schema.Input, staticallyTyped // An enum's constants are no longer inputs.
		}
	}
	for _, member := range members(before) {
		at := slices.IndexFunc(members(after), func(other *schema.Type) bool { return w.sameType(member, other) })
		switch {
		case at < 0:
		case before.Shape == after.Shape:
			w.types(s, member, after.Members[at])
		default:
			w.joinsOrLeavesUnion(s, member, members(after)[at])
		}
	}
	if before.Shape != schema.Named && after.Shape != schema.Named {
		w.enums(s, before.Enum, after.Enum)
		w.validation(s, before, after)
	}
	if before.Shape == after.Shape {
		w.discriminators(s, before.Discriminator, after.Discriminator)
	}
}

// joinsOrLeavesUnion compares a type with its twin in a union, which holds the rest of its keywords.
func (w *walker) joinsOrLeavesUnion(s site, before, after *schema.Type) {
	if after.Plain && !before.Plain && s.direction.IsInput() {
		w.note(s, finding.PlainEnabled)
	}
	if was, is := before.Innermost(), after.Innermost(); was.Shape == schema.Opaque {
		w.opaque(s, was.Ref, is.Ref)
	}
}

func (w *walker) losesNamedMember(before, after *schema.Type) bool {
	return slices.ContainsFunc(members(before), func(member *schema.Type) bool {
		return member.Shape == schema.Named && !slices.ContainsFunc(members(after), func(other *schema.Type) bool { return w.sameType(member, other) })
	})
}

func members(t *schema.Type) []*schema.Type {
	if t.Shape == schema.Union {
		return t.Members
	}
	return []*schema.Type{t}
}

func (w *walker) sameMembers(a, b *schema.Type) bool {
	lacks := func(t *schema.Type) func(*schema.Type) bool {
		return func(member *schema.Type) bool {
			return !slices.ContainsFunc(members(t), func(other *schema.Type) bool { return w.sameType(member, other) })
		}
	}
	return !slices.ContainsFunc(members(a), lacks(b)) && !slices.ContainsFunc(members(b), lacks(a))
}

// sameType compares shapes and the names of references, but not the fields of objects.
func (w *walker) sameType(a, b *schema.Type) bool {
	switch {
	case a.Shape != b.Shape:
		return false
	case a.Ref != nil:
		return w.sameTarget(a.Ref, b.Ref)
	case a.Elem != nil:
		return w.sameType(a.Elem, b.Elem)
	}
	return a.Shape != schema.Union || w.sameMembers(a, b)
}

func (w *walker) sameTarget(a, b *schema.Reference) bool {
	return a.Kind == b.Kind && a.Package == b.Package && (a.Name == b.Name || w.respelt[a.Name] == b.Name || w.respelt[b.Name] == a.Name)
}

// admits reports whether every value of narrow is a value of wide. Each is read in its own schema.
func (w *walker) admits(wideIn *schema.Schema, wide *schema.Type, narrowIn *schema.Schema, narrow *schema.Type) bool {
	switch {
	case wide.Shape == schema.Any:
		return true
	case narrow.Shape == schema.Union:
		return !slices.ContainsFunc(narrow.Members, func(member *schema.Type) bool { return !w.admits(wideIn, wide, narrowIn, member) })
	case wide.Shape == schema.Union:
		return slices.ContainsFunc(wide.Members, func(member *schema.Type) bool { return w.admits(wideIn, member, narrowIn, narrow) })
	case wide.Ref != nil && narrow.Ref != nil:
		return w.sameTarget(wide.Ref, narrow.Ref)
	case narrow.Shape == schema.Named:
		body := w.bodyIn(narrowIn, narrow)
		return body != nil && body.Elem == nil && body.Shape != schema.Object && w.admits(wideIn, wide, narrowIn, scalarsOf(body))
	case wide.Shape == schema.Named:
		body := w.bodyIn(wideIn, wide)
		return w.isKubernetes() && body != nil && body.Elem == nil && w.admits(wideIn, scalarsOf(body), narrowIn, narrow)
	case wide.Shape == schema.Object && narrow.Shape == schema.Map:
		return len(wide.Fields) == 0 && keepsUnknown(wide)
	case wide.Shape != narrow.Shape:
		return wide.Shape == schema.Number && narrow.Shape == schema.Integer
	}
	return wide.Elem == nil || w.admits(wideIn, wide.Elem, narrowIn, narrow.Elem)
}

// scalarsOf is the body of a named type without what could lead back to that type.
func scalarsOf(body *schema.Type) *schema.Type {
	return &schema.Type{Shape: body.Shape, Members: body.Members}
}

// element is the element of a list or a set, and otherwise the type itself.
func element(t *schema.Type) *schema.Type {
	if t.IsSequence() {
		return t.Elem
	}
	return t
}

func cardinality(after *schema.Type) finding.Form {
	switch {
	case after.IsSequence():
		return finding.SingleToList
	case after.Shape == schema.Object:
		return finding.ListToObject
	}
	return finding.ListToSingle
}
