package kube

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// An XRD is Crossplane's CompositeResourceDefinition, from which Crossplane makes one or two CRDs.
const (
	xrdGroup = "apiextensions.crossplane.io"
	xrdKind  = "CompositeResourceDefinition"
)

// xrdSpec is what an XRD has beside the settings of a CRD.
type xrdSpec struct {
	ClaimNames kindNames `json:"claimNames"`
	Versions   []struct {
		Referenceable bool `json:"referenceable"`
	} `json:"versions"`
	ConnectionKeys      []string       `json:"connectionSecretKeys"`
	DefaultComposition  jsontext.Value `json:"defaultCompositionRef"`
	EnforcedComposition jsontext.Value `json:"enforcedCompositionRef"`
	DeletePolicy        string         `json:"defaultCompositeDeletePolicy"`
	UpdatePolicy        string         `json:"defaultCompositionUpdatePolicy"`
}

// applyTo edits the spec of a Crossplane CompositeResourceDefinition (XRD), decoded as if it were a CRD's, into that of
// the CRD which Crossplane generates. The XRD's referenceable version becomes the storage version. An XRD can define
// two kinds: its claim is always namespaced, and its composite is cluster-scoped in Crossplane v1.
func (x xrdSpec) applyTo(crd *crdSpec, manifest crdManifest) {
	for i, version := range x.Versions {
		crd.Versions[i].Storage = version.Referenceable
	}

	if manifest.namesKey == claimNamesKey {
		crd.Names = x.ClaimNames
		crd.Scope = "Namespaced"
		return
	}
	isV1 := strings.HasPrefix(manifest.root.Get("apiVersion").Text(), xrdGroup+"/v1")
	if crd.Scope == "LegacyCluster" || crd.Scope == "" && isV1 {
		crd.Scope = "Cluster"
	}
}

// policies returns the composition and deletion settings of a Crossplane CompositeResourceDefinition (XRD), with
// Crossplane's defaults filled in. The neutral model has no fields for them, so they are stored as unknown keywords, in
// which any change is reported.
func (x xrdSpec) policies() map[string]string {
	return map[string]string{
		"defaultCompositionRef":          document.Canonical(x.DefaultComposition),
		"enforcedCompositionRef":         document.Canonical(x.EnforcedComposition),
		"defaultCompositeDeletePolicy":   cmp.Or(x.DeletePolicy, "Background"),
		"defaultCompositionUpdatePolicy": cmp.Or(x.UpdatePolicy, "Automatic"),
	}
}

// addCompositeFields edits the schema of a Crossplane CompositeResourceDefinition (XRD) as Crossplane does when it
// generates the CRD, so that the comparison sees what users get: spec and status are always declared as objects, and
// spec is required.
func addCompositeFields(root *spec.Schema) {
	for _, name := range []string{"spec", "status"} {
		part := root.Properties[name]
		part.Type = []string{"object"}
		root.SetProperty(name, part)
	}
	root.Type = []string{"object"}
	root.Required = []string{"spec"}
}
