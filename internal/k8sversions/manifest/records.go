package manifest

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// recordsIn lists what a cluster remembers of how its objects were written. The server
// returns each in a current version, so these are the only traces of an old one.
func recordsIn(live []Manifest) (recorded []Manifest, errs []error) {
	for _, m := range live {
		applied, err := m.lastApplied()
		if err != nil {
			errs = append(errs, err)
		}
		recorded = append(append(recorded, applied...), m.managers(applied)...)
	}
	released, faults := helmObjects(live)
	return append(recorded, released...), append(errs, faults...)
}

// embedded reads the objects in a record. Its error quotes nothing, since a record may be a Secret's.
func embedded(content string, record document.Value, via string) ([]Manifest, error) {
	documents, errs := Documents(source.File{Data: []byte(content)})
	manifests := objectsIn(documents)
	for i := range manifests {
		manifests[i].Via, manifests[i].record = via, record
	}
	if len(errs) > 0 {
		return manifests, record.Errorf("%s holds text that is neither JSON nor valid YAML", via)
	}
	return manifests, nil
}

// lastApplied is what kubectl apply was last given, if that had another apiVersion.
func (m Manifest) lastApplied() ([]Manifest, error) {
	annotation := m.Root.Get("metadata").Open().Get("annotations").Open().Get(kube.LastApplied)
	applied, err := embedded(annotation.Text(), annotation.Value, "last-applied-configuration")
	for i := range applied {
		applied[i].name = m.name
	}
	return slices.DeleteFunc(applied, func(other Manifest) bool { return other.Kind == m.Kind }), err
}

// upgradedWithTheCluster matches the beginnings of the names under which Kubernetes' own parts write.
var upgradedWithTheCluster = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "api-priority-and-fairness-", "before-first-apply"}

// managers has an object for each apiVersion that a client wrote through, unless another record has told of it.
func (m Manifest) managers(known []Manifest) []Manifest {
	var written []Manifest
	for _, item := range m.Root.Get("metadata").Open().Get("managedFields").Open().Members {
		entry := item.Open()
		manager, version := entry.Get("manager").Text(), entry.Get("apiVersion")
		kind := schema.KindOf(version.Text(), m.Kind.Kind)
		if kind == m.Kind || kind.Version == "" ||
			slices.ContainsFunc(known, func(other Manifest) bool { return other.Kind == kind }) ||
			slices.ContainsFunc(upgradedWithTheCluster, func(own string) bool { return strings.HasPrefix(manager, own) }) {
			continue
		}
		written = append(written, Manifest{
			Kind: kind, name: m.name, record: version.Value,
			Via: "the managedFields of " + manager, Doubt: "the client may have moved to another version since it wrote this",
		})
	}
	return written
}
