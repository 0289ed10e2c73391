package kube

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// refusals runs the check by which the API server admits a CRD. No server that has that check takes a v1beta1 one.
func (m manifest) refusals(read crdSpec) []schema.Refusal {
	if m.isBeta() {
		return nil
	}
	var internal apiextensions.CustomResourceDefinition
	crd, err := m.packaged(read)
	if err == nil {
		v1.SetObjectDefaults_CustomResourceDefinition(crd)
		err = v1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil)
	}
	if err != nil {
		return []schema.Refusal{{Setting: "spec", Answer: err.Error()}}
	}
	var refusals []schema.Refusal
	for _, fault := range validation.ValidateCustomResourceDefinition(context.Background(), &internal) {
		// An XRD's rules may name the fields that Crossplane adds.
		if !m.isXRD() || !strings.Contains(fault.Detail, "undefined field") {
			refusals = append(refusals, refusalOf(fault))
		}
	}
	// The server goes through properties in no fixed order.
	slices.SortFunc(refusals, func(a, b schema.Refusal) int { return strings.Compare(a.Setting+a.Answer, b.Setting+b.Answer) })
	return refusals
}

// packaged is the CRD as it reaches a cluster. Labels and the webhook's address are left to packaging, and often hold placeholders.
func (m manifest) packaged(read crdSpec) (*v1.CustomResourceDefinition, error) {
	var spec struct {
		v1.CustomResourceDefinitionSpec
		Conversion struct{} `json:"conversion"`
	}
	if err := kubejson.Unmarshal(m.root.Get("spec").Raw, &spec); err != nil {
		return nil, err
	}
	crd, metadata := &v1.CustomResourceDefinition{Spec: spec.CustomResourceDefinitionSpec}, m.root.Get("metadata").Open()
	crd.Name = metadata.Get("name").Text()
	if approval := metadata.Get("annotations").Open().Get(v1.KubeAPIApprovedAnnotation); approval.Exists() {
		crd.Annotations = map[string]string{v1.KubeAPIApprovedAnnotation: approval.Text()}
	}
	if !m.isXRD() {
		return crd, nil
	}
	crd.Spec.Scope = v1.ResourceScope(cmp.Or(read.Scope, "Namespaced"))
	for i := range crd.Spec.Versions {
		version := &crd.Spec.Versions[i]
		version.Storage, version.Schema.OpenAPIV3Schema = read.Versions[i].Storage, new(composed(*version.Schema.OpenAPIV3Schema))
	}
	return crd, nil
}

// composed is the part of an XRD's schema that Crossplane puts into the CRD.
func composed(written v1.JSONSchemaProps) v1.JSONSchemaProps {
	root := v1.JSONSchemaProps{Type: "object", Properties: map[string]v1.JSONSchemaProps{}}
	for _, name := range []string{"spec", "status"} {
		part := written.Properties[name]
		part.Type = "object"
		root.Properties[name] = part
	}
	return root
}

// settingStep is one step of spec.versions[0].schema.openAPIV3Schema.properties[a.b].default.
var settingStep = regexp.MustCompile(`\[([^\]]*)\]|([^.\[]+)`)

func refusalOf(fault *field.Error) schema.Refusal {
	switch fault.BadValue.(type) {
	case string, bool, int, int64, float64:
	default:
		fault.BadValue = field.OmitValueType{} // It may be a whole schema.
	}
	refusal := schema.Refusal{Setting: fault.Field, Answer: fault.ErrorBody()}
	// The server moves to the top a schema that all the versions share.
	inSpec, isInSpec := strings.CutPrefix(strings.Replace(fault.Field, "spec.validation.", "spec.versions[0].schema.", 1), "spec.")
	if !isInSpec {
		return refusal
	}
	var at *document.Place
	var names []string
	previous := ""
	for _, step := range settingStep.FindAllStringSubmatch(inSpec, -1) {
		if at = at.In(step[1] + step[2]); previous == "properties" {
			names = append(names, step[1])
		}
		previous = step[2]
	}
	refusal.At, refusal.Path = at, strings.Join(names, ".")
	return refusal
}

// LastApplied is the annotation in which kubectl apply keeps what it was given.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// appliedBytes counts as the server does: the keys and the values of the annotations, one of which is the manifest as JSON.
func (m manifest) appliedBytes() int {
	applied := jsontext.Value(m.root.Raw).Clone()
	_ = applied.Compact(jsontext.EscapeForHTML(true), jsontext.PreserveRawStrings(false)) // It has been parsed.
	size := len(LastApplied) + len(applied) + len("\n")
	annotations := m.root.Get("metadata").Open().Get("annotations")
	if !annotations.Exists() {
		return size + len(`"annotations":{},`)
	}
	for _, annotation := range annotations.Open().Members {
		if annotation.Name == LastApplied {
			size -= len(annotation.Raw)
		} else {
			size += len(annotation.Name) + len(annotation.Text())
		}
	}
	return size
}
