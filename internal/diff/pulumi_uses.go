package diff

import (
	"maps"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// typeUses says who reaches each type of a schema, and in which direction. It works back from
// the type that is asked about, so only the entries on the way are decoded.
type typeUses struct {
	side        *schema.Schema
	mentionedBy func() map[schema.Key][]schema.Key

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

type typeUse struct {
	use   use
	users []string
}

func newTypeUses(side *schema.Schema) *typeUses {
	return &typeUses{side: side, marks: map[schema.Key]map[string]use{}, mentionedBy: sync.OnceValue(func() map[schema.Key][]schema.Key {
		mentionedBy := map[schema.Key][]schema.Key{}
		entries := slices.Collect(maps.Values(side.Entries))
		for i, targets := range inParallel(entries, side.Mentions) {
			for _, target := range targets {
				if users := mentionedBy[target]; len(users) == 0 || users[len(users)-1] != entries[i].Key {
					mentionedBy[target] = append(users, entries[i].Key)
				}
			}
		}
		return mentionedBy
	})}
}

// of finds the use of one type.
func (u *typeUses) of(w *walker, key schema.Key) typeUse {
	var found typeUse
	seen := map[schema.Key]bool{key: true}
	for queue := []schema.Key{key}; len(queue) > 0; queue = queue[1:] {
		for _, user := range u.mentionedBy()[queue[0]] {
			if !isType(user) {
				found.users, found.use = append(found.users, user.Name), found.use|u.marksOf(w, user)[queue[0].Name]
			} else if !seen[user] {
				seen[user], queue = true, append(queue, user)
			}
		}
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
