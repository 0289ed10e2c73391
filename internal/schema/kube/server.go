package kube

import (
	"cmp"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// serverMaker returns the function that makes a server for one version of a CRD. body is the version's openAPIV3Schema.
func (r *versionReader) serverMaker(version *schema.Version, body document.Value) func() schema.Server {
	settings := apiserver.Version{
		Schema:               body,
		IsComposite:          r.isXRD,
		Prunes:               r.prunes,
		HasStatusSubresource: version.SetsStatusApart,
		ScalePaths:           version.ScalePaths,
	}

	return func() schema.Server {
		buildAdmitter := sync.OnceValues(func() (*apiserver.Admitter, error) { return apiserver.NewAdmitter(settings) })
		return func(request schema.Request) (schema.Response, error) {
			admitter, err := buildAdmitter()
			if err != nil {
				return schema.Response{}, invalidSchemaError(body, err)
			}
			return admitter.Admit(request)
		}
	}
}

// refusals returns the reasons for which the API server would refuse to install the CRD or, for a Crossplane
// CompositeResourceDefinition (XRD), the CRD that is generated from it. A v1beta1 CRD is not checked, because the
// linked server code no longer accepts that version at all.
func (m crdManifest) refusals(spec crdSpec) []schema.Refusal {
	if m.isBeta() {
		return nil
	}

	var composite *apiserver.Composite
	if m.isXRD() {
		composite = &apiserver.Composite{
			Scope:   cmp.Or(spec.Scope, "Namespaced"),
			Storage: lists.Map(spec.Versions, func(version versionSpec) bool { return version.Storage }),
		}
	}
	crd, err := apiserver.DecodeCRD(m.root, composite)
	if err != nil {
		return []schema.Refusal{{Setting: "spec", Answer: err.Error()}}
	}
	return crd.Refusals()
}

// LastApplied is the annotation in which kubectl apply keeps what it was given.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// appliedBytes returns the size that the CRD's annotations would have after kubectl apply, which the server limits.
// The server counts their keys and values, and one of the values is the whole manifest as compact JSON.
func (m crdManifest) appliedBytes() int {
	applied := jsontext.Value(m.root.Raw).Clone()
	// Compact cannot fail, because the manifest has been parsed.
	_ = applied.Compact(jsontext.EscapeForHTML(true), jsontext.PreserveRawStrings(false))
	size := len(LastApplied) + len(applied) + len("\n")

	annotations := m.root.Get("metadata").Open().Get("annotations")
	if !annotations.Exists() {
		return size + len(`"annotations":{},`) // kubectl adds this to its copy.
	}
	for _, annotation := range annotations.Open().Members {
		if annotation.Name == LastApplied {
			size -= len(annotation.Raw) // kubectl leaves an earlier copy out of the new one.
		} else {
			size += len(annotation.Name) + len(annotation.Text())
		}
	}
	return size
}
