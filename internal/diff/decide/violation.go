package decide

import (
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
)

// requireViolation demands of the unknown object that the keyword or the rule in question refuses it, at the place that
// route leads to. This is the problem's goal: an object that also meets the old schema shows the change to be breaking.
func (p *problem) requireViolation(question Question, route []step) {
	// A change such as a new default refuses nothing itself, so the goal is that an unchanged rule or keyword fails.
	if question.altersWhatRulesSee() {
		p.Require(p.failsWhenRead(question, route))
		return
	}

	// A field that is left out has no node to ask, so its object is asked.
	var name string
	if question.Keyword == Required {
		name = route[len(route)-1].name
		route = route[:len(route)-1]
	}

	places, isNull := p.follow(route)
	var violations []formula
	for _, n := range places {
		violations = append(violations, p.And(n.exists, p.violates(n, question, name)))
	}
	// Only two keywords can refuse a null: nullable, when it is taken away, and an enum. A null reaches the enum only if
	// the type is nullable, since the server otherwise drops it first.
	refusesNull := question.Keyword == Nullable || question.Keyword == Enum && question.New.IsNullable()
	if refusesNull {
		violations = append(violations, isNull)
	}
	p.Require(p.Or(violations...))

	// The old schema's keywords and rules are otherwise added only after a search has found an object. Those on the
	// changed place itself are enough for most proofs, so adding them now saves a search.
	for _, n := range places {
		p.constrain(n)
	}
}

// follow walks a route of fields and list items down from the root of the unknown object, under the new schema. It
// returns the nodes that may hold the value at its end. There can be several, since each field on the way has one node
// for what the manifest has written, and another for its default. isNull says that the object has null there instead.
func (p *problem) follow(route []step) (places []*node, isNull formula) {
	places = []*node{p.root}
	isNull = logic.False
	for _, step := range route {
		var next []*node
		isNull = logic.False // A null further up is not a null at the end of the route.
		for _, n := range places {
			for _, child := range p.childrenAt(n, step) {
				next = append(next, child)
				isNull = p.Or(isNull, p.And(n.exists, child.isNull))
			}
		}
		places = next
	}
	return places, isNull
}

// childrenAt takes one step from a node of the unknown object towards the changed place, under the new schema. For a
// field it returns the nodes of its written value and its default. For a list or a map it returns one item, which
// stands for whichever is refused, or every item if the list is a default.
func (p *problem) childrenAt(n *node, step step) []*node {
	switch {
	case !step.isToItems:
		return p.fieldNodes(n, step.name, underNew)
	case n.isDefault:
		return p.itemsOf(n)
	}

	// One refused item is enough, and the search may choose which of the list's items its few nodes stand for. So the
	// first node is taken. Reserving keeps it from also being chosen as an item that some rule seeks. Nodes are reserved
	// in order, and no rule has been translated yet, so this gets the first.
	p.reserve(n, "the refused item")
	return p.itemsOf(n)[:1]
}

// violates returns the formula for the keyword or the rule in question refusing the value at a node. name is the field
// that Required is about.
func (p *problem) violates(n *node, question Question, name string) formula {
	switch question.Keyword {
	case Rule:
		p.allowUpdateIfReadsOldSelf(question.Rule) // Such a rule may refuse only an update, which needs a stored object too.
		return logic.Not(p.passesRule(n, question.Rule, underNew))
	case Required:
		return logic.Not(p.hasMember(n, name, underNew))
	case AllKeywords:
		return logic.Not(p.meetsAll(n, n.new, underNew))
	case Nullable:
		return logic.False // This refuses only null, which requireViolation sees to.
	case Embedded:
		// The new schema declares both fields just by being embedded. What counts is whether the old one kept them.
		return logic.Not(p.And(p.hasMember(n, "apiVersion", underOld), p.hasMember(n, "kind", underOld)))
	case Type:
		// A node takes its shape from the old type, and from the new one only if the old schema does not restrict it.
		tookAnyType := n.shape() == n.new
		if tookAnyType {
			n.isMistyped = true // The example then gets a value here that the new type refuses.
			return logic.True
		}
	}
	return logic.Not(p.meets(n, n.new, question.Keyword, underNew))
}
