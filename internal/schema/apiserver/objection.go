package apiserver

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/schemarelease/schemarelease/internal/schema"
)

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
