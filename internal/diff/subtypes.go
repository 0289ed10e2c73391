package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// ruleForValues classifies a change of type by the values that each type accepts: type-widened if the new type accepts
// more, as from integer to number, type-narrowed if fewer, and otherwise type-changed. differ is false if both accept
// the same values, ignoring fields, enums and limits.
func (w *walker) ruleForValues(before, after *schema.Type) (rule finding.RuleID, differ bool) {
	was := typeInSchema{before, w.old}
	is := typeInSchema{after, w.new}
	keepsAll := w.admits(is, was)
	addsNone := w.admits(was, is)

	switch {
	case keepsAll && addsNone:
		return "", false
	case keepsAll:
		return finding.TypeWidened, true
	case addsNone:
		return finding.TypeNarrowed, true
	}
	return finding.TypeChanged, true
}

// typeInSchema is a type, with the schema in which its references are looked up.
type typeInSchema struct {
	*schema.Type
	side *schema.Schema
}

// with pairs another type, such as a list's element, with t's schema, so that its references are looked up on the same
// side.
func (t typeInSchema) with(other *schema.Type) typeInSchema { return typeInSchema{other, t.side} }

// admits reports whether every value of narrow is a value of wide, as an integer is one of "number or string".
// It goes by shapes and by the names of references. Fields, enums and limits are compared elsewhere.
func (w *walker) admits(wide, narrow typeInSchema) bool {
	switch {
	case wide.Shape == schema.Any:
		return true
	case narrow.Shape == schema.Union:
		return lists.All(narrow.Members, func(member *schema.Type) bool { return w.admits(wide, narrow.with(member)) })
	case wide.Shape == schema.Union:
		return slices.ContainsFunc(wide.Members, func(member *schema.Type) bool { return w.admits(wide.with(member), narrow) })
	case wide.Ref != nil && narrow.Ref != nil:
		return w.sameTarget(wide.Ref, narrow.Ref)
	case narrow.Shape == schema.Named:
		return w.admitsNamed(wide, narrow)
	case wide.Shape == schema.Named:
		return w.namedAdmits(wide, narrow)
	case wide.Shape == schema.Object && narrow.Shape == schema.Map:
		// Only a free-form Kubernetes object accepts every map.
		return len(wide.Fields) == 0 && keepsUnknownFields(wide.Type)
	case wide.Shape != narrow.Shape:
		return wide.Shape == schema.Number && narrow.Shape == schema.Integer
	}
	return wide.Elem == nil || w.admits(wide.with(wide.Elem), narrow.with(narrow.Elem))
}

// admitsNamed reports whether the type wide accepts every value of a named type, as a string accepts those of an enum
// of strings. That tells a widened type from a changed one. It is always false for a named object or collection.
func (w *walker) admitsNamed(wide, named typeInSchema) bool {
	body := w.definitionIn(named.side, named.Type)
	if body == nil || body.Elem != nil || body.Shape == schema.Object {
		return false
	}
	return w.admits(wide, named.with(bareShape(body)))
}

// namedAdmits reports whether a named type accepts every value of the unnamed type narrow, as Kubernetes' IntOrString
// accepts any string. That tells a widened type from a changed one. It is always false in Pulumi, whose SDKs generate a
// distinct type for each name.
func (w *walker) namedAdmits(named, narrow typeInSchema) bool {
	body := w.definitionIn(named.side, named.Type)
	if !w.describesKubernetesObjects() || body == nil || body.Elem != nil {
		return false
	}
	return w.admits(named.with(bareShape(body)), narrow)
}

// bareShape returns a copy of a named type's definition with only its shape and union members. Its fields and its
// element are left out because they could refer back to the type, and a recursive comparison would never end.
func bareShape(body *schema.Type) *schema.Type {
	return &schema.Type{Shape: body.Shape, Members: body.Members}
}

// sameType reports whether two types have the same shapes and refer to the same things. It does not look at the fields
// of objects.
func (w *walker) sameType(a, b *schema.Type) bool {
	switch {
	case a.Shape != b.Shape:
		return false
	case a.Ref != nil:
		return w.sameTarget(a.Ref, b.Ref)
	case a.Elem != nil:
		return w.sameType(a.Elem, b.Elem)
	case a.Shape == schema.Union:
		return w.sameAlternatives(a, b)
	}
	return true
}

// sameTarget reports whether two references, one from each side, name the same type or resource. It ignores the version
// of an external package, and the changes of Pulumi tokens in w.respelt, which are invisible in the SDKs.
func (w *walker) sameTarget(a, b *schema.Reference) bool {
	if a.Kind != b.Kind || a.Package != b.Package {
		return false
	}
	return a.Name == b.Name || w.respelt[a.Name] == b.Name || w.respelt[b.Name] == a.Name
}
