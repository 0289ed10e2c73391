package impact

import (
	"cmp"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// argumentWalk goes through what one object sets, beside the old schema's types, and judges each change that it meets.
//
// Its methods take two things along. places are all the names that the schema has for the current value: one under the
// object's subject, and one under each named type on the way, since a change to a shared type is found under that type.
// doubt says why the value may not be there at all, such as a dynamic block around it, and is empty if it surely is.
type argumentWalk struct {
	*matcher
	object *usage.Object
	// typesSeen has the named types that have been entered inside the current unknown value, and is nil outside one.
	typesSeen map[string]bool
	// isMigrated says that the walk is inside a Terraform attribute that used to be a block. Whoever wrote that had the
	// new release in mind, so an unknown value in it is taken to have the new type.
	isMigrated bool
}

// judgeArguments records the hits of changed fields on one of the user's objects, by walking the values that it
// sets beside the old schema's types. It skips an object in state whose inputs were not recorded, such as a
// resource that Pulumi only looks up.
func (m *matcher) judgeArguments(object *usage.Object) {
	// Working out the arguments takes time, and most objects are near no change.
	if len(m.changesForUsersOf[object.Key.Name]) == 0 {
		return
	}

	rootType := m.Old.Part(object.Key, object.Role)
	arguments := object.Arguments()
	isNotRecorded := object.IsInState() && arguments.Form == usage.Unknown
	if rootType == nil || isNotRecorded {
		return
	}

	earlier := len(m.hits)
	w := argumentWalk{matcher: m, object: object}
	w.walk([]finding.Place{{Subject: object.Key}}, rootType, arguments, "")

	// A Terraform block without instances is never planned, so only what validation is sure to refuse matters.
	if object.IsNeverMade != nil && object.IsNeverMade() {
		m.hits = append(m.hits[:earlier], lists.Filter(m.hits[earlier:], hit.showsInValidation)...)
	}
}

// walk descends through a user's value and its old type together, to find the objects in it and check their fields
// for hits. places has each name that findings may use for this value: its path in the subject, and its path in
// each shared type on the way. Lists and maps add nothing to a path. doubt says why the value may be absent, as
// inside a dynamic block, or is "".
func (w *argumentWalk) walk(places []finding.Place, oldType *schema.Type, value *usage.Value, doubt text.Rich) {
	if value.Form == usage.Null {
		return
	}
	doubt = cmp.Or(doubt, value.Doubt)

	switch {
	case oldType.Shape == schema.Named:
		w.walkNamedType(places, oldType, value, doubt)
	case oldType.Shape == schema.Union:
		for _, member := range w.possibleMembers(oldType, value) {
			w.walk(places, member, value, doubt)
		}
	case value.Form == usage.List, value.Form == usage.Record && oldType.Shape == schema.Map:
		for _, element := range value.Parts() {
			w.walk(places, oldType.Element(), element, doubt)
		}
	case oldType.Elem != nil:
		// The value is unknown, or is one block that JSON has written without a list. It stands for each element.
		w.walk(places, oldType.Elem, value, doubt)
	case oldType.Shape == schema.Object && value.Form != usage.Scalar:
		w.walkObject(places, oldType, value, doubt)
	}
}

// walkNamedType checks a user's value against the changes to its named type as a whole, such as an enum's loss of
// a value, and then walks into the type's definition. An unknown value, such as a variable, is taken to have every
// field, so the walk of a recursive type would never end. typesSeen prevents that: each type is entered only once
// inside one unknown value.
func (w *argumentWalk) walkNamedType(places []finding.Place, named *schema.Type, value *usage.Value, doubt text.Rich) {
	typeName := named.Ref.Name
	if value.Form == usage.Unknown {
		if w.typesSeen == nil {
			w.typesSeen = map[string]bool{}
			defer func() { w.typesSeen = nil }()
		}
		if w.typesSeen[typeName] {
			return
		}
		w.typesSeen[typeName] = true
	}

	typePlace := finding.Place{Subject: schema.TypeKey(typeName)}
	for _, change := range w.changesAt[typePlace] {
		w.judgeField(change, value, value, doubt)
	}
	w.walk(append(slices.Clip(places), typePlace), w.Old.Body(named), value, doubt)
}

// walkObject checks a user's value of an object type against the changes to each of the type's fields, and records the
// hits. That includes fields that the value leaves out, which may have become required. It then walks into the fields
// that the value sets. places has the names that findings may use for the object, in its subject and in shared types.
func (w *argumentWalk) walkObject(places []finding.Place, oldType *schema.Type, value *usage.Value, doubt text.Rich) {
	for _, place := range places {
		for _, change := range w.changesInside[place] {
			member := memberOf(value, change.Path.Leaf())
			w.judgeField(change, value, member, doubt)
			if member != nil && member.Beside != nil {
				w.judgeField(change, value, member.Beside, doubt)
			}
			w.judgeUnderNewName(change, value)
		}
	}

	for _, field := range oldType.Fields {
		// Code that has followed a field's rename is still concerned by the changes inside the field.
		member := memberOf(value, field.Name)
		if member == nil {
			member = value.Members[w.NewNameAt(places[0].In(field.Name))]
		}
		if member == nil || field.Terraform.ReadOnly {
			continue
		}

		wasMigrated := w.isMigrated
		if isWrittenAsNewAttribute(member, field) {
			w.isMigrated = true
			w.isMigratedIn[path.Dir(member.File)] = true
		}
		fieldPlaces := lists.Map(places, func(place finding.Place) finding.Place { return place.In(field.Name) })
		w.walk(fieldPlaces, field.Type, member, doubt)
		if member.Beside != nil {
			w.walk(fieldPlaces, field.Type, member.Beside, doubt)
		}
		w.isMigrated = wasMigrated
	}
}

// isWrittenAsNewAttribute reports whether a Terraform value is written as an attribute, though its field was a block.
func isWrittenAsNewAttribute(value *usage.Value, oldField *schema.Field) bool {
	return value.Syntax == usage.Attribute && oldField.Terraform.Syntax == schema.Block
}

// memberOf returns the member of a user's value that has the given name, or nil if the value leaves it out. An unknown
// value, such as a variable, may hold anything. So its members are unknown too, may be null, and are marked Implied since
// they are not written anywhere. If its type is declared, it has just the members that the type has.
func memberOf(holder *usage.Value, name string) *usage.Value {
	if holder.Form != usage.Unknown {
		return holder.Members[name]
	}

	member := &usage.Value{Site: holder.Site, Form: usage.Unknown, Doubt: holder.Doubt, MayBeNull: true, Implied: true}
	if holder.Type == nil || holder.Type.Innermost().Shape != schema.Object {
		return member
	}
	declared := holder.Type.Innermost().Field(name)
	if declared == nil {
		return nil
	}
	member.Type = declared.Type
	member.MayBeNull = !declared.Required.IsInput()
	return member
}

// possibleMembers returns the alternatives of a union type that a user's value could have been written for. Changes to
// the other alternatives do not concern the value, and must not give hits.
func (w *argumentWalk) possibleMembers(union *schema.Type, value *usage.Value) []*schema.Type {
	discriminated := discriminatedType(union, value)
	possible := lists.Filter(union.Members, func(member *schema.Type) bool {
		isRuledOut := discriminated != "" && member.Ref != nil && member.Ref.Name != discriminated
		return !isRuledOut && w.mayBeOfType(value, member)
	})

	// A union of an enum and its base type takes any value of that type, so changes to the enum do not concern the value.
	takesFreeValues := slices.ContainsFunc(possible, func(member *schema.Type) bool {
		return member.Shape == schema.Any || member.IsScalar()
	})
	if takesFreeValues && value.Form != usage.Record {
		return lists.Reject(possible, func(member *schema.Type) bool { return len(w.Old.Body(member).Enum) > 0 })
	}
	return possible
}

// discriminatedType returns the name of the member of a union that a value picks by the union's
// discriminator, as {kind: "redis"} may. It is "" if the union has no discriminator, or the value picks none.
func discriminatedType(union *schema.Type, value *usage.Value) string {
	if union.Discriminator == nil {
		return ""
	}
	tag := value.Members[union.Discriminator.Property]
	if tag == nil {
		return ""
	}
	return union.Discriminator.Mapping[tag.Unquoted()]
}

// mayBeOfType reports whether a value may have been written for a type of the old schema: it has the right shape
// and, if the type is an object, no member that the type lacks. That picks out the alternatives of a union that
// the value could belong to.
func (w *argumentWalk) mayBeOfType(value *usage.Value, oldType *schema.Type) bool {
	if body := w.Old.Body(oldType); body.Shape == schema.Object {
		for name := range value.Members {
			if body.Field(name) == nil {
				return false
			}
		}
	}
	return w.typeFit(value, oldType, oldType, w.Old) != misfit
}
