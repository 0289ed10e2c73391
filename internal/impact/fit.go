package impact

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fit says whether the new side takes a value. The worst of several is the largest.
type fit uint8

const (
	fits fit = iota
	unsure
	misfit
)

func fitsIf(does bool) fit {
	if does {
		return fits
	}
	return misfit
}

// shapeFit judges a value's syntax and type. The fields inside it have findings of their own.
func (w *writing) shapeFit(v *usage.Value, was, is *schema.Field) fit {
	isBlock := is.Terraform.Syntax == schema.Block
	switch syntax := v.Syntax; {
	case w.isTerraformState() && was.Terraform.Syntax != is.Terraform.Syntax:
		return misfit
	case syntax == usage.Attribute && isBlock:
		return misfit
	case syntax == usage.Blocks || syntax == usage.LabelledBlocks:
		takesBlocks := isBlock || w.takesBlocksForAttribute(is)
		return max(fitsIf(takesBlocks && syntax == usage.LabelledBlocks == (is.Type.Shape == schema.Map)), countFit(v, is))
	case isBlock:
		return countFit(v, is)
	}
	return w.fitOf(w.New, v, was.Type, is.Type)
}

// takesBlocksForAttribute reports whether Terraform still reads blocks for a list of objects. It
// does for the sake of SDKv2, and so only in a schema that has no attribute with a nested type.
func (w *writing) takesBlocksForAttribute(field *schema.Field) bool {
	root := w.New.Part(w.Successor(finding.Place{Subject: w.object.Key}).Subject, w.object.Role)
	return field.Type.IsSequence() && field.Type.Elem.Shape == schema.Object && !hasNestedType(root)
}

func hasNestedType(block *schema.Type) bool {
	return slices.ContainsFunc(block.Fields, func(field *schema.Field) bool {
		inner := field.Type.Innermost()
		if field.Terraform.Syntax == schema.Block {
			return hasNestedType(inner)
		}
		return len(inner.Fields) > 0 && inner.Fields[0].Terraform.Syntax != schema.Member
	})
}

// countFit holds the number of blocks or items against Terraform's limits.
func countFit(v *usage.Value, field *schema.Field) fit {
	least, most := field.Terraform.MinItems, field.Terraform.MaxItems
	if field.Type.Elem == nil {
		most = 1
	}
	count, isOpen := uint64(0), v.Form == usage.Unknown
	for _, item := range v.Items {
		if isOpen = isOpen || item.Repeats; !item.Repeats {
			count++
		}
	}
	if v.Form == usage.Record {
		count = 1
	}
	switch {
	case most > 0 && count > most, count < least && !isOpen:
		return misfit
	case isOpen && (most > 0 || count < least && least > 1):
		return unsure
	}
	return fits
}

// fitOf judges a value by a side's type. One that is not known is taken to have the type was.
func (m *matcher) fitOf(side *schema.Schema, v *usage.Value, was, is *schema.Type) fit {
	was, is = m.Old.Body(was), side.Body(is)
	switch {
	case v.Form == usage.Null, is.Shape == schema.Any:
		return fits
	case is.Shape == schema.Union:
		best := misfit
		for _, member := range is.Members {
			best = min(best, m.fitOf(side, v, was, member))
		}
		return best
	case v.Form == usage.Unknown && m.converts(side, was, is):
		return fits
	case v.Form == usage.Unknown, is.Shape == schema.Opaque:
		return unsure
	case v.Form == usage.Scalar:
		return fitsIf(m.takes(is.Shape, v.Literal))
	case v.Form == usage.List && is.Shape == schema.Tuple:
		return fitsIf(len(v.Items) == len(is.Members))
	}
	verdict := fitsIf(v.Form == usage.List && is.IsSequence() || v.Form == usage.Record && (is.Shape == schema.Map || is.Shape == schema.Object))
	if verdict == fits && is.Elem != nil {
		for _, part := range v.Parts() {
			verdict = max(verdict, m.fitOf(side, part, elementOf(was), is.Elem))
		}
	}
	return verdict
}

// isLenient reports whether the format's engine takes a number or a boolean for a string. Only Terraform does the reverse too.
func (m *matcher) isLenient() bool { return m.is(schema.Terraform) || m.is(schema.Pulumi) }

// converts reports whether every value of one type is taken for another.
func (m *matcher) converts(side *schema.Schema, was, is *schema.Type) bool {
	switch was, is = m.Old.Body(was), side.Body(is); {
	case is.Shape == schema.Any, is.Shape == schema.String && was.IsScalar() && m.isLenient(), was.Shape == schema.Integer && is.Shape == schema.Number:
		return true
	case was.Elem != nil && is.Elem != nil:
		return was.IsSequence() == is.IsSequence() && m.converts(side, was.Elem, is.Elem)
	}
	return was.Shape == is.Shape && was.Shape != schema.Opaque
}

func (m *matcher) takes(shape schema.Shape, literal string) bool {
	isText := strings.HasPrefix(literal, `"`)
	if m.is(schema.Terraform) {
		literal = strings.Trim(literal, `"`)
	}
	number, notNumber := strconv.ParseFloat(literal, 64)
	switch shape {
	case schema.String:
		return isText || m.isLenient()
	case schema.Boolean:
		return literal == "true" || literal == "false"
	case schema.Integer:
		return notNumber == nil && number == float64(int64(number))
	}
	return shape == schema.Number && notNumber == nil
}

// valueFit judges a value by what the model shows of the new limit. Where it shows nothing, the value may or may not fit.
func (w *writing) valueFit(f *finding.Finding, v *usage.Value, is *schema.Field) fit {
	limited := w.New.Inner(is.Type)
	switch {
	case f.Rule == finding.ConstraintTightened && is.Terraform.MinItems+is.Terraform.MaxItems > 0:
		return countFit(v, is)
	case f.Rule == finding.PlainEnabled:
		return leafFit(v, func(string) bool { return true })
	case f.Rule == finding.EnumValueRemoved || f.Rule == finding.EnumIntroduced:
		return leafFit(v, func(literal string) bool { return schema.InEnum(limited.Enum, literal) })
	case limited.Const != "":
		return leafFit(v, func(literal string) bool { return literal == limited.Const })
	}
	return unsure
}

func leafFit(v *usage.Value, takes func(literal string) bool) (verdict fit) {
	switch v.Form {
	case usage.Unknown:
		return unsure
	case usage.Scalar:
		return fitsIf(takes(v.Literal))
	}
	for _, part := range v.Parts() {
		verdict = max(verdict, leafFit(part, takes))
	}
	return verdict
}
