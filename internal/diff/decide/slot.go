package decide

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/types"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// slot is a place in the unknown object that may hold a value: the root, a field, a list's item or a map's entry.
// A slot is made when a formula first mentions it.
type slot struct {
	// id tells the slot from the others of its problem.
	id     int
	parent *slot
	// name is that of a field, or the key of an entry in a default.
	name string
	// old and new are the types that the two schemas give the slot. Either is nil if that schema does not declare it.
	old, new *schema.Type

	// isSet and isNull say what the parent has here, given that the parent exists. At most one of them holds.
	isSet, isNull formula
	// exists says that the object has a value here, and so at every slot on the way.
	exists formula
	// isConstrained says that the old schema's demands on the value are part of the problem.
	isConstrained bool

	// isResource marks the root of a Kubernetes object, and isStored all slots of the object that an update replaces.
	isResource, isStored bool
	// isDefault says that the value is not chosen, but is defaultValue, which is a default or a part of one.
	isDefault    bool
	defaultValue any
	// isMistyped says that the slot is to hold a value which the new type does not take.
	isMistyped bool

	// value is that of a string, a number or a boolean. size is the number of a list's items, of a map's entries, or of an
	// object's unknown fields.
	value, size *scalar
	fields      map[string]*slot
	// defaults has the slots that hold a default in place of this one.
	defaults map[defaultKey]*slot

	collection
	item
}

// view is the schema under which the server reads the object. It decides the defaults, and which fields are dropped.
type view bool

// The views.
const (
	underOld view = false
	underNew view = true
)

// newSlot completes a slot that has its parent, its types and isSet, and adds it to the problem.
func (p *problem) newSlot(s *slot) *slot {
	const stepsPerSlot = 50
	p.Spend(stepsPerSlot)

	s.id = len(p.slots)
	if s.isNull == 0 {
		s.isNull = logic.False
	}
	s.exists = s.isSet
	if s.parent != nil {
		s.exists = p.And(s.parent.exists, s.isSet)
		s.isStored = s.parent.isStored
	}
	p.slots = append(p.slots, s)
	return s
}

// typeIn returns the slot's type under one of the schemas, or nil if that does not declare it.
func (s *slot) typeIn(v view) *schema.Type {
	if v == underNew {
		return s.new
	}
	return s.old
}

// shape returns the type whose form the slot's values have. That is the old one, unless it takes anything. The values
// that matter are then those of the new type, since a finding on the type tells of all others.
func (s *slot) shape() *schema.Type {
	switch {
	case s.old != nil && s.old.Shape != schema.Any:
		return s.old
	case s.new != nil && (s.old == nil || s.new.Shape != schema.Any):
		return s.new
	case s.old != nil:
		return s.old
	}
	return schema.Scalar(schema.Any)
}

// keepsUnknownFields reports whether the server keeps the fields of a slot's object that one schema does not declare.
func (p *problem) keepsUnknownFields(s *slot, v view) bool {
	t := s.typeIn(v)
	neverPrunes := v == underOld && p.old.NeverPrunes || v == underNew && p.new.NeverPrunes
	return neverPrunes || t == nil || t.Shape != schema.Object || validationOf(t).PreserveUnknown || isMetadata(s)
}

// field returns the slot for what the unknown object has written in a field of an object.
func (p *problem) field(object *slot, name string) *slot {
	if known := object.fields[name]; known != nil {
		return known
	}

	s := &slot{parent: object, name: name, old: typeOfField(object, name, underOld), new: typeOfField(object, name, underNew)}
	switch {
	case object.isDefault:
		members, _ := object.defaultValue.(map[string]any)
		member, isMember := members[name]
		s.holdDefault(member, isMember)
	case isDemandedByServer(object, name):
		s.isSet = logic.True
	case s.old == nil && !p.keepsUnknownFields(object, underOld):
		s.isSet = logic.False // The old CRD dropped the field, so no object has it.
	default:
		p.chooseWhetherSet(s, fieldOf(object.old, name))
	}

	if object.fields == nil {
		object.fields = map[string]*slot{}
	}
	object.fields[name] = p.newSlot(s)
	return s
}

// holdDefault makes a slot hold a part of a default, if there is such a part.
func (s *slot) holdDefault(value any, exists bool) {
	s.isDefault = true
	s.defaultValue = value
	s.isSet = logic.Constant(exists && value != nil)
	s.isNull = logic.Constant(exists && value == nil)
}

// chooseWhetherSet leaves it to the search whether a field is left out, set or null. declared is nil for an unknown field.
func (p *problem) chooseWhetherSet(s *slot, declared *schema.Field) {
	const leftOut, set, null = 0, 1, 2

	// Where the old schema does not take null, the server drops it, and so such an object is accepted too.
	mayBeNull := takesNull(s.old) || validationOf(s.new).Nullable && !validationOf(s.old).Nullable
	if declared != nil && isRequiredByKeyword(declared) && declared.Default == "" && !takesNull(s.old) {
		s.isSet = logic.True
		return
	}

	costs := []int{leftOut: 0, set: weightOf(s.shape())}
	if mayBeNull {
		costs = append(costs, costs[set]+1)
	}
	state := logic.NewVariable(costs...)
	s.isSet = p.Atom(func() bool { return state.Choice() == set }, state)
	if mayBeNull {
		s.isNull = p.Atom(func() bool { return state.Choice() == null }, state)
	}
}

// fieldSlots returns the slots that may supply a field's value under one of the schemas: the written one and, if there is
// a default, one that holds it. At most one of them is set. There are none if the server drops the field.
func (p *problem) fieldSlots(object *slot, name string, v view) []*slot {
	written := p.field(object, name)
	if written.typeIn(v) == nil && !p.keepsUnknownFields(object, v) {
		return nil
	}

	was, is := defaultOf(object.old, name), defaultOf(object.new, name)
	key := defaultKey{json: was, replacesNull: !validationOf(written.typeIn(v)).Nullable}
	// A stored object got its defaults when it was written, and gets only the missing ones when it is read.
	if v == underNew && (was == "" || !object.isStored) {
		key.json = is
		key.isOnlyNew = is != was
	}
	// The server drops a defaulted status from a new object. Any later one is as good as written.
	isStatusApart := object.isResource && name == "status" && p.old.SetsStatusApart
	if key.json == "" || isStatusApart {
		return []*slot{written}
	}
	return []*slot{written, p.defaultSlot(written, key)}
}

// defaultKey tells the defaults of one field apart. The two schemas share a slot if they have the same.
type defaultKey struct {
	json         string
	replacesNull bool
	isOnlyNew    bool
}

// defaultSlot returns the slot that holds a default when a field is not written.
func (p *problem) defaultSlot(written *slot, key defaultKey) *slot {
	if known := written.defaults[key]; known != nil {
		return known
	}

	s := &slot{parent: written.parent, name: written.name, old: written.old, new: written.new}
	s.holdDefault(decodeJSON(key.json), true)
	s.isSet = logic.Not(written.isSet)
	if !key.replacesNull {
		s.isSet = p.And(s.isSet, logic.Not(written.isNull))
	}
	if key.isOnlyNew {
		s.old = nil // The old schema never sees this value, and so demands nothing of it.
	}

	if written.defaults == nil {
		written.defaults = map[defaultKey]*slot{}
	}
	written.defaults[key] = p.newSlot(s)
	return s
}

// occupant is a slot that supplies some value under a condition.
type occupant struct {
	when formula
	*slot
}

// members returns the slots that may hold the member of an object or a map that has a name.
// isNull says that the member is there, but is null.
func (p *problem) members(s *slot, name string, v view) (occupants []occupant, isNull formula) {
	isNull = logic.False
	if s.shape().Shape == schema.Map {
		for _, entry := range p.entriesAt(s, constant{types.String(name)}) {
			occupants = append(occupants, occupant{p.And(entry.when, entry.isSet), entry.slot})
			isNull = p.Or(isNull, p.And(entry.when, entry.isNull))
		}
		return occupants, isNull
	}

	for _, field := range p.fieldSlots(s, name, v) {
		occupants = append(occupants, occupant{field.isSet, field})
		if t := field.typeIn(v); t == nil || t.IsNullable() {
			isNull = p.Or(isNull, field.isNull)
		}
	}
	return occupants, isNull
}

// hasMember returns the formula for an object or a map having a member of a name, as "required" sees it: null counts.
func (p *problem) hasMember(s *slot, name string, v view) formula {
	occupants, has := p.members(s, name, v)
	for _, o := range occupants {
		has = p.Or(has, o.when)
	}
	return has
}

// fieldNames lists the fields of a slot's object that either schema declares, or that some formula has mentioned.
func (s *slot) fieldNames() []string {
	names := slices.Collect(maps.Keys(s.fields))
	if members, isObject := s.defaultValue.(map[string]any); isObject {
		names = slices.AppendSeq(names, maps.Keys(members))
	}
	for _, t := range []*schema.Type{s.old, s.new} {
		if t == nil {
			continue
		}
		for _, field := range t.Fields {
			names = append(names, field.Name)
		}
		if validationOf(t).EmbeddedResource {
			names = append(names, "apiVersion", "kind", "metadata")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
