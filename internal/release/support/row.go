package support

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/release/install"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// HeadName names the row of the files that have not been released.
const HeadName = "working tree"

// nothingShipped is why a release has no range, where nothing failed to be read.
const nothingShipped text.Rich = "No CRD, manifest or Pulumi provider of Kubernetes kinds was found."

// mostReasons is how many manifests are named for one end of a range. Every CRD of a project may set the same end.
const mostReasons = 5

// Row is one of the project's releases.
type Row struct {
	Name string
	// Installs are the Kubernetes releases that accept all that it ships. From and To are the ends of their newest unbroken
	// run. To is zero if nothing ends that, and both are if there is none.
	Installs kuberelease.Releases
	From, To kuberelease.Release
	Reasons  []Reason
	// Dropping are those from From to To that have some of its fields off by default.
	Dropping kuberelease.Releases
	// IsOfProvider says that the release installs nothing, and that the range is where a provider's kinds are served.
	IsOfProvider bool
	// OffByDefault names the apiVersions in it that only some clusters turn on.
	OffByDefault []string
	// NotChecked has a sentence for each thing that could not be read. A row with any has no range.
	NotChecked []text.Rich

	Claims
}

// Reason is a manifest that sets an end of a row's range.
type Reason struct {
	End End
	// Kubernetes is the release at that end. For an empty range, it is one that refuses the manifest.
	Kubernetes kuberelease.Release
	finding.Position
	Message text.Rich
}

// End says what a reason does to a range.
type End string

// The ends.
const (
	Starts  End = "from"
	Stops   End = "to"
	Empties End = "none"
)

// IsKnown reports whether all that the release ships was checked.
func (r Row) IsKnown() bool { return len(r.NotChecked) == 0 }

// Range returns the releases from the row's From to its To, or on from there if nothing ends them.
func (r Row) Range() kuberelease.Releases {
	if r.From != 0 && r.To == 0 {
		return kuberelease.From(r.From)
	}
	return kuberelease.Between(r.From, r.To)
}

// Overstated returns the Kubernetes releases that the row's release declares, and does not install on.
func (r Row) Overstated() kuberelease.Releases {
	if !r.IsKnown() {
		return kuberelease.Releases{}
	}
	return r.Declared.Releases.And(k8sversions.Embedded().Specs).Without(r.Installs)
}

// differsFrom reports whether two rows differ in where they install, or in what they declare.
func (r Row) differsFrom(other Row) bool {
	return r.Installs != other.Installs || r.IsKnown() != other.IsKnown() || r.Declared.Releases != other.Declared.Releases
}

// setRange fills in where the row's release installs, and why, unless some of its files could not be read.
func (r *Row) setRange(installs install.Range) {
	for _, problem := range installs.Problems {
		r.NotChecked = append(r.NotChecked, text.Richf("A manifest could not be read: %v.", problem))
	}
	if installs.Checked == 0 && r.IsKnown() {
		r.NotChecked = []text.Rich{nothingShipped}
	}
	if !r.IsKnown() {
		r.IsOfProvider = false
		return
	}

	r.Installs = installs.Releases()
	r.From, r.To = installs.Ends()
	r.Dropping = installs.Dropping.And(r.Range())
	r.OffByDefault = installs.APIsToTurnOn()
	if r.From == 0 {
		r.Reasons = reasonsForNone(installs)
		return
	}
	r.Reasons = reasonsFor(Starts, r.From, installs.LimitsOn(kuberelease.Only(r.From-1)))
	if r.To != 0 {
		r.Reasons = append(r.Reasons, reasonsFor(Stops, r.To, installs.LimitsOn(kuberelease.Only(r.To+1)))...)
	}
}

// reasonsForNone explains why no Kubernetes release installs everything. It names a manifest that the newest refuses and,
// if an older release takes that one, a manifest that the older one refuses.
func reasonsForNone(installs install.Range) []Reason {
	known := k8sversions.Embedded().Specs
	onNewest := installs.LimitsOn(kuberelease.Only(known.Last()))[:1]
	reasons := reasonsFor(Empties, known.Last(), onNewest)

	if older := known.Without(onNewest[0].Refusing).Last(); older != 0 {
		onOlder := installs.LimitsOn(kuberelease.Only(older))[:1]
		reasons = slices.Concat(reasons, reasonsFor(Empties, older, onOlder))
	}
	return reasons
}

// reasonsFor words the first few limits that set an end of the range.
func reasonsFor(end End, release kuberelease.Release, limits []install.Limit) []Reason {
	var reasons []Reason
	for _, limit := range limits[:min(len(limits), mostReasons)] {
		f := limit.Finding(finding.KubernetesNarrowed, scan.Refusal(k8sversions.Embedded(), limit.Refusing))
		reason := Reason{End: end, Kubernetes: release, Position: limit.Position, Message: phrase.WordsOf(&f).Sentence()}
		// What a chart renders to has no file of its own, so its template is the nearest place.
		reason.File = cmp.Or(reason.File, limit.Label.Template)
		reasons = append(reasons, reason)
	}
	return reasons
}
