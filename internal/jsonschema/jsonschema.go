// Package jsonschema describes the config and the JSON report as JSON Schemas, from their Go types.
package jsonschema

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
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

const dialect = "https://json-schema.org/draft/2020-12/schema"

// Config describes .schemarelease.yaml.
func Config() *Schema {
	root := describer{tag: "yaml", isConfig: true}.describe(reflect.TypeFor[config.Config]())
	root.Dialect, root.Title = dialect, config.File
	root.Properties["waivers"].Items.Required = []string{"subject", "reason"}
	return root
}

// Report describes what --format json prints. It is open, since later releases may add fields and rules.
func Report() *Schema {
	root := describer{tag: "json"}.describe(reflect.TypeFor[policy.Verdict]())
	root.Dialect, root.Title = dialect, "schemadiff report"
	return root
}

type describer struct {
	tag      string
	isConfig bool
}

func (d describer) describe(t reflect.Type) *Schema {
	if choices := d.choicesOf(t); choices != nil {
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
func (d describer) container(name string) []string {
	if d.isConfig {
		return []string{name, "null"}
	}
	return []string{name}
}

func (d describer) object(t reflect.Type) *Schema {
	object := &Schema{Type: d.container("object"), Properties: map[string]*Schema{}}
	if d.isConfig {
		object.Open = new(false)
	}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get(d.tag), ",")
		if name == "" || name == "-" {
			continue
		}
		object.Properties[name] = d.describe(field.Type)
		if !d.isConfig && options == "" {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

func (d describer) choicesOf(t reflect.Type) []string {
	switch {
	case d.isConfig:
		return config.ChoicesOf(reflect.New(t).Elem())
	case t == reflect.TypeFor[diff.Severity]():
		return names(diff.Severities()...)
	case t == reflect.TypeFor[versioning.Bump]():
		return names(versioning.Bumps()...)
	case t == reflect.TypeFor[schema.Direction]():
		return names(schema.NoDirection, schema.Input, schema.Output, schema.Both)
	}
	return nil
}

func names[T ~string](values ...T) []string {
	var texts []string
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}
