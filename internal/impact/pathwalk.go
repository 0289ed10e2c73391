package impact

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// pathWalk follows a path in a user's file, such as retry[0].count, through the old schema's types, to find the changes
// along it. The caller tells which steps name a field, since each language writes its paths in its own way.
type pathWalk struct {
	matcher *matcher
	// oldType is that of the value which the walk has reached.
	oldType *schema.Type
	// places has one place of that value under the subject, and one more under each named type on the way to it.
	places []finding.Place
}

// startWalk begins a walk at one part of a subject, such as its outputs.
func (m *matcher) startWalk(subject schema.Key, role schema.Role) *pathWalk {
	return &pathWalk{matcher: m, oldType: m.Old.Part(subject, role), places: []finding.Place{{Subject: subject}}}
}

// resolveType returns the type of the value that the walk has reached, and is called before each step into that value.
// For a reference to a shared type, it returns that type's definition in the old schema. Changes to a shared type's
// fields are listed under the type, and not under the resource that uses it. So the type is added to w.places, where
// the later steps look changes up.
func (w *pathWalk) resolveType() *schema.Type {
	if w.oldType != nil && w.oldType.Shape == schema.Named {
		w.places = append(w.places, finding.Place{Subject: schema.TypeKey(w.oldType.Ref.Name)})
	}
	return w.matcher.Old.Body(w.oldType)
}

// enterField steps into a field of the value whose type was just resolved, and returns the changes to that field.
func (w *pathWalk) enterField(name string, field *schema.Field) []*finding.Finding {
	for i, place := range w.places {
		w.places[i] = place.In(name)
	}
	w.oldType = field.Type
	return w.changesHere()
}

// changesHere returns the changes to the current value itself.
func (w *pathWalk) changesHere() []*finding.Finding {
	var changes []*finding.Finding
	for _, place := range w.places {
		changes = append(changes, w.matcher.changesAt[place]...)
	}
	return changes
}

// changesInside returns the changes to anything that the current value holds.
func (w *pathWalk) changesInside() []*finding.Finding {
	return w.matcher.changesWithin(w.places, w.oldType)
}
