// Package apiserver runs the Kubernetes API server's own code, without a cluster. It answers two questions:
// would the server install this CRD, and would it accept this object? It also lends out the server's CEL.
package apiserver

import (
	"context"
	"errors"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Version holds the settings of one version of a CRD that decide which objects the server accepts.
type Version struct {
	// Schema is the version's openAPIV3Schema. It is absent for a v1beta1 CRD that has none.
	Schema document.Value
	// IsComposite says that the schema comes from a Crossplane XRD, and that Crossplane makes the CRD from it.
	IsComposite bool
	// Prunes says that the server drops the fields that the schema does not list.
	Prunes bool
	// HasStatusSubresource says that an object's status can be written only through that subresource.
	HasStatusSubresource bool
	// ScalePaths are the scale subresource's settings, such as specReplicasPath. It is nil without that subresource.
	ScalePaths map[string]string
}

// Admitter checks objects against one version of a CRD, with the validators that the server builds for it.
// It is not safe for concurrent use.
type Admitter struct {
	version   Version
	validator validation.SchemaValidator
	// statusValidator builds the validator for writes to the status when it is first called, since most uses need none.
	statusValidator func() (validation.SchemaValidator, error)
	// structural and rules are nil if the schema is not structural, which a v1beta1 CRD allows.
	structural *structuralschema.Structural
	rules      *ruleSet
}

// NewAdmitter builds the validators for a version of a CRD.
func NewAdmitter(version Version) (*Admitter, error) {
	var written v1.JSONSchemaProps
	if err := decodeAsServer(version.Schema, &written); err != nil {
		return nil, err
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
	admitter.statusValidator = sync.OnceValues(func() (validation.SchemaValidator, error) {
		statusSchema := props.Properties["status"]
		statusValidator, _, err := validation.NewSchemaValidator(&statusSchema)
		return statusValidator, err
	})

	// A v1beta1 CRD may have a schema that is not structural. It then gets no pruning, defaults or CEL rules.
	if structural, err := structuralschema.NewStructural(&props); err == nil {
		admitter.structural = structural
		admitter.rules = newRuleSet(structural)
	}
	return admitter, nil
}

// Admit returns what the server would make of a request, whose object has to be valid JSON. It takes the server's steps
// in the server's order: pruning, defaults, setting the status aside, making a name, and then validation.
func (a *Admitter) Admit(request schema.Request) (schema.Response, error) {
	var object map[string]any
	if err := kubejson.Unmarshal(request.Object, &object); err != nil {
		// The syntax has been checked, so only a number can be at fault. The decoder's own error would quote it.
		return schema.Response{}, errors.New("it holds a number that is out of range")
	}

	stored := a.read(request.Stored)

	// What a status that is not written loses by pruning is of no interest, so it goes first, as well as later.
	if !request.IsForStatus {
		a.keepStoredStatus(object, nil)
	}
	pruned := a.prune(object)
	defaulting.Default(object, a.structural)

	if request.IsForStatus {
		object = withStatusOf(stored, object)
	} else {
		a.keepStoredStatus(object, stored)
	}
	generateName(object)

	refused, err := a.validate(context.Background(), object, stored, request)
	return schema.Response{Objections: append(pruned, refused...), Object: object}, err
}

// read returns a stored object as the server reads it, which is under this version's schema whatever schema wrote it.
// It returns nil for no object.
func (a *Admitter) read(stored map[string]any) map[string]any {
	if stored == nil {
		return nil
	}
	object := runtime.DeepCopyJSON(stored)
	a.prune(object)
	defaulting.Default(object, a.structural)
	return object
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

// keepStoredStatus gives an object the status of the stored one, or none if there is none. The server does so when the
// status is a subresource, which only a request of its own can write.
func (a *Admitter) keepStoredStatus(object, stored map[string]any) {
	if a.version.HasStatusSubresource {
		copyStatus(object, stored)
	}
}

// withStatusOf returns a copy of a stored object that has the status of another, as a write to the status subresource makes it.
func withStatusOf(stored, written map[string]any) map[string]any {
	object := runtime.DeepCopyJSON(stored)
	copyStatus(object, written)
	return object
}

// copyStatus sets or deletes the status of one object, so that it is the same as that of another.
func copyStatus(to, from map[string]any) {
	status, hasStatus := from["status"]
	if hasStatus {
		to["status"] = status
	} else {
		delete(to, "status")
	}
}

// generateName gives an object that has only a generateName the name that the server would make from it. The server
// adds five random characters. These are fixed, so that two runs give the same answer.
func generateName(object map[string]any) {
	resource := unstructured.Unstructured{Object: object}
	prefix := resource.GetGenerateName()
	if resource.GetName() == "" && prefix != "" {
		resource.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
}
