// Package jsonschema describes Go types as JSON Schemas.
package jsonschema

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Schema is the part of JSON Schema that is needed to describe the config and the JSON report.
type Schema struct {
	Dialect       string             `json:"$schema,omitempty"`
	Title         string             `json:"title,omitempty"`
	Type          []string           `json:"type,omitempty"`
	Enum          []string           `json:"enum,omitempty"`
	Required      []string           `json:"required,omitempty"`
	Properties    map[string]*Schema `json:"properties,omitempty"`
	PropertyNames *Schema            `json:"propertyNames,omitempty"`
	Values        *Schema            `json:"additionalProperties,omitempty"`
	Items         *Schema            `json:"items,omitempty"`
	// Open is false where unknown keys are errors.
	Open *bool `json:"unevaluatedProperties,omitempty"`
}

// ShortFormed is a struct that may also be written as the text of one of its keys.
type ShortFormed interface{ ShortFormKey() string }

// Describer derives JSON Schemas from Go types. Its fields say how those types are written in a file.
type Describer struct {
	// Tag is the struct tag that names the keys.
	Tag string
	// Input describes what people write, where keys may be left out or empty, and unknown ones are errors.
	Input bool
	// Choices lists the values that a type may take, or gives nil when it is free.
	Choices func(reflect.Type) []string
}

// Document returns the JSON Schema of a whole file whose content is of the Go type t.
func (d Describer) Document(title string, t reflect.Type) *Schema {
	root := d.describe(t)
	root.Dialect = "https://json-schema.org/draft/2020-12/schema"
	root.Title = title
	return root
}

// describe returns the JSON Schema for the values of a Go type. A type that decodes its
// own YAML may be a string, a number or a list, and any kind not named here is an integer.
func (d Describer) describe(t reflect.Type) *Schema {
	if choices := d.Choices(t); choices != nil {
		return &Schema{Enum: choices}
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return &Schema{Type: []string{"string", "number", "array"}}
	}

	switch t.Kind() {
	case reflect.Pointer:
		return d.describe(t.Elem())
	case reflect.Struct:
		return d.describeStruct(t)
	case reflect.Map:
		return &Schema{
			Type:          d.containerTypes("object"),
			PropertyNames: d.describe(t.Key()),
			Values:        d.describe(t.Elem()),
		}
	case reflect.Slice:
		return &Schema{Type: d.containerTypes("array"), Items: d.describe(t.Elem())}
	case reflect.Bool:
		return &Schema{Type: []string{"boolean"}}
	case reflect.String:
		return &Schema{Type: []string{"string"}}
	}
	return &Schema{Type: []string{"integer"}}
}

// containerTypes returns the "type" list for a struct, map or slice, where name is "object" or "array". A file that
// people write (d.Input) may also have null there, since that is how YAML reads a key with nothing under it.
func (d Describer) containerTypes(name string) []string {
	if d.Input {
		return []string{name, "null"}
	}
	return []string{name}
}

// describeStruct returns the JSON Schema for a struct, with a property for each tagged field. In a file that people
// write (d.Input), such as the config, every key is optional and unknown keys are errors. In a file that the programs
// write, a key is required unless its tag has an option such as omitempty. A ShortFormed struct may also be written as
// a single string.
func (d Describer) describeStruct(t reflect.Type) *Schema {
	object := &Schema{Type: d.containerTypes("object"), Properties: map[string]*Schema{}}
	if d.Input {
		object.Open = new(false)
	}
	if t.Implements(reflect.TypeFor[ShortFormed]()) {
		object.Type = []string{"string", "object"}
	}

	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get(d.Tag), ",")
		if name == "" || name == "-" {
			continue
		}
		object.Properties[name] = d.describe(field.Type)
		if !d.Input && options == "" {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

// Names converts values of a named string type to plain strings, as Describer.Choices returns them.
func Names[T ~string](values ...T) []string {
	var texts []string
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}
