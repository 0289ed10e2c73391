package kube

import (
	"bytes"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// declaredKinds maps each kind that a document's definitions declare to its definition.
type declaredKinds map[schema.GroupVersionKind]document.Node

// addKinds adds an entry for each kind that a document serves. An entry's bytes are its definition's.
func addKinds(loaded *schema.Schema, root document.Node) error {
	declared := declaredKinds{}
	for _, definition := range definitionsOf(root) {
		if !bytes.Contains(definition.Raw, []byte(gvkKey)) {
			continue
		}
		var kinds []schema.GroupVersionKind
		if err := document.Decode(definition.Open().Get(gvkKey).Value, &kinds); err != nil {
			return err
		}
		for _, kind := range kinds {
			declared[kind] = definition
		}
	}
	served, err := kindsByPaths(root.Get("paths").Members, declared)
	if err != nil {
		return err
	}
	if len(root.Get("paths").Members) == 0 {
		served = kindsByShape(declared)
	}
	for _, kind := range served {
		key := schema.Key{Kind: schema.KindKind, Name: kind.String()}
		definition, ok := declared[kind.GroupVersionKind]
		if !ok {
			definition = root
		}
		kind.Definition = definition.Name
		loaded.Entries[key] = &schema.Entry{Key: key, Value: definition.Value, Decode: func(*schema.Entry) (*schema.Subject, error) {
			return &schema.Subject{Kind: kind}, nil
		}}
	}
	return nil
}

// route is an API path taken apart.
type route struct {
	// resource is the group, version and plural.
	resource            string
	plural, subresource string
	namespaced          bool
}

func parseRoute(path string) (route, bool) {
	before, after, namespaced := strings.Cut(path, "/namespaces/{namespace}/")
	if namespaced {
		path = before + "/" + after
	}
	resource, subresource, _ := strings.Cut(path, "/{name}")
	subresource, _, _ = strings.Cut(strings.TrimPrefix(subresource, "/"), "/")
	return route{
		resource: resource, plural: resource[strings.LastIndexByte(resource, '/')+1:], subresource: subresource, namespaced: namespaced,
	}, !strings.Contains(path, "/watch/")
}

func kindsByPaths(paths []document.Node, declared declaredKinds) ([]*schema.ServedKind, error) {
	var served []*schema.ServedKind
	byResource := map[string]*schema.ServedKind{}
	type child struct {
		route
		kind schema.GroupVersionKind
	}
	var children []child
	for _, path := range paths {
		at, ok := parseRoute(path.Name)
		var kind schema.GroupVersionKind
		for _, operation := range path.Members {
			if ok && kind.Kind == "" {
				if err := document.Decode(operation.Get(gvkKey).Value, &kind); err != nil {
					return nil, err
				}
			}
		}
		switch {
		case kind.Kind == "":
		case at.subresource != "":
			children = append(children, child{at, kind})
		case byResource[at.resource] == nil:
			byResource[at.resource] = &schema.ServedKind{GroupVersionKind: kind, Plural: at.plural, Namespaced: at.namespaced}
			served = append(served, byResource[at.resource])
		case at.namespaced:
			byResource[at.resource].Namespaced = true
		}
	}
	for _, child := range children {
		parent := byResource[child.resource]
		if parent == nil || slices.Contains(parent.Subresources, child.subresource) {
			continue
		}
		parent.Subresources = append(parent.Subresources, child.subresource)
		if payload, ok := declared[child.kind]; ok && child.kind != parent.GroupVersionKind {
			parent.Payloads = append(parent.Payloads, payload.Name)
		}
	}
	return served, nil
}

// subresourceKinds look like served kinds, but are only sent to a subresource of one.
var subresourceKinds = []string{"EphemeralContainers", "Eviction", "Scale", "TokenRequest"}

// kindsByShape infers the served kinds where there are no paths: those with an object's metadata.
func kindsByShape(declared declaredKinds) []*schema.ServedKind {
	var served []*schema.ServedKind
	for kind, definition := range declared {
		properties := definition.Open().Get("properties").Open()
		isList := strings.HasSuffix(kind.Kind, "List") && properties.Get("items").Exists()
		isPayload := strings.Contains(definition.Name, ".meta.v1.") || strings.HasPrefix(definition.Name, "io.k8s.api.") &&
			(!properties.Get("metadata").Exists() || slices.Contains(subresourceKinds, kind.Kind))
		if !isList && !isPayload {
			served = append(served, &schema.ServedKind{GroupVersionKind: kind})
		}
	}
	return served
}
