package k8sversions

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Spec is the OpenAPI spec of one release.
type Spec struct {
	Release Release
	Schema  *schema.Schema
}

// Build makes a table of what specs hold. Several specs of one release add up.
func Build(specs []Spec) (*Table, error) {
	table := &Table{types: map[string]definition{}}
	for _, spec := range specs {
		table.Specs = table.Specs.Or(Only(spec.Release))
	}
	for _, spec := range specs {
		reader := specReader{table: table, spec: spec.Schema, releases: Only(spec.Release), seen: map[string]bool{}}
		if spec.Release == table.Newest() {
			reader.releases = From(spec.Release)
		}
		if err := reader.addKinds(); err != nil {
			return nil, err
		}
	}
	for _, api := range table.APIs {
		if first := api.Served.First(); first > table.Oldest() {
			api.Introduced = first
		}
	}
	return table, nil
}

type specReader struct {
	table    *Table
	spec     *schema.Schema
	releases Releases
	seen     map[string]bool
	err      error
}

func (r *specReader) addKinds() error {
	for _, key := range r.spec.Keys() {
		if key.Kind != schema.KindKind {
			continue
		}
		subject, err := r.spec.Entries[key].Subject()
		if err != nil {
			return err
		}
		api := r.table.API(subject.Kind.GroupVersionKind)
		if api == nil {
			api = &API{GroupVersionKind: subject.Kind.GroupVersionKind, Definitions: map[string]Releases{}}
			r.table.Add(api)
		}
		api.Served = api.Served.Or(r.releases)
		if name := r.addDefinition(subject.Kind.Definition); name != "" {
			api.Definitions[name] = api.Definitions[name].Or(r.releases)
		}
	}
	return r.err
}

// addDefinition records a type and those it reaches. It gives the type's name in the table, or "" for one without fields.
func (r *specReader) addDefinition(name string) string {
	entry := r.spec.Entries[schema.TypeKey(name)]
	if entry == nil || r.err != nil || isFreeForm(name) {
		return ""
	}
	subject, err := entry.Subject()
	if err != nil {
		r.err = err
		return ""
	}
	body := subject.Part(schema.Body)
	if !declaresAllFields(body) {
		return ""
	}
	if !r.seen[name] {
		r.seen[name] = true
		r.addFields(shortName(name), body)
	}
	return shortName(name)
}

func (r *specReader) addFields(name string, object *schema.Type) {
	for _, field := range object.Fields {
		r.table.addField(name, field.Name, r.linkTo(field.Type, name+"/"+field.Name), r.releases)
	}
}

// linkTo describes a field's type. An object that is written in place, as in a custom resource, gets inlineName.
func (r *specReader) linkTo(t *schema.Type, inlineName string) link {
	var to link
	for ; t.Elem != nil; t = t.Elem {
		if t.IsSequence() {
			to.nesting += "["
		} else {
			to.nesting += "{"
		}
	}
	switch {
	case t.Shape == schema.Named:
		to.target = r.addDefinition(t.Ref.Name)
	case declaresAllFields(t):
		to.target = inlineName
		r.addFields(inlineName, t)
	}
	if to.target == "" {
		return link{}
	}
	return to
}

func (t *Table) addField(typeName, field string, to link, releases Releases) {
	if t.types[typeName] == nil {
		t.types[typeName] = definition{}
	}
	if t.types[typeName][field] == nil {
		t.types[typeName][field] = map[link]Releases{}
	}
	links := t.types[typeName][field]
	links[to] = links[to].Or(releases)
}

func declaresAllFields(t *schema.Type) bool {
	return len(t.Fields) > 0 && (t.Validation == nil || !t.Validation.PreserveUnknown)
}

// isFreeForm reports the type that holds any object, though specs before 1.16 show the Go field that stores it.
func isFreeForm(name string) bool { return strings.HasSuffix(shortName(name), "runtime.RawExtension") }

// noise is the start of a built-in type's name, and the suffix that an aggregating server gives a second copy.
var noise = regexp.MustCompile(`^io\.k8s\.(?:api\.|[\w-]+\.pkg\.(?:apis\.)?)|_v\d+$`)

func shortName(name string) string { return noise.ReplaceAllString(name, "") }
