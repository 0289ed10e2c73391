package diff

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// isBlock reports whether a field is a nested block in Terraform, written as name { … } and not as name = ….
func isBlock(field *schema.Field) bool { return field.Terraform.Syntax == schema.Block }

// terraformElement is what findings call a Terraform field: a block, or else an attribute.
func terraformElement(field *schema.Field) finding.Element {
	if isBlock(field) {
		return finding.Block
	}
	return finding.Attribute
}

// terraformDirection says whether users write a Terraform field, read it, or both. An attribute's flags decide.
// Blocks and the members of an object type have no flags, and nothing inside a read-only attribute can be written.
func terraformDirection(field *schema.Field, ofParent schema.Direction) schema.Direction {
	flags := field.Terraform
	switch {
	case flags.Syntax != schema.Attribute, ofParent == schema.Output:
		return ofParent
	case flags.ReadOnly:
		return schema.Output
	case flags.Computed:
		return schema.Both
	}
	return schema.Input
}

// compareTerraformField compares two attributes or blocks of one name: their flags, how they are written, and what they hold.
func (w *walker) compareTerraformField(s site, ofParent schema.Direction, before, after *schema.Field) {
	if ofParent.IsInput() {
		w.compareSettability(s, before, after)
	}
	// Nobody can write the field any more, so its other changes matter only to those who read it.
	if after.Terraform.ReadOnly {
		s.direction = schema.Output
	}
	w.compareWriteOnly(s, before.Terraform.WriteOnly, after.Terraform.WriteOnly)

	if !before.Type.IsWrittenLike(after.Type) {
		w.retypedInState = append(w.retypedInState, strings.Join(w.path, "."))
	}

	switch {
	case isBlock(before) != isBlock(after) && s.direction.IsInput():
		w.noteSyntaxChanged(s, before, after)
		w.compareInnermostObjects(s, before.Type, after.Type)
	case isBlock(before) && isBlock(after) && nestingMode(before) != nestingMode(after):
		w.noteNestingChanged(s, before, after)
		w.compareInnermostObjects(s, before.Type, after.Type)
	default:
		w.compareTypes(s, before.Type, after.Type)
		if haveComparableLimits(before, after) {
			w.compareMinItems(s, before.Terraform.MinItems, after.Terraform.MinItems)
			w.compareMaxItems(s, before.Terraform.MaxItems, after.Terraform.MaxItems)
		}
	}
}

// compareSettability notes a change in whether users may, must or cannot set a Terraform field,
// and in whether the provider fills it in when they do not. It makes at most one note, on what matters most.
func (w *walker) compareSettability(s site, before, after *schema.Field) {
	if w.isOnlyInjectedID(before, after) {
		return
	}

	was, is := before.Terraform, after.Terraform
	forWriters := s.withDirection(schema.Input)
	areBothAttributes := was.Syntax == schema.Attribute && is.Syntax == schema.Attribute
	switch {
	case is.ReadOnly && !was.ReadOnly:
		w.note(forWriters, finding.BecameReadOnly)
	case max(was.MinItems, is.MinItems) > 1 && haveComparableLimits(before, after):
		// The note on min_items says how many are needed, which tells more than that any are.
	case before.Required != after.Required:
		w.comparePresence(forWriters, before, after)
	case was.ReadOnly && !is.ReadOnly && (is.Computed || is.Syntax != schema.Attribute):
		w.note(forWriters, finding.ConstraintLoosened).as(finding.NowSettable)
	case areBothAttributes && was.Computed && !is.Computed:
		w.note(s, finding.ComputedRemoved)
	case areBothAttributes && is.Computed && !was.Computed:
		w.note(s, finding.ComputedAdded)
	}
}

// isOnlyInjectedID reports whether the walker is at an id that is read-only on one side, and on the other is the one that
// SDKv2 adds to every resource and data source. That one looks settable and is not, so moving to another SDK changes nothing.
func (w *walker) isOnlyInjectedID(before, after *schema.Field) bool {
	getsID := w.subject.Kind == schema.KindResource || w.subject.Kind == schema.KindDataSource
	if !getsID || len(w.path) != 1 {
		return false
	}

	was, is := before.Terraform, after.Terraform
	return was.LikeInjectedID && is.ReadOnly || was.ReadOnly && is.LikeInjectedID
}

// compareWriteOnly notes an attribute whose value Terraform has ceased to keep in plans and state, or has begun to.
func (w *walker) compareWriteOnly(s site, wasWriteOnly, isWriteOnly bool) {
	switch {
	case isWriteOnly && !wasWriteOnly:
		w.note(s, finding.WriteOnlyAdded)
	case wasWriteOnly && !isWriteOnly:
		w.note(s, finding.WriteOnlyRemoved)
	}
}

// noteSyntaxChanged notes a block that has become an attribute, or the reverse, and shows how each is written.
func (w *walker) noteSyntaxChanged(s site, before, after *schema.Field) {
	form := finding.NowAttribute
	if isBlock(after) {
		form = finding.NowBlock
	}

	was, is := howWritten(before), howWritten(after)
	w.note(s, finding.SyntaxChanged).as(form).from(finding.Name(was)).to(finding.Name(is)).replacedBy(is)
}

// noteNestingChanged notes a block with another nesting mode, such as a list that has become a set.
// If expressions have to read it in another way, a remark shows how.
func (w *walker) noteNestingChanged(s site, before, after *schema.Field) {
	n := w.note(s, finding.NestingChanged).as(finding.AspectChanged).about(finding.Word("nesting"))
	n.from(nestingMode(before)).to(nestingMode(after))

	if was, is := howRead(before), howRead(after); was != is {
		n.remark(finding.Statement{Form: finding.ReadDifferently, Old: finding.Name(was), New: finding.Name(is)})
	}
}

// compareInnermostObjects compares the fields of the objects that two types hold, if both hold objects.
// It passes over the lists, sets and maps around them, since a note on the field's syntax or nesting covers those.
func (w *walker) compareInnermostObjects(s site, before, after *schema.Type) {
	was, is := before.Innermost(), after.Innermost()
	if was.Shape == schema.Object && is.Shape == schema.Object {
		w.compareObjects(s, was, is)
	}
}

// haveComparableLimits reports whether min_items and max_items mean the same for two fields: they have one shape and one syntax.
func haveComparableLimits(before, after *schema.Field) bool {
	return before.Type.Shape == after.Type.Shape && before.Terraform.Syntax == after.Terraform.Syntax
}

// The limits on the number of blocks or items, as a dump names them.
const (
	minItems = finding.Name("min_items")
	maxItems = finding.Name("max_items")
)

// compareMinItems notes a change to the least number of blocks or items. One between 0 and 1
// is left to compareSettability, which tells of it as a field that has become required or optional.
func (w *walker) compareMinItems(s site, before, after uint64) {
	if before == after || max(before, after) <= 1 {
		return
	}

	was, is := finding.Count(before), finding.Count(after)
	if is > was {
		w.note(s, finding.ConstraintTightened).as(finding.LimitRaised).about(minItems).from(was).to(is)
	} else {
		w.note(s, finding.ConstraintLoosened).as(finding.LimitLowered).about(minItems).from(was).to(is)
	}
}

// compareMaxItems notes a change to the greatest number of blocks or items in a collection, which is 0 where there is no limit.
// Lifting a limit of 1 has its own rule, since tools that are built on the provider turn such a list into a single value.
func (w *walker) compareMaxItems(s site, before, after uint64) {
	if before == after || s.before.Elem == nil {
		return
	}

	was, is := finding.Count(before), finding.Count(after)
	switch {
	case was == 1:
		w.note(s, finding.SingleItemLimitLifted)
	case was == 0:
		w.note(s, finding.ConstraintTightened).as(finding.LimitAdded).about(maxItems).to(is)
	case is == 0:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRemoved).about(maxItems).from(was)
	case is < was:
		w.note(s, finding.ConstraintTightened).as(finding.LimitLowered).about(maxItems).from(was).to(is)
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRaised).about(maxItems).from(was).to(is)
	}
}

// nestingMode says how many of a block there may be and how they are held, in the word of a dump's nesting_mode.
func nestingMode(block *schema.Field) finding.Word {
	switch {
	case block.Terraform.Group:
		return "group"
	case block.Type.Shape == schema.List:
		return "list"
	case block.Type.Shape == schema.Set:
		return "set"
	case block.Type.Shape == schema.Map:
		return "map"
	}
	return "single"
}

// howWritten shows how a configuration sets a field: rule { … } for a block, and rule = [{ … }] for a list of objects.
func howWritten(field *schema.Field) string {
	switch {
	case isBlock(field) && field.Type.Shape == schema.Map:
		return field.Name + ` "key" { … }`
	case isBlock(field):
		return field.Name + " { … }"
	case field.Type.Innermost().Shape != schema.Object:
		return field.Name + " = …"
	case field.Type.IsSequence():
		return field.Name + " = [{ … }]"
	case field.Type.Shape == schema.Map:
		return field.Name + " = { key = { … } }"
	}
	return field.Name + " = { … }"
}

// howRead shows how an expression gets at one of a field's blocks: rule[0] in a list, and one(rule) in a set.
func howRead(block *schema.Field) string {
	switch block.Type.Shape {
	case schema.List:
		return block.Name + "[0]"
	case schema.Set:
		return "one(" + block.Name + ")"
	case schema.Map:
		return block.Name + `["key"]`
	}
	return block.Name
}
