// Package apiserver runs the Kubernetes API server's own code, without a cluster. It answers two questions:
// would the server install this CRD, and would it accept this object?
package apiserver

import (
	"context"
	"errors"
	"slices"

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

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Version holds the settings of one version of a CRD that decide which objects the server accepts.
type Version struct {
	// Schema is the JSON of the version's openAPIV3Schema. It is empty for a v1beta1 CRD that has none.
	Schema []byte
	// IsComposite says that the schema comes from a Crossplane XRD, and that Crossplane makes the CRD from it.
	IsComposite bool
	// Prunes says that the server drops the fields that the schema does not list.
	Prunes bool
	// HasStatusSubresource says that the server ignores the status of an object that is being created.
	HasStatusSubresource bool
}

// Admitter checks objects against one version of a CRD, with the validators that the server builds for it.
type Admitter struct {
	version   Version
	validator validation.SchemaValidator
	// structural is nil if the schema is not structural, which a v1beta1 CRD allows.
	structural *structuralschema.Structural
	// rules is nil if the schema has no CEL rules.
	rules *cel.Validator
}

// NewAdmitter builds the validators for a version of a CRD. That compiles its CEL rules, so it is slow.
func NewAdmitter(version Version) (*Admitter, error) {
	var written v1.JSONSchemaProps
	if len(version.Schema) > 0 {
		if err := kubejson.Unmarshal(version.Schema, &written); err != nil {
			return nil, err
		}
	}
	if version.IsComposite {
		written = compositeSchema(written)
	}

	var props apiextensions.JSONSchemaProps
	if err := v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&written, &props, nil); err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return nil, err
	}

	admitter := &Admitter{version: version, validator: validator}

	// A v1beta1 CRD may have a schema that is not structural. It then gets no pruning, defaults or CEL rules.
	if structural, err := structuralschema.NewStructural(&props); err == nil {
		admitter.structural = structural
		admitter.rules = cel.NewValidator(structural, true, celconfig.PerCallLimit)
	}
	return admitter, nil
}

// Admit lists what the server would object to if it were asked to create the object, which is given as valid JSON.
// It takes the server's steps in the server's order: pruning, defaulting, the schema's checks, and the CEL rules.
func (a *Admitter) Admit(manifest []byte) ([]schema.Objection, error) {
	var object map[string]any
	if err := kubejson.Unmarshal(manifest, &object); err != nil {
		// The syntax has been checked, so only a number can be at fault. The decoder's own error would quote it.
		return nil, errors.New("it holds a number that is out of range")
	}

	// With a status subresource, which every Crossplane composite has, the server ignores a new object's status.
	if a.version.HasStatusSubresource || a.version.IsComposite {
		delete(object, "status")
	}

	objections := a.prune(object)
	defaulting.Default(object, a.structural)

	faults := a.checkSchema(object)
	for _, fault := range faults {
		objections = append(objections, objectionOf(fault, objectionKinds[fault.Type]))
	}
	if slices.ContainsFunc(faults, preventsRules) {
		return append(objections, schema.Objection{Kind: schema.RulesNotRun}), nil
	}

	broken, _ := a.rules.Validate(context.Background(), nil, a.structural, object, nil, celconfig.RuntimeCELCostBudget)
	for _, fault := range broken {
		objections = append(objections, objectionOf(fault, schema.BreaksRule))
	}
	return objections, nil
}

// prune removes what the server would drop from the object: unknown fields, and nulls that the schema does not allow.
// It returns an objection for each unknown field.
func (a *Admitter) prune(object map[string]any) []schema.Objection {
	if a.structural == nil || !a.version.Prunes {
		return nil
	}

	var objections []schema.Objection
	options := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	for _, path := range pruning.PruneWithOptions(object, a.structural, true, options) {
		objections = append(objections, schema.Objection{
			Path: path, Kind: schema.Pruned, Answer: "unknown field", Summary: "unknown field",
		})
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, a.structural)
	return objections
}

// checkSchema runs all of the server's checks but the CEL rules: the OpenAPI keywords, the metadata of embedded
// objects, and that the items of sets and the keys of map lists are unique.
func (a *Admitter) checkSchema(object map[string]any) field.ErrorList {
	faults := validation.ValidateCustomResource(nil, object, a.validator)
	if a.structural == nil {
		return faults
	}
	faults = append(faults, objectmeta.Validate(context.Background(), nil, object, a.structural, false)...)
	return append(faults, listtype.ValidateListSetsAndMaps(nil, a.structural, object)...)
}

// preventsRules reports whether a validation error makes the API server skip an object's CEL rules, as a missing field
// or a wrong type does. Admit has to skip them in the same cases.
func preventsRules(fault *field.Error) bool {
	switch fault.Type {
	case field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTypeInvalid,
		field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		return true
	}
	return false
}

// objectionKinds holds the server's types of error that have a kind of their own in the model.
var objectionKinds = map[field.ErrorType]schema.ObjectionKind{
	field.ErrorTypeRequired:     schema.Missing,
	field.ErrorTypeTypeInvalid:  schema.Mistyped,
	field.ErrorTypeNotSupported: schema.NotInEnum,
	field.ErrorTypeDuplicate:    schema.Repeated,
}

// objectionOf converts one of the API server's validation errors for an object into an Objection. It leaves the refused
// value out of the message, since that may be a whole object, and the user can see it on the reported line.
func objectionOf(fault *field.Error, kind schema.ObjectionKind) schema.Objection {
	fault.BadValue = field.OmitValueType{}

	// The server prints the path of the object itself as "<nil>".
	var root *field.Path
	if fault.Field == root.String() {
		fault.Field = ""
	}
	return schema.Objection{Path: fault.Field, Kind: kind, Answer: fault.ErrorBody(), Summary: fault.Type.String()}
}
