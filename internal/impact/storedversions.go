package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// storedVersions is the status.storedVersions of a CRD in a cluster's export: the versions in which that cluster may
// still hold objects. The API server refuses an update of the CRD that lacks one of them.
type storedVersions struct {
	crd      schema.Key
	manifest manifest.Manifest
	versions []document.Node
}

// isCRD reports whether a kind is that of CRDs themselves.
func isCRD(kind schema.GroupVersionKind) bool {
	return kind.Group == "apiextensions.k8s.io" && kind.Kind == "CustomResourceDefinition"
}

// readStoredVersions records status.storedVersions of a CRD that was exported from a cluster, since the upgrade must
// not drop a version that is listed there. It skips a CRD that was never installed, and so lists none, and one that the
// old schema lacks.
func (u *userFiles) readStoredVersions(m manifest.Manifest) {
	versions := m.Root.Get("status").Open().Get("storedVersions").Open().Members
	crd := schema.Key{Kind: schema.KindCRD, Name: m.Root.Get("metadata").Open().Get("name").Text()}
	if len(versions) == 0 || u.old.Entries[crd] == nil {
		return
	}

	u.kube.storedVersions = append(u.kube.storedVersions, storedVersions{crd: crd, manifest: m, versions: versions})
	// The cluster uses the CRD, even if the export holds none of its objects.
	u.Objects = append(u.Objects, &usage.Object{Site: siteInManifest(m, m.Head()), Key: crd})
}

// judgeStoredVersions settles the changes that drop a version from a CRD that was exported from a cluster. Each is a
// hit if the cluster lists that version as stored. Otherwise the stored objects are safe, so the change is taken off
// the list of undecided ones.
func (k *kubeMatcher) judgeStoredVersions(exports []storedVersions) {
	for _, export := range exports {
		old := k.Old.Find(export.crd)
		if old == nil {
			continue
		}

		for _, version := range old.CRD.Versions {
			kind := keyOfKind(old.CRD.KindAt(version))
			for _, change := range k.changesAt[finding.Place{Subject: kind}] {
				if outcomeOf(change) == finding.VersionDropped {
					k.judgeDroppedVersion(change, version.Name, export)
				}
			}
		}
	}
}

// judgeDroppedVersion decides whether the removal of a version from a CRD concerns the cluster that the CRD was
// exported from. It is a hit if status.storedVersions lists that version, since the API server then refuses the new
// CRD. Either way, the change is no longer undecided.
func (k *kubeMatcher) judgeDroppedVersion(change *finding.Finding, version string, export storedVersions) {
	delete(k.undecided, change)

	at := slices.IndexFunc(export.versions, func(stored document.Node) bool { return stored.Text() == version })
	if at < 0 {
		return
	}
	k.hits = append(k.hits, hit{
		change:   change,
		Site:     siteInManifest(export.manifest, export.versions[at].Value),
		use:      finding.Stores,
		evidence: finding.Evidence{Input: "CustomResourceDefinition status.storedVersions", Answer: "must appear in spec.versions"},
	})
}
