package k8sversions

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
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

// Accepted reports whether a release in this state takes the kind or field.
func (s State) Accepted() bool { return s == Served || s == Deprecated }

// Status is what one release does with one kind.
type Status struct {
	State State
	// Release is when that state began, or, for NotYetIntroduced, when the kind arrives. Zero when not known.
	Release Release
	// Removal is when a kind that is still served goes, or zero.
	Removal Release
	// Planned says that the release asked about is past the newest spec, so the answer rests on plans.
	Planned bool
	// OffByDefault says that the kind is served only by clusters that turn it on.
	OffByDefault bool
	// Replacement is the best kind that the release serves in place of this one, or nil.
	Replacement *API
}

// Status says what a release does with an apiVersion and kind.
func (t *Table) Status(apiVersion, kind string, at Release) Status {
	status := Status{State: Unknown, Planned: at > t.Newest()}
	api := t.API(schema.KindOf(apiVersion, kind))
	if api == nil {
		return status
	}
	status.State, status.Release = t.StateOf(api, at)
	if status.State.Accepted() {
		status.Removal, status.OffByDefault = t.Removed(api), api.Default == Off
	}
	if status.State != Served && status.State != Unknown {
		status.Replacement = t.Replacement(api.GroupVersionKind, Only(at))
	}
	return status
}

// StateOf gives an API's state in a release, and the release that Status.Release describes.
func (t *Table) StateOf(api *API, at Release) (State, Release) {
	state, since := t.StateIn(api.Served, at)
	switch {
	case state != Served:
		return state, since
	case api.Deprecated != 0 && api.Deprecated <= at:
		return Deprecated, api.Deprecated
	}
	return Served, api.Introduced
}

// StateIn is StateOf for anything that is present in a set of releases, such as a field.
func (t *Table) StateIn(present Releases, at Release) (State, Release) {
	before := present.And(Between(1, at))
	switch {
	case !t.known().Has(at) || present.IsEmpty():
		return Unknown, 0
	case present.Has(at):
		return Served, 0
	case before.IsEmpty():
		return NotYetIntroduced, present.First()
	}
	return Removed, t.known().And(From(before.Last() + 1)).First()
}

// Replacement is the best other version of a kind that all of targets serve, or nil.
// While the kind is itself served there, only a better one counts.
func (t *Table) Replacement(kind schema.GroupVersionKind, targets Releases) *API {
	own := cmp.Or(t.API(kind), &API{GroupVersionKind: kind})
	var candidates []*API
	for _, api := range t.APIs {
		if targets.Without(api.Served).IsEmpty() && related(own, api) {
			candidates = append(candidates, api)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	standing := func(api *API) int {
		switch {
		case api.Default == Off:
			return 0
		case api.Deprecated != 0 && api.Deprecated <= targets.Last():
			return 1
		}
		return 2
	}
	best := slices.MaxFunc(candidates, func(a, b *API) int {
		return cmp.Or(cmp.Compare(standing(a), standing(b)), schema.CompareVersions(a.Version, b.Version), cmp.Compare(a.Deprecated, b.Deprecated))
	})
	if best == own {
		return nil
	}
	return best
}

// related reports whether other can stand in for api: another version, its successor, or itself before it moved.
func related(api, other *API) bool {
	own, theirs := GroupKind{api.Group, api.Kind}, GroupKind{other.Group, other.Kind}
	return own == theirs || api.Successor == theirs || other.Successor == own && other.Kind == api.Kind
}
