// Package matrix lays out tables whose columns are Kubernetes releases. Their rows are kinds, fields, or a project's releases.
package matrix

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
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
	Notes []text.Rich `json:"notes"`
	// ListOnly marks the list of supported versions, which has releases and no rows.
	ListOnly bool `json:"-"`
}

// Column is one release.
type Column struct {
	k8sversions.Support
	// Planned says that the release is past the newest spec, so its cells rest on plans.
	Planned bool `json:"planned"`
}

// Label heads the column: its release, with a star if that is only planned.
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
	States    map[kuberelease.Release]k8sversions.State `json:"states"`

	Introduced kuberelease.Release `json:"introduced,omitzero"`
	Deprecated kuberelease.Release `json:"deprecated,omitzero"`
	Removed    kuberelease.Release `json:"removed,omitzero"`
	// Planned names those of "introduced", "deprecated" and "removed" that are past the newest spec.
	Planned []string            `json:"planned,omitempty"`
	Default k8sversions.Default `json:"default,omitempty"`
	// Replacement is an apiVersion/Kind that the last column serves.
	Replacement string `json:"replacement,omitempty"`
	// History is the above in words.
	History string `json:"history"`
}

// Changes reports whether the state of the row's kind or field, such as served or removed, differs between any two of the
// matrix's releases. Unknown states do not count. A query can ask for only such rows.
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
func Supported(table *k8sversions.Table, releases kuberelease.Releases) Matrix {
	matrix := newMatrix(k8sversions.SupportedHeading, table, releases)
	matrix.ListOnly = true
	return matrix
}

// newMatrix makes a matrix with no rows yet, and a column for each release, oldest first.
func newMatrix(title string, table *k8sversions.Table, releases kuberelease.Releases) Matrix {
	matrix := Matrix{FormatVersion: wire.FormatVersion, Title: title}
	for _, support := range slices.Backward(k8sversions.Supported(releases)) {
		column := Column{Support: support, Planned: support.Release > table.Newest()}
		matrix.Releases = append(matrix.Releases, column)
	}
	return matrix
}

// releaseSet is the releases of the matrix's columns, as a set.
func (m Matrix) releaseSet() kuberelease.Releases {
	var releases kuberelease.Releases
	for _, column := range m.Releases {
		releases = releases.Or(kuberelease.Only(column.Release))
	}
	return releases
}

// allRows lists the matrix's rows, and then those of the kinds that a provider lacks.
func (m Matrix) allRows() []Row { return slices.Concat(m.Rows, m.Lacks) }
