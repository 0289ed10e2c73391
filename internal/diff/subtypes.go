package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// ruleForValues gives the rule for a type that takes more values than it did, fewer, or others. From integer to number
// is type-widened, for example. It reports false if both types take the same values, as far as their shapes tell.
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

// with is another type of the same schema, such as the element of a list.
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
		return len(wide.Fields) == 0 && keepsUnknownFields(wide.Type)
	case wide.Shape != narrow.Shape:
		return wide.Shape == schema.Number && narrow.Shape == schema.Integer
	}
	return wide.Elem == nil || w.admits(wide.with(wide.Elem), narrow.with(narrow.Elem))
}

// admitsNamed reports whether a type takes every value of a named type, as a string does those of an enum of strings.
// It is never so for a named object or collection.
func (w *walker) admitsNamed(wide, named typeInSchema) bool {
	body := w.definitionIn(named.side, named.Type)
	if body == nil || body.Elem != nil || body.Shape == schema.Object {
		return false
	}
	return w.admits(wide, named.with(bareShape(body)))
}

// namedAdmits reports whether a named type takes every value of one that has no name, as Kubernetes' IntOrString takes
// a string. It is never so in Pulumi, whose SDKs make a type of their own for each name.
func (w *walker) namedAdmits(named, narrow typeInSchema) bool {
	body := w.definitionIn(named.side, named.Type)
	if !w.isSpecOrCRD() || body == nil || body.Elem != nil {
		return false
	}
	return w.admits(named.with(bareShape(body)), narrow)
}

// bareShape is a named type's definition without its fields or its element, which could lead back to that type.
func bareShape(body *schema.Type) *schema.Type {
	return &schema.Type{Shape: body.Shape, Members: body.Members}
}

// sameType reports whether two types have the same shapes and refer to the same things. It does not look at the fields of objects.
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

// sameTarget reports whether two references, one from each side, lead to the same thing.
// The version of another package does not count, and neither does a new spelling of a token that the SDKs do not show.
func (w *walker) sameTarget(a, b *schema.Reference) bool {
	if a.Kind != b.Kind || a.Package != b.Package {
		return false
	}
	return a.Name == b.Name || w.respelt[a.Name] == b.Name || w.respelt[b.Name] == a.Name
}
