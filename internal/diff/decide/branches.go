package decide

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// branchKeywords are those that combine subschemas, which are called branches.
var branchKeywords = []Keyword{"allOf", "anyOf", "oneOf", "not"}

// meetsBranches returns the formula for the value at a node meeting allOf, anyOf, oneOf or not. branches are the
// subschemas that the keyword lists, and there are none if the type lacks it.
func (p *problem) meetsBranches(n *node, keyword Keyword, branches []*schema.Type, side schemaSide) formula {
	if len(branches) == 0 {
		return logic.True
	}

	fits := make([]formula, len(branches))
	for i, branch := range branches {
		fits[i] = p.fitsBranch(n, branch, side)
	}

	switch keyword {
	case "allOf":
		return p.And(fits...)
	case "anyOf":
		return p.Or(fits...)
	case "not":
		return logic.Not(p.Or(fits...))
	}

	// oneOf takes a value that fits at least one branch, and not two.
	atLeast := p.AtLeast(fits, 2)
	return p.And(atLeast[1], logic.Not(atLeast[2]))
}

// fitsBranch returns the formula for the value at a node meeting a branch, which is one subschema of allOf, anyOf,
// oneOf or not. That includes what the branch demands of the value's fields and items.
func (p *problem) fitsBranch(n *node, branch *schema.Type, side schemaSide) formula {
	fits := p.And(p.hasType(n, branch), p.meetsAll(n, branch, side))

	// "properties" applies only to objects and maps, and "items" only to lists. A value of another shape passes.
	for _, field := range branch.Fields {
		fitsField := func() formula { return p.memberFitsBranch(n, field, side) }
		fits = p.And(fits, p.ifOfShape(n, "properties", fitsField, schema.Object, schema.Map))
	}
	if branch.Elem != nil {
		fitItems := func() formula { return p.itemsFitBranch(n, branch.Elem, side) }
		fits = p.And(fits, p.ifOfShape(n, "items", fitItems, schema.List))
	}
	if branch.Unknown != nil {
		// The branch has keywords that the model does not know, so a stand-in says whether the value meets them.
		key := fmt.Sprint(p.asContainer(n, side).id(), branch.Unknown)
		fits = p.And(fits, p.booleanStandIn(key, obstacleBlaming(nothingToBlame)))
	}
	return fits
}

// memberFitsBranch returns the formula for the object at a node meeting one entry of "properties" in a subschema of
// allOf, anyOf, oneOf or not. The field's value has to fit, be it written, a default or null. An object without the
// field passes.
func (p *problem) memberFitsBranch(n *node, field *schema.Field, side schemaSide) formula {
	possible, isNull := p.members(n, field.Name, side)
	fits := p.Implies(isNull, p.nullFitsBranch(field.Type))
	for _, source := range possible {
		fits = p.And(fits, p.Implies(source.when, p.fitsBranch(source.node, field.Type, side)))
	}
	return fits
}

// itemsFitBranch returns the formula for every item of the list at a node fitting branch, which is the "items" of a
// subschema of allOf, anyOf, oneOf or not. Like a CEL loop, it marks each item that does not fit as failing, and asks
// that none does.
func (p *problem) itemsFitBranch(n *node, branch *schema.Type, side schemaSide) formula {
	markIfUnfit := func(e element) element {
		failsAsNull := p.And(e.item.isNull, logic.Not(p.nullFitsBranch(branch)))
		e.fails = p.Or(failsAsNull, p.And(e.item.isSet, logic.Not(p.fitsBranch(e.item, branch, side))))
		return e
	}
	items := p.iterableOfNode(n, side)
	// One failing item decides the result, so that is the item for a proof to look for.
	judged := p.transform(items, markIfUnfit, hasFailed)
	return logic.Not(p.anyElement(judged, hasFailed))
}

// nullFitsBranch returns whether null meets a subschema of allOf, anyOf, oneOf or not. The server holds null only to
// the subschema's type, which has to be absent or nullable, and to its enum, which always refuses it.
func (p *problem) nullFitsBranch(branch *schema.Type) formula {
	return logic.Constant(len(branch.Enum) == 0 && (branch.Shape == schema.Any || branch.IsNullable()))
}
