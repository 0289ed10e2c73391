package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// changesWithin lists the changes at any depth inside one value of a Pulumi resource or a Kubernetes object, for code
// that passes that value on whole. oldType is the value's type. places has the names that findings may use for it:
// first its path in the resource or kind, and then its path in each shared type on the way. A change to a shared type
// is recorded under that type alone, so the changes to the types that oldType refers to are included too.
func (m *matcher) changesWithin(places []finding.Place, oldType *schema.Type) []*finding.Finding {
	isTypeInside := m.namedTypesIn(oldType)

	return lists.Filter(m.changesForUsersOf[places[0].Subject.Name], func(change *finding.Finding) bool {
		holdsChange := func(place finding.Place) bool { return isChangeInside(change, place) }
		return isTypeInside[change.Subject] || slices.ContainsFunc(places, holdsChange)
	})
}

// isChangeInside reports whether a change is to something that the value at a place holds, and not to that value itself.
func isChangeInside(change *finding.Finding, whole finding.Place) bool {
	return change.Subject == whole.Subject && change.Path != whole.Path && change.Path.IsWithin(whole.Path)
}

// namedTypesIn returns the set of named types that a type of the old schema refers to, directly or through others.
func (m *matcher) namedTypesIn(oldType *schema.Type) map[schema.Key]bool {
	found := map[schema.Key]bool{}

	var search func(t *schema.Type)
	search = func(t *schema.Type) {
		if t == nil {
			return
		}
		t.EachNamed(func(name string) {
			if key := schema.TypeKey(name); !found[key] {
				found[key] = true
				search(m.Old.Part(key, schema.Body))
			}
		})
	}
	search(oldType)
	return found
}
