package document

// Place is where something is inside a value: an offset that a Cursor noted, or a way down by keys.
// Noting one is cheap; its line is worked out only when a finding needs it. The nil Place is the value itself.
type Place struct {
	parent *Place
	key    string
	offset int
}

// In is the place of a member or list item inside p.
func (p *Place) In(key string) *Place { return &Place{parent: p, key: key} }

// Locator finds places inside one value, and opens each part of it at most once.
type Locator struct {
	root   Value
	opened map[int]map[string]Value
}

// NewLocator makes a locator for the places inside root.
func NewLocator(root Value) *Locator { return &Locator{root: root} }

// Locator makes a locator that starts from the members that are already indexed.
func (n Node) Locator() *Locator {
	locator := NewLocator(n.Value)
	locator.remember(n)
	return locator
}

func (l *Locator) remember(node Node) map[string]Value {
	members := make(map[string]Value, len(node.Members))
	for _, member := range node.Members {
		members[member.Name] = member.Value
	}
	if l.opened == nil {
		l.opened = map[int]map[string]Value{}
	}
	l.opened[node.offset] = members
	return members
}

// Find is the value at a place, or the nearest one around it that exists.
func (l *Locator) Find(place *Place) Value {
	value, _ := l.find(place)
	return value
}

func (l *Locator) find(place *Place) (value Value, exact bool) {
	if place == nil {
		return l.root, true
	}
	if place.offset > 0 {
		return (&Cursor{value: l.root, at: place.offset - l.root.offset}).Value(), true
	}
	outer, exact := l.find(place.parent)
	if !exact {
		return outer, false
	}
	members, ok := l.opened[outer.offset]
	if !ok {
		members = l.remember(outer.Open())
	}
	if inner, ok := members[place.key]; ok {
		return inner, true
	}
	return outer, false
}
