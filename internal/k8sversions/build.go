package k8sversions

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Spec is the OpenAPI spec of one release.
type Spec struct {
	Release kuberelease.Release
	Schema  *schema.Schema
}

// Build makes the lifecycle table from the OpenAPI specs of some Kubernetes releases. The table records which releases
// serve each kind, and which have each field. Several specs of one release add up. Whatever the newest release has is
// assumed to stay in all later ones.
func Build(specs []Spec) (*Table, error) {
	table := &Table{types: map[string]func() definition{}}
	for _, spec := range specs {
		table.Specs = table.Specs.Or(kuberelease.Only(spec.Release))
	}

	for _, spec := range specs {
		releases := kuberelease.Only(spec.Release)
		if spec.Release == table.Newest() {
			releases = kuberelease.From(spec.Release)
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
	releases kuberelease.Releases
	// seen holds the definitions whose fields have been added.
	seen map[string]bool
	// err is the first definition that could not be decoded.
	err error
}

// addKinds records in the lifecycle table that every kind in one OpenAPI spec is served, with all its fields, in the
// Kubernetes releases that the spec stands for. That is its own release, and for the newest spec all later ones too.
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
			api = &API{GroupVersionKind: subject.Kind.GroupVersionKind, Definitions: map[string]kuberelease.Releases{}}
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

// addDefinition records in the lifecycle table the fields of one of an OpenAPI spec's definitions, and of the
// definitions that it refers to, each only once. It returns the type's name in the table, such as "core.v1.Pod". It
// returns "" for a type that has no fixed set of fields, since no key in it can be reported as unknown. A decoding
// error is kept in r.err.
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

// addFields records in the lifecycle table that the type typeName has each of an object's fields, in the Kubernetes
// releases of the spec that is being read. Nested objects are recorded too. One that has no name of its own gets
// "typeName/field".
func (r *specReader) addFields(typeName string, object *schema.Type) {
	for _, field := range object.Fields {
		t := r.addFieldType(field.Type, typeName+"/"+field.Name)
		r.table.addField(typeName, field.Name, t, r.releases)
	}
}

// addFieldType converts a field's type to the lifecycle table's form, and records the fields of the object that it
// holds. That form has a mark for each list and map around the object, and the object's name: a list of containers is
// "[" and "core.v1.Container". A type that holds no object with fixed fields, such as a string, gives the zero value.
// An object that is written in place, as in a custom resource, has no name, and is recorded under inlineName.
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

// addField records in the lifecycle table that, in some Kubernetes releases, the type typeName has a field of the type
// holds.
func (t *Table) addField(typeName, field string, holds fieldType, releases kuberelease.Releases) {
	if t.types[typeName] == nil {
		fields := definition{}
		t.types[typeName] = func() definition { return fields }
	}
	t.definitionOf(typeName).add(field, holds, releases)
}

// declaresAllFields reports whether a type is an object that lists its fields, and accepts no others. Only in such an
// object can a manifest's key be reported as an unknown field.
func declaresAllFields(t *schema.Type) bool {
	return len(t.Fields) > 0 && (t.Validation == nil || !t.Validation.PreserveUnknown)
}

// isFreeForm reports whether a definition is RawExtension, which holds any object.
// Specs before 1.16 show the Go field that stores the object, as if that were its only field.
func isFreeForm(name string) bool { return strings.HasSuffix(shortName(name), "runtime.RawExtension") }

// nameAffixes matches the start of a built-in type's name, such as "io.k8s.api." or "io.k8s.apimachinery.pkg.apis.",
// and the suffix such as "_v2" that an aggregating server gives a second copy of a type.
var nameAffixes = lazyregexp.New(`^io\.k8s\.(?:api\.|[\w-]+\.pkg\.(?:apis\.)?)|_v\d+$`)

// shortName returns the name that a definition has in the table: "core.v1.Pod" for "io.k8s.api.core.v1.Pod".
func shortName(name string) string { return nameAffixes.ReplaceAllString(name, "") }
