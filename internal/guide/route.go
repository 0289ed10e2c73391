package guide

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// longestPath is the most fields that the guide follows into a subject. Without a limit, the paths
// to the links of a long chain of types would together grow with the square of its length.
const longestPath = 16

// route is a shortest way from a subject to a named type that it uses. It holds only its last
// step and points to the route before that, so that the routes of one search share their beginnings.
type route struct {
	// user is the subject that the route starts from.
	user schema.Key
	// field is the last on the way, and previous is the route to the type that has this field.
	field    string
	previous *route
	// length counts the fields on the way. It is 0 for the route that has not left the subject.
	length int
}

// path spells out the fields on the route.
func (r *route) path() finding.Path {
	if r.length == 0 {
		return finding.Path{}
	}
	return r.previous.path().Child(r.field)
}

// routesByType is the result of one search: the route to each type that it reached, by the type's name.
type routesByType map[string]*route

// routeFinder finds the ways from subjects to the changed types that they use, as they were before the upgrade.
//
// Its work is linear in the size of the schema. One search serves all the types that a subject uses, and enters only
// those which lead to a changed type with few users. Such a type has few users itself, so few searches pass through it.
// The types with many users need one route each, and a single search from all subjects at once finds them all.
type routeFinder struct {
	schemaPair
	// leadsToChange has the names of the changed types whose users are listed, and of the types that hold those at any depth.
	leadsToChange map[string]bool

	// These keep the searches that have been made: from one subject, and from all of them.
	fromOne map[searchStart]routesByType
	fromAll map[schema.Direction]routesByType
}

// searchStart is the subject that a search starts from. The direction says whether from its inputs, its outputs or both.
type searchStart struct {
	user      schema.Key
	direction schema.Direction
}

// newRouteFinder prepares to be asked about the findings of one schema.
func newRouteFinder(pair schemaPair, findings []finding.Finding) *routeFinder {
	var changedTypes []string
	userNames := map[string]bool{}
	for i := range findings {
		f := &findings[i]
		if f.Severity == finding.Safe || f.Subject.Kind != schema.KindType || len(f.UsedBy) > mostListedUsers {
			continue
		}
		changedTypes = append(changedTypes, f.Subject.Name)
		for _, name := range f.UsedBy {
			userNames[name] = true
		}
	}

	var users []schema.Key
	for name := range userNames {
		users = append(users, findSubject(pair.before, schema.Key{Name: name}))
	}
	return &routeFinder{
		schemaPair:    pair,
		leadsToChange: withTheirHolders(changedTypes, holdersOfTypes(pair.before, users)),
		fromOne:       map[searchStart]routesByType{},
		fromAll:       map[schema.Direction]routesByType{},
	}
}

// from is the route from one of a finding's listed users to the finding's type.
// It is nil if that user does not use the type in the finding's direction.
func (r *routeFinder) from(user schema.Key, f *finding.Finding) *route {
	start := searchStart{user: user, direction: f.Direction}
	if r.fromOne[start] == nil {
		leadsToChange := func(typeName string) bool { return r.leadsToChange[typeName] }
		r.fromOne[start] = searchRoutes(r.before, []schema.Key{user}, f.Direction, leadsToChange)
	}
	return r.fromOne[start][f.Subject.Name]
}

// fromNearestUser is the shortest route to a finding's type from any subject that both releases have, or nil if there is none.
func (r *routeFinder) fromNearestUser(f *finding.Finding) *route {
	if r.fromAll[f.Direction] == nil {
		users := lists.Filter(r.before.Keys(), func(key schema.Key) bool {
			return slices.Contains(userKinds, key.Kind) && r.after.Entries[key] != nil
		})
		// Of users that are equally near, a resource makes a better example than a function.
		slices.SortStableFunc(users, func(a, b schema.Key) int {
			return finding.TrueFirst(a.Kind == schema.KindResource, b.Kind == schema.KindResource)
		})
		r.fromAll[f.Direction] = searchRoutes(r.before, users, f.Direction, anyType)
	}
	return r.fromAll[f.Direction][f.Subject.Name]
}

// anyType lets searchRoutes enter every type.
func anyType(string) bool { return true }

// searchRoutes finds a shortest route from any of the users to each named type, by a breadth-first search.
// It starts from their inputs, their outputs or both, as the direction says, and skips the types that mayEnter refuses.
func searchRoutes(
	side *schema.Schema, users []schema.Key, direction schema.Direction, mayEnter func(typeName string) bool,
) routesByType {
	type visit struct {
		object *schema.Type
		route  *route
	}
	var queue []visit
	for _, user := range users {
		start := &route{user: user}
		if direction != schema.Output {
			queue = append(queue, visit{side.Part(user, schema.Inputs), start})
		}
		if direction != schema.Input {
			queue = append(queue, visit{side.Part(user, schema.Outputs), start})
		}
	}

	routes := routesByType{}
	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]

		eachHeldType(current.object, func(field, typeName string) {
			if routes[typeName] != nil || !mayEnter(typeName) {
				return
			}
			soFar := current.route
			routes[typeName] = &route{user: soFar.user, field: field, previous: soFar, length: soFar.length + 1}
			queue = append(queue, visit{definitionOf(side, typeName), routes[typeName]})
		})
	}
	return routes
}

// holdersOfTypes lists, for each type that the users reach, the named types that have a field of that type.
func holdersOfTypes(side *schema.Schema, users []schema.Key) map[string][]string {
	holders := map[string][]string{}
	for holder := range searchRoutes(side, users, schema.Both, anyType) {
		eachHeldType(definitionOf(side, holder), func(_, held string) {
			holders[held] = append(holders[held], holder)
		})
	}
	return holders
}

// withTheirHolders is the set of some types, the types that hold them, those that hold these, and so on.
func withTheirHolders(typeNames []string, holders map[string][]string) map[string]bool {
	found := map[string]bool{}
	queue := slices.Clone(typeNames)
	for len(queue) > 0 {
		name := queue[0]
		queue = queue[1:]

		if !found[name] {
			found[name] = true
			queue = append(queue, holders[name]...)
		}
	}
	return found
}

// eachHeldType calls visit for each named type that a field of an object holds, by itself or
// in a list, a map or a union. A nil object, such as the outputs of a function without any, holds none.
func eachHeldType(object *schema.Type, visit func(field, typeName string)) {
	if object == nil {
		return
	}
	for _, field := range object.Fields {
		field.Type.EachNamed(func(typeName string) { visit(field.Name, typeName) })
	}
}

// definitionOf is the body of a named type, or nil if the schema does not define it.
func definitionOf(side *schema.Schema, typeName string) *schema.Type {
	return side.Part(schema.TypeKey(typeName), schema.Body)
}
