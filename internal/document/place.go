package document

import "slices"

// Place is the way from a value down to something inside it. Noting one is cheap;
// its line is worked out only when a finding needs it. The nil Place is the value itself.
type Place struct {
	parent *Place
	key    string
}

// In is the place of a member or list item inside p.
func (p *Place) In(key string) *Place { return &Place{parent: p, key: key} }

// Keys lists the steps from the value down.
func (p *Place) Keys() []string {
	var keys []string
	for ; p != nil; p = p.parent {
		keys = append(keys, p.key)
	}
	slices.Reverse(keys)
	return keys
}

// Locator finds places inside one value, and opens each part of it at most once.
type Locator struct {
	root   Value
	opened map[int]map[string]Value
}

// NewLocator makes a locator for the places inside root.
func NewLocator(root Value) *Locator {
	return &Locator{root: root, opened: map[int]map[string]Value{}}
}

// Find is the value at a place, or the nearest one around it that exists.
func (l *Locator) Find(place *Place) Value {
	value := l.root
	for _, key := range place.Keys() {
		members, ok := l.opened[value.offset]
		if !ok {
			members = map[string]Value{}
			for _, member := range value.Open().Members {
				members[member.Name] = member.Value
			}
			l.opened[value.offset] = members
		}
		inner, ok := members[key]
		if !ok {
			break
		}
		value = inner
	}
	return value
}
