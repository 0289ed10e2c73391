package guide

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// sketchPair is the sketches of one owner before and after the upgrade.
type sketchPair struct {
	before, after *sketch
	upgrade       *upgrade
	// renamed has, by their old paths, the new paths of the fields that the upgrade does not lead to: those that were
	// renamed in a type, which it knows only by that type, and those whose successor the maintainers have stated.
	renamed map[finding.Path]finding.Path
	// readInstead has what "after" reads in place of each output that "before" reads, by the old path. It lacks those that are gone.
	readInstead map[finding.Path]fieldChain
}

// sketchChanges builds the models (sketches) of a before-and-after example for some changes to one resource or kind.
// Each says which fields the code sets and reads: the changed ones, and whatever else is required. It returns nil if
// the subject is removed without a replacement, if no change calls for an edit, or if the example would be too large.
func sketchChanges(changes []change) *sketchPair {
	successor, hasSuccessor := successorOfOwner(changes)
	if !hasSuccessor {
		return nil
	}
	role := schema.Inputs
	if slices.ContainsFunc(changes, func(c change) bool { return c.Role == schema.Config }) {
		role = schema.Config
	}

	u := changes[0].upgrade
	p := &sketchPair{
		before:      newSketch(u.oldFields, changes[0].owner.Key, role),
		after:       newSketch(u.newFields, successor, role),
		upgrade:     u,
		renamed:     map[finding.Path]finding.Path{},
		readInstead: map[finding.Path]fieldChain{},
	}
	if p.before.root == nil || p.after.root == nil {
		return nil
	}

	p.followStatedSuccessors()
	for _, c := range changes {
		if !c.path().IsEmpty() {
			p.show(c)
		}
	}
	// With nothing to show, the halves could only differ by what other changes require, which would mislead.
	if p.before.isEmpty() && p.after.isEmpty() && !slices.ContainsFunc(changes, change.isToWholeOwner) {
		return nil
	}

	p.before.complete(finding.Path{}, p.after)
	if p.before.isTooLarge() {
		return nil
	}

	p.carryFieldsOver()
	p.after.complete(finding.Path{}, nil)
	if p.after.isTooLarge() {
		return nil
	}
	return p
}

// successorOfOwner returns the subject that the "after" half of an example declares, given changes that are all to one
// resource or kind. That is the same subject, its new name, or the replacement for one that was removed. For a
// Kubernetes kind, the replacement is another API version. exists is false if it was removed without one.
func successorOfOwner(changes []change) (successor schema.Key, exists bool) {
	key := changes[0].owner.Key
	successor = changes[0].upgrade.Successor(finding.Place{Subject: key}).Subject

	for _, c := range changes {
		if !c.removesOwner() {
			continue
		}
		switch {
		case c.Change.Replacement == "":
			return schema.Key{}, false
		case key.Kind == schema.KindKind:
			successor = inAPIVersion(key, c.Change.Replacement)
		default:
			successor.Name = c.Change.Replacement
		}
	}
	return successor, true
}

// followStatedSuccessors has an example show a removed field as renamed, if the config names a field beside it as its
// successor. "impact --fix" treats such a field in the same way.
func (p *sketchPair) followStatedSuccessors() {
	for _, f := range p.upgrade.findingsOn[p.before.key] {
		if !f.Change.IsReplacementStated || !f.Rule.Is(finding.Gone) || f.Path.IsEmpty() {
			continue
		}
		successor := p.newPath(f.Path.Parent()).Child(f.Change.Replacement)
		if p.after.canSet(successor) {
			p.renamed[f.Path] = successor
		}
	}
}

// show adds one field's change to the "before" and "after" halves of an example. It writes the code of a user whom the
// change affects, which the rule's audience gives: one who reads the field, leaves it out, gives it a value that is no
// longer allowed, or just sets it.
func (p *sketchPair) show(c change) {
	oldPath := c.path()
	isRenameInType := c.NewName() != "" && !c.pathToType.IsEmpty() && !c.Path.IsEmpty()
	if isRenameInType {
		p.renamed[oldPath] = p.newPath(oldPath.Parent()).Child(c.NewName())
	}
	newPath := p.pathToWriteInstead(c)

	audience := c.Audience()
	switch {
	case c.Direction == schema.Output, c.Rule == finding.NestingChanged, audience == finding.WhoExposesIt:
		p.showRead(oldPath, newPath)
	case audience == finding.WhoLeavesItOut:
		// If the harm happens during the upgrade itself, setting the field does not help, so no edit is shown.
		if !c.Rule.Is(finding.OnUpgrade) {
			p.before.leaveOut(oldPath)
			p.after.set(newPath)
		}
	case audience == finding.WhoHasAnOldValue:
		p.showLostValue(oldPath, newPath)
	case audience == finding.WhoReadsIt, audience == finding.WhoStoresIt:
		// What these users write stays as it is.
	case p.before.canSet(oldPath):
		p.before.set(oldPath)
		p.after.set(newPath)
	}
}

// pathToWriteInstead returns the path of the field that the "after" half of an example uses in place of a changed one.
// That is the replacement that the finding names for a removed field, or a new field with a similar name (namesake), or
// else the same field, under its new name if it was renamed.
func (p *sketchPair) pathToWriteInstead(c change) finding.Path {
	own := p.newPath(c.path())
	switch {
	case c.Rule.Is(finding.Gone) && c.Change.Replacement != "":
		return own.Parent().Child(c.Change.Replacement)
	case c.namesake != "":
		return c.pathToType.Join(finding.ParsePath(c.namesake))
	}
	return own
}

// newPath is a field's path after the upgrade, which differs from the old one where the field or one around it was renamed.
func (p *sketchPair) newPath(old finding.Path) finding.Path {
	for outer := old; !outer.IsEmpty(); outer = outer.Parent() {
		if newOuter, isRenamed := p.renamed[outer]; isRenamed {
			rest := old.Names()[len(outer.Names()):]
			return newOuter.Join(finding.PathOf(rest...))
		}
	}
	return p.upgrade.Successor(finding.Place{Subject: p.before.key, Path: old}).Path
}

// showRead makes both halves of an example read an output, to show how the expression for it changes. An output that is
// removed is read only in the "before" half. For an object, they read a scalar field that it has on both sides, since
// only that shows a list turning into a single value: retry[0].count becomes retry.count.
func (p *sketchPair) showRead(oldPath, newPath finding.Path) {
	was := p.before.fieldsToOutput(oldPath)
	is := p.after.fieldsToOutput(newPath)
	if was == nil {
		return
	}
	if is == nil {
		p.before.reads = append(p.before.reads, was)
		return
	}

	oldObject := p.before.typeAtEnd(was)
	newObject := p.after.typeAtEnd(is)
	common := p.before.side.pickPlainField(oldObject, func(field *schema.Field) bool { return newObject.Field(field.Name) != nil })
	if common != nil {
		was = append(was, common)
		is = append(is, newObject.Field(common.Name))
	}
	p.before.reads = append(p.before.reads, was)
	p.after.reads = append(p.after.reads, is)
	p.readInstead[was.path()] = is
}

// showLostValue makes the "before" half of an example set an enum field to the first value that the upgrade removes
// from it. It does nothing if no value is removed, or the field cannot be set.
func (p *sketchPair) showLostValue(oldPath, newPath finding.Path) {
	newEnum := p.after.enumAt(newPath)
	if len(newEnum) == 0 || !p.before.canSet(oldPath) {
		return
	}
	for _, member := range p.before.enumAt(oldPath) {
		if !schema.InEnum(newEnum, member.Value) {
			p.before.set(oldPath)
			p.before.values[oldPath] = member.Value
			return
		}
	}
}

// carryFieldsOver copies to the "after" half of an example each field that the "before" half sets and the new schema
// still accepts, with its value if that fits, so that the two halves differ only where the upgrade demands it.
func (p *sketchPair) carryFieldsOver() {
	for _, oldPath := range p.before.setPaths() {
		newPath := p.newPath(oldPath)
		if p.after.canSet(newPath) {
			p.after.set(newPath)
			p.after.keepValue(newPath, p.before.valueAt(oldPath))
		}
	}
}
