// Package crdedit has edits to the validation of a CRD, for the tests of package decide. Some are written out, and some are
// random. The unit tests judge them with the API server's code, and the end-to-end tests with a real server.
package crdedit

import (
	"cmp"
	"fmt"

	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Edit is a change to the only version of the CRD of the kind Queue.
type Edit struct {
	Name string
	// Old and New are the two schemas of the whole object, in YAML.
	Old, New string
	// Subresources are those of both releases, in YAML.
	Subresources string
}

// Group is the API group that the CRDs have, unless a test needs one for each.
const Group = "example.com"

// CRDs returns the two releases of the CRD in an API group, as JSON.
func (e Edit) CRDs(group string) (before, after []byte, err error) {
	before, err = e.crdWith(group, e.Old)
	if err != nil {
		return nil, nil, err
	}
	after, err = e.crdWith(group, e.New)
	return before, after, err
}

// crdWith returns the CRD with one of the two schemas.
func (e Edit) crdWith(group, schema string) ([]byte, error) {
	return yaml.YAMLToJSON(fmt.Appendf(nil, `{
		apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: queues.%[1]s},
		spec: {group: %[1]s, scope: Namespaced, names: {kind: Queue, plural: queues}, versions: [
			{name: v1, served: true, storage: true, subresources: %[2]s, schema: {openAPIV3Schema: %[3]s}}]}}`,
		group, cmp.Or(e.Subresources, "{}"), schema))
}

// Findings compares the two releases of the CRD in an API group.
func (e Edit) Findings(group string) ([]finding.Finding, error) {
	before, after, err := e.CRDs(group)
	if err != nil {
		return nil, err
	}
	result, err := compare.Sets(SetOf(before), SetOf(after))
	return result.Findings, err
}

// SetOf returns a source that holds one CRD.
func SetOf(crd []byte) source.Set {
	const name = "crd.json"
	return source.Set{Name: name, Files: []source.File{{Name: name, Path: name, Data: crd}}}
}
