package apiserver

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// The server takes these steps in its package registry/customresource, which cannot be linked without etcd's client.

// validate runs the server's checks on an object that is ready to be stored. stored is the object that it replaces, or
// nil. An update may keep a value that the schema would refuse in a new object, which Kubernetes calls ratcheting.
func (a *Admitter) validate(ctx context.Context, object, stored map[string]any, request schema.Request) ([]schema.Objection, error) {
	var correlation *common.CorrelatedObject
	if stored != nil && a.structural != nil {
		correlation = common.NewCorrelatedObject(object, stored, &model.Structural{Structural: a.structural})
	}

	faults, err := a.checkKeywords(object, stored, correlation, request.IsForStatus)
	if err != nil {
		return nil, err
	}
	faults = append(faults, a.checkScale(object, request.IsForStatus)...)
	faults = append(faults, a.checkStructure(ctx, object, stored)...)

	var objections []schema.Objection
	for _, fault := range faults {
		objections = append(objections, objectionOf(fault, objectionKinds[fault.Type]))
	}
	if slices.ContainsFunc(faults, preventsRules) {
		return append(objections, schema.Objection{Kind: schema.RulesNotRun}), nil
	}

	if a.rules != nil && !request.SkipsRules {
		for _, fault := range a.rules.check(ctx, object, stored, cel.WithRatcheting(correlation)) {
			objections = append(objections, objectionOf(fault, schema.BreaksRule))
		}
	}
	return objections, nil
}

// checkKeywords checks an object against the CRD's OpenAPI keywords, such as types and limits. stored is the object
// that it replaces, or nil. correlation pairs the values of the two, so that an update may keep an invalid value that
// it does not change. isForStatus says that the write is to the status subresource, where only the status is checked.
func (a *Admitter) checkKeywords(
	object, stored map[string]any, correlation *common.CorrelatedObject, isForStatus bool,
) (field.ErrorList, error) {
	if stored == nil {
		return validation.ValidateCustomResource(nil, object, a.validator), nil
	}
	if !isForStatus {
		return validation.ValidateCustomResourceUpdate(nil, object, stored, a.validator, validation.WithRatcheting(correlation)), nil
	}

	status, hasStatus := object["status"]
	if !hasStatus {
		return nil, nil
	}
	validator, err := a.statusValidator()
	if err != nil {
		return nil, err
	}
	ratcheting := validation.WithRatcheting(correlation.Key("status"))
	return validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, stored["status"], validator, ratcheting), nil
}

// checkScale checks the values that the scale subresource points at: two numbers of replicas, and a label selector.
// isForStatus says that the write is to the status subresource, where the spec's replicas are not checked.
func (a *Admitter) checkScale(object map[string]any, isForStatus bool) field.ErrorList {
	paths := a.version.ScalePaths
	faults := checkReplicas(object, paths["statusReplicasPath"])
	if !isForStatus {
		faults = append(faults, checkReplicas(object, paths["specReplicasPath"])...)
	}

	if selector := ScaleNames(paths["labelSelectorPath"]); selector != nil {
		if _, _, err := unstructured.NestedString(object, selector...); err != nil {
			faults = append(faults, field.Invalid(field.NewPath(selector[0], selector[1:]...), nil, "should be a string"))
		}
	}
	return faults
}

// checkReplicas checks that the value at a scale subresource's path, if there is one, can be a number of replicas.
func checkReplicas(object map[string]any, path string) field.ErrorList {
	names := ScaleNames(path)
	if names == nil {
		return nil
	}

	var detail string
	replicas, _, err := unstructured.NestedInt64(object, names...)
	switch {
	case err != nil:
		detail = "should be an integer"
	case replicas < 0:
		detail = "should be a non-negative integer"
	case replicas > math.MaxInt32: // A Scale object holds its replicas as an int32.
		detail = fmt.Sprintf("should be less than or equal to %d", math.MaxInt32)
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(names[0], names[1:]...), replicas, detail)}
}

// ScaleNames splits one of the scale subresource's paths, such as ".spec.replicas", into names. It returns nil for "".
func ScaleNames(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(strings.TrimPrefix(path, "."), ".")
}

// checkStructure checks the metadata of embedded objects, and that the items of sets and the keys of map lists are
// unique. An update may keep duplicates if the stored object had any.
func (a *Admitter) checkStructure(ctx context.Context, object, stored map[string]any) field.ErrorList {
	if a.structural == nil {
		return nil
	}

	const checksRootMetadata = false
	faults := objectmeta.Validate(ctx, nil, object, a.structural, checksRootMetadata)

	storedDuplicates := listtype.ValidateListSetsAndMaps(nil, a.structural, stored)
	if len(storedDuplicates) == 0 {
		faults = append(faults, listtype.ValidateListSetsAndMaps(nil, a.structural, object)...)
	}
	return faults
}

// preventsRules reports whether a validation error makes the API server skip an object's CEL rules, as a missing field
// or a wrong type does.
func preventsRules(fault *field.Error) bool {
	switch fault.Type {
	case field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTypeInvalid,
		field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		return true
	}
	return false
}
