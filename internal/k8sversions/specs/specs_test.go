package specs

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

func TestReadTellsTheRelease(t *testing.T) {
	for _, test := range []struct{ label, file, version, want string }{
		{"", "v1.20.json", "v1.31.4", "1.31"},
		{"", "upstream-v1.28.json", "unversioned", "1.28"},
		{"", "v1.20/v1.27.0/swagger.json", "unversioned", "1.27"},
		{"1.33=", "v1.20.json", "v1.31.4", "1.33"},
		{"", "a=b/v11.2.json", "unversioned", "name it as in 1.32=a=b/v11.2.json"},
	} {
		spec := `{"info": {"version": "` + test.version + `"}, "definitions": {"G": {"x-kubernetes-group-version-kind": [{"version": "v1", "kind": "G"}]}}}`
		dir := filetest.Folder(t, map[string]string{test.file: spec})
		read, err := Read(t.Context(), &source.Reader{Dir: dir}, test.label+test.file)
		got := read.Release.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, test.want) {
			t.Errorf("%s%s: got %s, want %s", test.label, test.file, got, test.want)
		}
	}
}

// TestTableAgreesWithEveryLiveSpec reads the specs through the model alone, and so shares no code with the generator's walk.
func TestTableAgreesWithEveryLiveSpec(t *testing.T) {
	names, _ := filepath.Glob(filepath.Join(corpus.Path(t, "kubernetes"), "v*"))
	if len(names) < 18 {
		t.Fatalf("found only %v", names)
	}
	table := k8sversions.Embedded()
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			spec, err := Read(t.Context(), &source.Reader{}, name)
			if err != nil {
				t.Fatal(err)
			}
			everyAPI, someGroups := strings.Contains(filepath.Base(name), "-all"), spec.Schema.Spec.OpenAPI == 3
			for _, api := range table.APIs {
				expected := api.Served.Has(spec.Release) && (everyAPI || api.Default == k8sversions.On)
				if expected && !someGroups && spec.Schema.Entries[schema.Key{Kind: schema.KindKind, Name: api.String()}] == nil {
					t.Errorf("the server lacks %s", api)
				}
			}
			for key, entry := range spec.Schema.Entries {
				if key.Kind != schema.KindKind {
					continue
				}
				kind := subjectOf(t, entry).Kind
				status := table.Status(kind.APIVersion(), kind.Kind, spec.Release)
				if !status.State.Accepted() || status.OffByDefault && !everyAPI {
					t.Errorf("the server has %s, of which the table says %+v", kind, status)
					continue
				}
				compareFields(t, spec, table.Shape(table.API(kind.GroupVersionKind)), kind.String(), []string{kind.Definition})
			}
		})
	}
}

func subjectOf(t *testing.T, entry *schema.Entry) *schema.Subject {
	subject, err := entry.Subject()
	if err != nil {
		t.Fatal(err)
	}
	return subject
}

// compareFields holds a shape against the last of a chain of definitions.
func compareFields(t *testing.T, spec k8sversions.Spec, shape k8sversions.Shape, path string, chain []string) {
	var inSpec []string
	for _, field := range subjectOf(t, spec.Schema.Entries[schema.TypeKey(chain[len(chain)-1])]).Part(schema.Body).Fields {
		inSpec = append(inSpec, field.Name)
		if inner := field.Type.Innermost(); inner.Shape == schema.Named && !slices.Contains(chain, inner.Ref.Name) {
			compareFields(t, spec, shape.Field(field.Name), path+"."+field.Name, append(chain, inner.Ref.Name))
		}
	}
	inTable := slices.DeleteFunc(shape.Names(), func(name string) bool { return !shape.Field(name).Releases().Has(spec.Release) })
	if !slices.Equal(inSpec, inTable) {
		t.Errorf("%s: the server has %v, and the table %v", path, inSpec, inTable)
	}
}
