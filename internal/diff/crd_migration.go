package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// MovesStorage reports whether a finding says that a CRD stores its objects in another version.
func MovesStorage(f *finding.Finding) bool {
	return f.Rule == finding.StorageVersionNew || f.Rule == finding.StorageVersionMoved
}

// AddMigrations tells each finding that moves a CRD's storage how the new version differs from the old one. name is that
// of the schema whose two sides are given. Changelogs and guides ask for this. A comparison does not, since the
// differences are no changes of the release, and must not count for its gate.
func AddMigrations(findings []finding.Finding, name string, before, after *schema.Schema) error {
	for i := range findings {
		f := &findings[i]
		if f.Schema != name || !MovesStorage(f) {
			continue
		}

		migration, err := migrationOf(f.Subject, before, after)
		if err != nil {
			return err
		}
		f.Change.Migration = migration
	}
	return nil
}

// migrationOf compares a CRD's old storage version with its new one, such as v1beta1 with v1, to tell users what to
// edit when they move their manifests. It returns nil if a manifest needs nothing but the new apiVersion.
func migrationOf(crd schema.Key, before, after *schema.Schema) (*finding.Migration, error) {
	oldEntry, newEntry := before.Entries[crd], after.Entries[crd]
	if oldEntry == nil || newEntry == nil {
		// The CRD was renamed, or has moved to another of the repository's schemas.
		return nil, nil
	}
	was, err := oldEntry.Subject()
	if err != nil {
		return nil, err
	}
	is, err := newEntry.Subject()
	if err != nil {
		return nil, err
	}

	from, to := storageVersion(was.CRD), storageVersion(is.CRD)
	if kept := is.CRD.Version(from.Name); kept != nil {
		// What the release changed in the old version itself has findings of its own.
		from = kept
	}

	// Two versions of one CRD are compared, and not two releases, so the new schema serves as both sides.
	c := newComparison(after, after)
	w := c.newKindWalker(is.CRD.KindAt(from), newEntry)
	w.compareVersions(from, to)
	differences := differencesInManifests(w.findings())
	if len(differences) == 0 {
		return nil, nil
	}
	return &finding.Migration{From: from.Name, To: to.Name, Differences: differences}, nil
}

// differencesInManifests takes the findings between two versions of a CRD, and picks those that can call for an edit of
// a manifest, the worst first. They are the breaking and risky ones on fields outside the status. Where a field is
// gone, the new ones are kept too, since one of them has often taken its place.
func differencesInManifests(findings []finding.Finding) []*finding.Finding {
	finding.Sort(findings)

	var inManifests []*finding.Finding
	for i := range findings {
		f := &findings[i]
		if !f.Status && !f.Path.IsEmpty() {
			// The sentence that introduces the differences names both versions, so none needs the mark "(alpha)".
			f.Change.Qualifier = nil
			inManifests = append(inManifests, f)
		}
	}

	losesField := slices.ContainsFunc(inManifests, func(f *finding.Finding) bool { return f.Rule.Is(finding.Gone) })
	return lists.Filter(inManifests, func(f *finding.Finding) bool {
		return f.Severity != finding.Safe || losesField && f.Rule.Is(finding.Addition)
	})
}
