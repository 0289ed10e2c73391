// Package jsonschema describes Go types as JSON Schemas.
package jsonschema

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Schema is the part of JSON Schema that the two documents need.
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

// Describer says how types are written.
type Describer struct {
	// Tag is the struct tag that names the keys.
	Tag string
	// Input describes what people write, where keys may be left out or empty, and unknown ones are errors.
	Input bool
	// Choices lists the values that a type may take, or gives nil when it is free.
	Choices func(reflect.Type) []string
}

// Document is the schema of a whole document.
func (d Describer) Document(title string, t reflect.Type) *Schema {
	root := d.describe(t)
	root.Dialect, root.Title = "https://json-schema.org/draft/2020-12/schema", title
	return root
}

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
		return d.object(t)
	case reflect.Map:
		return &Schema{Type: d.container("object"), PropertyNames: d.describe(t.Key()), Values: d.describe(t.Elem())}
	case reflect.Slice:
		return &Schema{Type: d.container("array"), Items: d.describe(t.Elem())}
	case reflect.Bool:
		return &Schema{Type: []string{"boolean"}}
	case reflect.String:
		return &Schema{Type: []string{"string"}}
	}
	return &Schema{Type: []string{"integer"}}
}

// container allows for a key of the config that has nothing under it.
func (d Describer) container(name string) []string {
	if d.Input {
		return []string{name, "null"}
	}
	return []string{name}
}

func (d Describer) object(t reflect.Type) *Schema {
	object := &Schema{Type: d.container("object"), Properties: map[string]*Schema{}}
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

// Names is values as plain strings, for Choices.
func Names[T ~string](values ...T) []string {
	var texts []string
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}
