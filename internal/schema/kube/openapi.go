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

const gvkKey = "x-kubernetes-group-version-kind"

// Descends says which objects of a spec are indexed.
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

func definitionsOf(root document.Node) []document.Node {
	if root.Get("openapi").Exists() {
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

// LoadSpec indexes one OpenAPI v2 document, or v3 documents, which repeat the definitions that they share.
func LoadSpec(documents []document.Node) (*schema.Schema, error) {
	loaded := &schema.Schema{Format: schema.Kubernetes, Entries: map[schema.Key]*schema.Entry{}, Resolve: resolve}
	loaded.Spec.DefinitionsOnly = true
	for i, root := range documents {
		dialect, decode := 2, decodeV2Definition
		if root.Get("openapi").Exists() {
			dialect, decode = 3, decodeV3Definition
		}
		if i > 0 && (dialect == 2 || loaded.Spec.OpenAPI == 2) {
			return nil, root.Errorf("this is a second Kubernetes spec, and only OpenAPI v3 documents can be read together")
		}
		loaded.Spec.OpenAPI = dialect
		loaded.Spec.CheckedIn = root.Get("info").Open().Get("version").Text() == "unversioned"
		loaded.Spec.DefinitionsOnly = loaded.Spec.DefinitionsOnly && len(root.Get("paths").Members) == 0
		for _, definition := range definitionsOf(root) {
			if !definition.IsObject() {
				return nil, definition.Errorf("%s must be an object", definition.Name)
			}
			if key := schema.TypeKey(definition.Name); loaded.Entries[key] == nil {
				loaded.Entries[key] = &schema.Entry{Key: key, Value: definition.Value, Decode: decode}
			}
		}
		if err := addKinds(loaded, root); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

func resolve(ref string) (schema.Key, bool) {
	name := ref[strings.LastIndexByte(ref, '/')+1:]
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	return schema.TypeKey(name), true
}
