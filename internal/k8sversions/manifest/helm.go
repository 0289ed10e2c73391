package manifest

import (
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// revision is one version of a Helm release.
type revision struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Version   int    `json:"version"`
	Info      struct {
		Status string `json:"status"`
	} `json:"info"`
	Manifest string `json:"manifest"`

	record document.Value
}

func (r revision) release() string { return strings.TrimPrefix(r.Namespace+"/"+r.Name, "/") }

func (r revision) isDeployed() bool { return r.Info.Status == "deployed" }

// outranks reports whether helm upgrade would sooner start from r: the last that is deployed or, without one, the last.
func (r revision) outranks(other revision) bool {
	if r.isDeployed() != other.isDeployed() {
		return r.isDeployed()
	}
	return r.Version > other.Version
}

// helmObjects lists the objects in the current revision of each release in one file. The others are history.
func helmObjects(live []Manifest) (objects []Manifest, errs []error) {
	// Two Lists in one stream may be the exports of two clusters, each with a release of the same name.
	type releaseInList struct {
		listLine int
		release  string
	}
	var current []revision
	positions := map[releaseInList]int{}
	for _, m := range live {
		r, err := m.helmRevision()
		if err != nil {
			errs = append(errs, err)
		}
		if r.Name == "" || r.Info.Status == "superseded" {
			continue
		}
		key := releaseInList{m.listLine, r.release()}
		if at, known := positions[key]; !known {
			positions[key] = len(current)
			current = append(current, r)
		} else if r.outranks(current[at]) {
			current[at] = r
		}
	}
	for _, r := range current {
		if r.Info.Status == "uninstalled" {
			continue
		}
		own, err := embedded(r.Manifest, r.record, "the Helm release "+r.release())
		for i := range own {
			own[i].IsConfidential = true
		}
		if objects = append(objects, own...); err != nil {
			errs = append(errs, err)
		}
	}
	return objects, errs
}

// helmRevision is the zero revision for an object that is not Helm's. Its error quotes nothing.
func (m Manifest) helmRevision() (r revision, err error) {
	encodings := 1
	switch {
	case m.Kind.String() == "v1/Secret" && m.Root.Get("type").Text() == "helm.sh/release.v1":
		encodings++
	case m.Kind.String() == "v1/ConfigMap" && strings.HasPrefix(m.Root.Get("metadata").Open().Get("name").Text(), "sh.helm.release.v1."):
	default:
		return r, nil
	}
	record := m.Root.Get("data").Open().Get("release")
	data := []byte(record.Text())
	for ; encodings > 0 && err == nil; encodings-- {
		data, err = base64.StdEncoding.AppendDecode(nil, data)
	}
	if err == nil {
		data, err = source.Decode(data)
	}
	if err != nil || json.Unmarshal(data, &r, jsontext.AllowInvalidUTF8(true)) != nil || r.Name == "" {
		return revision{}, m.Root.Errorf("the Helm release in the %s %s cannot be decoded: data.release is missing, redacted or cut short", m.Kind.Kind, m.Label())
	}
	r.record = record.Value
	return r, nil
}
