package manifest

import (
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// revision is one version of a Helm release, as Helm stores it in the cluster.
type revision struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Version   int    `json:"version"`
	Info      struct {
		Status string `json:"status"`
	} `json:"info"`
	// Manifest is the YAML that the chart rendered to.
	Manifest string `json:"manifest"`

	// record is where the user's file has the encoded revision.
	record document.Value
}

// releaseName returns the "namespace/name" of the Helm release that the revision belongs to.
func (r revision) releaseName() string { return withNamespace(r.Namespace, r.Name) }

// isDeployed reports whether Helm installed the revision successfully, and has not replaced it since.
func (r revision) isDeployed() bool { return r.Info.Status == "deployed" }

// isMoreCurrentThan reports whether helm upgrade would start from r rather than from another revision of the release.
// Helm takes the last one that is deployed or, if none is, the last of all.
func (r revision) isMoreCurrentThan(other revision) bool {
	if r.isDeployed() != other.isDeployed() {
		return r.isDeployed()
	}
	return r.Version > other.Version
}

// helmObjects finds the Helm releases among the objects of a cluster's export, where Helm stores them as Secrets or
// ConfigMaps, and returns the manifests of each one's current revision. Those need checking too, because `helm upgrade`
// fails if they use a removed apiVersion. They are marked as confidential, since a release holds the values of Secrets.
func helmObjects(live []Manifest) (objects []Manifest, errs []error) {
	revisions, errs := currentRevisions(live)
	for _, current := range revisions {
		if current.Info.Status == "uninstalled" {
			continue
		}
		rendered, err := objectsInRecord(current.Manifest, current.record, "the Helm release "+text.AsCode(current.releaseName()))
		if err != nil {
			errs = append(errs, err)
		}
		for _, object := range rendered {
			object.IsConfidential = true
			objects = append(objects, object)
		}
	}
	return objects, errs
}

// currentRevisions decodes the Helm releases that are stored among the objects of a cluster's export, and returns the
// revision of each that `helm upgrade` would start from. Older revisions are only history, so their apiVersions do not
// matter.
func currentRevisions(live []Manifest) (current []revision, errs []error) {
	// Two Lists in one stream may be the exports of two clusters, each with a release of the same name.
	type releaseInList struct {
		listLine int
		release  string
	}
	indexOf := map[releaseInList]int{}

	for _, object := range live {
		if !object.isHelmStorage() {
			continue
		}
		stored, ok := object.decodeHelmRevision()
		if !ok {
			errs = append(errs, object.Root.Errorf(
				"the Helm release in the %s %s cannot be decoded: data.release is missing, redacted or cut short",
				object.Kind.Kind, object.Label()))
			continue
		}
		if stored.Info.Status == "superseded" {
			continue
		}

		key := releaseInList{object.listLine, stored.releaseName()}
		index, isKnown := indexOf[key]
		if !isKnown {
			indexOf[key] = len(current)
			current = append(current, stored)
		} else if stored.isMoreCurrentThan(current[index]) {
			current[index] = stored
		}
	}
	return current, errs
}

// isHelmStorage reports whether the object is a Secret or a ConfigMap in which Helm keeps a revision of a release.
func (m Manifest) isHelmStorage() bool {
	switch m.Kind.String() {
	case "v1/Secret":
		return m.Root.Get("type").Text() == "helm.sh/release.v1"
	case "v1/ConfigMap":
		return strings.HasPrefix(m.Root.Get("metadata").Open().Get("name").Text(), "sh.helm.release.v1.")
	}
	return false
}

// decodeHelmRevision reads the revision that Helm keeps in a Secret or a ConfigMap, as JSON that is gzipped and then
// encoded in base64. It only says whether that worked, because a decoder's error might quote a secret value.
func (m Manifest) decodeHelmRevision() (revision, bool) {
	record := m.Root.Get("data").Open().Get("release")
	data, err := base64.StdEncoding.DecodeString(record.Text())
	if err == nil && m.Kind.Kind == "Secret" {
		// Kubernetes encodes a Secret's data once more.
		data, err = base64.StdEncoding.AppendDecode(nil, data)
	}
	if err != nil {
		return revision{}, false
	}
	data, err = source.Decode(data)
	if err != nil {
		return revision{}, false
	}

	stored := revision{record: record.Value}
	if err := json.Unmarshal(data, &stored, jsontext.AllowInvalidUTF8(true)); err != nil {
		return revision{}, false
	}
	return stored, stored.Name != ""
}
