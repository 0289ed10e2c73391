package schema

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Field is a property, an attribute or a nested block.
type Field struct {
	Name string
	Type *Type
	// At is the field's place inside its entry.
	At *document.Place
	// Description is kept only in Kubernetes. There it tells the copies of one embedded field from others of its name.
	Description string
	// Default is canonical JSON, and empty when there is none.
	Default     string
	Deprecation Deprecation
	// Required holds the directions in which the field is always present.
	Required Direction
	// Demand is set where a CEL rule, and not the schema's "required" list, is what requires the field.
	Demand *Demand
	// Secret is Pulumi's secret and Terraform's sensitive.
	Secret bool
	// Pulumi is nil for a property that has none of its settings, as most have not.
	Pulumi    *PulumiField
	Terraform TerraformField
}

// compareFieldNames orders fields by name. An object keeps its fields in this order, so that they can be found by
// binary search.
func compareFieldNames(a, b *Field) int { return cmp.Compare(a.Name, b.Name) }

// SortFields sorts an object's fields by name in place, as Type.Fields requires, and returns them. If two have the same
// name, it records an error in cursor, which must be the one that read them.
func SortFields(fields []*Field, cursor *document.Cursor) []*Field {
	slices.SortFunc(fields, compareFieldNames)
	for i := 1; i < len(fields); i++ {
		if fields[i].Name == fields[i-1].Name {
			cursor.Fail(fields[i].At, "the key %q appears twice", fields[i].Name)
		}
	}
	return fields
}

// Demand is a CEL rule that does nothing but require a field, such as has(self.name).
type Demand struct {
	// Unless lists the conditions under which an object may do without the field.
	Unless []string
	// Rule is the rule, and Owner the object that has it. Depth is how many names lead from that object to the field.
	Rule  CELRule
	Owner *Type
	Depth int
}

// PulumiField holds what only Pulumi properties have.
type PulumiField struct {
	Replacement Replacement
	// OtherwiseInNode holds the directions in which the Node.js SDK has the opposite of the field's Required.
	// A schema can give that SDK its own lists of required properties.
	OtherwiseInNode Direction
	// Environment lists the variables that supply a default.
	Environment []string
	// CSharpName overrides the property's name in the .NET SDK.
	CSharpName string
}

// Replacement says who replaces a Pulumi resource when a property changes.
type Replacement uint8

// The sources of replacement.
const (
	NoReplacement Replacement = iota
	// ByProvider is willReplaceOnChanges, which only describes what the provider does.
	ByProvider
	// BySDK is replaceOnChanges, which makes the SDKs ask for the replacement.
	BySDK
)

// EnsurePulumi returns the field's Pulumi settings for a loader to fill in. It adds empty ones if the field has none.
func (f *Field) EnsurePulumi() *PulumiField {
	if f.Pulumi == nil {
		f.Pulumi = &PulumiField{}
	}
	return f.Pulumi
}

// RequiredIn reports whether a field is required in one language's Pulumi SDK, as an input or as an output. Only
// Node.js can differ from the other SDKs, because a schema may give it separate lists of required properties.
func (f *Field) RequiredIn(language Language, direction Direction) bool {
	isRequired := f.Required.Includes(direction)
	if language == NodeJS && f.Pulumi != nil && f.Pulumi.OtherwiseInNode.Includes(direction) {
		return !isRequired
	}
	return isRequired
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

// TakesBlocksIn reports whether Terraform lets a field be written as blocks, given the type of the whole resource.
// For compatibility with SDKv2 it allows that for an attribute that is a list or a set of objects, but only in a
// resource that has no attribute with a nested type.
func (f *Field) TakesBlocksIn(resource *Type) bool {
	if f.Terraform.Syntax == Block {
		return true
	}
	return f.Type.IsSequence() && f.Type.Elem.Shape == Object && !hasNestedType(resource)
}

// hasNestedType reports whether a Terraform block, or any block inside it, has an attribute with a nested type. That
// shows that the resource is not built on SDKv2. The fields of a nested type have attribute syntax, while those of a
// plain object type have the syntax Member.
func hasNestedType(block *Type) bool {
	return slices.ContainsFunc(block.Fields, func(field *Field) bool {
		inner := field.Type.Innermost()
		if field.Terraform.Syntax == Block {
			return hasNestedType(inner)
		}
		return len(inner.Fields) > 0 && inner.Fields[0].Terraform.Syntax != Member
	})
}

// Syntax is how a Terraform field is written.
type Syntax uint8

// The syntaxes. A Member is part of an object type, and has no flags of its own.
const (
	Member Syntax = iota
	Attribute
	Block
)
