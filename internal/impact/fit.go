package impact

import (
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fit says whether a schema takes a value. A worse fit is a greater one, so max gives the worst of several, and min the best.
type fit uint8

const (
	fits fit = iota
	// mayFit is for a value that is not known, or for a limit that the schema does not spell out.
	mayFit
	misfit
)

// fitsIf returns fits if a condition holds, and misfit if it does not.
func fitsIf(holds bool) fit {
	if holds {
		return fits
	}
	return misfit
}

// shapeFit reports whether a user's value, written for oldField, still has a syntax (attribute or blocks) and a type that
// newField accepts. The answer is fits, misfit, or mayFit if it cannot be known. The fields inside an object are not
// checked, since a change to one of those is a finding of its own.
func (w *argumentWalk) shapeFit(value *usage.Value, oldField, newField *schema.Field) fit {
	wantsBlocks := newField.Terraform.Syntax == schema.Block

	switch {
	case w.isTerraformState() && oldField.Terraform.Syntax != newField.Terraform.Syntax:
		// State has no syntax, but the configuration behind it can only have had the old one.
		return misfit
	case value.Syntax == usage.Attribute && wantsBlocks:
		return misfit
	case value.Syntax == usage.Blocks, value.Syntax == usage.LabelledBlocks:
		// Whoever wrote a dynamic block in place of an attribute had the new release's limits in mind.
		answer := w.blocksFit(value, newField)
		if answer == mayFit && wantsBlocks && oldField.Terraform.Syntax != schema.Block {
			return fits
		}
		return answer
	case wantsBlocks:
		return countFit(value, newField)
	case w.isMigrated, isWrittenAsNewAttribute(value, oldField):
		return w.typeFit(value, newField.Type, newField.Type, w.New)
	}
	return w.typeFit(value, oldField.Type, newField.Type, w.New)
}

// blocksFit reports whether a field of the new schema accepts a value that the user wrote as Terraform
// blocks. The field must accept block syntax, the blocks must have labels exactly if the field is a map,
// and their number must be within its limits.
func (w *argumentWalk) blocksFit(blocks *usage.Value, newField *schema.Field) fit {
	resource := w.Successor(finding.Place{Subject: w.object.Key}).Subject
	takesBlocks := newField.TakesBlocksIn(w.New.Part(resource, w.object.Role))
	hasLabels := blocks.Syntax == usage.LabelledBlocks
	needsLabels := newField.Type.Shape == schema.Map

	if !takesBlocks || hasLabels != needsLabels {
		return misfit
	}
	return countFit(blocks, newField)
}

// countFit reports whether the number of blocks or items in a user's value is within the limits of a Terraform field. The
// answer is mayFit if the number is not known, as with a dynamic block, and could break a limit.
func countFit(value *usage.Value, field *schema.Field) fit {
	minimum := field.Terraform.MinItems
	maximum := field.Terraform.MaxItems
	if field.Type.Elem == nil {
		maximum = 1 // The field is a single block, and no collection.
	}
	hasMaximum := maximum > 0

	count, mayBeMore := countItems(value)
	switch {
	case hasMaximum && count > maximum:
		return misfit
	case !mayBeMore:
		return fitsIf(count >= minimum)
	case hasMaximum, count < minimum && minimum > 1:
		// A minimum of one raises no doubt, as someone who writes a dynamic block is taken to mean at least one.
		return mayFit
	}
	return fits
}

// countItems returns how many blocks or items a value is sure to have,
// and whether it may have more, as it does if it is unknown or has a dynamic block.
func countItems(value *usage.Value) (count uint64, mayBeMore bool) {
	if value.Form == usage.Record {
		return 1, false // JSON may write one block without a list.
	}

	repeating := lists.Count(value.Items, repeats)
	return uint64(len(value.Items) - repeating), repeating > 0 || value.Form == usage.Unknown
}

// typeFit reports whether a user's value is acceptable for the type wanted. side is the schema, old or new, in which
// wanted's named types are looked up. Unknown parts of the value, such as variables, are assumed to have oldType, for
// which they were written. The answers are ordered fits < mayFit < misfit, so min picks the best alternative of a union.
func (m *matcher) typeFit(value *usage.Value, oldType, wanted *schema.Type, side *schema.Schema) fit {
	oldType = m.Old.Body(oldType)
	wanted = side.Body(wanted)

	switch {
	case value.Form == usage.Null, wanted.Shape == schema.Any:
		return fits
	case wanted.Shape == schema.Union:
		best := misfit
		for _, member := range wanted.Members {
			best = min(best, m.typeFit(value, oldType, member, side))
		}
		return best
	case value.Form == usage.Unknown && value.Type != nil:
		return m.declaredTypeFit(value.Type, oldType, wanted)
	case value.Form == usage.Unknown && m.alwaysConverts(oldType, wanted, side):
		return fits
	case value.Form == usage.Unknown, wanted.Shape == schema.Opaque:
		return mayFit
	case value.Form == usage.Scalar:
		return fitsIf(m.takesScalar(wanted.Shape, value))
	}
	return m.collectionFit(value, oldType, wanted, side)
}

// declaredTypeFit reports whether a Terraform value of which only the type is known, such as a variable declared as
// list(string), is acceptable for the type wanted in the new schema. It allows for Terraform's conversions, such as
// from a number to a string. Where the declared type is "any", the value is assumed to have its field's oldType.
func (m *matcher) declaredTypeFit(declared, oldType, wanted *schema.Type) fit {
	isKeyed := func(t *schema.Type) bool { return t.Shape == schema.Map || t.Shape == schema.Object }

	switch {
	case declared.Shape == schema.Any:
		return m.typeFit(&usage.Value{Form: usage.Unknown}, oldType, wanted, m.New)
	case wanted.Shape == schema.Any:
		return fits
	case declared.IsScalar() && wanted.IsScalar():
		// Whether a string reads as a number depends on the string. If it had to before, nothing has changed.
		if declared.Shape == schema.String && wanted.Shape != schema.String && wanted.Shape != oldType.Shape {
			return mayFit
		}
		return fitsIf(declared.Shape == wanted.Shape || declared.Shape == schema.String || wanted.Shape == schema.String)
	case declared.IsSequence() && wanted.IsSequence(), declared.Shape == schema.Map && wanted.Shape == schema.Map:
		return m.declaredTypeFit(declared.Elem, oldType.Element(), wanted.Elem)
	case declared.IsSequence() && wanted.Shape == schema.Tuple:
		return mayFit
	}
	return fitsIf(isKeyed(declared) && isKeyed(wanted))
}

// collectionFit reports whether a user's list or record is acceptable for the type wanted, which belongs to the schema
// side. A list, set or map fits as well as its worst element, which max picks. A tuple needs only the right length. Any
// record fits an object, since changes to its fields are checked separately.
func (m *matcher) collectionFit(value *usage.Value, oldType, wanted *schema.Type, side *schema.Schema) fit {
	isList := value.Form == usage.List

	switch {
	case isList && wanted.Shape == schema.Tuple:
		return fitsIf(len(value.Items) == len(wanted.Members))
	case !isList && wanted.Shape == schema.Object:
		return fits
	case isList && wanted.IsSequence(), !isList && wanted.Shape == schema.Map:
		worst := fits
		for _, element := range value.Parts() {
			worst = max(worst, m.typeFit(element, oldType.Element(), wanted.Elem, side))
		}
		return worst
	}
	return misfit
}

// alwaysConverts reports whether every value of oldType is acceptable for the type wanted, as every integer
// is for a number. If so, a user's value needs no hit even if it is unknown. side is the schema in which
// wanted's named types are looked up.
func (m *matcher) alwaysConverts(oldType, wanted *schema.Type, side *schema.Schema) bool {
	oldType = m.Old.Body(oldType)
	wanted = side.Body(wanted)

	switch {
	case wanted.Shape == schema.Any:
		return true
	case wanted.Shape == schema.String && oldType.IsScalar() && m.takesAnyScalarAsString():
		return true
	case wanted.Shape == schema.Number && oldType.Shape == schema.Integer:
		return true
	case wanted.Elem != nil && oldType.Elem != nil:
		return oldType.IsSequence() == wanted.IsSequence() && m.alwaysConverts(oldType.Elem, wanted.Elem, side)
	}
	return oldType.Shape == wanted.Shape && oldType.Shape != schema.Opaque
}

// takesAnyScalarAsString reports whether the format's engine turns a number or a boolean
// into a string where it needs one. Terraform and Pulumi do, and the Kubernetes API server does not.
func (m *matcher) takesAnyScalarAsString() bool {
	return m.hasFormat(schema.Terraform) || m.hasFormat(schema.Pulumi)
}

// takesScalar reports whether the format's engine takes a string, a number or a boolean for a type of the given shape.
func (m *matcher) takesScalar(shape schema.Shape, scalar *usage.Value) bool {
	if shape == schema.String {
		isString := strings.HasPrefix(scalar.Literal, `"`)
		return isString || m.takesAnyScalarAsString()
	}

	// Only Terraform takes "3" for a number, and "true" for a boolean.
	literal := scalar.Literal
	if m.hasFormat(schema.Terraform) {
		literal = scalar.Unquoted()
	}
	number, err := strconv.ParseFloat(literal, 64)
	isNumber := err == nil

	switch shape {
	case schema.Boolean:
		return literal == "true" || literal == "false"
	case schema.Integer:
		return isNumber && number == float64(int64(number))
	case schema.Number:
		return isNumber
	}
	return false
}

// valueFit reports whether a user's value meets the restriction that a change has put on its field, such as a shorter
// enum. The change's rule says which test applies. If the schema does not spell the restriction out, or only an engine
// could apply it, the answer is mayFit.
func (w *argumentWalk) valueFit(value *usage.Value, change fieldChange) fit {
	switch criterionOf(change.Finding) {
	case finding.ByEnum:
		enum := w.New.Inner(change.newField.Type).Enum
		return scalarsFit(value, func(literal string) bool { return schema.InEnum(enum, literal) })
	case finding.ByBeingLiteral:
		// The field must be written as a literal. Any scalar passes, and scalarsFit gives mayFit for an expression.
		return scalarsFit(value, func(string) bool { return true })
	case finding.ByConstraint:
		return w.constraintFit(value, change.newField)
	}
	return mayFit
}

// constraintFit says whether a value meets the constraints on a field of the new schema. It applies Terraform's
// limits on the number of blocks, and Pulumi's constants. Kubernetes' bounds and patterns are left to the API server.
func (m *matcher) constraintFit(value *usage.Value, newField *schema.Field) fit {
	if newField.Terraform.MinItems > 0 || newField.Terraform.MaxItems > 0 {
		return countFit(value, newField)
	}
	if constant := m.New.Inner(newField.Type).Const; constant != "" {
		return scalarsFit(value, func(literal string) bool { return literal == constant })
	}
	return mayFit
}

// scalarsFit tests every string, number and boolean inside a user's value with takes, which is given its JSON, and
// returns the worst result: misfit if any fails, mayFit if any part is unknown, and otherwise fits. It serves
// restrictions such as an enum, which apply to each element of a list.
func scalarsFit(value *usage.Value, takes func(literal string) bool) fit {
	switch value.Form {
	case usage.Unknown:
		return mayFit
	case usage.Scalar:
		return fitsIf(takes(value.Literal))
	}

	worst := fits
	for _, part := range value.Parts() {
		worst = max(worst, scalarsFit(part, takes))
	}
	return worst
}
