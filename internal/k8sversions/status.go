package k8sversions

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// State is where a kind or a field stands in one release.
type State string

// The states.
const (
	Served           State = "served"
	Deprecated       State = "deprecated"
	Removed          State = "removed"
	NotYetIntroduced State = "not-yet-introduced"
	// Unknown is for a kind that the table lacks, such as a custom resource, and for a release before its data.
	Unknown State = "unknown"
)

// Accepted reports whether a Kubernetes release accepts a kind or a field that is in this state. A deprecated one still
// works.
func (s State) Accepted() bool { return s == Served || s == Deprecated }

// Status is what one release does with one kind.
type Status struct {
	State State
	// Release is when that state began, or, for NotYetIntroduced, when the kind arrives. Zero when not known.
	Release kuberelease.Release
	// Removal is when a kind that is still served goes, or zero.
	Removal kuberelease.Release
	// Planned says that the release asked about is past the newest spec, so the answer rests on plans.
	Planned bool
	// OffByDefault says that the kind is served only by clusters that turn it on.
	OffByDefault bool
	// Replacement is the best kind that the release serves in place of this one, or nil.
	Replacement *API
}

// Status says whether a Kubernetes release serves a kind in an apiVersion, when that changes, and what to use instead.
func (t *Table) Status(apiVersion, kind string, at kuberelease.Release) Status {
	status := Status{State: Unknown, Planned: at > t.Newest()}
	api := t.API(schema.KindOf(apiVersion, kind))
	if api == nil {
		return status
	}

	status.State, status.Release = t.StateOf(api, at)
	if status.State.Accepted() {
		status.Removal = t.Removed(api)
		status.OffByDefault = api.Default == Off
	}
	if status.State != Served && status.State != Unknown {
		status.Replacement = t.Replacement(api.GroupVersionKind, kuberelease.Only(at))
	}
	return status
}

// StateOf returns whether an API is served, deprecated, removed or not yet introduced in the Kubernetes release at. The
// second result is the release that goes with that state, such as the one that removed it, or zero if that is not
// known.
func (t *Table) StateOf(api *API, at kuberelease.Release) (State, kuberelease.Release) {
	state, since := t.StateIn(api.Served, at)
	if state != Served {
		return state, since
	}
	if api.isDeprecatedIn(at) {
		return Deprecated, api.Deprecated
	}
	return Served, api.Introduced
}

// isDeprecatedIn reports whether the API was deprecated in the given release or before it.
func (a *API) isDeprecatedIn(release kuberelease.Release) bool {
	return a.Deprecated != 0 && a.Deprecated <= release
}

// StateIn returns whether a kind or a field is served, removed or not yet introduced in the Kubernetes release at,
// given the releases in which it is present. If it is absent, the second result is the release that removed it or will
// introduce it. The state is Unknown if the table has no data for that release, or if no release has the kind or field.
func (t *Table) StateIn(present kuberelease.Releases, at kuberelease.Release) (State, kuberelease.Release) {
	if !t.known().Has(at) || present.IsEmpty() {
		return Unknown, 0
	}
	if present.Has(at) {
		return Served, 0
	}

	earlier := present.And(kuberelease.Between(1, at))
	if earlier.IsEmpty() {
		return NotYetIntroduced, present.First()
	}
	return Removed, t.firstKnownAfter(earlier.Last())
}

// Replacement returns the API that users of a kind should move to, such as apps/v1 Deployment for extensions/v1beta1
// Deployment. The candidates are the kind's versions and successors that every one of the target Kubernetes releases
// serves. It prefers one that is on by default and not deprecated, then the most mature version, then the one
// deprecated last. It returns nil if there is no candidate, or if the kind itself is the best.
func (t *Table) Replacement(kind schema.GroupVersionKind, targets kuberelease.Releases) *API {
	current := t.API(kind)
	if current == nil {
		current = &API{GroupVersionKind: kind}
	}

	candidates := lists.Filter(t.APIs, func(api *API) bool {
		isServedByAll := targets.Without(api.Served).IsEmpty()
		return isServedByAll && canReplace(current, api)
	})
	if len(candidates) == 0 {
		return nil
	}

	best := slices.MaxFunc(candidates, func(a, b *API) int {
		return cmp.Or(
			cmp.Compare(usabilityOf(a, targets.Last()), usabilityOf(b, targets.Last())),
			schema.CompareVersions(a.Version, b.Version),
			cmp.Compare(a.Deprecated, b.Deprecated),
		)
	})
	if best == current {
		return nil
	}
	return best
}

// usability ranks the APIs that a release serves by how well each can be recommended, from the worst.
type usability int

const (
	needsEnabling usability = iota
	usableButDeprecated
	fullyUsable
)

// usabilityOf says whether an API is off by default, deprecated in the given release, or neither. The result ranks the
// APIs that could be recommended as a replacement, and a higher one is better.
func usabilityOf(api *API, at kuberelease.Release) usability {
	switch {
	case api.Default == Off:
		return needsEnabling
	case api.isDeprecatedIn(at):
		return usableButDeprecated
	}
	return fullyUsable
}

// canReplace reports whether other may be recommended in place of api. That is so if it is any version of the same
// kind, or its successor. It is also so of the same kind in the group that api came from, which helps on old clusters:
// Ingress came to networking.k8s.io from extensions.
func canReplace(api, other *API) bool {
	apiKind := GroupKind{Group: api.Group, Kind: api.Kind}
	otherKind := GroupKind{Group: other.Group, Kind: other.Kind}
	isPredecessor := other.Successor == apiKind && other.Kind == api.Kind
	return otherKind == apiKind || otherKind == api.Successor || isPredecessor
}
