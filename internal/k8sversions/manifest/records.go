package manifest

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// recordsIn returns the manifests that are recorded inside the objects of a cluster's export: in kubectl's last-applied
// annotations, in managedFields and in stored Helm releases. The server exports each object in a current apiVersion, so
// only these records show that a user's tools still write an old one.
func recordsIn(live []Manifest) (recorded []Manifest, errs []error) {
	for _, object := range live {
		applied, err := object.lastApplied()
		if err != nil {
			errs = append(errs, err)
		}
		recorded = append(recorded, applied...)
		recorded = append(recorded, object.managedVersions(applied)...)
	}

	released, helmErrs := helmObjects(live)
	return append(recorded, released...), append(errs, helmErrs...)
}

// objectsInRecord parses manifests that a cluster keeps as text, in an annotation or a Helm release. record is the
// value in the user's file that holds the text, and gives findings their line. via names it in messages, as in
// "last-applied-configuration". The error quotes nothing, since the text may be a Secret's.
func objectsInRecord(content string, record document.Value, via text.Rich) ([]Manifest, error) {
	documents, errs := Documents(source.File{Data: []byte(content)})
	manifests := objectsIn(documents)
	for i := range manifests {
		manifests[i].Via = via
		manifests[i].record = record
	}

	if len(errs) > 0 {
		return manifests, record.Errorf("%s holds text that is neither JSON nor valid YAML", via)
	}
	return manifests, nil
}

// lastApplied returns the manifest that `kubectl apply` was last given for an exported object, which kubectl keeps in
// an annotation. It shows the apiVersion that the user's own file has. If that is the same as the object's, nothing is
// returned, since the object itself is checked anyway.
func (m Manifest) lastApplied() ([]Manifest, error) {
	annotation := m.Root.Get("metadata").Open().Get("annotations").Open().Get(kube.LastApplied)
	applied, err := objectsInRecord(annotation.Text(), annotation.Value, "last-applied-configuration")
	for i := range applied {
		applied[i].name = m.name
	}
	return lists.Reject(applied, func(other Manifest) bool { return other.Kind == m.Kind }), err
}

// managedVersions finds the clients that wrote an exported object through another apiVersion, since they will fail once
// that is removed. For each such entry of managedFields, it returns a Manifest with only the apiVersion, kind and name.
// It leaves out Kubernetes' own components, and the apiVersions of the manifests in known, which are reported already.
func (m Manifest) managedVersions(known []Manifest) []Manifest {
	var written []Manifest
	for _, item := range m.Root.Get("metadata").Open().Get("managedFields").Open().Members {
		entry := item.Open()
		manager := entry.Get("manager").Text()
		apiVersion := entry.Get("apiVersion")
		kind := schema.KindOf(apiVersion.Text(), m.Kind.Kind)

		isKnown := kind == m.Kind || slices.ContainsFunc(known, func(other Manifest) bool { return other.Kind == kind })
		if isKnown || kind.Version == "" || isPartOfKubernetes(manager) {
			continue
		}
		written = append(written, Manifest{
			Kind:   kind,
			Via:    text.Richf("the `managedFields` of `%s`", manager),
			Doubt:  "the client may have moved to another version since it wrote this",
			name:   m.name,
			record: apiVersion.Value,
		})
	}
	return written
}

// builtInManagers holds the beginnings of the names under which Kubernetes' own parts write.
var builtInManagers = []string{
	"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "api-priority-and-fairness-",
	"before-first-apply",
}

// isPartOfKubernetes reports whether a manager in managedFields is one of Kubernetes' own components.
// Those are upgraded with the cluster, so the apiVersions that they use are no concern of the user's.
func isPartOfKubernetes(manager string) bool {
	return slices.ContainsFunc(builtInManagers, func(prefix string) bool { return strings.HasPrefix(manager, prefix) })
}
