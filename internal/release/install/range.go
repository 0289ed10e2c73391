// Package install works out which Kubernetes releases install all that a release ships, and judges a change of that range.
//
// A Kubernetes release installs a manifest if its API server accepts it under kubectl's strict validation. That is a fact
// about the files. Which releases a project supports is its own word, and a different thing.
package install

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Range is what the Kubernetes releases make of all the files that a release ships.
type Range struct {
	Limits []Limit
	// Dropping are the releases that have some field off by default, and so may install a manifest without it.
	Dropping kuberelease.Releases
	// Checked counts the manifests of built-in kinds. Without any, the range says nothing.
	Checked int
	// OffByDefault has those among them whose API only some clusters turn on.
	OffByDefault []Limit
	// Problems has an error for each thing that could not be read.
	Problems []error
}

// Limit is a reason for which some Kubernetes releases refuse one of the files.
type Limit struct {
	scan.Limit
	// Schema names the schema that has the file, if one does.
	Schema string
}

// Add merges in the results for further files, so that r tells which Kubernetes releases accept both sets together.
func (r *Range) Add(other Range) {
	r.Limits = append(r.Limits, other.Limits...)
	r.Dropping = r.Dropping.Or(other.Dropping)
	r.Checked += other.Checked
	r.OffByDefault = append(r.OffByDefault, other.OffByDefault...)
	r.Problems = append(r.Problems, other.Problems...)
}

// Releases returns the Kubernetes releases that accept all the files. For releases that are newer than the built-in
// table, it goes by Kubernetes' plans, such as announced removals.
func (r Range) Releases() kuberelease.Releases {
	releases := k8sversions.Embedded().KnownOrPlanned()
	for _, limit := range r.Limits {
		releases = releases.Without(limit.Refusing)
	}
	return releases
}

// APIsToTurnOn lists the apiVersions that the files use and that are off by default, so that a cluster has to turn them
// on before it can install the files.
func (r Range) APIsToTurnOn() []string {
	return lists.Distinct(r.OffByDefault, func(limit Limit) string { return limit.Subject.APIVersion() })
}

// Ends returns the minimum and the maximum Kubernetes release that accept all the files. If the accepting releases have
// a gap, it takes the newest unbroken run: 1.20-1.22 and 1.25-1.30 give 1.25 and 1.30. last is zero if the run reaches
// the end of the built-in table, so that no maximum is known. Both are zero if no release in the table accepts the
// files.
func (r Range) Ends() (first, last kuberelease.Release) {
	table := k8sversions.Embedded()
	known := r.Releases().And(table.Specs) // Specs are the releases in the table, without the planned ones.

	last = known.Last()
	first = last
	for known.Has(first - 1) {
		first--
	}
	if last == table.Newest() {
		return first, 0
	}
	return first, last
}

// LimitsOn explains why some Kubernetes releases refuse the files. It returns one limit, or reason, for each manifest
// that any of those releases refuses. If a manifest has several, it takes the one that holds on the most of them.
func (r Range) LimitsOn(releases kuberelease.Releases) []Limit {
	refusedBy := func(limit Limit) int { return len(limit.Refusing.And(releases).List()) }
	concerned := lists.Filter(r.Limits, func(limit Limit) bool { return refusedBy(limit) > 0 })

	byManifest := lists.Groups(concerned, func(limit Limit) scan.Object { return limit.Object })
	return lists.Map(byManifest, func(limits []Limit) Limit {
		return slices.MaxFunc(limits, func(a, b Limit) int { return cmp.Compare(refusedBy(a), refusedBy(b)) })
	})
}
