package apiserver

import v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

// Composite holds the settings that Crossplane works out when it makes a CRD from a CompositeResourceDefinition (XRD).
type Composite struct {
	// Scope is Namespaced or Cluster.
	Scope string
	// Storage says of each version, in the manifest's order, whether it is the storage version.
	Storage []bool
}

// applyTo edits the spec of a Crossplane CompositeResourceDefinition (XRD), decoded as if it were a CRD's, into the
// spec of the CRD that Crossplane generates from it, so that the API server's code can validate that CRD.
func (c *Composite) applyTo(spec *v1.CustomResourceDefinitionSpec) {
	spec.Scope = v1.ResourceScope(c.Scope)
	for i := range spec.Versions {
		version := &spec.Versions[i]
		version.Storage = c.Storage[i]

		// A version without a schema stays so, and the server then refuses the CRD for it.
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			version.Schema.OpenAPIV3Schema = new(compositeSchema(*version.Schema.OpenAPIV3Schema))
		}
	}
}

// compositeSchema returns the schema of the CRD that Crossplane generates from a CompositeResourceDefinition with the
// given schema. Crossplane copies only the spec and status properties, and makes both of them objects.
func compositeSchema(written v1.JSONSchemaProps) v1.JSONSchemaProps {
	root := v1.JSONSchemaProps{Type: "object", Properties: map[string]v1.JSONSchemaProps{}}
	for _, name := range []string{"spec", "status"} {
		part := written.Properties[name]
		part.Type = "object"
		root.Properties[name] = part
	}
	return root
}
