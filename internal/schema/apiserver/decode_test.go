package apiserver

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

func TestASchemaIsDecodedAsTheServerDecodesIt(t *testing.T) {
	for _, written := range []string{
		`{"items": {"items": {"type": "string", "maxLength": 3}}}`,
		`{"items": [{"type": "string"}, {"items": {"type": "integer"}}]}`,
		`{"items": null, "additionalProperties": null, "default": null, "properties": {"a": null}}`,
		`{"items": "string"}`,
		`{"additionalProperties": {"additionalProperties": true}}`,
		`{"additionalProperties": false, "additionalItems": {}}`,
		`{"additionalProperties": "yes"}`,
		`{"default": {"a": [1, 2.0]}, "enum": ["a", null, 9007199254740993], "example": 1e3}`,
		`{"items": {"Type": "string", "max_length": 1, "x-unknown": {}}}`,
		`{"items": {"type": "string", "type": "integer"}}`,
		`{"items": {"type": ["string", "null"]}}`,
		`{"items": {"maxLength": 1.5}}`,
		`{"items": {"minimum": "1"}}`,
		`{"$ref": "#/a", "$schema": "b", "dependencies": {"a": ["b"], "c": {"required": ["d"]}}}`,
		`{"x-kubernetes-validations": [{"rule": "true", "optionalOldSelf": true, "reason": "FieldValueInvalid"}]}`,
		"{\"items\": {\"description\": \"caf\xe9\"}}",
	} {
		var want, got v1.JSONSchemaProps
		wantErr := kubejson.Unmarshal([]byte(written), &want)

		documents, err := document.Parse(source.File{Name: "schema.json", Data: []byte(written)}, document.RootOnly)
		if err != nil {
			t.Fatal(err)
		}
		gotErr := decodeAsServer(documents[0].Value, &got)

		if fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Errorf("%s: the error is %v, and the server's is %v", written, gotErr, wantErr)
		} else if difference := cmp.Diff(want, got); wantErr == nil && difference != "" {
			t.Errorf("%s (-server +ours):\n%s", written, difference)
		}
	}
}
