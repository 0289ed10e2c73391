package diff

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// terraformField compares two attributes or blocks. outer is the direction of what holds them.
func (w *walker) terraformField(s site, outer schema.Direction, before, after *schema.Field) {
	was, is := before.Terraform, after.Terraform
	if outer.IsInput() {
		w.settability(s, before, after)
	}
	if is.ReadOnly {
		s.direction = schema.Output
	}
	if is.WriteOnly && !was.WriteOnly {
		w.note(s, finding.WriteOnlyAdded)
	} else if was.WriteOnly && !is.WriteOnly {
		w.note(s, finding.WriteOnlyRemoved)
	}
	if !before.Type.IsWrittenLike(after.Type) {
		w.retypedInState = append(w.retypedInState, strings.Join(w.path, "."))
	}
	oldBody, newBody := before.Type.Innermost(), after.Type.Innermost()
	switch wasBlock, isBlock := was.Syntax == schema.Block, is.Syntax == schema.Block; {
	case wasBlock != isBlock && s.direction.IsInput():
		form := finding.NowAttribute
		if isBlock {
			form = finding.NowBlock
		}
		n := w.note(s, finding.SyntaxChanged).as(form).from(finding.Name(usage(before))).to(finding.Name(usage(after)))
		n.Change.Replacement = usage(after)
	case wasBlock && isBlock && nesting(before) != nesting(after):
		n := w.note(s, finding.NestingChanged).as(finding.AspectChanged).about(finding.Word("nesting")).from(nesting(before)).to(nesting(after))
		if access(before) != access(after) {
			n.remark(finding.Statement{Form: finding.ReadDifferently, Old: finding.Name(access(before)), New: finding.Name(access(after))})
		}
	default:
		w.types(s, before.Type, after.Type)
		if haveComparableLimits(before, after) {
			w.itemLimits(s, was, is)
		}
		return
	}
	if oldBody.Shape == schema.Object && newBody.Shape == schema.Object {
		w.objects(s, oldBody, newBody)
	}
}

func (w *walker) settability(s site, before, after *schema.Field) {
	was, is := before.Terraform, after.Terraform
	// SDKv2 gives every resource and data source an id that looks settable, and is not.
	injectedID := len(w.path) == 1 && (w.subject.Kind == schema.KindResource || w.subject.Kind == schema.KindDataSource) &&
		(was.LikeInjectedID && is.ReadOnly || was.ReadOnly && is.LikeInjectedID)
	input := s
	input.direction = schema.Input
	switch {
	case injectedID:
	case is.ReadOnly && !was.ReadOnly:
		w.note(input, finding.BecameReadOnly)
	case max(was.MinItems, is.MinItems) > 1 && haveComparableLimits(before, after):
		// itemLimits says it better.
	case before.Required != after.Required:
		w.presence(input, before, after)
	case was.ReadOnly && !is.ReadOnly && (is.Computed || is.Syntax != schema.Attribute):
		w.note(input, finding.ConstraintLoosened).as(finding.NowSettable)
	case was.Syntax != schema.Attribute || is.Syntax != schema.Attribute:
	case was.Computed && !is.Computed:
		w.note(s, finding.ComputedRemoved)
	case is.Computed && !was.Computed:
		w.note(s, finding.ComputedAdded)
	}
}

func haveComparableLimits(before, after *schema.Field) bool {
	return before.Type.Shape == after.Type.Shape && before.Terraform.Syntax == after.Terraform.Syntax
}

// The limits on the number of blocks or items, as a dump names them.
const minItems, maxItems = finding.Name("min_items"), finding.Name("max_items")

func (w *walker) itemLimits(s site, was, is schema.TerraformField) {
	switch {
	case max(was.MinItems, is.MinItems) <= 1:
	case is.MinItems > was.MinItems:
		w.note(s, finding.ConstraintTightened).as(finding.LimitRaised).about(minItems).from(finding.Count(was.MinItems)).to(finding.Count(is.MinItems))
	case is.MinItems < was.MinItems:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitLowered).about(minItems).from(finding.Count(was.MinItems)).to(finding.Count(is.MinItems))
	}
	switch {
	case was.MaxItems == is.MaxItems || s.before.Elem == nil:
	case was.MaxItems == 1:
		w.note(s, finding.SingleItemLimitLifted)
	case was.MaxItems == 0:
		w.note(s, finding.ConstraintTightened).as(finding.LimitAdded).about(maxItems).to(finding.Count(is.MaxItems))
	case is.MaxItems == 0:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRemoved).about(maxItems).from(finding.Count(was.MaxItems))
	case is.MaxItems < was.MaxItems:
		w.note(s, finding.ConstraintTightened).as(finding.LimitLowered).about(maxItems).from(finding.Count(was.MaxItems)).to(finding.Count(is.MaxItems))
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.LimitRaised).about(maxItems).from(finding.Count(was.MaxItems)).to(finding.Count(is.MaxItems))
	}
}

// nesting is a block's nesting mode, as a dump names it.
func nesting(block *schema.Field) finding.Word {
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

// usage shows how a configuration writes a field.
func usage(field *schema.Field) string {
	switch isBlock := field.Terraform.Syntax == schema.Block; {
	case isBlock && field.Type.Shape == schema.Map:
		return field.Name + ` "key" { … }`
	case isBlock:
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

// access shows how an expression reads a block.
func access(block *schema.Field) string {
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
