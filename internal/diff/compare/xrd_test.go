package compare_test

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Only a v1beta1 CRD can give all its versions one schema, in spec.validation. An XRD that tries it cannot be installed.
func TestAnXRDWithItsSchemaAtTheTopIsRefused(t *testing.T) {
	const head = `apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xqueues.example.com}
spec:
  group: example.com
  names: {kind: XQueue, plural: xqueues}
`
	const sound = head + "  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]\n"
	const atTheTop = head + "  validation: {openAPIV3Schema: {type: object}}\n"

	for name, versions := range map[string]string{
		"no schema":       "  versions: [{name: v1, served: true, referenceable: true}]\n",
		"an empty schema": "  versions: [{name: v1, served: true, referenceable: true, schema: {}}]\n",
	} {
		t.Run(name, func(t *testing.T) {
			result, err := compare.Sets(setOf("old", sound), setOf("new", atTheTop+versions))
			if err != nil {
				t.Fatal(err)
			}
			expectCount(t, named(result, finding.CRDRefused), 1)
		})
	}
}
