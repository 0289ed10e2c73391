// Package usage is what a user's files do with a schema, whatever their language.
package usage

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Usage is all that was found in some files.
type Usage struct {
	Objects []*Object
	Reads   []Read
	// NotFollowed is what the files lead to, and that was not read.
	NotFollowed []finding.Gap
	// Problems are the places that could not be read.
	Problems []error
}

// Site is a line of a file, and the object that it belongs to.
type Site struct {
	File    string
	Line    int
	Address string
}

// SiteOf is the site of a part of a document.
func SiteOf(part document.Value, address string) Site {
	file, line := part.Position()
	return Site{file, line, address}
}

// Object is a resource, a provider block, a call or a manifest.
type Object struct {
	Site
	// Key is the subject as the user names it, and Role the part of it that the arguments are for.
	Key  schema.Key
	Role schema.Role
	// Name is the same for an object's code and for its state.
	Name string
	// Arguments works out what the object sets. Most objects are never asked. It is nil for the call of a Terraform function.
	Arguments func() *Value
	// Via names the record that a manifest was found in, and Doubt says why that may be out of date.
	Via, Doubt text.Rich
	// Stored is nil for an object in code.
	Stored *Stored
}

// Stored is what only an object in state has.
type Stored struct {
	// Version and Attributes are Terraform's.
	Version    uint64
	Attributes []byte
}

// Form is the outermost form of a value.
type Form uint8

// The forms.
const (
	Unknown Form = iota
	Null
	Scalar
	List
	Record
)

// Syntax is how a Terraform configuration writes a value.
type Syntax uint8

// The syntaxes. JSON writes blocks and attributes alike.
const (
	Either Syntax = iota
	Attribute
	Blocks
	LabelledBlocks
)

// Value is what is written for a field. Blocks are a List, even where there is one.
type Value struct {
	Site
	Form   Form
	Syntax Syntax
	// Literal is a scalar's JSON.
	Literal string
	Items   []*Value
	Members map[string]*Value
	// Doubt says what an unknown value depends on or, for any other, whether it is there.
	Doubt text.Rich
	// MayBeNull says that something shows a way for the value to be left out.
	MayBeNull bool
	// Repeats says that an item stands for any number of items, from none up.
	Repeats bool
	// Partial says that the members which a record lacks may be given elsewhere.
	Partial bool
	// Implied says that nothing is written for the value: it may be inside an unknown one.
	Implied bool
}

// Parts lists a list's items, or a record's members by name.
func (v *Value) Parts() []*Value {
	parts := slices.Clip(v.Items)
	for _, name := range slices.Sorted(maps.Keys(v.Members)) {
		parts = append(parts, v.Members[name])
	}
	return parts
}

// MoveTo puts a value, with all that is in it, at one site.
func (v *Value) MoveTo(at Site) {
	v.Site = at
	for _, part := range v.Parts() {
		part.MoveTo(at)
	}
}

// FromDocument makes a value of JSON. special, unless nil, may give its own for any part.
func FromDocument(part document.Value, address string, special func(document.Node) *Value) *Value {
	node := part.Open()
	if special != nil {
		if own := special(node); own != nil {
			own.Site = SiteOf(part, address)
			return own
		}
	}
	v := &Value{Site: SiteOf(part, address), Form: Scalar}
	switch {
	case !part.Exists():
		v.Form = Null
	case part.IsObject():
		v.Form, v.Members = Record, map[string]*Value{}
		for _, member := range node.Members {
			v.Members[member.Name] = FromDocument(member.Value, address, special)
		}
	case part.Raw[0] == '[':
		v.Form = List
		for _, item := range node.Members {
			v.Items = append(v.Items, FromDocument(item.Value, address, special))
		}
	default:
		v.Literal = document.Canonical(part.Raw)
	}
	return v
}

// Read is an expression that reads from an object.
type Read struct {
	// Site is where the value that the steps lead to is used.
	Site
	Key   schema.Key
	Steps []Step
	// Whole says that the value goes where it cannot be followed, and Exposed that nothing sensitive may go there.
	Whole, Exposed bool
	// IsPortable says that the code falls back on another shape of the same value.
	IsPortable bool
}

// Step is one step into a value.
type Step struct {
	Site
	Kind StepKind
	Name string
}

// StepKind says how a step picks its part.
type StepKind uint8

// The kinds of step.
const (
	ByName StepKind = iota
	ByPosition
	// ByUnknownKey is a position or a name that is computed.
	ByUnknownKey
	// Each goes over a collection. Splat does too, but takes anything else for a list of one.
	Each
	Splat
)
