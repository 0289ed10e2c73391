package kube

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

const (
	xrdGroup   = "apiextensions.crossplane.io"
	xrdKind    = "CompositeResourceDefinition"
	claimNames = "claimNames"
)

// xrdSpec is what Crossplane's CompositeResourceDefinition has beside the settings of a CRD.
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

// complete turns what was read as a CRD into the one that Crossplane makes.
func (x xrdSpec) complete(crd *crdSpec, m manifest) {
	for i, version := range x.Versions {
		crd.Versions[i].Storage = version.Referenceable
	}
	switch {
	case m.names == claimNames:
		crd.Names, crd.Scope = x.ClaimNames, "Namespaced"
	case crd.Scope == "LegacyCluster", crd.Scope == "" && strings.HasPrefix(m.root.Get("apiVersion").Text(), xrdGroup+"/v1"):
		crd.Scope = "Cluster"
	}
}

// policies are the settings that decide what Crossplane does with an object.
func (x xrdSpec) policies() map[string]string {
	return map[string]string{
		"defaultCompositionRef": document.Canonical(x.DefaultComposition), "enforcedCompositionRef": document.Canonical(x.EnforcedComposition),
		"defaultCompositeDeletePolicy": cmp.Or(x.DeletePolicy, "Background"), "defaultCompositionUpdatePolicy": cmp.Or(x.UpdatePolicy, "Automatic"),
	}
}

// asComposed is an XRD's schema as Crossplane takes it: spec and status are always there, they are objects, and spec is required.
func asComposed(root *spec.Schema) *spec.Schema {
	for _, name := range []string{"spec", "status"} {
		part := root.Properties[name]
		part.Type = []string{"object"}
		root.SetProperty(name, part)
	}
	root.Type, root.Required = []string{"object"}, []string{"spec"}
	return root
}
