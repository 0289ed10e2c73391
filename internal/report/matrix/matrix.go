// Package matrix lays out kinds or fields by Kubernetes release.
package matrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// Matrix is a table of states. Its JSON form is what programs read.
type Matrix struct {
	FormatVersion int      `json:"formatVersion"`
	Title         string   `json:"title"`
	Releases      []Column `json:"releases"`
	Rows          []Row    `json:"rows"`
	// Lacks are the served kinds that a provider has no resource for.
	Lacks []Row `json:"lacks,omitzero"`
	// OtherResources are the tokens of a provider's resources that stand for no kind in the table.
	OtherResources []string `json:"otherResources,omitzero"`
	// Notes are sentences that belong under the table.
	Notes []string `json:"notes"`
	// ListOnly marks the list of supported versions, which has releases and no rows.
	ListOnly bool `json:"-"`
}

// Column is one release.
type Column struct {
	k8sversions.Support
	// Planned says that the release is past the newest spec, so its cells rest on plans.
	Planned bool `json:"planned"`
}

// Label heads the column.
func (c Column) Label() string {
	if c.Planned {
		return c.Release.String() + "*"
	}
	return c.Release.String()
}

// Row is one kind in one apiVersion, or one of its fields.
type Row struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Field      string `json:"field,omitempty"`
	// Resources are the provider's tokens for the kind.
	Resources []string                                  `json:"resources,omitempty"`
	States    map[k8sversions.Release]k8sversions.State `json:"states"`

	Introduced k8sversions.Release `json:"introduced,omitzero"`
	Deprecated k8sversions.Release `json:"deprecated,omitzero"`
	Removed    k8sversions.Release `json:"removed,omitzero"`
	// Planned names those of "introduced", "deprecated" and "removed" that are past the newest spec.
	Planned []string            `json:"planned,omitempty"`
	Default k8sversions.Default `json:"default,omitempty"`
	// Replacement is an apiVersion/Kind that the last column serves.
	Replacement string `json:"replacement,omitempty"`
	// History is the above in words.
	History string `json:"history"`
}

// Changes reports whether the row differs from one column to another.
func (r Row) Changes() bool {
	var seen k8sversions.State
	for _, state := range r.States {
		if state == k8sversions.Unknown {
			continue
		}
		if seen != "" && state != seen {
			return true
		}
		seen = state
	}
	return false
}

// HasFields reports whether the rows are fields, not kinds.
func (m Matrix) HasFields() bool { return len(m.Rows) > 0 && m.Rows[0].Field != "" }

// Supported is the list of supported versions, as a matrix without rows.
func Supported(table *k8sversions.Table, releases k8sversions.Releases) Matrix {
	matrix := newMatrix(k8sversions.SupportedHeading, table, releases)
	matrix.ListOnly = true
	return matrix
}

func newMatrix(title string, table *k8sversions.Table, releases k8sversions.Releases) Matrix {
	matrix := Matrix{FormatVersion: policy.FormatVersion, Title: title}
	for _, support := range slices.Backward(k8sversions.Supported(releases)) {
		matrix.Releases = append(matrix.Releases, Column{Support: support, Planned: support.Release > table.Newest()})
	}
	return matrix
}

func (m Matrix) releases() k8sversions.Releases {
	var releases k8sversions.Releases
	for _, column := range m.Releases {
		releases = releases.Or(k8sversions.Only(column.Release))
	}
	return releases
}

func (b builder) kindRow(api *k8sversions.API) Row {
	row := Row{
		APIVersion: api.APIVersion(), Kind: api.Kind, States: map[k8sversions.Release]k8sversions.State{},
		Introduced: api.Introduced, Deprecated: api.Deprecated, Removed: b.table.Removed(api), Default: api.Default,
	}
	for _, release := range b.columns {
		row.States[release], _ = b.table.StateOf(api, release)
	}
	var advice []string
	if api.Default == k8sversions.Off {
		advice = append(advice, "off by default")
	}
	if status := b.table.Status(row.APIVersion, row.Kind, b.Releases.Last()); status.State == k8sversions.Removed || status.State == k8sversions.Deprecated {
		switch other := status.Replacement; {
		case other != nil:
			row.Replacement = other.String()
			advice = append(advice, "use "+strings.TrimSuffix(row.Replacement, "/"+api.Kind))
		case api.Instead != "":
			advice = append(advice, "use "+api.Instead)
		}
	}
	return b.withHistory(row, advice...)
}

// fieldRow leaves a field unknown past the newest spec: plans cover kinds only.
func (b builder) fieldRow(api *k8sversions.API, path string, present k8sversions.Releases) Row {
	row := Row{APIVersion: api.APIVersion(), Kind: api.Kind, Field: path, States: map[k8sversions.Release]k8sversions.State{}}
	for _, release := range b.columns {
		row.States[release], _ = b.table.StateIn(present, release)
		if release > b.table.Newest() && api.Served.Has(release) {
			row.States[release] = k8sversions.Unknown
		}
	}
	if present.First() > b.table.Oldest() {
		row.Introduced = present.First()
	}
	if !present.IsOpen() {
		_, row.Removed = b.table.StateIn(present, max(present.Last()+1, b.table.Newest()))
	}
	return b.withHistory(row)
}

func (b builder) withHistory(row Row, advice ...string) Row {
	var history []string
	for _, event := range []struct {
		name, seen string
		at         k8sversions.Release
	}{{"introduced", "first seen in", row.Introduced}, {"deprecated", "", row.Deprecated}, {"removed", "gone by", row.Removed}} {
		switch {
		case event.at == 0, event.name == "introduced" && event.at <= b.table.Oldest():
		case event.at > b.table.Newest():
			row.Planned = append(row.Planned, event.name)
			history = append(history, fmt.Sprintf("%s in %s*", event.name, event.at))
		case b.FromSpecs:
			history = append(history, fmt.Sprintf("%s %s", event.seen, event.at))
		default:
			history = append(history, fmt.Sprintf("%s in %s", event.name, event.at))
		}
	}
	row.History = strings.Join(append(history, advice...), ", ")
	return row
}
