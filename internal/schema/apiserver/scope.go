package apiserver

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// scope is the rules of one field of a CRD, with as much of the field's schema as decides whether they compile, and what
// they cost. Leaving the rest out makes compiling faster, and gives the same scope again after an edit to other fields.
type scope struct {
	Rules v1.ValidationRules
	Self  *scopeType
}

// scopeType is the type of a value that a rule can see.
type scopeType struct {
	Type, Format  string `json:",omitzero"`
	IsIntOrString bool   `json:",omitzero"`
	// IsResource says that the value is a whole Kubernetes object, whose rules can also read its kind and its name.
	IsResource bool `json:",omitzero"`

	MaxLength, MaxItems, MaxProperties *int64                  `json:",omitzero"`
	Enum                               []structuralschema.JSON `json:",omitzero"`

	// Demanded names the fields that each object has to write out. They decide how many objects fit into a request.
	Demanded      []string              `json:",omitzero"`
	Fields        map[string]*scopeType `json:",omitzero"`
	Items, Values *scopeType            `json:",omitzero"`
}

// identifier matches each word of a CEL expression that could be the name of a field.
var identifier = lazyregexp.New(`[A-Za-z_]\w*`)

// scopeOf returns what is needed to compile the CEL rules that stand on one schema: the rules, and the type of their
// self, cut down to the fields that they may name and those that count for their cost. isRoot says that the schema is
// that of a whole object.
func scopeOf(schema *apiextensions.JSONSchemaProps, isRoot bool) scope {
	// These five fields are always kept. If an object's schema lacks any of them, the server compiles the rules against
	// a standard type for metadata, and the schema's own limits on metadata.name would be lost.
	isNamed := map[string]bool{"apiVersion": true, "kind": true, "metadata": true, "name": true, "generateName": true}
	var rules v1.ValidationRules
	for _, rule := range schema.XValidations {
		rules = append(rules, v1.ValidationRule{
			Rule: rule.Rule, MessageExpression: rule.MessageExpression, OptionalOldSelf: rule.OptionalOldSelf,
		})
		for _, word := range identifier.FindAllString(rule.Rule+" "+rule.MessageExpression, -1) {
			unescaped := FieldName(word) // A rule writes max-size as max__dash__size.
			isNamed[unescaped] = true
		}
	}

	self := scopeTypeOf(schema, isNamed)
	self.IsResource = self.IsResource || isRoot
	return scope{Rules: rules, Self: self}
}

// scopeTypeOf returns a schema's type as far as it matters for compiling CEL rules. It keeps only the fields whose
// names the rules have (isNamed), and those that are required and have no default. The latter set an object's least
// size, from which the server estimates how many fit into a request.
func scopeTypeOf(schema *apiextensions.JSONSchemaProps, isNamed map[string]bool) *scopeType {
	t := &scopeType{
		Type:          schema.Type,
		Format:        schema.Format,
		IsIntOrString: schema.XIntOrString,
		IsResource:    schema.XEmbeddedResource,
		MaxLength:     schema.MaxLength,
		MaxItems:      schema.MaxItems,
		MaxProperties: schema.MaxProperties,
		Fields:        map[string]*scopeType{},
	}
	for _, value := range schema.Enum {
		t.Enum = append(t.Enum, structuralschema.JSON{Object: value})
	}

	for _, name := range schema.Required {
		if field, isDeclared := schema.Properties[name]; isDeclared && field.Default == nil {
			t.Demanded = append(t.Demanded, name)
		}
	}
	for name := range schema.Properties {
		if isNamed[name] || slices.Contains(t.Demanded, name) {
			t.Fields[name] = scopeTypeOf(new(schema.Properties[name]), isNamed)
		}
	}

	if items := schema.Items; items != nil && items.Schema != nil {
		t.Items = scopeTypeOf(items.Schema, isNamed)
	}
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		t.Values = scopeTypeOf(values.Schema, isNamed)
	}
	return t
}

// schemaIn returns a field's type and CEL rules as a schema that the server's compiler takes. It leaves out the
// settings and limits that a Kubernetes release does not know yet, so that the rules compile as they do there.
func (s scope) schemaIn(release kuberelease.Release) *structuralschema.Structural {
	schema := s.Self.schemaIn(release)
	for _, rule := range s.Rules {
		if release < firstWithMessageExpressions {
			rule.MessageExpression = ""
		}
		if release < firstWithOptionalOldSelf {
			rule.OptionalOldSelf = nil
		}
		schema.XValidations = append(schema.XValidations, rule)
	}
	return schema
}

// schemaIn returns the type as a schema, with only the limits by which a Kubernetes release estimates costs.
func (t *scopeType) schemaIn(release kuberelease.Release) *structuralschema.Structural {
	limits := &structuralschema.ValueValidation{
		Format:        t.Format,
		MaxItems:      t.MaxItems,
		MaxProperties: t.MaxProperties,
		Required:      t.Demanded,
	}
	if !t.IsIntOrString || release >= firstSizingIntOrString {
		limits.MaxLength = t.MaxLength
	}
	if release >= firstSizingEnums {
		limits.Enum = t.Enum
	}

	schema := &structuralschema.Structural{
		Generic:         structuralschema.Generic{Type: t.Type},
		Extensions:      structuralschema.Extensions{XIntOrString: t.IsIntOrString, XEmbeddedResource: t.IsResource},
		ValueValidation: limits,
		Properties:      map[string]structuralschema.Structural{},
	}
	for name, field := range t.Fields {
		schema.Properties[name] = *field.schemaIn(release)
	}
	if t.Items != nil {
		schema.Items = t.Items.schemaIn(release)
	}
	if t.Values != nil {
		schema.AdditionalProperties = &structuralschema.StructuralOrBool{Bool: true, Structural: t.Values.schemaIn(release)}
	}

	if t.IsResource && release < firstSizingNames {
		return withUnsizedName(schema)
	}
	return schema
}

// withUnsizedName has the cost of CEL rules estimated as in the Kubernetes releases that know no limit on the length of
// an object's name. It adds apiVersion, kind and metadata to a whole object's schema as the server would, but with the
// names in the metadata as plain strings. A schema that declares all those fields itself stays as it is.
func withUnsizedName(schema *structuralschema.Structural) *structuralschema.Structural {
	completed := model.WithTypeAndObjectMeta(schema)
	if completed == schema {
		return schema
	}

	names := completed.Properties["metadata"].Properties
	for name := range names {
		names[name] = structuralschema.Structural{Generic: structuralschema.Generic{Type: "string"}}
	}
	return completed
}
