package decide

import (
	"github.com/google/cel-go/common/ast"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// unreadable is the obstacle that a rule or a pattern is if the server could not read it either.
var unreadable = finding.Obstacle{Kind: finding.SchemaUnreadable}

// parsedRule is a CEL rule's syntax tree, which is nil if the rule is not CEL.
type parsedRule struct {
	expression   ast.Expr
	readsOldSelf bool
}

// parsed returns a rule's syntax tree and whether the rule reads oldSelf, and caches both. The tree is nil if the text
// is not valid CEL.
func (d *Decider) parsed(rule schema.CELRule) *parsedRule {
	if known := d.rules[rule.Rule]; known != nil {
		return known
	}

	parsed := &parsedRule{}
	if expression, isCEL := apiserver.ParseRule(rule.Rule); isCEL {
		parsed.expression = expression
		ast.PreOrderVisit(expression, ast.NewExprVisitor(func(e ast.Expr) {
			if e.Kind() == ast.IdentKind && e.AsIdent() == "oldSelf" {
				parsed.readsOldSelf = true
			}
		}))
	}
	d.rules[rule.Rule] = parsed
	return parsed
}

// allowUpdateIfReadsOldSelf lets the search choose between a create and an update, if a rule reads oldSelf. For an
// update it adds a second unknown object, the stored one that is replaced. That is done only once for a problem.
func (p *problem) allowUpdateIfReadsOldSelf(rule schema.CELRule) {
	if p.storedRoot != nil || !p.parsed(rule).readsOldSelf {
		return
	}

	// The search prefers the cheaper option, and an update makes the example longer by a second object.
	const create, update = 0, 1
	costs := []int{create: 0, update: fewestLinesOf(p.root.shape())}
	request := logic.NewVariable(costs...)
	isUpdate := p.Atom(func() bool { return request.Choice() == update }, request)
	p.storedRoot = p.newNode(&node{
		old: p.root.old, new: p.root.new, isSet: isUpdate, isCustomResource: p.root.isCustomResource, isStored: true,
	})
}

// passesRule returns the formula for the value at a node of the unknown object passing a CEL rule, with the defaults
// and types of the old or the new schema. A rule that fails to run refuses the value. One that cannot be parsed gets a
// stand-in.
func (p *problem) passesRule(n *node, rule schema.CELRule, side schemaSide) formula {
	parsed := p.parsed(rule)
	if parsed.expression == nil {
		return p.booleanStandIn(p.asContainer(n, side).id()+rule.Rule, unreadable)
	}
	// The items that the rule's loops seek may depend on self, so a proof has to know which node that is.
	release := p.bind(n)
	defer release()

	variables := scope{"self": p.read(n, side)}
	if !parsed.readsOldSelf {
		return p.isTrue(p.translate(parsed.expression, variables))
	}

	storedNodes := p.storedAt(n, side) // Any one of these may hold oldSelf.
	oldSelf := p.readAll(storedNodes, side)
	if rule.OptionalOldSelf {
		variables["oldSelf"] = p.asOptional(oldSelf)
		return p.isTrue(p.translate(parsed.expression, variables))
	}

	// Without optionalOldSelf, the rule runs only where the stored object has a value.
	hasOldSelf := p.isDefined(oldSelf)
	if hasOldSelf == logic.False {
		return logic.True
	}
	variables["oldSelf"] = oldSelf
	return p.Implies(hasOldSelf, p.isTrue(p.translate(parsed.expression, variables)))
}

// storedAt finds oldSelf for a node of the object in an update. It returns the nodes of the stored object that may be
// at the same place, each with the condition under which it is. There are none if the problem has no update, or if the
// node is itself in the stored object, which replaced nothing.
func (p *problem) storedAt(n *node, side schemaSide) []possibleNode {
	switch {
	case p.storedRoot == nil, n.isStored:
		return nil
	case n.parent == nil:
		return []possibleNode{{p.storedRoot.isSet, p.storedRoot}}
	}

	var stored []possibleNode
	for _, parent := range p.storedAt(n.parent, side) {
		for _, source := range p.counterpartsIn(parent.node, n, side) {
			stored = append(stored, possibleNode{p.And(parent.when, source.when, source.isSet), source.node})
		}
	}
	return stored
}

// counterpartsIn takes one step in finding oldSelf. n is a field or an item in the updated object, and stored is what
// its parent was before the update. It returns the children of stored that the server may pair with n, each under a
// condition. Fields pair by name, a map's entries by key, and a list's items by their key fields if its list type is
// map. Other lists' items have no oldSelf.
func (p *problem) counterpartsIn(stored, n *node, side schemaSide) []possibleNode {
	if !n.isItem {
		return p.nodesOfMember(stored, n.name, side)
	}

	// This names the lookup, so that all rules which ask for this item's oldSelf get the same node in a proof.
	purpose := "the stored " + p.asContainer(n, side).id()
	if n.key != nil {
		return p.findItem(stored, purpose, func(entry *node) formula { return p.equal(entry.key, n.key) })
	}
	if keys := mapKeysOf(stored.typeIn(side)); keys != nil {
		return p.findItem(stored, purpose, func(item *node) formula { return p.haveSameKeys(item, n, keys, side) })
	}
	return nil
}
