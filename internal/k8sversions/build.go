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

// Build makes a table of the kinds and fields that OpenAPI specs hold. Several specs of one release add up.
// What the newest release has is taken to go on in all later ones.
func Build(specs []Spec) (*Table, error) {
	table := &Table{types: map[string]definition{}}
	for _, spec := range specs {
		table.Specs = table.Specs.Or(Only(spec.Release))
	}

	for _, spec := range specs {
		releases := Only(spec.Release)
		if spec.Release == table.Newest() {
			releases = From(spec.Release)
		}
		reader := specReader{table: table, spec: spec.Schema, releases: releases, seen: map[string]bool{}}
		if err := reader.addKinds(); err != nil {
			return nil, err
		}
	}

	// An API that the oldest spec has already may have been introduced at any time before.
	for _, api := range table.APIs {
		if first := api.Served.First(); first > table.Oldest() {
			api.Introduced = first
		}
	}
	return table, nil
}

// specReader adds one OpenAPI spec to a table.
type specReader struct {
	table *Table
	spec  *schema.Schema
	// releases are those that the spec speaks for.
	releases Releases
	// seen holds the definitions whose fields have been added.
	seen map[string]bool
	// err is the first definition that could not be decoded.
	err error
}

// addKinds records in the table that each kind of the spec is served in the spec's releases, with all its fields.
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

		typeName := r.addDefinition(subject.Kind.Definition)
		if typeName != "" {
			api.Definitions[typeName] = api.Definitions[typeName].Or(r.releases)
		}
	}
	return r.err
}

// addDefinition records the fields of one of the spec's definitions, and of those that it reaches.
// It returns the type's name in the table, or "" for a type that has no fixed set of fields to check.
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

	typeName := shortName(name)
	if !r.seen[name] {
		r.seen[name] = true
		r.addFields(typeName, body)
	}
	return typeName
}

// addFields records in the table that a type has each of an object's fields in the spec's releases.
func (r *specReader) addFields(typeName string, object *schema.Type) {
	for _, field := range object.Fields {
		t := r.addFieldType(field.Type, typeName+"/"+field.Name)
		r.table.addField(typeName, field.Name, t, r.releases)
	}
}

// addFieldType restates a field's type for the table, and records the object inside its lists and maps, if there is
// one. An object that is written in place, as in a custom resource, has no name, and is recorded under inlineName.
func (r *specReader) addFieldType(t *schema.Type, inlineName string) fieldType {
	nesting := ""
	for ; t.Elem != nil; t = t.Elem {
		if t.IsSequence() {
			nesting += listMark
		} else {
			nesting += mapMark
		}
	}

	object := ""
	if t.Shape == schema.Named {
		object = r.addDefinition(t.Ref.Name)
	} else if declaresAllFields(t) {
		object = inlineName
		r.addFields(inlineName, t)
	}

	if object == "" {
		return fieldType{}
	}
	return fieldType{nesting: nesting, object: object}
}

// addField records that a type has a field, which holds the given type in the given releases.
func (t *Table) addField(typeName, field string, holds fieldType, releases Releases) {
	if t.types[typeName] == nil {
		t.types[typeName] = definition{}
	}
	if t.types[typeName][field] == nil {
		t.types[typeName][field] = map[fieldType]Releases{}
	}
	releasesByType := t.types[typeName][field]
	releasesByType[holds] = releasesByType[holds].Or(releases)
}

// declaresAllFields reports whether a type is an object that lists its fields, and accepts no others.
func declaresAllFields(t *schema.Type) bool {
	return len(t.Fields) > 0 && (t.Validation == nil || !t.Validation.PreserveUnknown)
}

// isFreeForm reports whether a definition is RawExtension, which holds any object.
// Specs before 1.16 show the Go field that stores the object, as if that were its only field.
func isFreeForm(name string) bool { return strings.HasSuffix(shortName(name), "runtime.RawExtension") }

// nameAffixes matches the start of a built-in type's name, such as "io.k8s.api." or "io.k8s.apimachinery.pkg.apis.",
// and the suffix such as "_v2" that an aggregating server gives a second copy of a type.
var nameAffixes = regexp.MustCompile(`^io\.k8s\.(?:api\.|[\w-]+\.pkg\.(?:apis\.)?)|_v\d+$`)

// shortName returns the name that a definition has in the table: "core.v1.Pod" for "io.k8s.api.core.v1.Pod".
func shortName(name string) string { return nameAffixes.ReplaceAllString(name, "") }
