package decide

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// branchKeywords are those that combine subschemas, which are called branches.
var branchKeywords = []Keyword{"allOf", "anyOf", "oneOf", "not"}

// meetsBranches returns the formula for the value in a slot meeting one of branchKeywords, which has the given branches.
func (p *problem) meetsBranches(s *slot, keyword Keyword, branches []*schema.Type, v view) formula {
	if len(branches) == 0 {
		return logic.True
	}

	fits := make([]formula, len(branches))
	for i, branch := range branches {
		fits[i] = p.fitsBranch(s, branch, v)
	}

	switch keyword {
	case "allOf":
		return p.And(fits...)
	case "anyOf":
		return p.Or(fits...)
	case "not":
		return logic.Not(p.Or(fits...))
	}
	atLeast := p.AtLeast(fits, 2)
	return p.And(atLeast[1], logic.Not(atLeast[2]))
}

// fitsBranch returns the formula for the value in a slot meeting all that a branch demands, of its fields and items too.
func (p *problem) fitsBranch(s *slot, branch *schema.Type, v view) formula {
	fits := p.And(p.hasType(s, branch), p.meetsAll(s, branch, v))

	for _, field := range branch.Fields {
		fitsField := func() formula { return p.memberFitsBranch(s, field, v) }
		fits = p.And(fits, p.forShape(s, "properties", fitsField, schema.Object, schema.Map))
	}
	if branch.Elem != nil {
		fitItems := func() formula { return p.itemsFitBranch(s, branch.Elem, v) }
		fits = p.And(fits, p.forShape(s, "items", fitItems, schema.List))
	}
	if branch.Unknown != nil {
		fits = p.And(fits, p.unknownTruth(fmt.Sprint(p.containerOf(s, v).id(), branch.Unknown), casesUnknown("")))
	}
	return fits
}

// memberFitsBranch returns the formula for an object's field, if it has it, meeting what a branch demands of that field.
func (p *problem) memberFitsBranch(s *slot, field *schema.Field, v view) formula {
	occupants, isNull := p.members(s, field.Name, v)
	fits := p.Implies(isNull, p.nullFitsBranch(field.Type))
	for _, o := range occupants {
		fits = p.And(fits, p.Implies(o.when, p.fitsBranch(o.slot, field.Type, v)))
	}
	return fits
}

// itemsFitBranch returns the formula for all the items of the list in a slot meeting what a branch demands of them.
func (p *problem) itemsFitBranch(s *slot, branch *schema.Type, v view) formula {
	judged := p.transform(p.listingOfSlot(s, v), func(e element) element {
		failsAsNull := p.And(e.item.isNull, logic.Not(p.nullFitsBranch(branch)))
		e.fails = p.Or(failsAsNull, p.And(e.item.isSet, logic.Not(p.fitsBranch(e.item, branch, v))))
		return e
	}, fails)
	return logic.Not(p.anyElement(judged, fails))
}

// nullFitsBranch returns whether null meets a branch. The server holds it only to the branch's type and its enum.
func (p *problem) nullFitsBranch(branch *schema.Type) formula {
	return logic.Constant(len(branch.Enum) == 0 && (branch.Shape == schema.Any || branch.IsNullable()))
}
