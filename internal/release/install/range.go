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

// Add takes in the range of further files.
func (r *Range) Add(other Range) {
	r.Limits = append(r.Limits, other.Limits...)
	r.Dropping = r.Dropping.Or(other.Dropping)
	r.Checked += other.Checked
	r.OffByDefault = append(r.OffByDefault, other.OffByDefault...)
	r.Problems = append(r.Problems, other.Problems...)
}

// knownOrPlanned returns the releases of which anything can be said.
func knownOrPlanned() kuberelease.Releases { return kuberelease.From(k8sversions.Embedded().Oldest()) }

// Releases returns those that install everything. Past the built-in table, it goes by Kubernetes' plans.
func (r Range) Releases() kuberelease.Releases {
	releases := knownOrPlanned()
	for _, limit := range r.Limits {
		releases = releases.Without(limit.Refusing)
	}
	return releases
}

// APIsToTurnOn lists the apiVersions that a cluster has to turn on.
func (r Range) APIsToTurnOn() []string {
	return lists.Distinct(r.OffByDefault, func(limit Limit) string { return limit.Subject.APIVersion() })
}

// Ends returns the first and the last release of the newest unbroken run that installs everything. last is zero if that
// run reaches the end of the built-in table, and both are if no release in the table installs everything.
func (r Range) Ends() (first, last kuberelease.Release) {
	table := k8sversions.Embedded()
	known := r.Releases().And(table.Specs)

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

// LimitsOn returns a limit for each manifest that any of some releases refuses. Of several in one manifest, it takes the
// one that the most of those releases refuse.
func (r Range) LimitsOn(releases kuberelease.Releases) []Limit {
	refusedBy := func(limit Limit) int { return len(limit.Refusing.And(releases).List()) }
	concerned := lists.Filter(r.Limits, func(limit Limit) bool { return refusedBy(limit) > 0 })

	byManifest := lists.Groups(concerned, func(limit Limit) scan.Object { return limit.Object })
	return lists.Map(byManifest, func(limits []Limit) Limit {
		return slices.MaxFunc(limits, func(a, b Limit) int { return cmp.Compare(refusedBy(a), refusedBy(b)) })
	})
}
