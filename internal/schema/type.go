package schema

import (
	"cmp"
	"slices"
	"strings"
)

// Shape is the outermost form of a type. Cause IDs are made from these numbers, so their order must not change.
type Shape uint8

// The shapes.
const (
	Any Shape = iota
	String
	Integer
	Number
	Boolean
	List
	Set
	Map
	Tuple
	Object
	Union
	// Named refers to a type of the same schema.
	Named
	// Opaque refers to something whose inside is not compared: a resource, an asset,
	// or a type of another package.
	Opaque
)

// Type is the shape of a value, and the values that it admits.
type Type struct {
	Shape Shape
	// Plain says that a Pulumi input refuses values that are not known yet.
	Plain bool
	// Elem is the element of a list, set or map.
	Elem *Type
	// Fields are an object's, sorted by name.
	Fields []*Field
	// Members are those of a union or a tuple.
	Members []*Type
	// Ref is the target of a Named or Opaque type.
	Ref  *Reference
	Enum []EnumValue
	// Const is the canonical JSON of the only value, if there is one.
	Const         string
	Discriminator *Discriminator
	// Validation is nil outside Kubernetes.
	Validation *Validation
	// Unknown holds the keywords that the loader does not know, as canonical JSON.
	Unknown map[string]string
}

// Reference names the target of a Named or Opaque type.
type Reference struct {
	Kind SubjectKind
	Name string
	// Package and Version are set when the target is in another package.
	Package, Version string
}

// ShortName returns the last part of the name that a reference points to, such as Tag for acme:index:Tag. For a target
// in another package it returns the whole name.
func (r *Reference) ShortName() string {
	if r.Package != "" {
		return r.Name
	}
	lastSeparator := strings.LastIndexAny(r.Name, ":.")
	return r.Name[lastSeparator+1:]
}

// EnumValue is one of the values of an enum.
type EnumValue struct {
	// Value is canonical JSON. Name, where a schema gives one, is the SDK's identifier.
	Value, Name string
	Deprecation Deprecation
}

// InEnum reports whether a value, in canonical JSON, is one of an enum's.
func InEnum(enum []EnumValue, value string) bool {
	return slices.ContainsFunc(enum, func(member EnumValue) bool { return member.Value == value })
}

// Discriminator is the property whose value tells the members of a union apart.
type Discriminator struct {
	Property string
	// Mapping gives the name of the type for each value of the property.
	Mapping map[string]string
}

var scalars = [...]Type{{Shape: Any}, {Shape: String}, {Shape: Integer}, {Shape: Number}, {Shape: Boolean}}

// Scalar returns the unconstrained type of a shape, which must be Any, String, Integer, Number or Boolean. All callers
// share the same value to save memory, so it must not be changed.
func Scalar(shape Shape) *Type { return &scalars[shape] }

// NewObject makes an object type. It sorts fields in place.
func NewObject(fields []*Field) *Type {
	slices.SortFunc(fields, compareFieldNames)
	return &Type{Shape: Object, Fields: fields}
}

// Field finds one of an object's own fields by name, or returns nil.
func (t *Type) Field(name string) *Field {
	at, found := slices.BinarySearchFunc(t.Fields, name, func(f *Field, name string) int { return cmp.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return t.Fields[at]
}

// FieldsAlong lists the field for each name on a path through nested objects, or returns nil if one is missing.
// Unlike the schema's method of this name, it does not look into lists, maps or named types.
func (t *Type) FieldsAlong(path []string) []*Field { return fieldsAlong(t, path, (*Type).Field) }

// IsScalar reports whether the type is a string, a number or a boolean.
func (t *Type) IsScalar() bool { return t.Shape >= String && t.Shape <= Boolean }

// IsSequence reports whether the type is a list or a set.
func (t *Type) IsSequence() bool { return t.Shape == List || t.Shape == Set }

// IsWrittenLike reports whether values of two types have the same form in Terraform's state and configurations, so that
// existing values still fit after a change from one to the other. Lists and sets count as the same, since both are
// written as arrays. The fields of objects are not compared.
func (t *Type) IsWrittenLike(other *Type) bool {
	areBothArrays := t.IsSequence() && other.IsSequence()
	if t.Shape != other.Shape && !areBothArrays {
		return false
	}
	return t.Elem == nil || t.Elem.IsWrittenLike(other.Elem)
}

// HasShapeOf reports whether two types are the same but for the fields of their objects. Unlike IsWrittenLike, it tells
// a list from a set, as an expression that picks an element does.
func (t *Type) HasShapeOf(other *Type) bool {
	return t.Shape == other.Shape && (t.Elem == nil || t.Elem.HasShapeOf(other.Elem))
}

// IsNullable reports whether the API server takes null for the type.
func (t *Type) IsNullable() bool { return t.Validation != nil && t.Validation.Nullable }

// Element returns the type of what a list, a set or a map holds. For any other type it returns that type.
func (t *Type) Element() *Type {
	if t.Elem != nil {
		return t.Elem
	}
	return t
}

// Innermost returns the type with its lists, sets and maps taken off: string, for a map of lists of strings.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// EachNamed calls visit with the name of every type of the same schema that t refers to, in its elements, fields
// and members too. It does not go on into those types.
func (t *Type) EachNamed(visit func(name string)) {
	if t.Shape == Named {
		visit(t.Ref.Name)
	}
	if t.Elem != nil {
		t.Elem.EachNamed(visit)
	}
	for _, field := range t.Fields {
		field.Type.EachNamed(visit)
	}
	for _, member := range t.Members {
		member.EachNamed(visit)
	}
}
