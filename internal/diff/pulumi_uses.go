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
	marks map[schema.Key]map[string]schema.Direction
}

type typeUse struct {
	direction schema.Direction
	users     []string
}

func newTypeUses(side *schema.Schema) *typeUses {
	return &typeUses{side: side, marks: map[schema.Key]map[string]schema.Direction{}, mentionedBy: sync.OnceValue(func() map[schema.Key][]schema.Key {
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

// roleDirections gives the mark that each part puts on the types it reaches.
// State inputs restate the outputs, so they make no type an input.
var roleDirections = map[schema.Role]schema.Direction{
	schema.Inputs: schema.Input, schema.ListInputs: schema.Input, schema.Config: schema.Input,
	schema.Outputs: schema.Output, schema.StateInputs: schema.Output,
}

// of finds the use of one type. One that nothing reaches is still exported, and counts as used both ways.
func (u *typeUses) of(w *walker, key schema.Key) typeUse {
	var use typeUse
	seen := map[schema.Key]bool{key: true}
	for queue := []schema.Key{key}; len(queue) > 0; queue = queue[1:] {
		for _, user := range u.mentionedBy()[queue[0]] {
			if isType(user) {
				if !seen[user] {
					seen[user], queue = true, append(queue, user)
				}
				continue
			}
			use.users = append(use.users, user.Name)
			if use.direction != schema.Both {
				use.direction = use.direction.With(u.marksOf(w, user)[queue[0].Name])
			}
		}
	}
	if use.direction == schema.NoDirection {
		use.direction = schema.Both
	}
	slices.Sort(use.users)
	use.users = slices.Compact(use.users)
	return use
}

// marksOf gives the direction in which a resource or a function uses each type that it names.
func (u *typeUses) marksOf(w *walker, user schema.Key) map[string]schema.Direction {
	u.lock.Lock()
	marks, known := u.marks[user]
	u.lock.Unlock()
	if known {
		return marks
	}
	marks = map[string]schema.Direction{}
	for _, part := range w.decodeOnce(u.side.Entries[user]).Parts {
		part.Type.EachNamed(func(name string) { marks[name] = marks[name].With(roleDirections[part.Role]) })
	}
	u.lock.Lock()
	defer u.lock.Unlock()
	u.marks[user] = marks
	return marks
}
