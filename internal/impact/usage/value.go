package usage

import (
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Form is the outermost form of a value.
type Form uint8

// The forms.
const (
	// Unknown is a value that the files do not show, such as that of a variable.
	Unknown Form = iota
	Null
	Scalar
	List
	// Record is an object or a map. Only the schema tells which.
	Record
)

// Syntax is how a Terraform configuration writes a value.
type Syntax uint8

// The syntaxes.
const (
	// Plain is for a value inside an attribute, and for all that is not Terraform's configuration.
	Plain Syntax = iota
	// Either is for a JSON object, or a list of them, which stands for blocks or for an attribute as the schema says.
	Either
	// Attribute is `retry = { … }`.
	Attribute
	// Blocks is `retry { … }`, once or more.
	Blocks
	// LabelledBlocks is `retry "name" { … }`, which is how a map of blocks is written.
	LabelledBlocks
)

// Value is what is written for a field. Blocks are a List, even where there is only one.
type Value struct {
	Site
	Form   Form
	Syntax Syntax
	// Literal is a scalar's JSON, Items are a list's, and Members are a record's.
	Literal string
	Items   []*Value
	Members map[string]*Value
	// Type is that of an unknown value, where the files declare it. It is nil otherwise.
	Type *schema.Type
	// Doubt says what an unknown value depends on. For any other value it says why that may not be there.
	Doubt text.Rich
	// MayBeNull says that the code shows a way for the value to be left out, as `var.on ? 1 : null` does.
	MayBeNull bool
	// Repeats says that an item stands for any number of items, from none up, as a dynamic block does.
	Repeats bool
	// Partial says that the members which a record lacks may be given elsewhere.
	Partial bool
	// Beside is what is written for the same field in the other syntax. JSON has its dynamic blocks apart from the rest,
	// and an override file may not agree with the file that it overrides.
	Beside *Value
	// IsOnlyInOverride says that only an override file sets the attribute. Terraform does not count that for a required one.
	IsOnlyInOverride bool
	// Implied says that nothing is written for the value, though it may be inside an unknown one.
	Implied bool
}

// DependsOn is the doubt about a value that a program computes from an expression or with a function.
func DependsOn(expression string) text.Rich { return "it depends on " + text.AsCode(expression) }

// IsSet reports whether a value is written and is not null. It may be called on nil, which stands for one that is left out.
func (v *Value) IsSet() bool { return v != nil && v.Form != Null }

// Unquoted returns a scalar's JSON without the quotes of a string. It suits names, which hold no escapes.
func (v *Value) Unquoted() string { return strings.Trim(v.Literal, `"`) }

// Parts lists a list's items, or a record's members in the order of their names.
func (v *Value) Parts() []*Value {
	parts := slices.Clip(v.Items)
	for _, name := range slices.Sorted(maps.Keys(v.Members)) {
		parts = append(parts, v.Members[name])
	}
	return parts
}

// MoveTo sets the file and line of a value, and of everything inside it, to one site. Use it for a value that was decoded
// from another format, such as a Helm release, whose own line numbers match no file that the user can open.
func (v *Value) MoveTo(at Site) {
	v.Site = at
	for _, part := range v.Parts() {
		part.MoveTo(at)
	}
}

// Override gives the value of a part of a document that does not mean what its JSON says, and nil for any other part.
// In a Pulumi program, for example, "${queue.id}" is an unknown value and not a string.
type Override func(part document.Node) *Value

// FromDocument converts a part of a JSON or YAML document into a Value, which records the file and line of everything in
// it. address names the user's object that it belongs to. override, unless nil, is called first for each part and may
// replace it, as when "${queue.id}" in a Pulumi program is an unknown value and not a string.
func FromDocument(part document.Value, address string, override Override) *Value {
	node := part.Open()
	site := SiteOf(part, address)
	if override != nil {
		if value := override(node); value != nil {
			value.Site = site
			return value
		}
	}

	switch {
	case !part.Exists():
		return &Value{Site: site, Form: Null}
	case part.IsObject():
		record := &Value{Site: site, Form: Record, Members: map[string]*Value{}}
		for _, member := range node.Members {
			record.Members[member.Name] = FromDocument(member.Value, address, override)
		}
		return record
	case part.IsArray():
		list := &Value{Site: site, Form: List}
		for _, item := range node.Members {
			list.Items = append(list.Items, FromDocument(item.Value, address, override))
		}
		return list
	}
	return &Value{Site: site, Form: Scalar, Literal: document.Canonical(part.Raw)}
}
