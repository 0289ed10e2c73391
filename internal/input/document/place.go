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
	root Value
	// membersAt holds the members of each object or list that has been opened, by its offset in the file.
	membersAt map[int]map[string]Value
}

// NewLocator makes a locator for the places inside root.
func NewLocator(root Value) *Locator { return &Locator{root: root} }

// Locator makes a locator that starts from the members that are already indexed.
func (n Node) Locator() *Locator {
	locator := NewLocator(n.Value)
	locator.cacheMembers(n)
	return locator
}

// cacheMembers stores a node's members by name, so that the node need not be opened again, and returns them.
func (l *Locator) cacheMembers(node Node) map[string]Value {
	members := make(map[string]Value, len(node.Members))
	for _, member := range node.Members {
		members[member.Name] = member.Value
	}

	if l.membersAt == nil {
		l.membersAt = map[int]map[string]Value{}
	}
	l.membersAt[node.offset] = members
	return members
}

// Find is the value at a place, or the nearest one around it that exists.
func (l *Locator) Find(place *Place) Value {
	value, _ := l.find(place)
	return value
}

// find gives the value at a place and true. If the place does not exist, it gives the nearest value around it
// and false.
func (l *Locator) find(place *Place) (value Value, exists bool) {
	if place == nil {
		return l.root, true
	}
	if place.offset > 0 {
		cursor := Cursor{value: l.root, at: place.offset - l.root.offset}
		return cursor.Value(), true
	}

	parent, exists := l.find(place.parent)
	if !exists {
		return parent, false
	}
	members, isCached := l.membersAt[parent.offset]
	if !isCached {
		members = l.cacheMembers(parent.Open())
	}
	if member, ok := members[place.key]; ok {
		return member, true
	}
	return parent, false
}
