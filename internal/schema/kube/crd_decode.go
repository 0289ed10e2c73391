package kube

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// crdSpec is the spec of a CRD without its schemas. It covers both v1 and v1beta1, where the top level may speak
// for every version.
type crdSpec struct {
	Group      string    `json:"group"`
	Scope      string    `json:"scope"`
	Names      kindNames `json:"names"`
	Conversion struct {
		Strategy string `json:"strategy"`
	} `json:"conversion"`
	Versions        []versionSpec             `json:"versions"`
	Version         string                    `json:"version"`
	Subresources    map[string]jsontext.Value `json:"subresources"`
	PreserveUnknown *bool                     `json:"preserveUnknownFields"`
}

// kindNames is spec.names of a CRD.
type kindNames struct {
	Kind       string   `json:"kind"`
	ListKind   string   `json:"listKind"`
	Plural     string   `json:"plural"`
	Singular   string   `json:"singular"`
	ShortNames []string `json:"shortNames"`
	Categories []string `json:"categories"`
}

// versionSpec is an item of spec.versions, without its schema.
type versionSpec struct {
	Name         string                    `json:"name"`
	Served       bool                      `json:"served"`
	Storage      bool                      `json:"storage"`
	Deprecated   bool                      `json:"deprecated"`
	Warning      string                    `json:"deprecationWarning"`
	Subresources map[string]jsontext.Value `json:"subresources"`
	Selectable   []struct {
		JSONPath string `json:"jsonPath"`
	} `json:"selectableFields"`
}

// decode reads a whole CRD into the neutral model: its names, its settings, and each version with its schema. A
// Crossplane CompositeResourceDefinition (XRD) is read as the CRD that Crossplane generates from it.
func (m crdManifest) decode(entry *schema.Entry) (*schema.Subject, error) {
	var spec crdSpec
	if err := document.Decode(entry.Value, &spec); err != nil {
		return nil, err
	}
	var xrd xrdSpec
	if m.isXRD() {
		if err := document.Decode(entry.Value, &xrd); err != nil {
			return nil, err
		}
		xrd.applyTo(&spec, m)
	}
	if len(spec.Versions) == 0 {
		// A v1beta1 CRD may name its only version at the top.
		spec.Versions = []versionSpec{{Name: spec.Version, Served: true, Storage: true}}
	}

	crd := m.settingsOf(spec)
	crd.ConnectionKeys = xrd.ConnectionKeys
	reader := versionReader{
		converter:          converter{value: entry.Value},
		locator:            document.NewLocator(entry.Value),
		sharedSubresources: spec.Subresources,
		isBeta:             crd.IsBeta,
		isXRD:              m.isXRD(),
		prunes:             !crd.NeverPrunes,
	}
	if err := reader.addVersions(crd, spec.Versions); err != nil {
		return nil, err
	}

	if err := m.checkStorageVersion(entry, crd); err != nil {
		return nil, err
	}
	if crd.Scope != "Namespaced" && crd.Scope != "Cluster" {
		return nil, reader.locator.Find(placeInSpec("scope")).Errorf("the scope is Namespaced or Cluster, not %q", crd.Scope)
	}

	slices.SortFunc(crd.Versions, func(a, b *schema.Version) int { return schema.CompareVersions(a.Name, b.Name) })
	return &schema.Subject{CRD: crd, Unknown: xrd.policies()}, nil
}

// settingsOf returns the model of a CRD without its versions. It fills in the API server's defaults,
// so that spelling one out is no change.
func (m crdManifest) settingsOf(spec crdSpec) *schema.CustomResource {
	neverPrunes := m.isBeta() // preserveUnknownFields defaults to true in v1beta1, and to false in v1.
	if spec.PreserveUnknown != nil {
		neverPrunes = *spec.PreserveUnknown
	}

	return &schema.CustomResource{
		Group:        spec.Group,
		Kind:         spec.Names.Kind,
		ListKind:     cmp.Or(spec.Names.ListKind, spec.Names.Kind+"List"),
		Plural:       spec.Names.Plural,
		Singular:     cmp.Or(spec.Names.Singular, strings.ToLower(spec.Names.Kind)),
		ShortNames:   spec.Names.ShortNames,
		Categories:   spec.Names.Categories,
		Scope:        cmp.Or(spec.Scope, "Namespaced"),
		Conversion:   spec.Conversion.Strategy,
		IsBeta:       m.isBeta(),
		NeverPrunes:  neverPrunes,
		Refusals:     sync.OnceValue(func() []schema.Refusal { return m.refusals(spec) }),
		AppliedBytes: sync.OnceValue(m.appliedBytes),
	}
}

// checkStorageVersion returns an error unless a CRD has exactly one storage version, as the API server requires. A
// Crossplane CompositeResourceDefinition (XRD) calls that version "referenceable".
func (m crdManifest) checkStorageVersion(entry *schema.Entry, crd *schema.CustomResource) error {
	count := lists.Count(crd.Versions, func(version *schema.Version) bool { return version.Storage })
	if count == 1 {
		return nil
	}
	if m.isXRD() {
		return entry.Value.Errorf("the XRD %s has %d referenceable versions, and must have one", entry.Name, count)
	}
	return entry.Value.Errorf("the CRD %s has %d storage versions, and must have one", entry.Name, count)
}

// placeInSpec returns the place of a key at the top of a CRD's spec.
func placeInSpec(key string) *document.Place {
	var spec *document.Place // The nil place is the entry itself.
	return spec.In(key)
}
