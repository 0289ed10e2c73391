package diff

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// isBlock reports whether a field is a nested block in Terraform, written as name { … } and not as name = ….
func isBlock(field *schema.Field) bool { return field.Terraform.Syntax == schema.Block }

// terraformElement returns what findings call a Terraform field: a block, or else an attribute.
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
	if s.declared.areKnown() {
		w.compareDeclarations(s, before, after)
		if !s.declared.isReplacementNoted {
			s.declared.isReplacementNoted = w.compareDeclaredReplacement(s)
		}
	}

	if !before.Type.IsWrittenLike(after.Type) {
		// Existing state no longer fits, so the resource's state version is checked later.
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
			w.compareItemLimits(s, before, after)
		}
	}
}

// compareSettability notes a change in whether users may, must or cannot set a Terraform field, or in whether the
// provider computes it when they do not. Only the most serious of those changes is reported.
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
		// compareMinItems reports how many items are needed, which says more than "required" would.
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

// isOnlyInjectedID reports whether the only change is between the "id" attribute that Terraform's SDKv2 adds to every
// resource and data source, and an explicit read-only "id". SDKv2's id is declared as optional but cannot really be
// set, so this change, which comes from migrating to another SDK, should not be reported.
func (w *walker) isOnlyInjectedID(before, after *schema.Field) bool {
	getsID := w.subject.Kind == schema.KindResource || w.subject.Kind == schema.KindDataSource
	isTopLevel := len(w.path) == 1
	if !getsID || !isTopLevel {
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
	d := w.note(s, finding.NestingChanged).as(finding.AspectChanged).about(finding.Nesting)
	d.from(nestingMode(before)).to(nestingMode(after))

	if was, is := howRead(before), howRead(after); was != is {
		d.remark(finding.Statement{Form: finding.ReadDifferently, Old: was, New: is})
	}
}

// compareInnermostObjects compares the fields of the objects inside two Terraform types, if both hold objects. It
// ignores the lists, sets and maps around them, because the caller has already reported the change in syntax or
// nesting.
func (w *walker) compareInnermostObjects(s site, before, after *schema.Type) {
	was, is := before.Innermost(), after.Innermost()
	if was.Shape == schema.Object && is.Shape == schema.Object {
		w.compareObjects(s, was, is)
	}
}

// haveComparableLimits reports whether min_items and max_items mean the same for two fields: they have one shape and
// one syntax.
func haveComparableLimits(before, after *schema.Field) bool {
	return before.Type.Shape == after.Type.Shape && before.Terraform.Syntax == after.Terraform.Syntax
}

// The limits on the number of blocks or items, as a dump names them.
const (
	minItems = finding.Name("min_items")
	maxItems = finding.Name("max_items")
)

// compareItemLimits compares how few and how many items a Terraform field may have. A schema has the limits of
// SDKv2's blocks. Those of attributes, and the framework's, are only in the provider's declarations.
func (w *walker) compareItemLimits(s site, before, after *schema.Field) {
	was, is := before.Terraform, after.Terraform
	if s.declared.areKnown() && s.direction.IsInput() {
		was.MinItems = max(was.MinItems, s.declared.old.MinItems)
		is.MinItems = max(is.MinItems, s.declared.new.MinItems)
		// A maximum of 0 is no limit.
		was.MaxItems = cmp.Or(was.MaxItems, s.declared.old.MaxItems)
		is.MaxItems = cmp.Or(is.MaxItems, s.declared.new.MaxItems)
	}

	// A block that needs one item is a required one, which compareSettability reports. An attribute can be set and empty.
	if !isBlock(after) || max(was.MinItems, is.MinItems) > 1 {
		w.compareMinItems(s, was.MinItems, is.MinItems)
	}
	w.compareMaxItems(s, was.MaxItems, is.MaxItems)
}

// compareMinItems notes a change to a Terraform field's min_items.
func (w *walker) compareMinItems(s site, before, after uint64) {
	if before == after {
		return
	}

	was, is := finding.Count(before), finding.Count(after)
	if is > was {
		w.note(s, finding.ConstraintTightened).as(finding.LimitRaised).about(minItems).from(was).to(is)
	} else {
		w.note(s, finding.ConstraintLoosened).as(finding.LimitLowered).about(minItems).from(was).to(is)
	}
}

// compareMaxItems notes a change to the max_items of a Terraform list, set or map, where 0 means no limit. Lifting a
// limit of 1 has a separate rule, because tools built on the provider, such as Pulumi's bridge, present a one-item list
// as a single value, and their type then changes.
func (w *walker) compareMaxItems(s site, before, after uint64) {
	if before == after || s.oldFieldType.Elem == nil { // Only a collection has an element type.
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

// nestingMode returns a Terraform block's nesting_mode as a dump spells it, such as "list" or "single", for comparing
// two blocks and for the finding's sentence.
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
// Findings use it to show Terraform users how to rewrite the field.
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

// howRead returns the Terraform expression that reads a nested block: rule[0] for a list, and one(rule) for a set of
// at most one. A larger set has no order, and one() fails on it, so it is read as tolist(rule)[0].
// Findings use it to show how references must change when the nesting mode does.
func howRead(block *schema.Field) finding.Fact {
	switch block.Type.Shape {
	case schema.List:
		return finding.Name(block.Name + "[0]")
	case schema.Set:
		one := "one(" + block.Name + ")"
		if block.Terraform.MaxItems == 1 {
			return finding.Name(one)
		}
		return finding.Reworded{Key: one, Name: "tolist(" + block.Name + ")[0]"}
	case schema.Map:
		return finding.Name(block.Name + `["key"]`)
	}
	return finding.Name(block.Name)
}
