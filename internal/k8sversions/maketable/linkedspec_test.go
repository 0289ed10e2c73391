package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// tableOfLinkedSpec makes a table of the linked release alone. The release before it served the kinds in previous, and
// the one before that those in older.
func tableOfLinkedSpec(t *testing.T, older, previous []schema.GroupVersionKind) *k8sversions.Table {
	t.Helper()
	release, err := linkedRelease()
	if err != nil {
		t.Fatal(err)
	}

	alpha := schema.KindOf("example.com/v1alpha1", "Gadget")
	files, err := withSpecFromGoTypes(specsOf(t, map[string]string{
		(release - 2).String() + ".yaml": specOf(append(older, alpha)...),
		(release - 1).String() + ".yaml": specOf(append(previous, alpha)...),
	}))
	if err != nil {
		t.Fatal(err)
	}
	table, err := k8sversions.Build([]k8sversions.Spec{files[len(files)-1].Spec})
	if err != nil {
		t.Fatal(err)
	}
	if table.Specs != kuberelease.Only(release) {
		t.Fatalf("the last spec is of %s, want %s", table.Specs, release)
	}
	return table
}

func TestTheLinkedSpecServesOnlyWhatStaysOrIsNew(t *testing.T) {
	var (
		deployment = schema.KindOf("apps/v1", "Deployment")
		crd        = schema.KindOf("apiextensions.k8s.io/v1", "CustomResourceDefinition")
		apiService = schema.KindOf("apiregistration.k8s.io/v1", "APIService")
		oldCronJob = schema.KindOf("batch/v1beta1", "CronJob")
		typeless   = schema.KindOf("policy/v1beta1", "PodSecurityPolicy")
		alphaRole  = schema.KindOf("rbac.authorization.k8s.io/v1alpha1", "Role")
	)
	table := tableOfLinkedSpec(t,
		[]schema.GroupVersionKind{alphaRole},
		[]schema.GroupVersionKind{deployment, crd, apiService, oldCronJob, typeless})

	for _, test := range []struct {
		why      string
		kind     schema.GroupVersionKind
		isServed bool
	}{
		{"it stays", deployment, true},
		{"its type is in apiextensions", crd, true},
		{"its group's types are not linked", apiService, true},
		{"it is new, although a request's body has its name", schema.KindOf("lifecycle.k8s.io/v1alpha1", "Eviction"), true},
		{"its lifecycle has ended", oldCronJob, false},
		{"its type was deleted", typeless, false},
		{"it went earlier, and its type has no lifecycle", alphaRole, false},
		{"it is only a request's body", schema.KindOf("policy/v1", "Eviction"), false},
	} {
		if isServed := table.API(test.kind) != nil; isServed != test.isServed {
			t.Errorf("%s: served is %t, but %s", test.kind, isServed, test.why)
		}
	}
}

// mergeType is a type in the schema by which client-go merges objects.
type mergeType struct {
	Name      string     `yaml:"name"`
	NamedType string     `yaml:"namedType"`
	List      *mergeType `yaml:"list"`
	Map       *mergeType `yaml:"map"`
	Element   *mergeType `yaml:"elementType"`
	Fields    []struct {
		Name string    `yaml:"name"`
		Type mergeType `yaml:"type"`
	} `yaml:"fields"`
}

// innermostName returns the name of the type inside any lists and maps, or "" for a scalar.
func (m *mergeType) innermostName() string {
	for _, inner := range []*mergeType{m.List, m.Map, m.Element} {
		if inner != nil {
			return inner.innermostName()
		}
	}
	return m.NamedType
}

// readMergeTypes returns the types of client-go's schema by their names, which are those of OpenAPI definitions.
func readMergeTypes(t *testing.T) map[string]mergeType {
	t.Helper()
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", "k8s.io/client-go/applyconfigurations/internal").Output()
	if err != nil {
		t.Fatal(err)
	}
	source := filetest.Read(t, filepath.Join(strings.TrimSpace(string(folder)), "internal.go"))
	_, literal, _ := strings.Cut(source, "typed.YAMLObject(`")
	literal, _, _ = strings.Cut(literal, "`")

	var parsed struct{ Types []mergeType }
	if err := yaml.Unmarshal([]byte(literal), &parsed); err != nil {
		t.Fatal(err)
	}
	types := map[string]mergeType{}
	for _, named := range parsed.Types {
		types[named.Name] = named
	}
	return types
}

// client-go has a schema that Kubernetes generates from its real OpenAPI definitions, and so is a second source for the
// fields that maketable reads from Go types.
func TestTheLinkedReleasesFieldsAreThoseOfClientGosSchema(t *testing.T) {
	release, err := linkedRelease()
	if err != nil {
		t.Fatal(err)
	}
	kinds, err := linkedKinds()
	if err != nil {
		t.Fatal(err)
	}
	types := readMergeTypes(t)

	isCompared := map[string]bool{}
	var compare func(shape k8sversions.Shape, path, typeName string)
	compare = func(shape k8sversions.Shape, path, typeName string) {
		if isCompared[typeName] {
			return // Some types hold themselves.
		}
		isCompared[typeName] = true

		var want []string
		if object := types[typeName].Map; object != nil {
			for _, field := range object.Fields {
				want = append(want, field.Name)
				compare(shape.Field(field.Name), path+"."+field.Name, field.Type.innermostName())
			}
		}
		got := slices.DeleteFunc(shape.Names(), func(name string) bool { return !shape.Field(name).Releases().Has(release) })
		if !slices.Equal(want, got) {
			t.Errorf("%s (-client-go +table):\n%s", path, cmp.Diff(want, got))
		}
	}

	table := k8sversions.Embedded()
	compared := 0
	for kind, goType := range kinds {
		api := table.API(kind)
		_, isInSchema := types[definitionName(goType)]
		if api != nil && api.Served.Has(release) && isInSchema {
			compare(table.Shape(api), kind.String(), definitionName(goType))
			compared++
		}
	}
	if compared < 70 {
		t.Errorf("only %d kinds were compared", compared)
	}
}
