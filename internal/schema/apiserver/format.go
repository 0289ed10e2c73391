package apiserver

import (
	"github.com/google/cel-go/common/types/ref"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	crdcel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

// This file has what the server makes of a string's format: which strings it takes, and what a CEL rule sees in them.

// IsConverted reports whether a rule sees a string of a format as something else: a duration, a timestamp or bytes.
func IsConverted(format string) bool {
	return format == "duration" || format == "date" || format == "date-time" || format == "byte"
}

// MayFailToConvert reports whether some string has a format, and yet makes a rule fail that reads it. The server checks
// these two formats with other code than it converts them with.
func MayFailToConvert(format string) bool { return format == "byte" || format == "date-time" }

// Convert returns what a rule sees in a field that holds a string of a format.
func Convert(text, format string) ref.Val {
	return crdcel.UnstructuredToVal(text, &structuralschema.Structural{
		Generic:         structuralschema.Generic{Type: "string"},
		ValueValidation: &structuralschema.ValueValidation{Format: format},
	})
}

// HasFormat reports whether the server takes a string for one of a format, such as uuid.
func HasFormat(text, format string) bool { return strfmt.Default.Validates(format, text) }

// formatPatterns has the formats that the server checks with nothing but a pattern.
var formatPatterns = map[string]string{
	"uuid": strfmt.UUIDPattern, "uuid3": strfmt.UUID3Pattern, "uuid4": strfmt.UUID4Pattern, "uuid5": strfmt.UUID5Pattern,
}

// PatternOfFormat returns the pattern that matches just the strings of a format, or "" if there is none.
func PatternOfFormat(format string) string { return formatPatterns[format] }
