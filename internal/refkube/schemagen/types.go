package schemagen

import (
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

// listOf returns the Pulumi type of a list of items.
func listOf(item pschema.TypeSpec) pschema.TypeSpec {
	return pschema.TypeSpec{Type: "array", Items: &item}
}

// mapOf returns the Pulumi type of a map from strings to values.
func mapOf(value pschema.TypeSpec) pschema.TypeSpec {
	return pschema.TypeSpec{Type: "object", AdditionalProperties: &value}
}

// refTo returns the Pulumi type that refers to one of the package's own named types.
func refTo(token string) pschema.TypeSpec { return pschema.TypeSpec{Ref: "#/types/" + token} }

// objectType converts a Kubernetes definition that has fields to a Pulumi object type.
func (g *generator) objectType(from *schema.Type) pschema.ObjectTypeSpec {
	object := pschema.ObjectTypeSpec{Type: "object", Properties: map[string]pschema.PropertySpec{}}
	for _, field := range from.Fields {
		// refkube strips managedFields from every object, so the schema leaves the field out.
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

// scalarNames has Pulumi's name for each scalar type.
var scalarNames = map[schema.Shape]string{schema.String: "string", schema.Integer: "integer", schema.Number: "number", schema.Boolean: "boolean"}

// typeOf converts the type of a Kubernetes field to a Pulumi type, and adds the named types that it needs to the package.
func (g *generator) typeOf(from *schema.Type) pschema.TypeSpec {
	switch from.Shape {
	case schema.String, schema.Integer, schema.Number, schema.Boolean:
		return pschema.TypeSpec{Type: scalarNames[from.Shape]}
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
		return g.namedType(from.Ref.Name)
	}
	return anyType
}

// namedType returns the Pulumi type for a reference to a Kubernetes definition. A definition with fields is added
// to the package as a type of its own, once. Any other, such as Quantity, is inlined.
func (g *generator) namedType(name string) pschema.TypeSpec {
	definition := g.definition(name)
	if len(definition.Fields) == 0 {
		return g.typeOf(definition)
	}
	token, err := typeToken(name)
	if err != nil {
		g.fail(err)
		return anyType
	}

	if _, added := g.pkg.Types[token]; !added {
		g.pkg.Types[token] = pschema.ComplexTypeSpec{} // This ends the recursion of a type that refers to itself.
		g.pkg.Types[token] = pschema.ComplexTypeSpec{ObjectTypeSpec: g.objectType(definition)}
	}
	return refTo(token)
}

// typeToken returns the Pulumi token for a Kubernetes definition. A definition's name has only the first word of its
// group, so io.k8s.api.networking.v1.IngressSpec gives refkube:networking.k8s.io/v1:IngressSpec.
func typeToken(definitionName string) (string, error) {
	parts := strings.Split(definitionName, ".")
	if len(parts) < 3 {
		return "", fmt.Errorf("the definition %s is not named GROUP.VERSION.NAME", definitionName)
	}
	parts = parts[len(parts)-3:]
	group := parts[0]
	version := parts[1]
	name := parts[2]

	for _, fullGroup := range groupOf {
		if strings.HasPrefix(fullGroup, group+".") {
			group = fullGroup
		}
	}
	return fmt.Sprintf("%s:%s/%s:%s", refkube.Name, group, version, name), nil
}
