package pulumi

import (
	"encoding/json"
	"testing"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func TestTheDefaultGoImportPathIsTheGenerators(t *testing.T) {
	for _, settings := range []string{
		`"license": "MIT"`,
		`"version": "1.9.0"`,
		`"version": "2.0.0-rc.1"`,
		`"version": "12.1.0", "namespace": "queues"`,
		`"namespace": "queues", "repository": "https://example.com/tools/acme"`,
		`"version": "3.0.0", "meta": {"supportPack": true}`,
		`"version": "0.1.0", "meta": {"supportPack": true}, "repository": "https://example.com/tools/acme"`,
	} {
		data := []byte(`{"name": "acme-cloud", "resources": {}, ` + settings + `}`)
		var spec pschema.PackageSpec
		if err := json.Unmarshal(data, &spec); err != nil {
			t.Fatal(err)
		}
		bound, err := pschema.ImportSpec(spec, nil, pschema.NewNullLoader(), pschema.ValidationOptions{})
		if err != nil {
			t.Fatal(err)
		}

		got := GoImport(load(t, data).Package).Value()
		if want := gogen.ExtractImportBasePath(bound.Reference()); got != want {
			t.Errorf("with %s, the import path is %s, want %s", settings, got, want)
		}
	}
}
