package decide

import (
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
)

// requireViolation demands of the unknown object that the keyword or the rule in question refuses it.
func (p *problem) requireViolation(question Question, route []step) {
	if question.isAboutReading() {
		p.Require(p.failsWhenRead(question, route))
		return
	}

	// A field that is left out has no slot to ask, so its object is asked.
	var name string
	if question.Keyword == Required {
		name = route[len(route)-1].name
		route = route[:len(route)-1]
	}

	places, isNull := p.follow(route)
	var violations []formula
	for _, s := range places {
		violations = append(violations, p.And(s.exists, p.violates(s, question, name)))
	}
	// The server holds a null to no keyword but these.
	if question.Keyword == Nullable || question.Keyword == Enum && question.New.IsNullable() {
		violations = append(violations, isNull)
	}
	p.Require(p.Or(violations...))

	// Most proofs need nothing but the old demands on the same place.
	for _, s := range places {
		p.constrain(s)
	}
}

// follow returns the slots that a route leads to under the new schema: the one that is written, and any that a default
// fills. isNull says that the object has null there instead.
func (p *problem) follow(route []step) (places []*slot, isNull formula) {
	places = []*slot{p.root}
	isNull = logic.False
	for _, step := range route {
		var next []*slot
		isNull = logic.False
		for _, s := range places {
			for _, child := range p.enter(s, step) {
				next = append(next, child)
				isNull = p.Or(isNull, p.And(s.exists, child.isNull))
			}
		}
		places = next
	}
	return places, isNull
}

// enter returns the slots that one step leads to from a slot, under the new schema.
func (p *problem) enter(s *slot, step step) []*slot {
	switch {
	case !step.isToItems:
		return p.fieldSlots(s, step.name, underNew)
	case s.isDefault:
		return p.itemsOf(s)
	}

	// If any item is refused, it may as well be the first.
	p.reserve(s, "the refused item")
	return p.itemsOf(s)[:1]
}

// violates returns the formula for the keyword or the rule in question refusing the value in a slot. name is the field
// that Required is about.
func (p *problem) violates(s *slot, question Question, name string) formula {
	switch question.Keyword {
	case Rule:
		p.allowUpdateFor(question.Rule)
		return logic.Not(p.passesRule(s, question.Rule, underNew))
	case Required:
		return logic.Not(p.hasMember(s, name, underNew))
	case AllKeywords:
		return logic.Not(p.meetsAll(s, s.new, underNew))
	case Nullable:
		return logic.False
	case Embedded:
		return logic.Not(p.And(p.hasMember(s, "apiVersion", underOld), p.hasMember(s, "kind", underOld)))
	case Type:
		if s.shape() == s.new {
			// The old schema takes any value here, which includes those of every other type.
			s.isMistyped = true
			return logic.True
		}
	}
	return logic.Not(p.meets(s, s.new, question.Keyword, underNew))
}
