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
	note := func(at string, form finding.Form, anyOf []string) {
		path := finding.ParsePath(at)
		s := site{direction: schema.Input}
		if field := lists.Last(c.new.fieldsOn(path)); field != nil {
			s.element = terraformElement(field) // The sentence calls it an attribute or a block.
		}
		others := finding.Paths{Dotted: anyOf, IsAny: true} // The sentence joins them with "or".
		d := w.noteFieldConstraint(s).as(form).to(others)
		d.Path = path
		drafts = append(drafts, &d.Finding)
	}

	var newConflicts [][2]string
	for _, pair := range w.newDeclarations.Conflicts {
		a, b := finding.ParsePath(pair[0]), finding.ParsePath(pair[1])
		if c.isNewConflict(a, b) {
			newConflicts = append(newConflicts, pair)
			c.addConflict(a, b) // A conflict that both fields declare thus counts once.
		}
	}
	for _, ofField := range lists.Groups(newConflicts, func(pair [2]string) string { return pair[0] }) {
		others := lists.Map(ofField, func(pair [2]string) string { return pair[1] })
		field := ofField[0][0]
		note(field, finding.NowConflicts, others)
	}
	for _, need := range lists.Filter(w.newDeclarations.Needs, c.isNewNeed) {
		note(need.When, finding.NowNeeds, need.AnyOf)
	}
	makeOneCause(drafts)
}

// noteFieldConstraint notes that a Terraform field newly conflicts with another, or needs another to be set. If the
// same release drops code that looked at whole configurations, the check has probably only moved from there. That is no
// certain break, so it is noted under the rule ValueRefused, which is only risky.
func (w *walker) noteFieldConstraint(s site) *draft {
	before, after := w.oldDeclarations, w.newDeclarations
	lostValidation := before.HasValidationCode && !after.HasValidationCode
	// On SDKv2, the plan code is CustomizeDiff, where providers often check one field against another.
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

// isNewConflict reports whether a conflict that the new release declares between two fields refuses a configuration
// that was valid. It does not if either field is new or gone, or if the old release already forbade setting both. The
// old release may have done so indirectly, by a conflict between the blocks and fields that have to be set with them.
func (c fieldConstraints) isNewConflict(a, b finding.Path) bool {
	if c.conflicting[[2]finding.Path{a, b}] || !c.isSettableInBoth(a) || !c.isSettableInBoth(b) {
		return false
	}
	withB := c.alwaysSetWith(b)
	for _, withA := range c.alwaysSetWith(a) {
		for _, other := range withB {
			if c.conflicting[[2]finding.Path{withA, other}] {
				return false
			}
		}
	}
	return true
}

// alwaysSetWith lists the paths that any valid configuration for the old release sets if it sets one field: the field
// itself, the blocks around it, the fields that those need (as with RequiredWith), and so on.
func (c fieldConstraints) alwaysSetWith(path finding.Path) []finding.Path {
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
	if isUnchanged || !c.isSettableInBoth(when) {
		return false
	}

	alreadySet := c.alwaysSetWith(when)
	// hadToBeSet reports whether the old release made everyone who set the field "when" set another field too.
	hadToBeSet := func(dotted string) bool {
		path := finding.ParsePath(dotted)
		return slices.ContainsFunc(alreadySet, func(other finding.Path) bool { return c.old.isSetWhenever(path, other) })
	}
	for _, choice := range need.AnyOf {
		// A field that the new schema requires has a finding of its own.
		isNowRequired := c.new.isSetWhenever(finding.ParsePath(choice), when)
		if isNowRequired || hadToBeSet(choice) {
			return false
		}
	}

	// An old need implies the new one if it applied to the same users, and each of its choices meets the new one.
	impliesNeed := func(old declared.Need) bool {
		return hadToBeSet(old.When) && lists.All(old.AnyOf, func(choice string) bool { return c.oldChoiceMeetsNeed(choice, need) })
	}
	return !slices.ContainsFunc(c.oldNeeds, impliesNeed)
}

// oldChoiceMeetsNeed reports whether whoever sets oldChoice, one of the fields that a need of the old release offers,
// is sure to set one of the fields that a new need asks for. It is also true if oldChoice itself cannot be set in both
// releases, since its removal has a finding of its own.
func (c fieldConstraints) oldChoiceMeetsNeed(oldChoice string, need declared.Need) bool {
	path := finding.ParsePath(oldChoice)
	comesWithOldChoice := func(choice string) bool { return c.old.isSetWhenever(finding.ParsePath(choice), path) }
	return !c.isSettableInBoth(path) || slices.ContainsFunc(need.AnyOf, comesWithOldChoice)
}

// isSettableInBoth reports whether a configuration can set a field under both releases. That is true of the subject
// itself.
func (c fieldConstraints) isSettableInBoth(path finding.Path) bool {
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

// isSetWhenever reports whether the schema alone makes sure that the field at path is set whenever other is. Each step
// of path has to be required, or else be other or a block around it. So "rule.port" is set whenever "rule.name" is if
// port is required, even if the block rule is optional.
func (b subjectBody) isSetWhenever(path, other finding.Path) bool {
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
