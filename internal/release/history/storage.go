package history

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Stop is an upgrade that cannot be made in one step, because the later release
// lacks a CRD version in which the earlier one stored objects.
type Stop struct {
	Schema  string `json:"schema,omitempty"`
	CRD     string `json:"crd"`
	Version string `json:"version"`
	// LastStoredIn is the last release that stored the version, and DroppedIn the first without it.
	LastStoredIn string `json:"lastStoredIn"`
	DroppedIn    string `json:"droppedIn"`
	// Via lists the releases that have the version but store another, where objects can be migrated. There may be none.
	Via []string `json:"via"`
}

type storedVersion struct{ schema, crd, version string }

// followStorage notes the storage versions that this release leaves, and gives a stop for each once-stored one that it drops.
func (s *step) followStorage(name string, before, after *schema.Schema) ([]Stop, error) {
	var stops []Stop
	for _, key := range before.Keys() {
		if after.Entries[key] == nil {
			continue
		}
		was, oldErr := before.Entries[key].Subject()
		is, newErr := after.Entries[key].Subject()
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		for _, version := range was.CRD.Versions {
			stored, kept := storedVersion{name, key.Name, version.Name}, is.CRD.Version(version.Name)
			if version.Storage && (kept == nil || !kept.Storage) {
				s.unstored = append(s.unstored, stored)
			}
			if stop, wasStored := s.stopFor(stored); kept == nil && wasStored {
				stops = append(stops, stop)
			}
		}
	}
	return stops, nil
}

// stopFor looks back from the release that drops a version to the last one that stored it.
func (s *step) stopFor(stored storedVersion) (Stop, bool) {
	var via []string
	for at := s; at.previous != nil; at = at.previous {
		if slices.Contains(at.unstored, stored) {
			slices.Reverse(via)
			return Stop{Schema: stored.schema, CRD: stored.crd, Version: stored.version, LastStoredIn: at.previous.release.Name, DroppedIn: s.release.Name, Via: via}, true
		}
		via = append(via, at.previous.release.Name)
	}
	return Stop{}, false
}
