package apiserver

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// CRD is a v1 CustomResourceDefinition, as the API server gets it.
type CRD struct {
	submitted *apiextensions.CustomResourceDefinition
	// isComposite says that Crossplane generates it, and adds fields that are missing here.
	isComposite bool
}

// DecodeCRD reads the manifest of a v1 CRD. composite is nil for an ordinary one. For a Crossplane
// CompositeResourceDefinition (XRD), it has the settings of the CRD that Crossplane generates, which is then the result.
func DecodeCRD(manifest document.Node, composite *Composite) (*CRD, error) {
	submitted, err := submittedCRD(manifest, composite)
	return &CRD{submitted: submitted, isComposite: composite != nil}, err
}

// Refusals runs the linked API server's validation, and returns the reasons for which it would refuse to install the CRD.
func (c *CRD) Refusals() []schema.Refusal {
	var refusals []schema.Refusal
	for _, fault := range validation.ValidateCustomResourceDefinition(context.Background(), c.submitted) {
		// An XRD's CEL rules may use the fields that Crossplane adds.
		if c.isComposite && strings.Contains(fault.Detail, "undefined field") {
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

// DatedRefusal is a reason for which some Kubernetes releases do not install a CRD.
type DatedRefusal struct {
	// Refusal has the answer of the newest of those releases.
	schema.Refusal
	Releases kuberelease.Releases
	// IsOfRule says that a CEL rule is at fault, or several together.
	IsOfRule bool
}

var (
	// aboutCompiling matches the server's answers to a CEL rule that does not compile, or that costs too much.
	aboutCompiling = lazyregexp.New(
		`compilation failed|instantiation failed|must evaluate to a (?:bool|string)|estimated (?:rule|messageExpression) cost`)
	// aboutListItems matches its answers to a list of type map or set whose keys or items may be absent.
	aboutListItems = lazyregexp.New(`this property is in x-kubernetes-list-map-keys|cannot be nullable when`)
)

// OtherRefusals returns the API server's reasons not to install the CRD, such as a field without a type, each with the
// Kubernetes releases that it holds in. That is all of them, except for the checks on a list's keys and items, which
// came later. It leaves out CEL rules that do not compile or cost too much, since RuleRefusals has those.
func (c *CRD) OtherRefusals() []DatedRefusal {
	var dated []DatedRefusal
	for _, refusal := range c.Refusals() {
		switch {
		case aboutListItems.MatchString(refusal.Answer):
			dated = append(dated, DatedRefusal{Refusal: refusal, Releases: kuberelease.From(firstCheckingListItems)})
		case !aboutCompiling.MatchString(refusal.Answer):
			dated = append(dated, DatedRefusal{Refusal: refusal, Releases: kuberelease.From(1)})
		}
	}
	return dated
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
	if err := decodeAsServer(manifest.Get("spec").Value, &spec); err != nil {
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

// refusalOf converts one of the API server's validation errors for a CRD into a Refusal.
func refusalOf(fault *field.Error) schema.Refusal {
	if !isScalar(fault.BadValue) {
		fault.BadValue = field.OmitValueType{} // It may be a whole schema.
	}
	return refusalAt(fault.Field, fault.ErrorBody())
}

// refusalAt returns the refusal of a setting, with its place in the CRD's spec, so that a finding can show its line.
func refusalAt(setting, answer string) schema.Refusal {
	refusal := schema.Refusal{Setting: setting, Answer: answer}
	refusal.At, refusal.Path = locateSetting(setting)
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
var settingStep = lazyregexp.New(`\[([^\]]*)\]|([^.\[]+)`)

// locateSetting turns the server's path to a setting in a CRD into a place in the CRD's spec, and the path of the
// property that the setting belongs to. For "….properties[spec].properties[size].default", that is "spec.size".
// A setting outside the spec has neither.
func locateSetting(setting string) (at *document.Place, propertyPath string) {
	// When all versions have the same schema, the server moves it to spec.validation, which the file does not have.
	setting = strings.Replace(setting, "spec.validation.", "spec.versions[0].schema.", 1)
	setting, isInSpec := strings.CutPrefix(setting, "spec.")
	if !isInSpec {
		return nil, ""
	}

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
