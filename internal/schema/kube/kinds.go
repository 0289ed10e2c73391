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

// addKinds adds an entry to the schema for each kind that a Kubernetes OpenAPI document serves, such as
// apps/v1/Deployment. It reads the kinds from the document's API paths or, if it has none, infers them from the
// definitions. Each entry points at its kind's definition, so that findings show that line.
func addKinds(loaded *schema.Schema, root document.Node) error {
	declared, err := declaredKindsOf(root)
	if err != nil {
		return err
	}

	var served []*schema.ServedKind
	if paths := root.Get("paths").Members; len(paths) > 0 {
		served, err = kindsFromPaths(paths, declared)
	} else {
		served = kindsFromDefinitions(declared)
	}
	if err != nil {
		return err
	}

	for _, kind := range served {
		definition, ok := declared[kind.GroupVersionKind]
		if !ok {
			definition = root // The kind has no definition, so its findings point at the document.
		}
		kind.Definition = definition.Name

		key := schema.Key{Kind: schema.KindKind, Name: kind.String()}
		decode := func(*schema.Entry) (*schema.Subject, error) { return &schema.Subject{Kind: kind}, nil }
		loaded.Entries[key] = &schema.Entry{Key: key, Value: definition.Value, Decode: decode}
	}
	return nil
}

// declaredKindsOf maps each kind in a Kubernetes OpenAPI document to the definition that gives its schema. A definition
// names its kinds in the extension x-kubernetes-group-version-kind.
func declaredKindsOf(root document.Node) (declaredKinds, error) {
	declared := declaredKinds{}
	for _, definition := range definitionsOf(root) {
		if !bytes.Contains(definition.Raw, []byte(gvkKey)) {
			continue // The search is much quicker than opening the definition.
		}
		var kinds []schema.GroupVersionKind
		if err := document.Decode(definition.Open().Get(gvkKey).Value, &kinds); err != nil {
			return nil, err
		}
		for _, kind := range kinds {
			declared[kind] = definition
		}
	}
	return declared, nil
}

// route is an API path taken apart, such as /apis/apps/v1/namespaces/{namespace}/deployments/{name}/scale.
type route struct {
	// resource is the group, version and plural: "/apis/apps/v1/deployments".
	resource            string
	plural, subresource string
	namespaced          bool
	// kind is what the path's operations take or return.
	kind schema.GroupVersionKind
}

// readRoute parses one API path of a Kubernetes spec, such as
// /apis/apps/v1/namespaces/{namespace}/deployments/{name}/scale, into its resource, subresource and scope, and reads
// the kind from its operations. The kind is empty if no operation names one, or for a path under /watch/, which only
// repeats another.
func readRoute(item document.Node) (route, error) {
	path := item.Name
	before, after, namespaced := strings.Cut(path, "/namespaces/{namespace}/")
	if namespaced {
		path = before + "/" + after
	}
	if strings.Contains(path, "/watch/") {
		return route{}, nil
	}

	resource, afterName, _ := strings.Cut(path, "/{name}")
	subresource, _, _ := strings.Cut(strings.TrimPrefix(afterName, "/"), "/")
	plural := resource[strings.LastIndexByte(resource, '/')+1:]

	var kind schema.GroupVersionKind
	for _, operation := range item.Members {
		if err := document.Decode(operation.Get(gvkKey).Value, &kind); err != nil {
			return route{}, err
		}
		if kind.Kind != "" {
			break
		}
	}
	return route{resource: resource, plural: plural, subresource: subresource, namespaced: namespaced, kind: kind}, nil
}

// kindsFromPaths lists the kinds that a spec's paths serve, each with its plural, its scope and its subresources.
func kindsFromPaths(paths []document.Node, declared declaredKinds) ([]*schema.ServedKind, error) {
	var served []*schema.ServedKind
	var subresources []route
	byResource := map[string]*schema.ServedKind{}
	for _, path := range paths {
		route, err := readRoute(path)
		if err != nil {
			return nil, err
		}
		if route.kind.Kind == "" {
			continue
		}
		if route.subresource != "" {
			subresources = append(subresources, route)
			continue
		}

		kind := byResource[route.resource]
		if kind == nil {
			kind = &schema.ServedKind{GroupVersionKind: route.kind, Plural: route.plural}
			byResource[route.resource] = kind
			served = append(served, kind)
		}
		// A namespaced kind also has a path without a namespace, which lists its objects in all of them.
		if route.namespaced {
			kind.Namespaced = true
		}
	}

	for _, route := range subresources {
		if parent := byResource[route.resource]; parent != nil {
			addSubresource(parent, route, declared)
		}
	}
	return served, nil
}

// addSubresource records a subresource, such as "status", on its parent kind, unless it is already there. If the
// subresource takes another kind, as a Deployment's "scale" takes a Scale, that kind's definition is added to
// parent.Payloads, so that it is compared too.
func addSubresource(parent *schema.ServedKind, route route, declared declaredKinds) {
	if slices.Contains(parent.Subresources, route.subresource) {
		return
	}
	parent.Subresources = append(parent.Subresources, route.subresource)

	if payload, ok := declared[route.kind]; ok && route.kind != parent.GroupVersionKind {
		parent.Payloads = append(parent.Payloads, payload.Name)
	}
}

// subresourceKinds look like served kinds, but are only sent to a subresource of one.
var subresourceKinds = []string{"EphemeralContainers", "Eviction", "Scale", "TokenRequest"}

// kindsFromDefinitions infers the served kinds of a spec that has no paths. They are all the declared kinds but lists,
// the API's own messages such as DeleteOptions, and the built-in kinds that are only sent to a subresource.
func kindsFromDefinitions(declared declaredKinds) []*schema.ServedKind {
	var served []*schema.ServedKind
	for kind, definition := range declared {
		properties := definition.Open().Get("properties").Open()
		isList := strings.HasSuffix(kind.Kind, "List") && properties.Get("items").Exists()
		isMessage := strings.Contains(definition.Name, ".meta.v1.")
		isBuiltIn := strings.HasPrefix(definition.Name, "io.k8s.api.")
		isPayload := isBuiltIn && (!properties.Get("metadata").Exists() || slices.Contains(subresourceKinds, kind.Kind))

		if !isList && !isMessage && !isPayload {
			served = append(served, &schema.ServedKind{GroupVersionKind: kind})
		}
	}
	return served
}
