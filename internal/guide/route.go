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

// path returns the path of fields that leads from a subject, such as a resource, to a shared type. A route holds only
// its last field, and points to the route before it.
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

// newRouteFinder returns a finder of the paths from resources and other subjects to the shared types that one schema's
// findings are in, so that the guide can name the full path of a changed field. To keep the searches small, it first
// works out which types lead to a changed one. Safe findings, and types with too many users to list, are left out of
// that.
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

// from returns the shortest path of fields from a subject that uses a finding's shared type, such as a resource, to
// that type. It returns nil if the subject does not use the type in the finding's direction. One search from a subject
// serves all findings, and is cached.
func (r *routeFinder) from(user schema.Key, f *finding.Finding) *route {
	start := searchStart{user: user, direction: f.Direction}
	if r.fromOne[start] == nil {
		leadsToChange := func(typeName string) bool { return r.leadsToChange[typeName] }
		r.fromOne[start] = searchRoutes(r.before, []schema.Key{user}, f.Direction, leadsToChange)
	}
	return r.fromOne[start][f.Subject.Name]
}

// fromNearestUser returns the shortest path of fields to a finding's shared type from any subject that both sides have,
// or nil if there is none. It picks the subject for the example of a widely used type. One search serves all findings
// of a direction, and is cached.
func (r *routeFinder) fromNearestUser(f *finding.Finding) *route {
	if r.fromAll[f.Direction] == nil {
		users := lists.Filter(r.before.Keys(), func(key schema.Key) bool {
			return slices.Contains(userKinds, key.Kind) && r.after.Entries[key] != nil
		})
		// Of users that are equally near, a resource makes a better example than a function.
		slices.SortStableFunc(users, func(a, b schema.Key) int {
			return lists.TrueFirst(a.Kind == schema.KindResource, b.Kind == schema.KindResource)
		})
		r.fromAll[f.Direction] = searchRoutes(r.before, users, f.Direction, anyType)
	}
	return r.fromAll[f.Direction][f.Subject.Name]
}

// anyType lets searchRoutes enter every type.
func anyType(string) bool { return true }

// searchRoutes finds a shortest path of fields to each named type from any of the given subjects (users), so that the
// guide can say where in a resource a changed type is. It is a breadth-first search from their inputs, their outputs or
// both, as direction says, and skips the types for which mayEnter is false.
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

// holdersOfTypes maps the name of each type that the given subjects use, at any depth, to the named types that have a
// field of that type. Following the map upwards from a changed type gives all the types that lead to it.
func holdersOfTypes(side *schema.Schema, users []schema.Key) map[string][]string {
	holders := map[string][]string{}
	for holder := range searchRoutes(side, users, schema.Both, anyType) {
		eachHeldType(definitionOf(side, holder), func(_, held string) {
			holders[held] = append(holders[held], holder)
		})
	}
	return holders
}

// withTheirHolders returns the given type names, and those of all the types that contain them at any depth. holders
// maps a type to the types that have a field of it. Given the changed types, the result is the only types that a search
// for a change has to enter.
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
