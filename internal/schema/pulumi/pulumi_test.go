package pulumi

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
)

func load(t *testing.T, data []byte) *schema.Schema {
	t.Helper()
	documents, err := document.Parse(source.File{Name: "schema.json", Data: data}, Descends)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(documents[0])
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func subjectOf(t *testing.T, loaded *schema.Schema, kind schema.SubjectKind, token string) *schema.Subject {
	t.Helper()
	subject, err := loaded.Entries[schema.Key{Kind: kind, Name: token}].Subject()
	if err != nil {
		t.Fatal(err)
	}
	return subject
}

// keywordsOf is an object with every keyword of one of Pulumi's types, each null.
func keywordsOf[Spec any](except ...string) string {
	var members []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Spec]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" && !slices.Contains(except, key) {
			members = append(members, `"`+key+`": null`)
		}
	}
	return strings.Join(members, ", ")
}

func TestTheDecoderKnowsEveryKeywordOfPulumisTypes(t *testing.T) {
	loaded := load(t, []byte(`{"name": "a", `+keywordsOf[pschema.PackageSpec]("name", "resources", "functions", "types", "config")+`,
		"config": {`+keywordsOf[pschema.ConfigSpec]()+`},
		"resources": {"a:b:R": {`+keywordsOf[pschema.ResourceSpec]("properties")+`, "properties": {"p": {`+keywordsOf[pschema.PropertySpec]()+`}}}},
		"functions": {"a:b:f": {`+keywordsOf[pschema.FunctionSpec]("returnType")+`}},
		"types": {"a:b:T": {`+keywordsOf[pschema.ComplexTypeSpec]("enum")+`, "enum": [{`+keywordsOf[pschema.EnumValueSpec]()+`}]}}}`))
	unknown := maps.Clone(loaded.Package.Unknown)
	maps.DeleteFunc(unknown, func(keyword, _ string) bool { return strings.HasSuffix(keyword, ".baseProvider.name") })
	for key := range loaded.Entries {
		maps.Copy(unknown, subjectOf(t, loaded, key.Kind, key.Name).Unknown)
	}
	maps.Copy(unknown, subjectOf(t, loaded, schema.KindResource, "a:b:R").Part(schema.Outputs).Field("p").Type.Unknown)
	if len(unknown) > 0 {
		t.Errorf("unknown keywords: %v", unknown)
	}
}

func expectProperties(t *testing.T, token string, got *schema.Type, want map[string]pschema.PropertySpec, required []string) {
	t.Helper()
	if len(got.Fields) != len(want) {
		t.Fatalf("%s has %d properties, want %d", token, len(got.Fields), len(want))
	}
	for _, field := range got.Fields {
		spec := want[field.Name]
		if field.Secret != spec.Secret || field.Deprecation.Message != spec.DeprecationMessage || field.Type.Plain != spec.Plain ||
			(spec.Default != nil || field.Default != "") && field.Default != document.Encode(spec.Default) ||
			(field.Type.Shape == schema.List) != (spec.Items != nil && spec.Ref == "") || len(field.Type.Members) != len(spec.OneOf) ||
			required != nil && field.Required.IsInput() != slices.Contains(required, field.Name) {
			t.Errorf("%s.%s is %+v, want %+v", token, field.Name, field, spec)
		}
	}
}

func mustAgreeWithPulumi(t *testing.T, data []byte) {
	t.Helper()
	var spec pschema.PackageSpec
	if err := json.Unmarshal(data, &spec); err != nil {
		t.Fatal(err)
	}
	loaded := load(t, data)
	for token, want := range spec.Resources {
		got := subjectOf(t, loaded, schema.KindResource, token)
		expectProperties(t, token, got.Part(schema.Inputs), want.InputProperties, want.RequiredInputs)
		expectProperties(t, token, got.Part(schema.Outputs), want.Properties, want.Required)
	}
	for token, want := range spec.Types {
		expectProperties(t, token, subjectOf(t, loaded, schema.KindType, token).Part(schema.Body), want.Properties, nil)
	}
	for token, want := range spec.Functions {
		if want.ReturnType != nil && want.ReturnType.ObjectTypeSpec != nil {
			result := want.ReturnType.ObjectTypeSpec
			expectProperties(t, token, subjectOf(t, loaded, schema.KindFunction, token).Part(schema.Outputs), result.Properties, result.Required)
		}
	}
}

func TestTheDecoderAgreesWithPulumisOwn(t *testing.T) {
	data, err := os.ReadFile("testdata/acme.json")
	if err != nil {
		t.Fatal(err)
	}
	mustAgreeWithPulumi(t, data)
}

func TestTheDecoderAgreesWithPulumisOwnOnRealSchemas(t *testing.T) {
	for _, name := range []string{"eks-v4.1.0", "linode-v5.0.0", "kubernetes-v3.19.4"} {
		mustAgreeWithPulumi(t, corpus.Read(t, "pulumi/"+name+".json"))
	}
}

func TestADeprecationLosesTheBridgesMarkup(t *testing.T) {
	loaded := load(t, []byte(`{"name": "acme", "resources": {"acme:index:Queue": {"deprecationMessage": "Set<span pulumi-lang-python=\" max_size \"> maxSize </span>instead"}}}`))
	if got := subjectOf(t, loaded, schema.KindResource, "acme:index:Queue").Deprecation.Message; got != "Set maxSize instead" {
		t.Error(got)
	}
}
