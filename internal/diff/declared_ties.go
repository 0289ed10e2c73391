package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// ties compares the conflicts and the needs between the fields of a subject. A new one counts only if it refuses a
// configuration that the old release took, and that the new schema still has room for.
type ties struct {
	old, new subjectBody
	// conflicting holds the pairs of fields that the old release kept apart, in both orders, and those already noted.
	conflicting map[[2]finding.Path]bool
	oldNeeds    []declared.Need
	// oldNeedsByField has the same needs, by the field that brings each on.
	oldNeedsByField map[finding.Path][]declared.Need
}

// compareTies notes the new conflicts and needs among a subject's fields, as one cause. One setting, such as
// ExactlyOneOf, can make several.
func (w *walker) compareTies(before, after *schema.Subject) {
	t := ties{
		old: subjectBody{w.old, before.Part(schema.Body)}, new: subjectBody{w.new, after.Part(schema.Body)},
		conflicting: map[[2]finding.Path]bool{}, oldNeeds: w.oldDeclarations.Needs,
		oldNeedsByField: lists.ByKey(w.oldDeclarations.Needs, func(need declared.Need) finding.Path { return finding.ParsePath(need.When) }),
	}
	for _, pair := range w.oldDeclarations.Conflicts {
		t.addConflict(finding.ParsePath(pair[0]), finding.ParsePath(pair[1]))
	}

	var drafts []*finding.Finding
	note := func(at string, form finding.Form, others finding.Paths) {
		path := finding.ParsePath(at)
		s := site{direction: schema.Input}
		if field := lastOf(t.new.fieldsOn(path)); field != nil {
			s.element = terraformElement(field)
		}
		d := w.noteTie(s).as(form).to(others)
		d.Path = path
		drafts = append(drafts, &d.Finding)
	}

	newConflicts := lists.Filter(w.newDeclarations.Conflicts, t.takeIfNewConflict)
	for _, ofField := range lists.Groups(newConflicts, func(pair [2]string) string { return pair[0] }) {
		others := lists.Map(ofField, func(pair [2]string) string { return pair[1] })
		note(ofField[0][0], finding.NowConflicts, finding.Paths{Dotted: others, IsAny: true})
	}
	for _, need := range lists.Filter(w.newDeclarations.Needs, t.isNewNeed) {
		note(need.When, finding.NowNeeds, finding.Paths{Dotted: need.AnyOf, IsAny: true})
	}
	makeOneCause(drafts)
}

// noteTie notes a new conflict or need. If code that looked at whole configurations has gone with the same release,
// the rule has probably only moved from there, and is no certain break.
func (w *walker) noteTie(s site) *draft {
	before, after := w.oldDeclarations, w.newDeclarations
	lostValidation := before.HasValidationCode && !after.HasValidationCode
	lostCustomizeDiff := isOnSDK(before) && before.HasPlanCode && !after.HasPlanCode
	if lostValidation || lostCustomizeDiff {
		return w.note(s, finding.ValueRefused).remark(finding.Statement{Form: finding.PerhapsFromCode})
	}
	return w.note(s, finding.ConstraintTightened)
}

// addConflict notes that two fields are known not to go together.
func (t ties) addConflict(a, b finding.Path) {
	t.conflicting[[2]finding.Path{a, b}] = true
	t.conflicting[[2]finding.Path{b, a}] = true
}

// takeIfNewConflict reports whether a configuration could have both of two fields before. It does so once for a pair,
// though both fields may declare the conflict.
func (t ties) takeIfNewConflict(pair [2]string) bool {
	a, b := finding.ParsePath(pair[0]), finding.ParsePath(pair[1])
	if t.conflicting[[2]finding.Path{a, b}] || !t.isKept(a) || !t.isKept(b) {
		return false
	}
	withB := t.setAlongWith(b)
	for _, withA := range t.setAlongWith(a) {
		for _, other := range withB {
			if t.conflicting[[2]finding.Path{withA, other}] {
				return false
			}
		}
	}
	t.addConflict(a, b)
	return true
}

// setAlongWith lists what a configuration for the old release has set if it has set a field: the field itself, the
// blocks around it, all that those need, and so on.
func (t ties) setAlongWith(path finding.Path) []finding.Path {
	set := append([]finding.Path{{}}, pathsTo(path)...)
	for i := 0; i < len(set); i++ {
		for _, need := range t.oldNeedsByField[set[i]] {
			if len(need.AnyOf) == 1 {
				set = lists.Union(set, pathsTo(finding.ParsePath(need.AnyOf[0]))...)
			}
		}
	}
	return set
}

// isNewNeed reports whether a configuration could do without all that a need asks for.
func (t ties) isNewNeed(need declared.Need) bool {
	when := finding.ParsePath(need.When)
	isUnchanged := slices.ContainsFunc(t.oldNeedsByField[when], func(old declared.Need) bool { return slices.Equal(old.AnyOf, need.AnyOf) })
	if isUnchanged || !t.isKept(when) {
		return false
	}

	alreadySet := t.setAlongWith(when)
	wasAlwaysThere := func(dotted string) bool {
		return slices.ContainsFunc(alreadySet, func(other finding.Path) bool { return t.old.requiresWith(finding.ParsePath(dotted), other) })
	}
	// A field that the new schema requires has a finding of its own.
	isAlwaysThere := func(dotted string) bool {
		return wasAlwaysThere(dotted) || t.new.requiresWith(finding.ParsePath(dotted), when)
	}
	// Whoever met an old need with a field that is now gone has a finding too.
	meetsNeed := func(dotted string) bool {
		path := finding.ParsePath(dotted)
		return !t.isKept(path) || slices.ContainsFunc(need.AnyOf, func(other string) bool {
			return t.old.requiresWith(finding.ParsePath(other), path)
		})
	}
	implies := func(old declared.Need) bool {
		return wasAlwaysThere(old.When) && lists.All(old.AnyOf, meetsNeed)
	}
	return !slices.ContainsFunc(need.AnyOf, isAlwaysThere) && !slices.ContainsFunc(t.oldNeeds, implies)
}

// isKept reports whether a configuration can set a field under both releases. That is true of the subject itself.
func (t ties) isKept(path finding.Path) bool {
	return path.IsEmpty() || t.old.isSettable(path) && t.new.isSettable(path)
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
	fields := b.fieldsOn(path)
	return fields != nil && !slices.ContainsFunc(fields, func(field *schema.Field) bool { return field.Terraform.ReadOnly })
}

// requiresWith reports whether the schema alone makes sure that a field is set wherever another is.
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
