package apiserver

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// decodeAsServer decodes a part of a CRD into one of the server's types. As for the server, the last of two equal keys wins.
//
// The server's own decoder is three times as slow. Its types for "items" and "additionalProperties" parse their text
// anew, so a schema is read again for each list and map around it.
func decodeAsServer[T any](value document.Value, target *T) error {
	err := document.Decode(value, target, jsontext.AllowDuplicateNames(true), json.WithUnmarshalers(nestedSchemas))
	if err != nil {
		// Reports quote this error as the server's answer, so it has to come from the server's decoder.
		return kubejson.Unmarshal(value.Raw, target)
	}
	return nil
}

// nestedSchemas decode the schemas of items and of a map's values as they come. Any other form of those keywords, such as
// "additionalProperties: true", is left to the server's types.
var nestedSchemas = json.JoinUnmarshalers(
	json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, items *v1.JSONSchemaPropsOrArray) error {
		return decodeIfObject(decoder, &items.Schema)
	}),
	json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, values *v1.JSONSchemaPropsOrBool) error {
		values.Allows = true
		return decodeIfObject(decoder, &values.Schema)
	}),
)

// decodeIfObject decodes the next JSON value as a schema, if it is an object. For anything else, such as the true of
// "additionalProperties: true", it returns ErrUnsupported, which tells the JSON library to decode it in the usual way.
func decodeIfObject(decoder *jsontext.Decoder, target **v1.JSONSchemaProps) error {
	if decoder.PeekKind() != '{' {
		return errors.ErrUnsupported
	}
	return json.UnmarshalDecode(decoder, target)
}
