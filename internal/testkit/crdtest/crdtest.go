// Package crdtest writes small CRDs for tests.
package crdtest

import (
	"fmt"
	"strings"
)

// YAML returns a CRD for a kind in the group acme.example. It has one version, v1, with the given fields as strings.
func YAML(kind string, fields ...string) string {
	properties := make([]string, len(fields))
	for i, name := range fields {
		properties[i] = fmt.Sprintf("%q: {type: string}", name)
	}
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[1]ss.acme.example
spec:
  group: acme.example
  scope: Namespaced
  names: {kind: %[2]s, plural: %[1]ss}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {%[3]s}
`, strings.ToLower(kind), kind, strings.Join(properties, ", "))
}
