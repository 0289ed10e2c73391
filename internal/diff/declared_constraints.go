package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fieldConstraints compares the conflicts and the needs between the fields of a subject. A new one counts only if it
// refuses a configuration that the old release took, and that the new schema still has room for.
type fieldConstraints struct {
	old, new subjectBody
	// conflicting holds the pairs of fields that the old release kept apart, in both orders, and those already noted.
	conflicting map[[2]finding.Path]bool
	oldNeeds    []declared.Need
	// oldNeedsByField has the same needs, by the field that brings each on.
	oldNeedsByField map[finding.Path][]declared.Need
}

// compareFieldConstraints notes the new constraints between a Terraform subject's fields: two that may not both be set
// (a conflict), or one that has to be set with another (a need). They make one cause, since one setting, such as
// ExactlyOneOf, can bring several.
func (w *walker) compareFieldConstraints(before, after *schema.Subject) {
	fieldWithNeed := func(need declared.Need) finding.Path { return finding.ParsePath(need.When) }
	c := fieldConstraints{
		old:             subjectBody{w.old, before.Part(schema.Body)},
		new:             subjectBody{w.new, after.Part(schema.Body)},
		conflicting:     map[[2]finding.Path]bool{},
		oldNeeds:        w.oldDeclarations.Needs,
		oldNeedsByField: lists.ByKey(w.oldDeclarations.Needs, fieldWithNeed),
	}
	for _, pair := range w.oldDeclarations.Conflicts {
		c.addConflict(finding.ParsePath(pair[0]), finding.ParsePath(pair[1]))
	}

	var drafts []*finding.Finding
	note := func(at string, form finding.Form, others finding.Paths) {
		path := finding.ParsePath(at)
		s := site{direction: schema.Input}
		if field := lists.Last(c.new.fieldsOn(path)); field != nil {
			s.element = terraformElement(field)
		}
		d := w.noteFieldConstraint(s).as(form).to(others)
		d.Path = path
		drafts = append(drafts, &d.Finding)
	}

	newConflicts := lists.Filter(w.newDeclarations.Conflicts, c.takeIfNewConflict)
	for _, ofField := range lists.Groups(newConflicts, func(pair [2]string) string { return pair[0] }) {
		others := lists.Map(ofField, func(pair [2]string) string { return pair[1] })
		field := ofField[0][0]
		note(field, finding.NowConflicts, finding.Paths{Dotted: others, IsAny: true})
	}
	for _, need := range lists.Filter(w.newDeclarations.Needs, c.isNewNeed) {
		note(need.When, finding.NowNeeds, finding.Paths{Dotted: need.AnyOf, IsAny: true})
	}
	makeOneCause(drafts)
}

// noteFieldConstraint notes that a Terraform field newly conflicts with another, or needs another to be set. If the
// same release drops code that looked at whole configurations, the check has probably only moved from there, and is no
// certain break.
func (w *walker) noteFieldConstraint(s site) *draft {
	before, after := w.oldDeclarations, w.newDeclarations
	lostValidation := before.HasValidationCode && !after.HasValidationCode
	lostCustomizeDiff := isOnSDK(before) && before.HasPlanCode && !after.HasPlanCode
	if lostValidation || lostCustomizeDiff {
		return w.note(s, finding.ValueRefused).remark(finding.Statement{Form: finding.PerhapsFromCode})
	}
	return w.note(s, finding.ConstraintTightened)
}

// addConflict notes that two fields are known not to go together.
func (c fieldConstraints) addConflict(a, b finding.Path) {
	c.conflicting[[2]finding.Path{a, b}] = true
	c.conflicting[[2]finding.Path{b, a}] = true
}

// takeIfNewConflict reports whether a conflict that the new release declares between two fields refuses a configuration
// that was valid. It does not if the old release already kept them apart, directly or through the blocks and fields
// that have to be set with them. It records a new conflict, so that one which both fields declare counts once.
func (c fieldConstraints) takeIfNewConflict(pair [2]string) bool {
	a, b := finding.ParsePath(pair[0]), finding.ParsePath(pair[1])
	if c.conflicting[[2]finding.Path{a, b}] || !c.isKept(a) || !c.isKept(b) {
		return false
	}
	withB := c.setAlongWith(b)
	for _, withA := range c.setAlongWith(a) {
		for _, other := range withB {
			if c.conflicting[[2]finding.Path{withA, other}] {
				return false
			}
		}
	}
	c.addConflict(a, b)
	return true
}

// setAlongWith lists the paths that any valid configuration for the old release sets if it sets one field: the field
// itself, the blocks around it, the fields that those need (as with RequiredWith), and so on.
func (c fieldConstraints) setAlongWith(path finding.Path) []finding.Path {
	// The empty path is the subject itself, whose needs every configuration has. The list grows as the loop runs.
	set := append([]finding.Path{{}}, pathsTo(path)...)
	for i := 0; i < len(set); i++ {
		for _, need := range c.oldNeedsByField[set[i]] {
			// Where a need offers a choice of fields, none of them is certain to be set.
			if len(need.AnyOf) == 1 {
				set = lists.Union(set, pathsTo(finding.ParsePath(need.AnyOf[0]))...)
			}
		}
	}
	return set
}

// isNewNeed reports whether a need of the new release, such as "whoever sets user has to set password or token",
// refuses a configuration that was valid. It does not if one of those fields had to be set anyway, or if an old need
// implies it, as "whoever sets user has to set password" does.
func (c fieldConstraints) isNewNeed(need declared.Need) bool {
	when := finding.ParsePath(need.When)
	hasSameChoices := func(old declared.Need) bool { return slices.Equal(old.AnyOf, need.AnyOf) }
	isUnchanged := slices.ContainsFunc(c.oldNeedsByField[when], hasSameChoices)
	if isUnchanged || !c.isKept(when) {
		return false
	}

	alreadySet := c.setAlongWith(when)
	// This is true of a field that the old release made everyone set who set the field with the need.
	wasAlwaysThere := func(dotted string) bool {
		path := finding.ParsePath(dotted)
		return slices.ContainsFunc(alreadySet, func(other finding.Path) bool { return c.old.requiresWith(path, other) })
	}
	// A field that the new schema requires has a finding of its own.
	isAlwaysThere := func(dotted string) bool {
		return wasAlwaysThere(dotted) || c.new.requiresWith(finding.ParsePath(dotted), when)
	}
	// This is true of a field that brings one of the needed ones with it, or that is gone and so has a finding too.
	meetsNeed := func(dotted string) bool {
		path := finding.ParsePath(dotted)
		return !c.isKept(path) || slices.ContainsFunc(need.AnyOf, func(other string) bool {
			return c.old.requiresWith(finding.ParsePath(other), path)
		})
	}
	implies := func(old declared.Need) bool {
		return wasAlwaysThere(old.When) && lists.All(old.AnyOf, meetsNeed)
	}
	return !slices.ContainsFunc(need.AnyOf, isAlwaysThere) && !slices.ContainsFunc(c.oldNeeds, implies)
}

// isKept reports whether a configuration can set a field under both releases. That is true of the subject itself.
func (c fieldConstraints) isKept(path finding.Path) bool {
	return path.IsEmpty() || c.old.isSettable(path) && c.new.isSettable(path)
}

// subjectBody is the fields of a subject on one side.
type subjectBody struct {
	side *schema.Schema
	root *schema.Type
}

// fieldsOn lists the field for each name on a path, or returns nil if one is missing.
func (b subjectBody) fieldsOn(path finding.Path) []*schema.Field {
	return b.side.FieldsAlong(b.root, path.Names())
}

// isSettable reports whether a configuration can set the field at a path.
func (b subjectBody) isSettable(path finding.Path) bool {
	return schema.IsSettable(b.fieldsOn(path))
}

// requiresWith reports whether the schema alone makes sure that the field at path is set wherever other is. Each step
// of path has to be required, or else be other or a block around it. So "rule.port" is required with "rule.name" if
// port is required, even if the block rule is optional.
func (b subjectBody) requiresWith(path, other finding.Path) bool {
	fields := b.fieldsOn(path)
	if len(fields) < len(path.Names()) {
		return false
	}
	for i, around := range pathsTo(path) {
		if !other.IsWithin(around) && mayBeLeftOut(fields[i]) {
			return false
		}
	}
	return true
}

// pathsTo lists the path of each block around a field, the outermost first, and then the field's own.
func pathsTo(path finding.Path) []finding.Path {
	var paths []finding.Path
	for ; !path.IsEmpty(); path = path.Parent() {
		paths = append(paths, path)
	}
	slices.Reverse(paths)
	return paths
}
