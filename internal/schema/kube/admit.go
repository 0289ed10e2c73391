package kube

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// admitter holds what the API server builds from one version's schema.
type admitter struct {
	validator validation.SchemaValidator
	// structural is nil for a v1beta1 schema that is not, and rules where there are none.
	structural *structuralschema.Structural
	rules      *cel.Validator
}

// admission gives a version's Admit. The validators are built when the first object comes.
func (r *versionReader) admission(version *schema.Version, body document.Value) func([]byte) ([]schema.Objection, error) {
	isXRD, prunes := r.isXRD, r.prunes
	build := sync.OnceValues(func() (*admitter, error) { return newAdmitter(body, isXRD) })
	return func(manifest []byte) ([]schema.Objection, error) {
		a, err := build()
		if err != nil {
			return nil, malformed(body, err)
		}
		var object map[string]any
		if err := kubejson.Unmarshal(manifest, &object); err != nil {
			return nil, errors.New("it holds a number that is out of range") // It has been parsed, and the error would quote that.
		}
		if slices.Contains(version.Subresources, "status") || isXRD {
			delete(object, "status")
		}
		return a.admit(object, prunes), nil
	}
}

func newAdmitter(body document.Value, isXRD bool) (*admitter, error) {
	var written v1.JSONSchemaProps
	if body.Exists() {
		if err := kubejson.Unmarshal(body.Raw, &written); err != nil {
			return nil, err
		}
	}
	if isXRD {
		written = composed(written)
	}
	var props apiextensions.JSONSchemaProps
	if err := v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&written, &props, nil); err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	a := &admitter{validator: validator}
	if structural, notStructural := structuralschema.NewStructural(&props); notStructural == nil {
		a.structural, a.rules = structural, cel.NewValidator(structural, true, celconfig.PerCallLimit)
	}
	return a, err
}

// blocking are the faults after which the server runs no CEL rule.
var blocking = []field.ErrorType{field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid}

// admit takes an object through the server's steps for creating one, in the server's order.
func (a *admitter) admit(object map[string]any, prunes bool) (objections []schema.Objection) {
	ctx := context.Background()
	if a.structural != nil && prunes {
		for _, path := range pruning.PruneWithOptions(object, a.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
			objections = append(objections, schema.Objection{Path: path, Kind: schema.Pruned, Answer: "unknown field", Summary: "unknown field"})
		}
		defaulting.PruneNonNullableNullsWithoutDefaults(object, a.structural)
	}
	defaulting.Default(object, a.structural)
	faults := validation.ValidateCustomResource(nil, object, a.validator)
	if a.structural != nil {
		faults = slices.Concat(faults, objectmeta.Validate(ctx, nil, object, a.structural, false), listtype.ValidateListSetsAndMaps(nil, a.structural, object))
	}
	for _, fault := range faults {
		objections = append(objections, objectionOf(fault, objectionKinds[fault.Type]))
	}
	if slices.ContainsFunc(faults, func(fault *field.Error) bool { return slices.Contains(blocking, fault.Type) }) {
		return append(objections, schema.Objection{Kind: schema.RulesNotRun})
	}
	broken, _ := a.rules.Validate(ctx, nil, a.structural, object, nil, celconfig.RuntimeCELCostBudget)
	for _, fault := range broken {
		objections = append(objections, objectionOf(fault, schema.BreaksRule))
	}
	return objections
}

var objectionKinds = map[field.ErrorType]schema.ObjectionKind{
	field.ErrorTypeRequired: schema.Missing, field.ErrorTypeTypeInvalid: schema.Mistyped,
	field.ErrorTypeNotSupported: schema.NotInEnum, field.ErrorTypeDuplicate: schema.Repeated,
}

func objectionOf(fault *field.Error, kind schema.ObjectionKind) schema.Objection {
	fault.BadValue = field.OmitValueType{} // It may be a whole object, and the line shows it.
	if fault.Field == (*field.Path)(nil).String() {
		fault.Field = ""
	}
	return schema.Objection{Path: fault.Field, Kind: kind, Answer: fault.ErrorBody(), Summary: fault.Type.String()}
}
