package history

import (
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
	// Via lists the releases that have the version but store another, where objects can be migrated.
	// There may be none.
	Via []string `json:"via"`
}

// crdVersion names one version of one CRD, in one of the repository's schemas.
type crdVersion struct{ schema, crd, version string }

// followStorage compares the versions of each CRD before and after this release. It records those that stop being the
// storage version, for later releases to look up. It returns a Stop, an upgrade that cannot be made in one step, for each
// version that this release drops and that was once the storage version, since clusters may still hold objects in it.
func (r *releaseRecord) followStorage(schemaName string, before, after *schema.Schema) ([]Stop, error) {
	var stops []Stop
	for _, key := range before.Keys() {
		if after.Entries[key] == nil {
			continue
		}
		oldSubject, err := before.Entries[key].Subject()
		if err != nil {
			return nil, err
		}
		newSubject, err := after.Entries[key].Subject()
		if err != nil {
			return nil, err
		}

		for _, oldVersion := range oldSubject.CRD.Versions {
			version := crdVersion{schema: schemaName, crd: key.Name, version: oldVersion.Name}
			newVersion := newSubject.CRD.Version(oldVersion.Name)
			isDropped := newVersion == nil
			if oldVersion.Storage && (isDropped || !newVersion.Storage) {
				r.noLongerStored = append(r.noLongerStored, version)
			}
			if !isDropped {
				continue
			}
			if stop, wasStored := r.stopFor(version); wasStored {
				stops = append(stops, stop)
			}
		}
	}
	return stops, nil
}

// stopFor describes the upgrade problem that this release causes by dropping a CRD version. It walks back to the
// last release that stored objects in that version. The releases in between, listed in Via, have the version but
// store another, so users must stop at one of them to migrate their objects. It reports false if no reviewed
// release stored the version.
func (r *releaseRecord) stopFor(dropped crdVersion) (stop Stop, wasStored bool) {
	var via []string
	for record := r; record.previous != nil; record = record.previous {
		if slices.Contains(record.noLongerStored, dropped) {
			slices.Reverse(via)
			return Stop{
				Schema:       dropped.schema,
				CRD:          dropped.crd,
				Version:      dropped.version,
				LastStoredIn: record.previous.release.Name,
				DroppedIn:    r.release.Name,
				Via:          via,
			}, true
		}
		via = append(via, record.previous.release.Name)
	}
	return Stop{}, false
}
