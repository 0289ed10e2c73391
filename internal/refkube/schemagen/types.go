package schemagen

import (
	"cmp"
	"fmt"
	"strings"

	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/refkube"
	"github.com/schemarelease/schemarelease/internal/schema"
)

var (
	stringType  = pschema.TypeSpec{Type: "string"}
	integerType = pschema.TypeSpec{Type: "integer"}
	booleanType = pschema.TypeSpec{Type: "boolean"}
	anyType     = pschema.TypeSpec{Ref: "pulumi.json#/Any"}
)

func listOf(item pschema.TypeSpec) pschema.TypeSpec {
	return pschema.TypeSpec{Type: "array", Items: &item}
}

func mapOf(value pschema.TypeSpec) pschema.TypeSpec {
	return pschema.TypeSpec{Type: "object", AdditionalProperties: &value}
}

func refTo(token string) pschema.TypeSpec { return pschema.TypeSpec{Ref: "#/types/" + token} }

func (g *generator) objectType(from *schema.Type) pschema.ObjectTypeSpec {
	object := pschema.ObjectTypeSpec{Type: "object", Properties: map[string]pschema.PropertySpec{}}
	for _, field := range from.Fields {
		// The provider neither sends nor records these.
		if field.Name == "managedFields" {
			continue
		}
		object.Properties[field.Name] = pschema.PropertySpec{TypeSpec: g.typeOf(field.Type)}
		if field.Required != schema.NoDirection {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}

func (g *generator) typeOf(from *schema.Type) pschema.TypeSpec {
	switch from.Shape {
	case schema.String, schema.Integer, schema.Number, schema.Boolean:
		return pschema.TypeSpec{Type: from.String()}
	case schema.List:
		return listOf(g.typeOf(from.Elem))
	case schema.Map:
		return mapOf(g.typeOf(from.Elem))
	case schema.Union:
		var union pschema.TypeSpec
		for _, member := range from.Members {
			union.OneOf = append(union.OneOf, g.typeOf(member))
		}
		return union
	case schema.Named:
		return g.named(from.Ref.Name)
	}
	return anyType
}

// named gives a definition with fields a type of its own, and inlines any other, such as Quantity.
func (g *generator) named(name string) pschema.TypeSpec {
	definition := g.definition(name)
	if len(definition.Fields) == 0 {
		return g.typeOf(definition)
	}
	parts := strings.Split(name, ".")
	if len(parts) < 3 {
		g.err = cmp.Or(g.err, fmt.Errorf("the definition %s is not named GROUP.VERSION.NAME", name))
		return anyType
	}
	group, version, short := parts[len(parts)-3], parts[len(parts)-2], parts[len(parts)-1]
	for _, full := range groupOf {
		if strings.HasPrefix(full, group+".") {
			group = full
		}
	}
	token := fmt.Sprintf("%s:%s/%s:%s", refkube.Name, group, version, short)
	if _, done := g.pkg.Types[token]; !done {
		g.pkg.Types[token] = pschema.ComplexTypeSpec{} // A type may refer to itself.
		g.pkg.Types[token] = pschema.ComplexTypeSpec{ObjectTypeSpec: g.objectType(definition)}
	}
	return refTo(token)
}
