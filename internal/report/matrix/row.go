package matrix

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// kindRow makes the row of one kind in one apiVersion: its state in each release, its history,
// and what to use instead if the last release has deprecated or removed it.
func (b builder) kindRow(api *k8sversions.API) Row {
	row := Row{
		APIVersion: api.APIVersion(),
		Kind:       api.Kind,
		States:     map[kuberelease.Release]k8sversions.State{},
		Introduced: api.Introduced,
		Deprecated: api.Deprecated,
		Removed:    b.table.Removed(api),
		Default:    api.Default,
	}
	for _, release := range b.columns {
		row.States[release], _ = b.table.StateOf(api, release)
	}

	var advice []string
	if api.Default == k8sversions.Off {
		advice = append(advice, "off by default")
	}
	status := b.table.Status(row.APIVersion, row.Kind, b.Releases.Last())
	needsReplacing := status.State == k8sversions.Removed || status.State == k8sversions.Deprecated
	switch {
	case needsReplacing && status.Replacement != nil:
		row.Replacement = status.Replacement.String()
		// Where the kind stays the same, its apiVersion says enough.
		advice = append(advice, "use "+strings.TrimSuffix(row.Replacement, "/"+api.Kind))
	case needsReplacing && api.Instead != "":
		advice = append(advice, "use "+api.Instead)
	}
	return b.withHistory(row, advice...)
}

// fieldRow makes the row of one field of a kind, from the releases in which the field is present.
// Past the newest spec its state is unknown, since Kubernetes' plans cover kinds only.
func (b builder) fieldRow(api *k8sversions.API, path string, present kuberelease.Releases) Row {
	row := Row{
		APIVersion: api.APIVersion(),
		Kind:       api.Kind,
		Field:      path,
		States:     map[kuberelease.Release]k8sversions.State{},
	}
	for _, release := range b.columns {
		row.States[release], _ = b.table.StateIn(present, release)
		if release > b.table.Newest() && api.Served.Has(release) {
			row.States[release] = k8sversions.Unknown
		}
	}

	// A field that the oldest spec has may be older still.
	if present.First() > b.table.Oldest() {
		row.Introduced = present.First()
	}
	if !present.IsOpen() {
		// The field has been removed. Asked about a later release, StateIn also returns the one that removed it.
		afterRemoval := max(present.Last()+1, b.table.Newest())
		_, row.Removed = b.table.StateIn(present, afterRemoval)
	}
	return b.withHistory(row)
}

// lifecycleEvent is the introduction, deprecation or removal of a kind or a field.
type lifecycleEvent struct {
	release kuberelease.Release
	// name words the event where its release is exact, as in "removed in 1.25".
	name string
	// vagueName words it for the user's own specs, which may skip releases, as in "gone by 1.25".
	vagueName string
}

// withHistory returns the row with its History column filled in, such as
// "deprecated in 1.21, removed in 1.25, use batch/v1", where the last part is the advice. An event after the newest
// release with a spec is only planned, so it gets a star and is listed in Planned. The user's own specs may skip
// releases, so with those the wording is vaguer, as in "gone by 1.25".
func (b builder) withHistory(row Row, advice ...string) Row {
	var events []lifecycleEvent
	if row.Introduced > b.table.Oldest() {
		events = append(events, lifecycleEvent{release: row.Introduced, name: "introduced", vagueName: "first seen in"})
	}
	if row.Deprecated != 0 {
		events = append(events, lifecycleEvent{release: row.Deprecated, name: "deprecated"})
	}
	if row.Removed != 0 {
		events = append(events, lifecycleEvent{release: row.Removed, name: "removed", vagueName: "gone by"})
	}

	var history []string
	for _, event := range events {
		switch {
		case event.release > b.table.Newest():
			row.Planned = append(row.Planned, event.name)
			history = append(history, fmt.Sprintf("%s in %s*", event.name, event.release))
		case b.FromSpecs:
			history = append(history, fmt.Sprintf("%s %s", event.vagueName, event.release))
		default:
			history = append(history, fmt.Sprintf("%s in %s", event.name, event.release))
		}
	}
	row.History = strings.Join(append(history, advice...), ", ")
	return row
}
