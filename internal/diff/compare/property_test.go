package compare_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// model is a provider that can be written in any format. Objects 0 and 1 are resources or kinds, the rest named types.
type model [][]property

type property struct {
	name     string
	required bool
	// list wraps the value: the object at index target, or when that is 0, the scalar.
	list   bool
	target int
	scalar string
}

const roots = 2

// drawModel draws a model whose every type is reached. Only formats with references get shared and recursive types.
func drawModel(t *rapid.T, format schema.Format) model {
	m := make(model, rapid.IntRange(roots, 6).Draw(t, "objects"))
	add := func(owner, target int) {
		m[owner] = append(m[owner], property{
			name: fmt.Sprintf("p%d_%d", owner, len(m[owner])), target: target, required: rapid.Bool().Draw(t, "required"),
			list: rapid.Bool().Draw(t, "list"), scalar: rapid.SampledFrom([]string{"string", "number"}).Draw(t, "scalar"),
		})
	}
	for owner := range m {
		for range rapid.IntRange(1, 3).Draw(t, "scalars") {
			add(owner, 0)
		}
		if owner >= roots {
			add(rapid.IntRange(0, owner-1).Draw(t, "parent"), owner)
			if format == schema.Pulumi || format == schema.Kubernetes {
				add(rapid.IntRange(0, len(m)-1).Draw(t, "sharer"), owner)
			}
		}
	}
	return m
}

// writer writes a model as JSON, with the members of each object in an order of its choosing.
type writer struct {
	model
	order func([]string) []string
}

func (w writer) object(members ...string) string {
	return "{" + strings.Join(w.order(members), ",") + "}"
}

// properties writes an object's properties and the list of the required ones, in the JSON Schema way.
func (w writer) properties(index int, nested func(target int) string) (properties, required string) {
	var members, names []string
	for _, p := range w.model[index] {
		value := fmt.Sprintf(`{"type":%q}`, p.scalar)
		if p.target > 0 {
			value = nested(p.target)
		}
		if p.list {
			value = w.object(`"type":"array"`, `"items":`+value)
		}
		members = append(members, fmt.Sprintf("%q:%s", p.name, value))
		if p.required {
			names = append(names, `"`+p.name+`"`)
		}
	}
	return w.object(members...), "[" + strings.Join(w.order(names), ",") + "]"
}

func (w writer) schema(index int, nested func(int) string, extra ...string) string {
	properties, required := w.properties(index, nested)
	return w.object(append(extra, `"type":"object"`, `"properties":`+properties, `"required":`+required)...)
}

func (w writer) pulumi() string {
	ref := func(target int) string { return fmt.Sprintf(`{"$ref":"#/types/a:index:T%d"}`, target) }
	var resources, types []string
	for i := range w.model {
		if properties, required := w.properties(i, ref); i < roots {
			resources = append(resources, fmt.Sprintf(`"a:index:R%d":%s`, i, w.object(`"inputProperties":`+properties, `"requiredInputs":`+required)))
		} else {
			types = append(types, fmt.Sprintf(`"a:index:T%d":%s`, i, w.schema(i, ref)))
		}
	}
	return w.object(`"name":"a"`, `"resources":`+w.object(resources...), `"types":`+w.object(types...))
}

func (w writer) kubernetes() string {
	ref := func(target int) string { return fmt.Sprintf(`{"$ref":"#/definitions/T%d"}`, target) }
	var definitions []string
	for i := range w.model {
		var kind []string
		if i < roots {
			kind = []string{fmt.Sprintf(`"x-kubernetes-group-version-kind":[{"group":"a","version":"v1","kind":"R%d"}]`, i)}
		}
		definitions = append(definitions, fmt.Sprintf(`"T%d":%s`, i, w.schema(i, ref, kind...)))
	}
	return w.object(`"swagger":"2.0"`, `"definitions":`+w.object(definitions...))
}

func (w writer) inline(index int) string { return w.schema(index, w.inline) }

func (w writer) crds() string {
	var items []string
	for i := range roots {
		items = append(items, w.object(`"apiVersion":"apiextensions.k8s.io/v1"`, `"kind":"CustomResourceDefinition"`, `"spec":`+w.object(
			`"group":"a.io"`, fmt.Sprintf(`"names":{"kind":"R%d","plural":"r%d"}`, i, i),
			`"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":`+w.inline(i)+`}}]`)))
	}
	return w.object(`"kind":"List"`, `"items":[`+strings.Join(w.order(items), ",")+`]`)
}

func (w writer) attributes(index int) string {
	var members []string
	for _, p := range w.model[index] {
		value := map[bool]string{false: `"type":"%s"`, true: `"type":["list","%s"]`}[p.list]
		value = fmt.Sprintf(value, p.scalar)
		if p.target > 0 {
			value = `"nested_type":` + w.object(map[bool]string{false: `"nesting_mode":"single"`, true: `"nesting_mode":"list"`}[p.list], w.attributes(p.target))
		}
		members = append(members, fmt.Sprintf("%q:%s", p.name, w.object(value, map[bool]string{false: `"optional":true`, true: `"required":true`}[p.required])))
	}
	return `"attributes":` + w.object(members...)
}

func (w writer) terraform() string {
	sources := w.object(`"a_r0":{"block":{`+w.attributes(0)+`}}`, `"a_r1":{"block":{`+w.attributes(1)+`}}`)
	return w.object(`"format_version":"1.0"`, `"provider_schemas":{"example.com/x/a":{"data_source_schemas":`+sources+`}}`)
}

var formats = map[schema.Format]func(writer) string{
	schema.Pulumi: writer.pulumi, schema.Terraform: writer.terraform, schema.Kubernetes: writer.kubernetes, schema.CRD: writer.crds,
}

func inOrder(members []string) []string { return members }

func setOf(name, text string) source.Set {
	return source.Set{Name: name, Files: []source.File{{Name: name, Path: name, Data: []byte(text)}}}
}

func loaded(t *rapid.T, text string) *schema.Schema {
	result, err := compare.Load(setOf("schema", text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return result
}

func findingsBetween(t *rapid.T, before, after *schema.Schema) []finding.Finding {
	result, err := diff.Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func forEachFormat(t *testing.T, property func(t *rapid.T, format schema.Format, m model)) {
	for format := range formats {
		t.Run(string(format), func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) { property(t, format, drawModel(t, format)) })
		})
	}
}

func TestASchemaReorderedOrAsYAMLGivesNothing(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, format schema.Format, m model) {
		original := formats[format](writer{m, inOrder})
		shuffled := formats[format](writer{m, func(members []string) []string { return rapid.Permutation(members).Draw(t, "order") }})
		asYAML, err := yaml.JSONToYAML([]byte(original))
		if err != nil {
			t.Fatal(err)
		}
		indented, err := json.MarshalIndent(json.RawMessage(original), "", "\t")
		if err != nil {
			t.Fatal(err)
		}
		for _, same := range []string{original, shuffled, string(asYAML), string(indented)} {
			if got := findingsBetween(t, loaded(t, original), loaded(t, same)); len(got) > 0 {
				t.Fatalf("got %+v", got)
			}
		}
	})
}

// edit changes one scalar property of a model, and says which rule that must raise.
func edit(t *rapid.T, format schema.Format, m model) (edited model, rule finding.RuleID, name string) {
	edited = slices.Clone(m)
	owner := rapid.IntRange(0, len(m)-1).Draw(t, "owner")
	edited[owner] = slices.Clone(m[owner])
	at := slices.IndexFunc(m[owner], func(p property) bool { return p.target == 0 })
	p := &edited[owner][at]
	edits := map[finding.RuleID]func(){
		finding.PropertyRemoved:    func() { edited[owner] = slices.Delete(edited[owner], at, at+1) },
		finding.PropertyRenamed:    func() { p.name = strings.ToUpper(p.name) },
		finding.TypeChanged:        func() { p.scalar = map[string]string{"string": "number", "number": "string"}[p.scalar] },
		finding.CardinalityChanged: func() { p.list = !p.list },
		finding.PropertyAdded: func() {
			name, edited[owner] = "extra", append(edited[owner], property{name: "extra", scalar: "string"})
		},
		finding.RequiredInputAdded: func() {
			name, edited[owner] = "extra", append(edited[owner], property{name: "extra", scalar: "string", required: true})
		},
	}
	switch flip := func() { p.required = !p.required }; {
	case p.required:
		edits[finding.InputOptional] = flip
	case format == schema.Kubernetes:
		edits[finding.RequiredDeclared] = flip
	default:
		edits[finding.InputRequired] = flip
	}
	rule, name = rapid.SampledFrom(slices.Sorted(maps.Keys(edits))).Draw(t, "edit"), p.name
	edits[rule]()
	return edited, rule, name
}

func TestOneEditGivesOneFinding(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, format schema.Format, m model) {
		edited, rule, name := edit(t, format, m)
		got := findingsBetween(t, loaded(t, formats[format](writer{m, inOrder})), loaded(t, formats[format](writer{edited, inOrder})))
		if len(got) != 1 || got[0].Rule != rule || !strings.HasSuffix(got[0].Path.String(), name) {
			t.Fatalf("want one %s on %s, got %+v", rule, name, got)
		}
	})
}

func TestLateDecodingAgreesWithFullDecoding(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, format schema.Format, m model) {
		other, _, _ := edit(t, format, m)
		if rapid.Bool().Draw(t, "unrelated") {
			other = drawModel(t, format)
		}
		before, after := formats[format](writer{m, inOrder}), formats[format](writer{other, inOrder})
		late := findingsBetween(t, loaded(t, before), loaded(t, after))
		full := findingsBetween(t, loaded(t, before), decodedInFull(loaded(t, after)))
		if difference := cmp.Diff(wire.Encode(full), wire.Encode(late)); difference != "" {
			t.Fatalf("(-full +late):\n%s", difference)
		}
	})
}

func FuzzSets(f *testing.F) {
	cases, err := rulecase.All()
	if err != nil {
		f.Fatal(err)
	}
	for _, c := range cases {
		f.Add(c.Before, c.After)
	}
	namesAFile := regexp.MustCompile(`^(old|new)\b`)
	f.Fuzz(func(t *testing.T, before, after string) {
		result, err := compare.Sets(setOf("old", before), setOf("new", after))
		if err != nil && !namesAFile.MatchString(err.Error()) {
			t.Errorf("the error names no file: %v", err)
		}
		for _, found := range result.Findings {
			if len(found.Rule.Row().Formats) == 0 || found.Line == 0 || before == after {
				t.Errorf("got %+v", found)
			}
		}
	})
}
