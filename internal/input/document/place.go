package document

// Place is where something is inside a value: an offset that a Cursor noted, or a way down by keys.
// Noting one is cheap; its line is worked out only when a finding needs it. The nil Place is the value itself.
type Place struct {
	parent *Place
	key    string
	offset int
}

// In returns the place of the member named key, or of the list item with that index, inside the JSON value at p. It
// only records the key: a Locator looks it up later, if a finding needs its line number.
func (p *Place) In(key string) *Place { return &Place{parent: p, key: key} }

// Locator finds places inside one value, and opens each part of it at most once.
type Locator struct {
	root Value
	// membersAt holds the members of each object or list that has been opened, by its offset in the file.
	membersAt map[int]map[string]Value
}

// NewLocator returns a Locator for a JSON value. It looks up Places inside root, so that findings can give their line
// numbers.
func NewLocator(root Value) *Locator { return &Locator{root: root} }

// Locator returns a Locator that looks up Places inside this node, so that findings can give their line numbers. It
// reuses the node's list of members instead of scanning for them again.
func (n Node) Locator() *Locator {
	locator := NewLocator(n.Value)
	locator.cacheMembers(n)
	return locator
}

// cacheMembers returns the members of a JSON object or list by name, and caches them under the node's offset in the
// file. Many findings may point into one object, which is then scanned only once.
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

// Find returns the JSON value at a place, whose position gives a finding its line. If there is no such value, as for a
// keyword that the schema leaves out, it returns the nearest enclosing value.
func (l *Locator) Find(place *Place) Value {
	value, _ := l.find(place)
	return value
}

// find returns the JSON value at a place and true, or the nearest enclosing value and false if there is none. A place
// is either a byte offset that a Cursor recorded, or a key inside a parent place. The nil place is the root.
func (l *Locator) find(place *Place) (value Value, exists bool) {
	if place == nil {
		return l.root, true
	}
	isFromCursor := place.offset > 0
	if isFromCursor {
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
