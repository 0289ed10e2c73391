package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Shape is the outermost form of a type.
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
	Ref     *Reference
	Enum    []EnumValue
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

// ShortName is the last part of the target's name, or the whole of it for a target in another package.
func (r *Reference) ShortName() string {
	if r.Package != "" {
		return r.Name
	}
	return r.Name[strings.LastIndexAny(r.Name, ":.")+1:]
}

// EnumValue is one of the values of an enum.
type EnumValue struct {
	// Value is canonical JSON. Name, where a schema gives one, is the SDK's identifier.
	Value, Name string
	Deprecation Deprecation
}

// InEnum reports whether one of an enum's members has a value.
func InEnum(enum []EnumValue, value string) bool {
	return slices.ContainsFunc(enum, func(member EnumValue) bool { return member.Value == value })
}

// Discriminator tells the members of a union apart.
type Discriminator struct {
	Property string
	// Mapping gives the name of the type for each value of the property.
	Mapping map[string]string
}

var scalars = [...]Type{{Shape: Any}, {Shape: String}, {Shape: Integer}, {Shape: Number}, {Shape: Boolean}}

// Scalar is the bare type of a shape from Any to Boolean. It is shared, and must not be changed.
func Scalar(shape Shape) *Type { return &scalars[shape] }

func byName(a, b *Field) int { return cmp.Compare(a.Name, b.Name) }

// NewObject makes an object type. It sorts fields in place.
func NewObject(fields []*Field) *Type {
	slices.SortFunc(fields, byName)
	return &Type{Shape: Object, Fields: fields}
}

// SortFields sorts fields in place, and fails the cursor that read them if two have one name.
func SortFields(fields []*Field, cursor *document.Cursor) []*Field {
	slices.SortFunc(fields, byName)
	for i := 1; i < len(fields); i++ {
		if fields[i].Name == fields[i-1].Name {
			cursor.Fail(fields[i].At, "the key %q appears twice", fields[i].Name)
		}
	}
	return fields
}

// Field finds a field by name, or gives nil.
func (t *Type) Field(name string) *Field {
	at, found := slices.BinarySearchFunc(t.Fields, name, func(f *Field, name string) int { return cmp.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return t.Fields[at]
}

// Way lists the fields on a path through objects, or gives nil if one is missing.
func (t *Type) Way(path []string) []*Field {
	way := make([]*Field, len(path))
	for i, name := range path {
		if way[i] = t.Field(name); way[i] == nil {
			return nil
		}
		t = way[i].Type
	}
	return way
}

// IsScalar reports whether the type is a string, a number or a boolean.
func (t *Type) IsScalar() bool { return t.Shape >= String && t.Shape <= Boolean }

// IsSequence reports whether the type is a list or a set.
func (t *Type) IsSequence() bool { return t.Shape == List || t.Shape == Set }

// IsWrittenLike reports whether Terraform's state and configurations write values of two types the same way,
// the fields of objects aside. Lists and sets are both arrays there.
func (t *Type) IsWrittenLike(other *Type) bool {
	if t.Shape != other.Shape && (!t.IsSequence() || !other.IsSequence()) {
		return false
	}
	return t.Elem == nil || t.Elem.IsWrittenLike(other.Elem)
}

// IsNullable reports whether the API server takes null for the type.
func (t *Type) IsNullable() bool { return t.Validation != nil && t.Validation.Nullable }

// Innermost is the type with its lists, sets and maps taken off.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// EachNamed calls visit with the name of every type of the same schema that t refers to.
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

// Field is a property, an attribute or a nested block.
type Field struct {
	Name string
	Type *Type
	// At is the field's place inside its entry.
	At *document.Place
	// Description is kept only in Kubernetes, where it tells the copies of an embedded field from its namesakes.
	Description string
	// Default is canonical JSON, and empty when there is none.
	Default     string
	Deprecation Deprecation
	// Required holds the directions in which the field is always present.
	Required Direction
	// Demand is set where a CEL rule is what requires the field.
	Demand *Demand
	// Secret is Pulumi's secret and Terraform's sensitive.
	Secret    bool
	Pulumi    *PulumiField
	Terraform TerraformField
}

// Demand is a CEL rule that does nothing but require a field.
type Demand struct {
	// Unless lists the conditions that excuse an object.
	Unless []string
}

// IsAlwaysThere reports whether every object that the API server has accepted has the field.
func (f *Field) IsAlwaysThere() bool {
	return f.Default != "" || f.Required.IsInput() && (f.Demand == nil || len(f.Demand.Unless) == 0)
}

// PulumiField holds what only Pulumi properties have.
type PulumiField struct {
	Replacement Replacement
	// OtherwiseInNode holds the directions in which the Node.js SDK has the opposite of Required.
	OtherwiseInNode Direction
	// Environment lists the variables that supply a default.
	Environment []string
	// CSharpName overrides the property's name in the .NET SDK.
	CSharpName string
}

// Replacement says who replaces a resource when a property changes.
type Replacement uint8

// The provider's replacement is only described by the schema. The SDKs' is caused by it.
const (
	NoReplacement Replacement = iota
	ByProvider
	BySDK
)

// Extras is what only Pulumi properties have, made ready to be changed.
func (f *Field) Extras() *PulumiField {
	if f.Pulumi == nil {
		f.Pulumi = &PulumiField{}
	}
	return f.Pulumi
}

// RequiredIn reports whether the field is always present in one direction, in one language's SDK.
func (f *Field) RequiredIn(language Language, direction Direction) bool {
	return f.Required.Includes(direction) != (language == NodeJS && f.Pulumi != nil && f.Pulumi.OtherwiseInNode.Includes(direction))
}

// TerraformField holds what only Terraform attributes and blocks have.
type TerraformField struct {
	Syntax    Syntax
	ReadOnly  bool
	Computed  bool
	WriteOnly bool
	// LikeInjectedID says that the attribute is declared just as the id that SDKv2 adds by itself.
	LikeInjectedID bool
	// Group marks a single block that is never null.
	Group bool
	// MaxItems is 0 when there is no limit.
	MinItems, MaxItems uint64
}

// Syntax is how a Terraform field is written.
type Syntax uint8

// The syntaxes. A Member is part of an object type, and has no flags of its own.
const (
	Member Syntax = iota
	Attribute
	Block
)

// Validation is what the API server checks and how it merges, beyond a type's shape.
type Validation struct {
	// Bounds maps keywords such as maxLength to their values.
	Bounds                             map[string]float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MultipleOf                         float64
	Pattern, Format                    string
	Nullable, UniqueItems              bool
	PreserveUnknown, EmbeddedResource  bool
	// ElementDefault is the canonical JSON of the default for the items of a list or the values of a map.
	ElementDefault string
	// Branches maps allOf, anyOf, oneOf and not to the canonical JSON of their branches.
	Branches map[string][]string
	Rules    []CELRule
	Merge    Merge
}

// CELRule is one of x-kubernetes-validations.
type CELRule struct {
	Rule            string `json:"rule"`
	Message         string `json:"message"`
	OptionalOldSelf bool   `json:"optionalOldSelf"`
}

// Merge holds the effective settings for server-side apply and strategic merge.
type Merge struct {
	ListType, MapKeys, MapType, PatchStrategy, PatchKey string
}
