package main

import (
	"maps"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file reads the kinds and fields of the Go types that are linked into the program.

// kindTypes holds the Go type of each of some kinds.
type kindTypes map[schema.GroupVersionKind]reflect.Type

// linkedKinds returns every built-in kind that has a Go type with an object's metadata, served or not.
// client-go's scheme lists those of k8s.io/api, and the types of CRDs themselves are added to it.
func linkedKinds() (kindTypes, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientscheme.AddToScheme, apiextensionsv1.AddToScheme, apiextensionsv1beta1.AddToScheme,
	)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}

	kinds := kindTypes{}
	for kind, goType := range scheme.AllKnownTypes() {
		if reflect.PointerTo(goType).Implements(reflect.TypeFor[metav1.Object]()) {
			kinds[schema.GroupVersionKind(kind)] = goType
		}
	}
	return kinds, nil
}

// withLinkedFields makes OpenAPI definitions for the Kubernetes release whose k8s.io/api is linked into this program,
// for want of a spec of that release. It copies an earlier release's definitions, and gives those of goTypes, and of
// all that they hold, the fields that the Go types have. Reflection does not show markers such as +listType, so those
// stay as they were.
func withLinkedFields(earlier definitions, goTypes []reflect.Type) definitions {
	linked := linkedReader{all: maps.Clone(earlier), isRead: map[reflect.Type]bool{}}
	for _, goType := range goTypes {
		linked.describe(goType) // This updates linked.all. The reference that it returns is not needed.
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

// updateDefinition gives a Go struct's OpenAPI definition the fields that the struct has now. Reflection does not show
// how a list or a map is merged, or what is required, so that is kept from the earlier definition.
func (r linkedReader) updateDefinition(goType reflect.Type) {
	// A struct that writes its own JSON, as a time or a quantity does, shows none of its fields.
	if r.isRead[goType] || reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Marshaler]()) {
		return
	}
	r.isRead[goType] = true

	name := definitionName(goType)
	var updated definition
	if earlier := r.all[name]; earlier != nil {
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
	// A field that the struct has lost must leave the required ones too, or the definition would still name it.
	updated.Required = lists.Filter(updated.Required, func(field string) bool { return properties[field] != nil })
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
