package diff

import (
	"maps"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// use is the set of ways in which Pulumi programs handle a value. A named type has all those of the places that refer to it.
type use uint8

const (
	asInput use = 1 << iota
	asOutput
	// asResourceInput can be edited, and so can force a replacement.
	asResourceInput
	// asResourceOutput is where the SDKs look for replaceOnChanges.
	asResourceOutput
	// asPlainValue is written as a plain Go value, as a function's arguments are.
	asPlainValue
)

// has reports whether this set of flags includes one way of using a Pulumi value, such as asInput.
func (u use) has(way use) bool { return u&way != 0 }

// direction says whether programs write a value, read it, or both.
// A type that nothing refers to counts as both, since the SDKs still export it.
func (u use) direction() schema.Direction {
	switch {
	case u.has(asInput) && !u.has(asOutput):
		return schema.Input
	case u.has(asOutput) && !u.has(asInput):
		return schema.Output
	}
	return schema.Both
}

// useOf returns how Pulumi programs use the values in one part of a resource or function (the member), such as its
// inputs or its outputs. The flags decide whom a change to those values affects, and whether it can replace a resource
// or break Go code.
func useOf(kind schema.SubjectKind, member *schema.Subject, role schema.Role) use {
	isFunction := kind == schema.KindFunction
	switch {
	case role == schema.Inputs && !isFunction:
		return asInput | asResourceInput
	case role == schema.Inputs && takesPlainArguments(member):
		return asInput | asPlainValue
	case role == schema.Outputs && !isFunction:
		return asOutput | asResourceOutput
	case role == schema.Outputs:
		return asOutput
	case role == schema.StateInputs:
		// State inputs restate the outputs, so they make no type an input.
		return asOutput
	}
	return asInput
}

// takesPlainArguments reports whether the SDKs have a form of a function whose arguments are ordinary values, and not Inputs.
// A method has none, and neither has a function that the schema gives only an Output form.
func takesPlainArguments(function *schema.Subject) bool {
	inputs := function.Part(schema.Inputs)
	if inputs == nil || function.Function.OutputOnly {
		return false
	}
	return inputs.Field(methodReceiver) == nil
}

// typeUsers knows which entries of a Pulumi schema name each type, and how they use it. It feeds a usageGraph.
// It finds the entries by a search of their bytes, and decodes only those that it is asked about. It is safe for concurrent use.
type typeUsers struct {
	side *schema.Schema
	// index is built at the first call.
	index func() map[schema.Key]*directUsers

	lock sync.Mutex
	// usesByMember is the cache of usesIn.
	usesByMember map[schema.Key]map[string]use
}

// directUsers are the entries that name a type: other types, and members, which are resources and functions.
type directUsers struct{ types, members []schema.Key }

// newTypeUsers returns an index of which entries of a Pulumi schema refer to each named type. Building it means
// searching the whole schema, so that is put off until the first lookup.
func newTypeUsers(side *schema.Schema) *typeUsers {
	return &typeUsers{
		side:         side,
		index:        sync.OnceValue(func() map[schema.Key]*directUsers { return indexDirectUsers(side) }),
		usesByMember: map[schema.Key]map[string]use{},
	}
}

// indexDirectUsers maps each "$ref" target in a Pulumi schema to the entries that refer to it directly, from which a
// shared type's users and direction are worked out. It searches the entries' bytes, and does not decode them.
func indexDirectUsers(side *schema.Schema) map[schema.Key]*directUsers {
	entries := slices.Collect(maps.Values(side.Entries))
	targetsOf := lists.MapInParallel(entries, side.Mentions)

	index := map[schema.Key]*directUsers{}
	for i, entry := range entries {
		for _, target := range targetsOf[i] {
			if index[target] == nil {
				index[target] = &directUsers{}
			}
			index[target].add(entry.Key)
		}
	}
	return index
}

// add records an entry that refers to a type, in d.types if the entry is itself a type, and otherwise in d.members,
// with the resources and functions. It skips repeats. All of an entry's references are added in a row, so only the last
// item can be the same entry.
func (d *directUsers) add(user schema.Key) {
	list := &d.members
	if isType(user) {
		list = &d.types
	}

	isRepeat := len(*list) > 0 && (*list)[len(*list)-1] == user
	if !isRepeat {
		*list = append(*list, user)
	}
}

// of returns the types, resources and functions that refer directly to the given type.
func (u *typeUsers) of(key schema.Key) directUsers {
	if users := u.index()[key]; users != nil {
		return *users
	}
	return directUsers{}
}

// parentsOf lists the types that refer to a type. Whatever uses one of them uses that type too.
func (u *typeUsers) parentsOf(key schema.Key) []schema.Key { return u.of(key).types }

// directUsage returns the resources and functions that refer directly to a Pulumi type, and how they use it, such as
// for input or output. An error in decoding one of them is recorded in w.
func (u *typeUsers) directUsage(w *walker, key schema.Key) usage {
	var found usage
	for _, member := range u.of(key).members {
		found.users = append(found.users, member.Name)
		found.use |= u.usesIn(w, member)[key.Name]
	}
	found.users = sortAndCompact(found.users)
	return found
}

// usesIn returns how a Pulumi resource or function uses each named type that it refers to, such as for input or output.
// The result is cached, since it is asked for once for each of those types. The lock is not held while decoding, so two
// walkers may both compute the same result. A decoding error is recorded in w.
func (u *typeUsers) usesIn(w *walker, member schema.Key) map[string]use {
	u.lock.Lock()
	uses, isKnown := u.usesByMember[member]
	u.lock.Unlock()
	if isKnown {
		return uses
	}

	uses = usesOfTypes(member.Kind, w.decodeUncached(u.side.Entries[member]))

	u.lock.Lock()
	defer u.lock.Unlock()
	u.usesByMember[member] = uses
	return uses
}

// usesOfTypes maps the name of each type that a Pulumi resource or function refers to directly to how it is used, which
// decides the type's direction. A type in the inputs is an input, one in the outputs is an output, and one in an input
// that is marked "plain" is also passed as a plain value.
func usesOfTypes(kind schema.SubjectKind, member *schema.Subject) map[string]use {
	uses := map[string]use{}
	for _, part := range member.Parts {
		partUse := useOf(kind, member, part.Role)
		part.Type.EachNamed(func(name string) { uses[name] |= partUse })

		for _, field := range part.Type.Fields {
			if partUse.has(asInput) && field.Type.Innermost().Plain {
				field.Type.EachNamed(func(name string) { uses[name] |= asPlainValue })
			}
		}
	}
	return uses
}
