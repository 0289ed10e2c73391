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

// IsKnown reports whether the row can say which Kubernetes versions its release installs on. NotChecked lists the
// reasons why it cannot: each file that could not be read, or else a sentence saying that the release ships nothing to
// check.
func (r Row) IsKnown() bool { return len(r.NotChecked) == 0 }

// Range returns the Kubernetes releases from the row's minimum (From) to its maximum (To). A To of zero means that
// there is no maximum, so all later releases are included. If From is zero too, the release installs nowhere, and the
// set is empty.
func (r Row) Range() kuberelease.Releases {
	if r.From != 0 && r.To == 0 {
		return kuberelease.From(r.From)
	}
	return kuberelease.Between(r.From, r.To)
}

// Overstated returns the Kubernetes versions that the row's release declares support for, but does not install on. Only
// the versions in the built-in table count, and not planned ones. A row that could not be checked has none.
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

// setRange fills in which Kubernetes versions the row's release installs on, and the manifests that set the minimum and
// the maximum. installs is the result of checking its files. If some could not be read, or there were none to check,
// the row says that instead.
func (r *Row) setRange(installs install.Range) {
	for _, problem := range installs.Problems {
		r.NotChecked = append(r.NotChecked, text.Richf("A manifest could not be read: %v.", problem))
	}
	if installs.Checked == 0 && len(r.NotChecked) == 0 {
		r.NotChecked = []text.Rich{nothingShipped}
	}
	if len(r.NotChecked) > 0 {
		// IsOfProvider says that the range is where a Pulumi provider's kinds are served. This row gets no range.
		r.IsOfProvider = false
		return
	}

	r.Installs = installs.Releases()
	r.From, r.To = installs.Ends()
	r.Dropping = installs.Dropping.And(r.Range()) // These accept the files, but have some of their fields off by default.
	r.OffByDefault = installs.APIsToTurnOn()
	installsNowhere := r.From == 0
	if installsNowhere {
		r.Reasons = reasonsForNone(installs)
		return
	}

	// Each end is set by the manifests that the Kubernetes release just beyond it refuses.
	refusedBelow := installs.LimitsOn(kuberelease.Only(r.From - 1))
	r.Reasons = reasonsFor(Starts, r.From, refusedBelow)
	hasMaximum := r.To != 0
	if hasMaximum {
		refusedAbove := installs.LimitsOn(kuberelease.Only(r.To + 1))
		r.Reasons = append(r.Reasons, reasonsFor(Stops, r.To, refusedAbove)...)
	}
}

// reasonsForNone explains why no Kubernetes release installs everything. It names a manifest that the newest refuses and,
// if an older release takes that one, a manifest that the older one refuses.
func reasonsForNone(installs install.Range) []Reason {
	known := k8sversions.Embedded().Specs
	// Every release refuses something here, so each has a first limit. Empties marks a reason for an empty range.
	onNewest := installs.LimitsOn(kuberelease.Only(known.Last()))[:1]
	reasons := reasonsFor(Empties, known.Last(), onNewest)

	acceptingThatOne := known.Without(onNewest[0].Refusing)
	older := acceptingThatOne.Last()
	if older != 0 {
		onOlder := installs.LimitsOn(kuberelease.Only(older))[:1]
		reasons = slices.Concat(reasons, reasonsFor(Empties, older, onOlder))
	}
	return reasons
}

// reasonsFor writes the sentences that explain one end of a row's range, such as that an Ingress needs Kubernetes 1.19
// or later. end says whether that is the minimum, the maximum or an empty range, and release is the Kubernetes release
// there. Each limit is one manifest's reason, and only the first few are worded.
func reasonsFor(end End, release kuberelease.Release, limits []install.Limit) []Reason {
	var reasons []Reason
	for _, limit := range limits[:min(len(limits), mostReasons)] {
		// Package phrase words only findings, so one is made just for its sentence.
		whichReleasesRefuse := scan.Refusal(k8sversions.Embedded(), limit.Refusing)
		f := limit.Finding(finding.KubernetesNarrowed, whichReleasesRefuse)
		sentence := phrase.WordsOf(&f).Sentence()

		reason := Reason{End: end, Kubernetes: release, Position: limit.Position, Message: sentence}
		// What a chart renders to has no file of its own, so its template is the nearest place.
		reason.File = cmp.Or(reason.File, limit.Label.Template)
		reasons = append(reasons, reason)
	}
	return reasons
}
