package diff

import (
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// usage says who uses a shared type, directly or through other types, and how.
type usage struct {
	// users names the resources, functions or kinds, in order. Many types may share the list.
	users []string
	// use is what Pulumi programs do with the type's values. It gives the type its direction.
	use use
	// inStableKind says that one of the users is a Kubernetes kind in a version that is no alpha.
	inStableKind bool
}

// usageGraph finds the usage of shared types. A type is used by whatever names it directly, and by all the users of
// its parents, which are the types that refer to it. Suppose that:
//
//	the resource Queue has an input of the type Policy,
//	the function getTopic returns a Rule,
//	and Policy refers to Rule.
//
// Then Policy is an input that Queue uses, and Rule is both an input and an output, which Queue and getTopic use.
//
// Types that refer to one another in a cycle have the same usage. So the graph groups types into strongly connected
// components, and works out each once. It is safe for concurrent use.
type usageGraph struct {
	parentsOf func(schema.Key) []schema.Key
	// directUsage is a type's usage without that of its parents. The walker takes any error in decoding a user.
	directUsage func(*walker, schema.Key) usage
	// isWanted holds the types that will be asked about. Only their whole usage is kept,
	// since a list of users for every type on a long chain would take quadratic room.
	isWanted map[schema.Key]bool

	lock        sync.Mutex
	componentOf map[schema.Key]*component
}

// component is a set of types that all lead to one another, or a single type that is in no cycle.
type component struct {
	types   []schema.Key
	parents []*component
	// isWanted says that one of the types will be asked about.
	isWanted bool

	// direct is the usage of the types without that of the parents, and whole includes it. Each is worked out once.
	direct, whole         usage
	directOnce, wholeOnce sync.Once
}

// newUsageGraph returns a graph that finds which subjects use a shared type, directly or through other types. wanted
// lists the types that will be looked up, whose results are cached. parentsOf returns the types that refer to a type,
// and directUsage the subjects that do. No work is done until the first lookup.
func newUsageGraph(
	wanted []schema.Key,
	parentsOf func(schema.Key) []schema.Key,
	directUsage func(*walker, schema.Key) usage,
) *usageGraph {
	return &usageGraph{
		parentsOf:   parentsOf,
		directUsage: directUsage,
		isWanted:    setOf(wanted),
		componentOf: map[schema.Key]*component{},
	}
}

// usageOf returns the subjects that use a shared type, directly or through other types, and how they use it. An error
// in decoding one of them is recorded in w.
func (g *usageGraph) usageOf(w *walker, key schema.Key) usage {
	return g.wholeUsageOf(w, g.findComponent(key))
}

// wholeUsageOf returns the subjects that use a component's types, directly or through other types, and caches the
// result. A component is one shared type, or several that refer to one another in a cycle and so have the same users.
func (g *usageGraph) wholeUsageOf(w *walker, c *component) usage {
	c.wholeOnce.Do(func() { c.whole = mergeUsages(g.usagesAtAndAbove(w, c)) })
	return c.whole
}

// usagesAtAndAbove collects the users of a component (a shared type, or a cycle of them) and of every type that refers
// to it, directly or indirectly, for the caller to merge. It searches breadth first. At a type that is itself going to
// be looked up (isWanted), it takes that type's cached complete result instead of searching further, to avoid repeating
// the work.
func (g *usageGraph) usagesAtAndAbove(w *walker, start *component) []usage {
	var usages []usage
	seen := map[*component]bool{start: true}
	queue := []*component{start}
	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]
		usages = append(usages, g.directUsageOf(w, current))

		for _, parent := range current.parents {
			if seen[parent] {
				continue
			}
			seen[parent] = true
			if parent.isWanted {
				usages = append(usages, g.wholeUsageOf(w, parent))
			} else {
				queue = append(queue, parent)
			}
		}
	}
	return usages
}

// directUsageOf returns the subjects that refer directly to any type in a component, and caches the result. A component
// is one shared type, or several that refer to one another in a cycle.
func (g *usageGraph) directUsageOf(w *walker, c *component) usage {
	c.directOnce.Do(func() {
		usages := make([]usage, len(c.types))
		for i, key := range c.types {
			usages[i] = g.directUsage(w, key)
		}
		c.direct = mergeUsages(usages)
	})
	return c.direct
}

// mergeUsages combines several records of who uses a shared type, and how, into one. If they all have the same list of
// users, the result shares that list instead of copying it. That saves memory when a thousand resources use one type,
// and through it hundreds of others.
func mergeUsages(usages []usage) usage {
	var merged usage
	var userLists [][]string
	// A shared list is known by the address of its first item.
	isListed := map[*string]bool{}
	for _, one := range usages {
		merged.use |= one.use
		merged.inStableKind = merged.inStableKind || one.inStableKind
		if len(one.users) > 0 && !isListed[&one.users[0]] {
			isListed[&one.users[0]] = true
			userLists = append(userLists, one.users)
		}
	}

	if len(userLists) == 1 {
		merged.users = userLists[0]
	} else {
		merged.users = sortAndCompact(slices.Concat(userLists...))
	}
	return merged
}

// findComponent returns the strongly connected component of a shared type: the type, and all those that are in a cycle
// of references with it. Such types have the same users, which are then worked out only once. The first call also finds
// the components of all the types that refer to this one.
func (g *usageGraph) findComponent(key schema.Key) *component {
	g.lock.Lock()
	defer g.lock.Unlock()

	if g.componentOf[key] == nil {
		search := componentSearch{graph: g, depthOf: map[schema.Key]int{}}
		search.visit(key)
	}
	return g.componentOf[key]
}

// componentSearch is one run of Tarjan's algorithm for strongly connected components, from a type up through its parents.
type componentSearch struct {
	graph *usageGraph
	// stack holds the visited types that have no component yet, and depthOf the position at which each was put there.
	stack   []schema.Key
	depthOf map[schema.Key]int
}

// visit returns the recursive step of Tarjan's algorithm, which groups the shared types that refer to one another in a cycle
// into components. It searches a type and the types that refer to it, and returns the lowest stack position that they
// lead back to. If that is the type's own position, it and everything pushed after it form one component.
func (s *componentSearch) visit(key schema.Key) int {
	depth := len(s.stack)
	s.depthOf[key] = depth
	s.stack = append(s.stack, key)

	leastDepth := depth
	for _, parent := range s.graph.parentsOf(key) {
		if s.graph.componentOf[parent] != nil {
			continue
		}
		parentDepth, isInStack := s.depthOf[parent]
		if !isInStack {
			parentDepth = s.visit(parent)
		}
		leastDepth = min(leastDepth, parentDepth)
	}

	if leastDepth == depth {
		s.graph.addComponent(slices.Clone(s.stack[depth:]))
		s.stack = s.stack[:depth]
	}
	return leastDepth
}

// addComponent records a set of types that refer to one another in a cycle, or a single type, as one node of the usage
// graph. It links the node to the components of the types that refer to them, which Tarjan's algorithm has always found
// first.
func (g *usageGraph) addComponent(types []schema.Key) {
	added := &component{types: types}
	for _, key := range types {
		g.componentOf[key] = added
		added.isWanted = added.isWanted || g.isWanted[key]
	}

	for _, key := range types {
		for _, parent := range g.parentsOf(key) {
			if g.componentOf[parent] != added {
				added.parents = append(added.parents, g.componentOf[parent])
			}
		}
	}
}
