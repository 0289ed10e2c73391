package guide

import (
	"cmp"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// mostListedUsers is the most users that a type's change is told for one by one. A type with more gets a section
// of its own, which counts them. Otherwise the guide would grow with the number of types times that of their users.
// The limit is above the number of kinds in a Kubernetes release, which all use ObjectMeta.
const mostListedUsers = 100

// change is a finding as the users of one owner meet it. A finding in a type that three resources use makes three changes.
type change struct {
	*finding.Finding
	owner owner
	// upgrade is nil where only one of the two releases has the finding's schema.
	upgrade *upgrade
	// remedy tells users what to do, in Markdown.
	remedy string
	// namesake is the path of a new field that may take the place of a removed one.
	namesake string

	// pathToType leads from the owner to the type that holds the finding. It is empty for a finding in the owner itself.
	pathToType finding.Path
	// lacksPath says that the owner uses the finding's type, but by no path that the guide can show.
	lacksPath bool
}

// upgrade is both sides of one schema, with what the changes in that schema share.
type upgrade struct {
	*diff.Upgrade
	routes               *routeFinder
	oldFields, newFields *fieldIndex
	// findingsOn has the schema's findings by their subject.
	findingsOn map[schema.Key][]finding.Finding
	// editedTypes gives the names of the types that differ between the sides, or hold one that does. It works them out once.
	editedTypes func() map[string]bool
}

// newUpgrade bundles the two sides of one schema with the indexes that the guide needs for its findings: what was
// renamed, the paths from resources to changed types, and the fields to use in examples. All of the schema's changes
// share them, so that each is built only once.
func newUpgrade(pair schemaPair, findings []finding.Finding) *upgrade {
	return &upgrade{
		Upgrade:     diff.NewUpgrade(pair.before, pair.after, findings),
		routes:      newRouteFinder(pair, findings),
		oldFields:   newFieldIndex(pair.before),
		newFields:   newFieldIndex(pair.after),
		findingsOn:  lists.ByKey(findings, func(f finding.Finding) schema.Key { return f.Subject }),
		editedTypes: sync.OnceValue(pair.editedTypes),
	}
}

// path returns the full path from the change's owner, such as a resource, to the changed field. For a finding in a
// shared type, that is the path to the type followed by the path within it.
func (c change) path() finding.Path { return c.pathToType.Join(c.Path) }

// isToWholeOwner reports whether the change is to a whole resource, function or kind, as its removal or renaming is,
// and not to one of its fields or to a shared type.
func (c change) isToWholeOwner() bool {
	return c.Path.IsEmpty() && c.Subject == c.owner.Key && !c.owner.isType()
}

// removesOwner reports whether the change takes away a whole resource, function or kind: its rule is marked as a
// removal (Gone) or as being about a CRD's stored versions. A rename does not count.
func (c change) removesOwner() bool {
	return c.isToWholeOwner() && c.Rule.Is(finding.Gone|finding.AboutStorage)
}

// changes turns the breaking and risky findings into the guide's changes: one for each resource, function or kind that
// a finding affects, with advice on what to do. It keeps the findings' order, which is worst first.
func (g *Guide) changes() []change {
	findings := g.Verdict.Findings
	adviser := entry.NewAdviser(findings)

	bySchema := lists.ByKey(findings, func(f finding.Finding) string { return f.Schema })
	upgrades := map[string]*upgrade{}
	for name, pair := range g.schemas {
		upgrades[name] = newUpgrade(pair, bySchema[name])
	}

	var changes []change
	for i := range findings {
		f := &findings[i]
		if f.Severity == finding.Safe {
			continue
		}
		c := change{Finding: f, owner: owner{f.Schema, f.Subject}, upgrade: upgrades[f.Schema], namesake: adviser.Namesake(f)}
		c.remedy = cmp.Or(c.warningOfLostFields(), adviser.Remedy(f))
		changes = append(changes, c.assignToOwners()...)
	}
	return changes
}

// assignToOwners decides in which sections of the guide a change appears, and returns a copy for each section's owner.
// Readers look for their resource, not for a shared type, so a type's change goes to each subject that uses the type.
// If those are too many, the type keeps it and gets its own section. An unused type, or a subject of a kind that has no
// chapter, goes under the general changes, for which the zero owner stands.
func (c change) assignToOwners() []change {
	isInType := c.Subject.Kind == schema.KindType
	hasUsers := isInType && len(c.UsedBy) > 0 && c.upgrade != nil

	switch {
	case hasUsers && len(c.UsedBy) <= mostListedUsers:
		return c.forEachUser()
	case hasUsers:
		return []change{c}
	case isInType, chapterOf(c.Subject.Kind) == generalChapter:
		c.owner = owner{}
	}
	return []change{c}
}

// forEachUser repeats a type's change for the subjects that use the type in the change's direction: a new required
// input does not concern a function that only returns the type. If no such subject is found, it is for all the users.
func (c change) forEachUser() []change {
	var all, concerned []change
	for _, name := range c.UsedBy {
		user := findSubject(c.upgrade.Old, schema.Key{Name: name})
		route := c.upgrade.routes.from(user, c.Finding)

		own := c.forUser(user, route)
		all = append(all, own)
		if route != nil {
			concerned = append(concerned, own)
		}
	}

	if len(concerned) == 0 {
		return all
	}
	return concerned
}

// forUser returns a copy of a shared type's change for one subject that uses the type, such as a resource, with the
// path from that subject to the type. If route is nil because none was found, or is too long to show, the copy is
// marked as lacking a path.
func (c change) forUser(user schema.Key, route *route) change {
	c.owner.Key = user
	c.lacksPath = route == nil || route.length > longestPath
	if !c.lacksPath {
		c.pathToType = route.path()
	}
	return c
}

// forExample returns the change as an example can show it: in a resource or other subject that people declare in code.
// Most changes already have such an owner. One that is listed under a widely used type is moved to the subject with the
// shortest path to that type, or is marked as lacking a path if there is none.
func (c change) forExample() change {
	if !c.owner.isType() {
		return c
	}
	route := c.upgrade.routes.fromNearestUser(c.Finding)
	if route == nil {
		return c.forUser(schema.Key{}, nil)
	}
	return c.forUser(route.user, route)
}
