package guide

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fieldIndex is one side of a schema, which remembers the fields that examples need of each object.
// Thousands of examples may pass through one object with thousands of fields, and so they do not each read them all.
type fieldIndex struct {
	*schema.Schema
	required, plain map[*schema.Type][]*schema.Field
}

// newFieldIndex wraps one side of a schema with empty caches of each object's required fields and scalar fields, which
// the guide's examples look up many times.
func newFieldIndex(side *schema.Schema) *fieldIndex {
	return &fieldIndex{Schema: side, required: map[*schema.Type][]*schema.Field{}, plain: map[*schema.Type][]*schema.Field{}}
}

// requiredFields lists the fields of an object that an example has to set to be valid: the required inputs that have no
// default. The result is cached.
func (x *fieldIndex) requiredFields(object *schema.Type) []*schema.Field {
	if _, isKnown := x.required[object]; !isKnown {
		x.required[object] = lists.Filter(object.Fields, func(field *schema.Field) bool {
			return field.Required.IsInput() && field.Default == ""
		})
	}
	return x.required[object]
}

// plainFields lists the fields of an object that an example can use without drawing attention to them: strings,
// numbers and booleans that are neither deprecated nor secret. A field called "name" is the most natural, and goes first.
func (x *fieldIndex) plainFields(object *schema.Type) []*schema.Field {
	if known, isKnown := x.plain[object]; isKnown {
		return known
	}

	plain := lists.Filter(object.Fields, func(field *schema.Field) bool {
		return x.Body(field.Type).IsScalar() && !field.Deprecation.Is && !field.Secret
	})
	isName := func(field *schema.Field) bool { return field.Name == "name" }
	x.plain[object] = slices.Concat(lists.Filter(plain, isName), lists.Reject(plain, isName))
	return x.plain[object]
}

// pickPlainField returns a field for an example to set or read where any will do: the first of an object's scalar
// fields, neither deprecated nor secret, for which suits returns true. It returns nil if there is none.
func (x *fieldIndex) pickPlainField(object *schema.Type, suits func(*schema.Field) bool) *schema.Field {
	for _, field := range x.plainFields(object) {
		if suits(field) {
			return field
		}
	}
	return nil
}

// shownType returns the concrete type of the value that an example writes for a field of type t. A named type is
// resolved to its definition. For a union, it picks the first member that is an object, or else the first member.
func (x *fieldIndex) shownType(t *schema.Type) *schema.Type {
	body := x.Body(t)
	if body.Shape != schema.Union || len(body.Members) == 0 {
		return body
	}
	for _, member := range body.Members {
		if memberBody := x.Body(member); memberBody.Shape == schema.Object {
			return memberBody
		}
	}
	return x.Body(body.Members[0])
}
