package diff

import (
	"strings"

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
		w.note(s, WriteOnlyAdded, "is now write-only")
	} else if was.WriteOnly && !is.WriteOnly {
		w.note(s, WriteOnlyRemoved, "is no longer write-only")
	}
	if !before.Type.IsWrittenLike(after.Type) {
		w.retypedInState = append(w.retypedInState, strings.Join(w.path, "."))
	}
	oldBody, newBody := before.Type.Innermost(), after.Type.Innermost()
	switch wasBlock, isBlock := was.Syntax == schema.Block, is.Syntax == schema.Block; {
	case wasBlock != isBlock && s.direction.IsInput():
		became := "an attribute"
		if isBlock {
			became = "a block"
		}
		w.note(s, SyntaxChanged, "is now %s: write %s instead of %s", became, usage(after), usage(before)).Replacement = usage(after)
	case wasBlock && isBlock && nesting(before) != nesting(after):
		advice := ""
		if access(before) != access(after) {
			advice = ": refer to it as " + access(after) + " instead of " + access(before)
		}
		w.note(s, NestingChanged, "changed its nesting from %s to %s%s", nesting(before), nesting(after), advice)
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
		w.note(input, BecameReadOnly, "can no longer be set")
	case max(was.MinItems, is.MinItems) > 1 && haveComparableLimits(before, after):
		// itemLimits says it better.
	case before.Required != after.Required:
		w.presence(input, before, after)
	case was.ReadOnly && !is.ReadOnly && (is.Computed || is.Syntax != schema.Attribute):
		w.note(input, ConstraintLoosened, "can now be set")
	case was.Syntax != schema.Attribute || is.Syntax != schema.Attribute:
	case was.Computed && !is.Computed:
		w.note(s, ComputedRemoved, "is no longer computed when it is left out")
	case is.Computed && !was.Computed:
		w.note(s, ComputedAdded, "is now computed when it is left out")
	}
}

func haveComparableLimits(before, after *schema.Field) bool {
	return before.Type.Shape == after.Type.Shape && before.Terraform.Syntax == after.Terraform.Syntax
}

func (w *walker) itemLimits(s site, was, is schema.TerraformField) {
	switch {
	case max(was.MinItems, is.MinItems) <= 1:
	case is.MinItems > was.MinItems:
		w.note(s, ConstraintTightened, "raised its min_items from %d to %d", was.MinItems, is.MinItems)
	case is.MinItems < was.MinItems:
		w.note(s, ConstraintLoosened, "lowered its min_items from %d to %d", was.MinItems, is.MinItems)
	}
	switch {
	case was.MaxItems == is.MaxItems || s.before.Elem == nil:
	case was.MaxItems == 1:
		w.note(s, SingleItemLimitLifted, "is no longer limited to one item")
	case was.MaxItems == 0:
		w.note(s, ConstraintTightened, "now has a max_items of %d", is.MaxItems)
	case is.MaxItems == 0:
		w.note(s, ConstraintLoosened, "lost its max_items of %d", was.MaxItems)
	case is.MaxItems < was.MaxItems:
		w.note(s, ConstraintTightened, "lowered its max_items from %d to %d", was.MaxItems, is.MaxItems)
	default:
		w.note(s, ConstraintLoosened, "raised its max_items from %d to %d", was.MaxItems, is.MaxItems)
	}
}

func nesting(block *schema.Field) string {
	switch {
	case block.Terraform.Group:
		return "group"
	case block.Type.Elem == nil:
		return "single"
	}
	mode, _, _ := strings.Cut(block.Type.String(), " ")
	return mode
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
