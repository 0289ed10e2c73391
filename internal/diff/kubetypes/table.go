// Package kubetypes recognises Kubernetes' own types inside a CRD, such as a PodSpec or a volume claim, and tells which
// release of Kubernetes made a change to one.
//
// A CRD has a copy of each type that it embeds, with no name and often with no descriptions. So a type is recognised by
// the names and shapes of its fields, against a table of the stable types in every release since 1.14.
package kubetypes

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Table has the history of each type, by a name such as "core.v1.PodSpec". Package k8sversions/maketable makes it.
type Table map[string]*Type

// Type is the history of one of Kubernetes' object types. A set of releases has no end if the newest one is in it.
type Type struct {
	// Atomic has the releases in which server-side apply replaces the object as a whole.
	Atomic kuberelease.Releases `json:"atomic,omitzero"`
	Fields map[string]*Field    `json:"fields"`
}

// Field is the history of one field.
type Field struct {
	// Holds has the releases that have the field, by what it holds in them.
	Holds    map[Content]kuberelease.Releases `json:"holds"`
	Required kuberelease.Releases             `json:"required,omitzero"`
	// Merges has the releases in which the field is merged in another way than a CRD's is by default.
	Merges map[Merge]kuberelease.Releases `json:"merges,omitempty"`
	// Default is the JSON of what Kubernetes fills in, and DefaultSince the release whose Go type first declared it.
	Default      string              `json:"default,omitempty"`
	DefaultSince kuberelease.Release `json:"defaultSince,omitzero"`
}

// Content is what a field holds: ListOf or MapOf for each collection, and then a type's name, a scalar type of OpenAPI
// such as "string", or Anything. A list of containers is "[]core.v1.Container".
type Content string

// The parts of a Content.
const (
	ListOf Content = "[]"
	MapOf  Content = "{}"
	// Anything stands for the types that each generator writes in its own way, such as a quantity.
	Anything Content = "any"
)

// innermost returns the name of the type inside any lists and maps: "core.v1.Container" for "[]core.v1.Container".
func (c Content) innermost() string {
	const brackets = string(ListOf + MapOf) // These are "[]{}", and no type's name begins with one of them.
	return strings.TrimLeft(string(c), brackets)
}

// Merge is a way in which server-side apply merges a value: "set", "map by port,protocol" or AtomicMap.
// It is empty for a CRD's defaults, which are an atomic list and a granular map.
type Merge string

// AtomicMap is a map or an object that is replaced as a whole.
const AtomicMap Merge = "atomic"

// defaultMerge is how a value without any marker is merged.
const defaultMerge Merge = ""

// ListMerge returns how server-side apply merges a list, given its x-kubernetes-list-type and its map keys. The keys
// are sorted, with commas between, as in "port,protocol".
func ListMerge(listType, keys string) Merge {
	switch listType {
	case "set":
		return "set"
	case "map":
		return Merge("map by " + keys)
	}
	return defaultMerge
}

// releases returns the Kubernetes releases that have the field, whatever it holds in them.
func (f *Field) releases() kuberelease.Releases {
	var all kuberelease.Releases
	for _, releases := range f.Holds {
		all = all.Or(releases)
	}
	return all
}

// releases returns the Kubernetes releases that have the type, which are those that have any of its fields.
func (t *Type) releases() kuberelease.Releases {
	var all kuberelease.Releases
	for _, field := range t.Fields {
		all = all.Or(field.releases())
	}
	return all
}

// Add copies into the type's history what another type's history says of some Kubernetes releases: its fields, with
// their types and markers. That builds one history from the specs of single releases, or from several types.
func (t *Type) Add(other *Type, releases kuberelease.Releases) {
	t.Atomic = t.Atomic.Or(other.Atomic.And(releases))
	for name, from := range other.Fields {
		if from.releases().And(releases).IsEmpty() {
			continue
		}

		field := t.Fields[name]
		if field == nil {
			field = &Field{Holds: map[Content]kuberelease.Releases{}, Merges: map[Merge]kuberelease.Releases{}}
			t.Fields[name] = field
		}
		addReleases(field.Holds, from.Holds, releases)
		addReleases(field.Merges, from.Merges, releases)
		field.Required = field.Required.Or(from.Required.And(releases))
		if from.Default != "" {
			field.Default = from.Default
			field.DefaultSince = from.DefaultSince
		}
	}
}

// addReleases adds each set in from to the set of the same key in to, but only the releases that are within a limit.
func addReleases[Key comparable](to, from map[Key]kuberelease.Releases, limit kuberelease.Releases) {
	for key, releases := range from {
		if within := releases.And(limit); !within.IsEmpty() {
			to[key] = to[key].Or(within)
		}
	}
}

// NewType returns a type without fields.
func NewType() *Type { return &Type{Fields: map[string]*Field{}} }

// Encode writes the table as JSON with a line for each type, so that a new release is a readable diff.
func (t Table) Encode() ([]byte, error) {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		history, err := json.Marshal(t[name], json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprintf("%q:%s", name, history))
	}
	return []byte("{\n" + strings.Join(lines, ",\n") + "\n}\n"), nil
}

//go:embed types.json
var embeddedTable []byte

// catalog is the table that ships in the program, with the indexes by which types are recognised.
type catalog struct {
	types Table
	// withField lists the types that ever had a field of a name.
	withField map[string][]*Type
	// typesByFieldName lists the types that Kubernetes keeps in fields of a name, as Container in "initContainers".
	typesByFieldName map[string][]*Type
}

// known returns the catalog. It is decoded on first use, so only a comparison in which a CRD's field changed pays for it.
var known = sync.OnceValue(func() *catalog {
	c := &catalog{withField: map[string][]*Type{}, typesByFieldName: map[string][]*Type{}}
	if err := json.Unmarshal(embeddedTable, &c.types, json.RejectUnknownMembers(true)); err != nil {
		panic(fmt.Sprintf("the embedded table of Kubernetes' types is damaged: %v", err))
	}

	for _, t := range c.types {
		for name, field := range t.Fields {
			c.withField[name] = append(c.withField[name], t)
			for content := range field.Holds {
				if held := c.types[content.innermost()]; held != nil {
					c.typesByFieldName[name] = lists.Union(c.typesByFieldName[name], held)
				}
			}
		}
	}
	return c
})
