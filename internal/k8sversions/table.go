// Package k8sversions knows which Kubernetes releases serve which kinds and fields.
package k8sversions

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

//go:generate go run ./maketable -o table.json -types ../diff/kubetypes/types.json $SCHEMA_CORPUS/kubernetes

//go:embed table.json
var embedded []byte

// Embedded returns the lifecycle table that ships in the program, which says what kinds and fields each Kubernetes
// release serves. It is decoded on first use, and must not be changed.
func Embedded() *Table { return decodeEmbedded() }

var decodeEmbedded = sync.OnceValue(func() *Table {
	table, err := Decode(embedded)
	if err != nil {
		panic(fmt.Sprintf("the embedded Kubernetes table is damaged: %v", err))
	}
	return table
})

// Table holds the kinds and fields of a series of releases.
type Table struct {
	// Specs are the releases whose spec was read, or was made from their Go types. What the table says of a later one
	// is a plan.
	Specs kuberelease.Releases
	// APIs are sorted by group, kind and version.
	APIs []*API

	// types holds the fields of every type that a kind reaches, by a short name such as "core.v1.Pod". A run needs few
	// of the thousand in the embedded table, so each is behind a function that unpacks it at the first call.
	types map[string]func() definition
}

// definitionOf returns the fields of a type, or nil if the table has no such type.
func (t *Table) definitionOf(typeName string) definition {
	unpack := t.types[typeName]
	if unpack == nil {
		return nil
	}
	return unpack()
}

// API is one kind in one apiVersion.
type API struct {
	schema.GroupVersionKind
	// Served has no end until a removal is known or planned.
	Served kuberelease.Releases `json:"served"`
	// Introduced is zero when it came before the oldest spec, at a release that is not known.
	Introduced kuberelease.Release `json:"introduced,omitzero"`
	Deprecated kuberelease.Release `json:"deprecated,omitzero"`
	// Default says whether a cluster serves it without being told to.
	Default Default `json:"default,omitempty"`
	// Successor is where it went, if that is another group or kind.
	Successor GroupKind `json:"successor,omitzero"`
	// Instead names what took its place, when that is not a kind.
	Instead string `json:"instead,omitempty"`
	// Definitions names its type, by release.
	Definitions map[string]kuberelease.Releases `json:"definitions,omitempty"`
}

// GroupKind is a kind in all its versions.
type GroupKind struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
}

// Default says whether an API is on by default. It is empty where that is not known.
type Default string

// The defaults.
const (
	On  Default = "on"
	Off Default = "off"
)

// Oldest is the first release that the table has a spec for.
func (t *Table) Oldest() kuberelease.Release { return t.Specs.First() }

// Newest is the last release that the table has a spec for.
func (t *Table) Newest() kuberelease.Release { return t.Specs.Last() }

// KnownOrPlanned returns the releases that can be judged: the oldest in the table, and all that follow. For those past
// the table's end, the judgment rests on Kubernetes' plans, such as announced removals.
func (t *Table) KnownOrPlanned() kuberelease.Releases { return kuberelease.From(t.Oldest()) }

// API finds a kind in one apiVersion. It returns nil if the table lacks it.
func (t *Table) API(kind schema.GroupVersionKind) *API {
	at, found := slices.BinarySearchFunc(t.APIs, kind, func(api *API, kind schema.GroupVersionKind) int {
		return CompareKinds(api.GroupVersionKind, kind)
	})
	if !found || t.APIs[at].GroupVersionKind != kind {
		return nil
	}
	return t.APIs[at]
}

// Add inserts an API, and keeps the table sorted. The table must not hold it yet.
func (t *Table) Add(api *API) {
	at, _ := slices.BinarySearchFunc(t.APIs, api, func(a, b *API) int {
		return CompareKinds(a.GroupVersionKind, b.GroupVersionKind)
	})
	t.APIs = slices.Insert(t.APIs, at, api)
}

// CompareKinds orders by group, then kind, then version from the least mature.
func CompareKinds(a, b schema.GroupVersionKind) int {
	if a.Group != b.Group {
		return strings.Compare(a.Group, b.Group)
	}
	if a.Kind != b.Kind {
		return strings.Compare(a.Kind, b.Kind)
	}
	return schema.CompareVersions(a.Version, b.Version)
}

// HasGroup reports whether an API group is built into Kubernetes.
func (t *Table) HasGroup(group string) bool {
	return slices.ContainsFunc(t.APIs, func(api *API) bool { return api.Group == group })
}

// Removed returns the first release that no longer serves the API, or zero if no removal is known or planned.
func (t *Table) Removed(api *API) kuberelease.Release {
	return t.firstKnownAfter(api.Served.Last())
}

// firstKnownAfter returns the first Kubernetes release after the given one that the table has data for, or zero.
// Callers use it to name the release that removed something. That is not always the very next release, since a table
// that is built from a user's specs may skip some.
func (t *Table) firstKnownAfter(release kuberelease.Release) kuberelease.Release {
	return t.known().And(kuberelease.From(release + 1)).First()
}

// known returns the Kubernetes releases that the table can answer questions about: those whose spec was read, and all
// that come after the newest, for which it goes by plans.
func (t *Table) known() kuberelease.Releases { return t.Specs.Or(kuberelease.From(t.Newest())) }
