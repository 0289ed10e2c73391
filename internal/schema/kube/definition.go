package kube

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// decodeDefinition reads one definition of an OpenAPI spec into the model.
func decodeDefinition(entry *schema.Entry) (*schema.Subject, error) {
	definition, err := decodeSchema(entry.Value)
	if err != nil {
		return nil, err
	}
	return convertDefinition(entry, definition)
}

// decodeSchema parses a definition of an OpenAPI spec, or a CRD's schema, with kube-openapi. Kubernetes writes its v2
// and its v3 definitions from that library's one type, so it reads both.
func decodeSchema(value document.Value) (*spec.Schema, error) {
	var decoded spec.Schema
	if err := decoded.UnmarshalJSON(value.Raw); err != nil {
		return nil, invalidSchemaError(value, err)
	}
	return &decoded, nil
}

// commonKeywords holds the keywords of a schema that people get wrong, with the types that they must have.
type commonKeywords struct {
	Properties map[string]commonKeywords `json:"properties"`
	Items      *commonKeywords           `json:"items"`
	Type       string                    `json:"type"`
	Required   []string                  `json:"required"`
	Enum       []jsontext.Value          `json:"enum"`
	Pattern    string                    `json:"pattern"`
	Nullable   bool                      `json:"nullable"`
	Minimum    float64                   `json:"minimum"`
	Maximum    float64                   `json:"maximum"`
	MinLength  int64                     `json:"minLength"`
	MaxLength  int64                     `json:"maxLength"`
	MinItems   int64                     `json:"minItems"`
	MaxItems   int64                     `json:"maxItems"`
}

// invalidSchemaError returns an error with a file and line for a schema that kube-openapi refused. The library
// does not say where the problem is, so this decodes the commonly mistyped keywords again to find the line. If those are
// fine, it quotes the library's error, cause.
func invalidSchemaError(value document.Value, cause error) error {
	if err := document.Decode(value, &commonKeywords{}); err != nil {
		return err
	}
	return value.Errorf("this is not a valid OpenAPI schema: %v", cause)
}

// convertDefinition converts a definition of a Kubernetes OpenAPI spec into a named type of the neutral model. It
// normalises quantities and the "kind" field, which different specs of the same API write differently, so that those
// are not reported as changes.
func convertDefinition(entry *schema.Entry, definition *spec.Schema) (*schema.Subject, error) {
	c := converter{value: entry.Value, builtIn: true}
	body := c.typeOf(definition, nil)

	// OpenAPI v2 cannot say that the server takes a quantity as a number too.
	if strings.HasSuffix(entry.Name, ".resource.Quantity") {
		body.Shape = schema.Union
		body.Members = []*schema.Type{{Shape: schema.String}, {Shape: schema.Number}}
	}
	// Specs that are derived from Kubernetes' own restate the kind as an enum.
	if kind := body.Field("kind"); kind != nil && definition.Extensions[gvkKey] != nil {
		kind.Type.Enum = nil
	}

	subject := &schema.Subject{
		Parts:       []schema.Part{{Role: schema.Body, Type: body}},
		Deprecation: deprecationInDescription(definition.Description),
	}
	return subject, c.err
}
