package decide

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/types"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// node is a place in the unknown object that may hold a value: the root, a field, a list's item or a map's entry.
// A node is made when a formula first mentions it.
type node struct {
	// id tells the node from the others of its problem.
	id     int
	parent *node
	// name is that of a field, or the key of an entry in a default.
	name string
	// old and new are the types that the two schemas give the node. Either is nil if that schema does not declare it.
	old, new *schema.Type

	// isSet and isNull say what the parent has here, given that the parent exists. At most one of them holds.
	isSet, isNull formula
	// exists says that the object has a value here, and so at every node on the way.
	exists formula
	// isConstrained says that the old schema's demands on the value are part of the problem.
	isConstrained bool

	// isCustomResource marks the root of the custom resource, and not that of an embedded one, and isStored all nodes of
	// the object that an update replaces.
	isCustomResource, isStored bool
	// isDefault says that the value is not chosen, but is defaultValue, which is a default or a part of one.
	isDefault    bool
	defaultValue any
	// isMistyped says that the node is to hold a value which the new type does not take.
	isMistyped bool

	// value is that of a string, a number or a boolean. size is the number of a list's items, of a map's entries, or of an
	// object's unknown fields.
	value, size *scalar
	fields      map[string]*node
	// defaults has the nodes that hold a default in place of this one.
	defaults map[defaultKey]*node

	collection
	item
}

// schemaSide is the schema, old or new, under which the server reads the object. It decides the defaults, and which
// fields are dropped.
type schemaSide bool

// The sides.
const (
	underOld schemaSide = false
	underNew schemaSide = true
)

// newNode adds a node (a field, an item or the root) to the unknown object. The caller has filled in its parent, its
// types and isSet. This numbers it, and works out when it exists: when it and all that it lies in are set.
func (p *problem) newNode(n *node) *node {
	const stepsPerNode = 50
	p.Spend(stepsPerNode)

	n.id = len(p.nodes)
	if n.isNull == 0 { // Zero is no formula, so the caller has left this out.
		n.isNull = logic.False
	}
	n.exists = n.isSet
	if n.parent != nil {
		n.exists = p.And(n.parent.exists, n.isSet)
		n.isStored = n.parent.isStored
	}
	p.nodes = append(p.nodes, n)
	return n
}

// typeIn returns the type that the old or the new schema gives a node of the unknown object, or nil if that schema does
// not declare it.
func (n *node) typeIn(side schemaSide) *schema.Type {
	if side == underNew {
		return n.new
	}
	return n.old
}

// shape returns the type that decides what a node of the unknown object holds, such as a string or a list. That is the
// old type, since the object has to be valid under the old schema. If the old schema takes anything here or declares
// nothing, it is the new type: values of other types are refused for their type, which has a finding of its own.
func (n *node) shape() *schema.Type {
	switch {
	case n.old != nil && n.old.Shape != schema.Any:
		return n.old
	case n.new != nil && (n.old == nil || n.new.Shape != schema.Any):
		return n.new
	case n.old != nil:
		return n.old
	}
	return schema.Scalar(schema.Any)
}

// keepsUnknownFields reports whether the server keeps, and does not prune, the undeclared fields of the object at a
// node, under the old or the new schema. It prunes only a declared object that is not metadata and lacks
// x-kubernetes-preserve-unknown-fields, and only if the CRD prunes at all.
func (p *problem) keepsUnknownFields(n *node, side schemaSide) bool {
	t := n.typeIn(side)
	neverPrunes := side == underOld && p.old.NeverPrunes || side == underNew && p.new.NeverPrunes
	return neverPrunes || t == nil || t.Shape != schema.Object || validationOf(t).PreserveUnknown || isMetadata(n)
}

// field returns the node for a field of an object, as the manifest has it before any default is applied. It makes the
// node on first use, and settles then whether the field is always set, never set, or left to the search.
func (p *problem) field(object *node, name string) *node {
	if known := object.fields[name]; known != nil {
		return known
	}

	n := &node{parent: object, name: name, old: typeOfField(object, name, underOld), new: typeOfField(object, name, underNew)}
	switch {
	case object.isDefault:
		members, _ := object.defaultValue.(map[string]any)
		_, isMember := members[name]
		n.holdDefault(members[name])
		if !isMember {
			n.isNull = logic.False // The default leaves the field out, which is not the same as null.
		}
	case isDemandedByServer(object, name):
		n.isSet = logic.True
	case n.old == nil && !p.keepsUnknownFields(object, underOld):
		n.isSet = logic.False // The old CRD dropped the field, so no object has it.
	default:
		p.chooseWhetherSet(n, fieldOf(object.old, name))
	}

	if object.fields == nil {
		object.fields = map[string]*node{}
	}
	object.fields[name] = p.newNode(n)
	return n
}

// holdDefault makes a node of the unknown object hold a fixed value, which is a schema's default or a part of one, so
// that the search has nothing to choose there. A nil value is null.
func (n *node) holdDefault(value any) {
	n.isDefault = true
	n.defaultValue = value
	n.isSet = logic.Constant(value != nil)
	n.isNull = logic.Constant(value == nil)
}

// chooseWhetherSet leaves it to the search whether a field of the unknown object is left out, set or null, unless the
// old schema forces it to be set. Leaving it out costs least, which keeps examples small. declared is the field in the
// old schema, or nil if that has none.
func (p *problem) chooseWhetherSet(n *node, declared *schema.Field) {
	const leftOut, set, null = 0, 1, 2

	hasToBeWritten := declared != nil && isRequiredByKeyword(declared) && declared.Default == ""
	if hasToBeWritten && !takesNull(n.old) {
		n.isSet = logic.True
		return
	}

	// Where a field is not nullable, the server drops a null, which is then the same as leaving it out. So null is a case
	// of its own only if a schema keeps it: the old one, or the new one after the old one dropped it.
	becameNullable := validationOf(n.new).Nullable && !validationOf(n.old).Nullable
	mayBeNull := takesNull(n.old) || becameNullable

	costs := []int{leftOut: 0, set: fewestLinesOf(n.shape())}
	if mayBeNull {
		costs = append(costs, costs[set]+1)
	}
	state := logic.NewVariable(costs...)
	n.isSet = p.Atom(func() bool { return state.Choice() == set }, state)
	if mayBeNull {
		n.isNull = p.Atom(func() bool { return state.Choice() == null }, state)
	}
}

// fieldNodes returns the nodes that may supply a field's value under the old or the new schema: first the one for what
// the manifest has written and then, if the field has a default, one that holds that. At most one of them is set. There
// are none if the server prunes the field.
func (p *problem) fieldNodes(object *node, name string, side schemaSide) []*node {
	written := p.field(object, name)
	if written.typeIn(side) == nil && !p.keepsUnknownFields(object, side) {
		return nil
	}

	was, is := defaultOf(object.old, name), defaultOf(object.new, name)
	// The server drops a null where the type is not nullable, and the default then takes its place.
	replacesNull := !validationOf(written.typeIn(side)).Nullable
	key := defaultKey{json: was, replacesNull: replacesNull}
	// A stored object got its defaults when it was written, and gets only the missing ones when it is read.
	if side == underNew && (was == "" || !object.isStored) {
		key.json = is
		key.isOnlyNew = is != was // The old schema never sees such a default, and so demands nothing of it.
	}
	// With the status subresource, the server drops the status of a new object, even a default. A status can then come
	// only from a later request, and the node for the written value covers that.
	isStatusApart := object.isCustomResource && name == "status" && p.old.SetsStatusApart
	if key.json == "" || isStatusApart {
		return []*node{written}
	}
	return []*node{written, p.defaultNode(written, key)}
}

// defaultKey tells the defaults of one field apart. The two schemas share a node if they have the same.
type defaultKey struct {
	json         string
	replacesNull bool
	isOnlyNew    bool
}

// defaultNode returns the node that holds a field's default, and makes it on first use. written is the node for what
// the manifest has in that field. The default's node is set when the field is left out, and also when it is null if
// key.replacesNull.
func (p *problem) defaultNode(written *node, key defaultKey) *node {
	if known := written.defaults[key]; known != nil {
		return known
	}

	n := &node{parent: written.parent, name: written.name, old: written.old, new: written.new}
	n.holdDefault(decodeJSON(key.json))
	n.isSet = logic.Not(written.isSet)
	if !key.replacesNull {
		n.isSet = p.And(n.isSet, logic.Not(written.isNull))
	}
	if key.isOnlyNew {
		n.old = nil // The old schema never sees this value, and so demands nothing of it.
	}

	if written.defaults == nil {
		written.defaults = map[defaultKey]*node{}
	}
	written.defaults[key] = p.newNode(n)
	return n
}

// possibleNode is a node that supplies some value under a condition.
type possibleNode struct {
	when formula
	*node
}

// members looks up a field of an object, or a key of a map, in the unknown object. It returns the nodes that may hold
// the value, each with the condition under which it does: for a field the written value or the default, and for a map
// any entry, since keys are unknown too. isNull says that the member is there, but is null.
func (p *problem) members(n *node, name string, side schemaSide) (possible []possibleNode, isNull formula) {
	isNull = logic.False
	if n.shape().Shape == schema.Map {
		for _, entry := range p.entriesAt(n, constant{types.String(name)}) {
			possible = append(possible, possibleNode{p.And(entry.when, entry.isSet), entry.node})
			isNull = p.Or(isNull, p.And(entry.when, entry.isNull))
		}
		return possible, isNull
	}

	for _, field := range p.fieldNodes(n, name, side) {
		possible = append(possible, possibleNode{field.isSet, field})
		if t := field.typeIn(side); t == nil || t.IsNullable() {
			isNull = p.Or(isNull, field.isNull)
		}
	}
	return possible, isNull
}

// nodesOfMember returns the nodes that may hold the value of an object's field or of a map's key, each with the
// condition under which it does. None of the conditions holds if the member is left out or null.
func (p *problem) nodesOfMember(n *node, name string, side schemaSide) []possibleNode {
	possible, _ := p.members(n, name, side)
	return possible
}

// hasMember returns the formula for the object or the map at a node having a field or a key, as "required" sees it: a
// default counts, and so does a null that the server keeps.
func (p *problem) hasMember(n *node, name string, side schemaSide) formula {
	possibleNodes, isNull := p.members(n, name, side)
	has := isNull
	// The value may be in one of several nodes, such as the written one or the default, each under a condition.
	for _, possible := range possibleNodes {
		has = p.Or(has, possible.when)
	}
	return has
}

// fieldNames lists, sorted, the fields that the object at a node may have: those that either schema declares, those in
// its default, and those that some formula has mentioned. It serves to count or compare all of an object's fields.
func (n *node) fieldNames() []string {
	names := slices.Collect(maps.Keys(n.fields))
	if members, isObject := n.defaultValue.(map[string]any); isObject {
		names = slices.AppendSeq(names, maps.Keys(members))
	}
	for _, t := range []*schema.Type{n.old, n.new} {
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
