package apiserver

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// schemaNode is one schema in a CRD: that of a version, a field, or the items or values of one.
type schemaNode struct {
	schema *apiextensions.JSONSchemaProps
	// path is where the CRD has it, as the server names that.
	path *field.Path
	// context knows how many values the lists and maps around it allow.
	context *validation.CELSchemaContext
	isRoot  bool
}

// schemas returns the schema of each of the CRD's versions, or only one if they all have the same.
func (c *CRD) schemas() []schemaNode {
	var roots []schemaNode
	add := func(holder *apiextensions.CustomResourceValidation, path *field.Path) {
		if holder != nil && holder.OpenAPIV3Schema != nil {
			root := holder.OpenAPIV3Schema
			context := validation.RootCELContext(root)
			roots = append(roots, schemaNode{schema: root, path: path.Child("openAPIV3Schema"), context: context, isRoot: true})
		}
	}

	spec := field.NewPath("spec")
	// The server's internal form of a CRD has a schema that all versions share here, and not in each version.
	add(c.submitted.Spec.Validation, spec.Child("validation"))
	for i, version := range c.submitted.Spec.Versions {
		add(version.Schema, spec.Child("versions").Index(i).Child("schema"))
	}
	return roots
}

// walk visits the node and every schema inside it, with fields in the order of their names.
func (n schemaNode) walk(visit func(schemaNode)) {
	visit(n)

	for _, name := range slices.Sorted(maps.Keys(n.schema.Properties)) {
		property := new(n.schema.Properties[name])
		context := n.context.ChildPropertyContext(property, name)
		schemaNode{schema: property, path: n.path.Child("properties").Key(name), context: context}.walk(visit)
	}
	if items := n.schema.Items; items != nil && items.Schema != nil {
		context := n.context.ChildItemsContext(items.Schema)
		schemaNode{schema: items.Schema, path: n.path.Child("items"), context: context}.walk(visit)
	}
	if values := n.schema.AdditionalProperties; values != nil && values.Schema != nil {
		context := n.context.ChildAdditionalPropertiesContext(values.Schema)
		schemaNode{schema: values.Schema, path: n.path.Child("additionalProperties"), context: context}.walk(visit)
	}
}
