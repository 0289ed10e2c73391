package main

import (
	"maps"
	"reflect"
	"strings"

	clientscheme "k8s.io/client-go/kubernetes/scheme"
)

// The linked k8s.io/api may be one release ahead of the newest spec, and operators take it up just as early.
// This file reads that release's fields from its Go types.

// withLinkedFields returns the definitions of the linked k8s.io/api. Go types do not show their markers, so those are
// taken from newest, the definitions of the newest spec. If the two are the same release, the result says the same as newest.
func withLinkedFields(newest definitions) definitions {
	linked := linkedReader{all: maps.Clone(newest), isRead: map[reflect.Type]bool{}}
	for _, goType := range clientscheme.Scheme.AllKnownTypes() {
		// The scheme also has the options of requests, which no spec defines.
		if newest[definitionName(goType)] != nil {
			linked.describe(goType)
		}
	}
	return linked.all
}

// linkedReader brings definitions up to date with Go types.
type linkedReader struct {
	all    definitions
	isRead map[reflect.Type]bool
}

// definitionName returns the name of a Go type's definition: io.k8s.api.core.v1.Pod for the Pod of k8s.io/api/core/v1.
func definitionName(goType reflect.Type) string {
	path := strings.Replace(goType.PkgPath(), "k8s.io", "io.k8s", 1)
	return strings.ReplaceAll(path, "/", ".") + "." + goType.Name()
}

// describe returns the schema of a value of a Go type, and updates the definitions that the schema refers to.
func (r linkedReader) describe(goType reflect.Type) *definition {
	switch goType.Kind() {
	case reflect.Pointer:
		return r.describe(goType.Elem())
	case reflect.Struct:
		r.updateDefinition(goType)
		return &definition{Ref: refPrefix + definitionName(goType)}
	case reflect.Map:
		return &definition{Type: "object", Values: r.describe(goType.Elem())}
	case reflect.Slice:
		if goType.Elem().Kind() == reflect.Uint8 {
			return &definition{Type: "string"} // JSON holds bytes as base64.
		}
		return &definition{Type: "array", Items: r.describe(goType.Elem())}
	case reflect.String:
		return &definition{Type: "string"}
	case reflect.Bool:
		return &definition{Type: "boolean"}
	case reflect.Float32, reflect.Float64:
		return &definition{Type: "number"}
	}
	return &definition{Type: "integer"}
}

// updateDefinition gives a struct's definition the fields that the struct has, with the markers that they had.
func (r linkedReader) updateDefinition(goType reflect.Type) {
	name := definitionName(goType)
	earlier := r.all[name]
	// A struct whose definition has no fields is written in a way of its own, as a time or a quantity is.
	if r.isRead[goType] || earlier != nil && len(earlier.Properties) == 0 {
		return
	}
	r.isRead[goType] = true

	var updated definition
	if earlier != nil {
		updated = *earlier
	}
	properties := r.propertiesOf(goType)
	for field, property := range properties {
		if marked := updated.Properties[field]; marked != nil {
			property.ListType = marked.ListType
			property.MapKeys = marked.MapKeys
			property.MapType = marked.MapType
		}
	}
	updated.Properties = properties
	r.all[name] = &updated
}

// propertiesOf returns the schemas of a struct's fields by their names in JSON, with those of the structs that it inlines.
func (r linkedReader) propertiesOf(goType reflect.Type) map[string]*definition {
	properties := map[string]*definition{}
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous:
			maps.Copy(properties, r.propertiesOf(field.Type))
		case name != "" && name != "-":
			properties[name] = r.describe(field.Type)
		}
	}
	return properties
}
