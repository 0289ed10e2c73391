package diff

import (
	"maps"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// typeUses says who names each type of a schema, and in which direction. Only the entries that are asked about are decoded.
type typeUses struct {
	side        *schema.Schema
	mentionedBy func() map[schema.Key]*mentions

	lock  sync.Mutex
	marks map[schema.Key]map[string]use
}

// use is the set of ways in which programs handle a value.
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

// direction takes a type that nothing reaches as used both ways, since it is still exported.
func (u use) direction() schema.Direction {
	switch u & (asInput | asOutput) {
	case asInput:
		return schema.Input
	case asOutput:
		return schema.Output
	}
	return schema.Both
}

// useOf is the use of one part of a resource or a function.
func useOf(kind schema.SubjectKind, subject *schema.Subject, role schema.Role) use {
	switch {
	case role == schema.Outputs && kind != schema.KindFunction:
		return asOutput | asResourceOutput
	case role == schema.Outputs, role == schema.StateInputs: // State inputs restate the outputs, so they make no type an input.
		return asOutput
	case role != schema.Inputs:
		return asInput
	case kind != schema.KindFunction:
		return asInput | asResourceInput
	case subject.Function.OutputOnly || subject.Part(role) == nil || subject.Part(role).Field(receiver) != nil:
		return asInput
	}
	return asInput | asPlainValue
}

func newTypeUses(side *schema.Schema) *typeUses {
	return &typeUses{side: side, marks: map[schema.Key]map[string]use{}, mentionedBy: sync.OnceValue(func() map[schema.Key]*mentions { return indexMentions(side) })}
}

// mentions are the entries that name a type.
type mentions struct{ types, members []schema.Key }

func indexMentions(side *schema.Schema) map[schema.Key]*mentions {
	index := map[schema.Key]*mentions{}
	entries := slices.Collect(maps.Values(side.Entries))
	for i, targets := range inParallel(entries, side.Mentions) {
		for _, target := range targets {
			if index[target] == nil {
				index[target] = &mentions{}
			}
			users := &index[target].members
			if isType(entries[i].Key) {
				users = &index[target].types
			}
			if len(*users) == 0 || (*users)[len(*users)-1] != entries[i].Key {
				*users = append(*users, entries[i].Key)
			}
		}
	}
	return index
}

func (u *typeUses) mentionsOf(key schema.Key) mentions {
	if found := u.mentionedBy()[key]; found != nil {
		return *found
	}
	return mentions{}
}

// namers lists the entries that name a type, and above those of them that are types.
func (u *typeUses) namers(key schema.Key) []schema.Key {
	return slices.Concat(u.mentionsOf(key).types, u.mentionsOf(key).members)
}

func (u *typeUses) above(key schema.Key) []schema.Key { return u.mentionsOf(key).types }

// own is the use of a type by the resources and functions that name it.
func (u *typeUses) own(w *walker, key schema.Key) (found reach) {
	for _, user := range u.mentionsOf(key).members {
		found.users, found.use = append(found.users, user.Name), found.use|u.marksOf(w, user)[key.Name]
	}
	slices.Sort(found.users)
	found.users = slices.Compact(found.users)
	return found
}

// marksOf says how a resource or a function uses each type that it names.
func (u *typeUses) marksOf(w *walker, user schema.Key) map[string]use {
	u.lock.Lock()
	marks, known := u.marks[user]
	u.lock.Unlock()
	if known {
		return marks
	}
	marks = map[string]use{}
	subject := w.decodeOnce(u.side.Entries[user])
	for _, part := range subject.Parts {
		how := useOf(user.Kind, subject, part.Role)
		part.Type.EachNamed(func(name string) { marks[name] |= how })
		for _, field := range part.Type.Fields {
			if how&asInput != 0 && field.Type.Innermost().Plain {
				field.Type.EachNamed(func(name string) { marks[name] |= asPlainValue })
			}
		}
	}
	u.lock.Lock()
	defer u.lock.Unlock()
	u.marks[user] = marks
	return marks
}
