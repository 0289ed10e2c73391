package diff

import (
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// reach is what leads to a shared type.
type reach struct {
	// users names the resources, functions or kinds, in order. Many types may share the list.
	users []string
	use   use
	// stable says that one of them is a kind that is no alpha.
	stable bool
}

// reaches works back from types to their users. Types that refer to one another in a circle have
// the same ones, so each circle is worked out once. It is safe for concurrent use.
type reaches struct {
	// above lists the entries that a type is reached through, and own is what uses it directly.
	above func(schema.Key) []schema.Key
	own   func(*walker, schema.Key) reach
	// asked holds the types that will be asked about. Only their answers are kept, as a long chain of them all would be quadratic.
	asked map[schema.Key]bool

	lock    sync.Mutex
	circles map[schema.Key]*circle
}

// circle is a strongly connected component.
type circle struct {
	members []schema.Key
	above   []*circle
	isAsked bool

	// own is the reach of its members by themselves.
	ownOnce, once sync.Once
	own, reach    reach
}

func newReaches(asked []schema.Key, above func(schema.Key) []schema.Key, own func(*walker, schema.Key) reach) *reaches {
	r := &reaches{above: above, own: own, asked: map[schema.Key]bool{}, circles: map[schema.Key]*circle{}}
	for _, key := range asked {
		r.asked[key] = true
	}
	return r
}

// of finds the reach of one type.
func (r *reaches) of(w *walker, key schema.Key) reach { return r.ofCircle(w, r.circleOf(key)) }

func (r *reaches) ofCircle(w *walker, start *circle) reach {
	start.once.Do(func() {
		var parts []reach
		seen := map[*circle]bool{start: true}
		for queue := []*circle{start}; len(queue) > 0; queue = queue[1:] {
			parts = append(parts, r.ownOf(w, queue[0]))
			for _, next := range queue[0].above {
				switch {
				case seen[next]:
				case next.isAsked:
					parts = append(parts, r.ofCircle(w, next))
				default:
					queue = append(queue, next)
				}
				seen[next] = true
			}
		}
		start.reach = merged(parts)
	})
	return start.reach
}

func (r *reaches) ownOf(w *walker, c *circle) reach {
	c.ownOnce.Do(func() {
		parts := make([]reach, len(c.members))
		for i, member := range c.members {
			parts[i] = r.own(w, member)
		}
		c.own = merged(parts)
	})
	return c.own
}

// merged joins reaches, and shares their list of users if they have only one.
func merged(parts []reach) (all reach) {
	var lists [][]string
	listed := map[*string]bool{}
	for _, part := range parts {
		if len(part.users) > 0 && !listed[&part.users[0]] {
			lists, listed[&part.users[0]] = append(lists, part.users), true
		}
		all.use, all.stable = all.use|part.use, all.stable || part.stable
	}
	if len(lists) == 1 {
		all.users = lists[0]
		return all
	}
	all.users = slices.Concat(lists...)
	slices.Sort(all.users)
	all.users = slices.Compact(all.users)
	return all
}

// circleOf finds the circles at and above a type that are not known yet, by Tarjan's method.
func (r *reaches) circleOf(key schema.Key) *circle {
	r.lock.Lock()
	defer r.lock.Unlock()
	var open []schema.Key
	depths := map[schema.Key]int{}
	// visit gives the least depth, among the open types, that a type leads to.
	var visit func(schema.Key) int
	visit = func(key schema.Key) int {
		depth := len(open)
		least := depth
		depths[key], open = depth, append(open, key)
		for _, next := range r.above(key) {
			switch at, visited := depths[next]; {
			case r.circles[next] != nil:
			case visited:
				least = min(least, at)
			default:
				least = min(least, visit(next))
			}
		}
		if least == depth {
			r.close(slices.Clone(open[depth:]))
			open = open[:depth]
		}
		return least
	}
	if r.circles[key] == nil {
		visit(key)
	}
	return r.circles[key]
}

func (r *reaches) close(members []schema.Key) {
	c := &circle{members: members}
	for _, member := range members {
		r.circles[member], c.isAsked = c, c.isAsked || r.asked[member]
	}
	for _, member := range members {
		for _, next := range r.above(member) {
			if r.circles[next] != c {
				c.above = append(c.above, r.circles[next])
			}
		}
	}
}
