package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/kubetypes"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// This file makes the table by which package kubetypes recognises the types that CRDs embed. It reads the specs'
// own keywords, and not the neutral model. The model fills in a list's type from its patch strategy, and so hides the
// release that first wrote the type out, which is when CRDs got it.

// definition is the part of an OpenAPI schema that the tables need.
type definition struct {
	Type       string                    `json:"type,omitempty"`
	Ref        string                    `json:"$ref,omitempty"`
	Items      *definition               `json:"items,omitzero"`
	Values     *definition               `json:"additionalProperties,omitzero"`
	Properties map[string]*definition    `json:"properties,omitempty"`
	Required   []string                  `json:"required,omitempty"`
	ListType   string                    `json:"x-kubernetes-list-type,omitempty"`
	MapKeys    []string                  `json:"x-kubernetes-list-map-keys,omitempty"`
	MapType    string                    `json:"x-kubernetes-map-type,omitempty"`
	Kinds      []schema.GroupVersionKind `json:"x-kubernetes-group-version-kind,omitempty"`
}

// definitions holds those of one release, by their full names.
type definitions map[string]*definition

// readDefinitions returns the definitions of each release, from its first spec that has every API.
func readDefinitions(all []specFile) (map[kuberelease.Release]definitions, error) {
	byRelease := map[kuberelease.Release]definitions{}
	for _, spec := range all {
		if byRelease[spec.Release] != nil || !hasEveryAPI(spec.Spec) {
			continue
		}

		read, err := definitionsOf(spec)
		if err != nil {
			return nil, err
		}
		byRelease[spec.Release] = read
	}
	return byRelease, nil
}

// definitionsOf decodes the definitions of one spec.
func definitionsOf(spec specFile) (definitions, error) {
	documents, err := document.Parse(spec.file, document.RootOnly)
	if err != nil {
		return nil, err
	}
	var read definitions
	err = document.Decode(documents[0].Get("definitions").Value, &read)
	return read, err
}

// typeTable makes the history of each Kubernetes type that a CRD may embed, from the OpenAPI definitions of consecutive
// releases. What the newest release has is assumed to stay in all later ones.
func typeTable(byRelease map[kuberelease.Release]definitions) kubetypes.Table {
	table := kubetypes.Table{}
	for release, all := range byRelease {
		releases := kuberelease.Only(release)
		if byRelease[release+1] == nil {
			releases = kuberelease.From(release)
		}

		for fullName, object := range all {
			name := all.nameInTable(fullName)
			if name == "" {
				continue
			}
			if table[name] == nil {
				table[name] = kubetypes.NewType()
			}
			table[name].Add(all.typeOf(object), releases)
		}
	}
	return table
}

// stableType captures the "core.v1.Pod" in the name of a type that belongs to a stable API version, or to every API.
var stableType = regexp.MustCompile(`^io\.k8s\.(?:api\.(\w+\.v\d+\.\w+)|apimachinery\.pkg\.apis\.(meta\.v1\.\w+))$`)

// nameInTable returns the name that an OpenAPI definition has in the table of types: "core.v1.Pod" for
// "io.k8s.api.core.v1.Pod". It returns "" for one that CRDs do not embed: a type of an alpha or beta version, one
// without fields, or a list of objects such as PodList.
func (all definitions) nameInTable(fullName string) string {
	match := stableType.FindStringSubmatch(fullName)
	object := all[fullName]
	if match == nil || object == nil || len(object.Properties) == 0 {
		return ""
	}
	if strings.HasSuffix(fullName, "List") && object.Properties["items"] != nil {
		return ""
	}
	return match[1] + match[2] // The pattern has two alternatives, so one of these is empty.
}

// typeOf converts one release's OpenAPI definition of an object into an entry for the table of types. The entry says
// that each field and marker is in every release, and the caller narrows that to the releases that it stands for.
func (all definitions) typeOf(object *definition) *kubetypes.Type {
	always := kuberelease.From(1)
	t := kubetypes.NewType()
	if object.MapType == "atomic" {
		t.Atomic = always
	}

	for name, property := range object.Properties {
		field := &kubetypes.Field{Holds: map[kubetypes.Content]kuberelease.Releases{all.contentOf(property): always}}
		if slices.Contains(object.Required, name) {
			field.Required = always
		}

		merge := kubetypes.ListMerge(property.ListType, strings.Join(slices.Sorted(slices.Values(property.MapKeys)), ","))
		if property.MapType == "atomic" {
			merge = kubetypes.AtomicMap
		}
		if merge != "" {
			field.Merges = map[kubetypes.Merge]kuberelease.Releases{merge: always}
		}
		t.Fields[name] = field
	}
	return t
}

// contentOf returns a property's type as the table of types writes it, such as "string" or "[]core.v1.Container". An
// object that the table does not list, such as a quantity, is Anything.
func (all definitions) contentOf(property *definition) kubetypes.Content {
	name := all.nameInTable(strings.TrimPrefix(property.Ref, refPrefix))
	switch {
	case name != "":
		return kubetypes.Content(name)
	case property.Items != nil:
		return kubetypes.ListOf + all.contentOf(property.Items)
	case property.Values != nil:
		return kubetypes.MapOf + all.contentOf(property.Values)
	case property.Type == "", property.Type == "object":
		return kubetypes.Anything
	}
	return kubetypes.Content(property.Type)
}

// refPrefix stands before a definition's name in a reference to it.
const refPrefix = "#/definitions/"
