// Package kube loads Kubernetes OpenAPI specs and CustomResourceDefinitions.
package kube

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// gvkKey is the extension by which a definition or an operation names the kinds that it is about.
const gvkKey = "x-kubernetes-group-version-kind"

// Descends reports whether document.Parse should list the members of the object at a path of keys in an OpenAPI spec,
// instead of leaving it as raw bytes. The loader needs that for the definitions, which v3 keeps in components.schemas,
// and for the API paths, down to the keys of each operation.
func Descends(path []string) bool {
	switch path[0] {
	case "definitions":
		return len(path) == 1
	case "paths":
		return len(path) <= 3
	case "components":
		return len(path) == 1 || len(path) == 2 && path[1] == "schemas"
	}
	return false
}

// isV3 reports whether a spec is OpenAPI v3. In v2, the key that gives the version is "swagger".
func isV3(root document.Node) bool { return root.Get("openapi").Exists() }

// definitionsOf returns the named types of an OpenAPI spec, of either version.
func definitionsOf(root document.Node) []document.Node {
	if isV3(root) {
		return root.Get("components", "schemas").Members
	}
	return root.Get("definitions").Members
}

// RecognisesSpec reports whether a document is an OpenAPI spec that defines Kubernetes kinds.
func RecognisesSpec(root document.Node) bool {
	return slices.ContainsFunc(definitionsOf(root), func(definition document.Node) bool {
		return bytes.Contains(definition.Raw, []byte(gvkKey))
	})
}

// LoadSpec indexes the definitions and the served kinds of a Kubernetes OpenAPI spec.
// That is either one v2 document, or any number of v3 documents, since v3 has one for each API group.
func LoadSpec(documents []document.Node) (*schema.Schema, error) {
	loaded := &schema.Schema{Format: schema.Kubernetes, Entries: map[schema.Key]*schema.Entry{}, Resolve: resolveReference}
	loaded.Spec.DefinitionsOnly = true // This holds until a document with API paths is found.

	for i, root := range documents {
		version := 2
		if isV3(root) {
			version = 3
		}
		if i > 0 && (version == 2 || loaded.Spec.OpenAPI == 2) {
			return nil, root.Errorf("this is a second Kubernetes spec, and only OpenAPI v3 documents can be read together")
		}

		loaded.Spec.OpenAPI = version
		// The specs in Kubernetes' source tree have this version, whereas a running server gives its own.
		loaded.Spec.CheckedIn = root.Get("info").Open().Get("version").Text() == "unversioned"
		if len(root.Get("paths").Members) > 0 {
			loaded.Spec.DefinitionsOnly = false
		}

		if err := addDefinitions(loaded, root); err != nil {
			return nil, err
		}
		if err := addKinds(loaded, root); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// addDefinitions adds an entry for each definition in an OpenAPI document.
// The documents of a v3 spec repeat the definitions that they share, and the first copy is kept.
func addDefinitions(loaded *schema.Schema, root document.Node) error {
	for _, definition := range definitionsOf(root) {
		if !definition.IsObject() {
			return definition.Errorf("%s must be an object", definition.Name)
		}
		key := schema.TypeKey(definition.Name)
		if loaded.Entries[key] == nil {
			loaded.Entries[key] = &schema.Entry{Key: key, Value: definition.Value, Decode: decodeDefinition}
		}
	}
	return nil
}

// resolveReference returns the key of the definition that a "$ref" such as "#/definitions/io.k8s.api.core.v1.Pod"
// names. The second result is always true, because a Kubernetes spec refers to nothing outside itself.
func resolveReference(ref string) (schema.Key, bool) {
	name := ref[strings.LastIndexByte(ref, '/')+1:]
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	return schema.TypeKey(name), true
}
