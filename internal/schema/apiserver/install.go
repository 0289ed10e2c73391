package apiserver

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Refusals runs the API server's validation on a v1 CRD, and returns the reasons for which the server would refuse to
// install it. composite is nil for an ordinary CRD. For a Crossplane CompositeResourceDefinition (XRD), it has the
// settings of the CRD that Crossplane generates, and that CRD is validated.
func Refusals(manifest document.Node, composite *Composite) []schema.Refusal {
	crd, err := submittedCRD(manifest, composite)
	if err != nil {
		return []schema.Refusal{{Setting: "spec", Answer: err.Error()}}
	}

	var refusals []schema.Refusal
	for _, fault := range validation.ValidateCustomResourceDefinition(context.Background(), crd) {
		// An XRD's CEL rules may use fields that Crossplane adds to the CRD, and that are missing here.
		if composite != nil && strings.Contains(fault.Detail, "undefined field") {
			continue
		}
		refusals = append(refusals, refusalOf(fault))
	}

	// The server goes through properties in no fixed order.
	slices.SortFunc(refusals, func(a, b schema.Refusal) int {
		return strings.Compare(a.Setting+a.Answer, b.Setting+b.Answer)
	})
	return refusals
}

// submittedCRD decodes a manifest into the CRD that the server would validate, with its defaults filled in.
// It leaves out the labels, the conversion webhook and all annotations but the API approval, because a chart or
// a kustomization sets those later, and they often hold placeholders.
func submittedCRD(manifest document.Node, composite *Composite) (*apiextensions.CustomResourceDefinition, error) {
	var spec struct {
		v1.CustomResourceDefinitionSpec
		// Conversion hides the embedded field of that name, so that it stays unset.
		Conversion struct{} `json:"conversion"`
	}
	if err := kubejson.Unmarshal(manifest.Get("spec").Raw, &spec); err != nil {
		return nil, err
	}
	crd := &v1.CustomResourceDefinition{Spec: spec.CustomResourceDefinitionSpec}

	metadata := manifest.Get("metadata").Open()
	crd.Name = metadata.Get("name").Text()
	approval := metadata.Get("annotations").Open().Get(v1.KubeAPIApprovedAnnotation)
	if approval.Exists() {
		crd.Annotations = map[string]string{v1.KubeAPIApprovedAnnotation: approval.Text()}
	}
	if composite != nil {
		composite.applyTo(&crd.Spec)
	}
	v1.SetObjectDefaults_CustomResourceDefinition(crd)

	var internal apiextensions.CustomResourceDefinition
	err := v1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil)
	return &internal, err
}

// refusalOf converts one of the API server's validation errors for a CRD into a Refusal. It locates the faulty setting
// in the CRD's spec, so that a finding can show its line.
func refusalOf(fault *field.Error) schema.Refusal {
	if !isScalar(fault.BadValue) {
		fault.BadValue = field.OmitValueType{} // It may be a whole schema.
	}
	refusal := schema.Refusal{Setting: fault.Field, Answer: fault.ErrorBody()}

	// When all versions have the same schema, the server moves it to spec.validation, which the file does not have.
	setting := strings.Replace(fault.Field, "spec.validation.", "spec.versions[0].schema.", 1)
	if inSpec, ok := strings.CutPrefix(setting, "spec."); ok {
		refusal.At, refusal.Path = locateSetting(inSpec)
	}
	return refusal
}

// isScalar reports whether a value is a string, a boolean or a number, and so short enough to quote in a message.
func isScalar(value any) bool {
	switch value.(type) {
	case string, bool, int, int64, float64:
		return true
	}
	return false
}

// settingStep matches one step of a path such as versions[0].schema.openAPIV3Schema.properties[a.b].default:
// either an index or key in brackets (group 1), or a keyword between dots (group 2).
var settingStep = regexp.MustCompile(`\[([^\]]*)\]|([^.\[]+)`)

// locateSetting turns the server's path to a setting in a CRD's spec into a place in the document, and the path of
// the property that the setting belongs to. For "….properties[spec].properties[size].default", that is "spec.size".
func locateSetting(setting string) (at *document.Place, propertyPath string) {
	var properties []string
	previousKeyword := ""
	for _, step := range settingStep.FindAllStringSubmatch(setting, -1) {
		key, keyword := step[1], step[2] // One of the two is empty.
		at = at.In(key + keyword)
		if previousKeyword == "properties" {
			properties = append(properties, key)
		}
		previousKeyword = keyword
	}
	return at, strings.Join(properties, ".")
}
