package apiserver

import (
	"github.com/google/cel-go/common/types/ref"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	crdcel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// This file has what the server makes of a string's format: which strings it takes, and what a CEL rule sees in them.

// IsConverted reports whether a rule sees a string of a format as something else: a duration, a timestamp or bytes.
func IsConverted(format string) bool {
	return format == "duration" || format == "date" || format == "date-time" || format == "byte"
}

// MayFailToConvert reports whether a string can pass the server's check of a format, and yet make a CEL rule fail that
// reads it. The server checks these two formats with other code than it converts them with for CEL.
func MayFailToConvert(format string) bool { return format == "byte" || format == "date-time" }

// Convert returns the value that a CEL rule sees in a string field of a format, such as a duration for "5m".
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

// LateFormat is a string's format that only the newer Kubernetes releases check. The others install the CRD, and take any string.
type LateFormat struct {
	Format      string
	CheckedFrom kuberelease.Release
	// Path is the field of the custom resource, and At the place of its format in the CRD's spec.
	Path string
	At   *document.Place
}

// LateFormats returns the CRD's strings whose format some Kubernetes releases check, and older ones do not.
func (c *CRD) LateFormats() []LateFormat {
	var formats []LateFormat
	for _, root := range c.schemas() {
		root.walk(func(n schemaNode) {
			if n.schema.Type != "string" || n.schema.Format == "" {
				return
			}
			// FirstWithRules is the oldest release that is tried. Kubernetes added no format between its first CRDs and that
			// release, so a format that is checked there is checked everywhere.
			if first := firstChecking(n.schema.Format); first > FirstWithRules {
				setting := n.path.Child("format").String()
				placeInCRD, fieldPath := locateSetting(setting)
				formats = append(formats, LateFormat{Format: n.schema.Format, CheckedFrom: first, Path: fieldPath, At: placeInCRD})
			}
		})
	}
	return formats
}

// firstChecking returns the first Kubernetes release that checks a string's format, or zero if none does. The search
// starts at FirstWithRules, the first release with CEL rules. Earlier releases check the same formats as that one, so a
// result of FirstWithRules means that every release checks the format.
func firstChecking(format string) kuberelease.Release {
	for release := FirstWithRules; release <= linkedRelease(); release++ {
		if len(validation.GetUnrecognizedFormats(spec.StrFmtProperty(format), compatibilityVersion(release))) == 0 {
			return release
		}
	}
	return 0
}
