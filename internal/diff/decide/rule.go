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

// parsed returns a rule's syntax tree, and remembers it.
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

// allowUpdateFor lets the unknown object replace a stored one, if a rule reads oldSelf.
func (p *problem) allowUpdateFor(rule schema.CELRule) {
	if p.storedRoot != nil || !p.parsed(rule).readsOldSelf {
		return
	}

	// A create costs nothing, and an update a second object.
	const update = 1
	request := logic.NewVariable(0, weightOf(p.root.shape()))
	isUpdate := p.Atom(func() bool { return request.Choice() == update }, request)
	p.storedRoot = p.newSlot(&slot{old: p.root.old, new: p.root.new, isSet: isUpdate, isResource: p.root.isResource, isStored: true})
}

// passesRule returns the formula for the value in a slot passing a CEL rule. A rule that fails to run refuses the value.
func (p *problem) passesRule(s *slot, rule schema.CELRule, v view) formula {
	parsed := p.parsed(rule)
	if parsed.expression == nil {
		return p.unknownTruth(p.containerOf(s, v).id()+rule.Rule, unreadable)
	}
	defer p.bind(s)()

	variables := scope{"self": p.read(s, v)}
	if !parsed.readsOldSelf {
		return p.isTrue(p.translate(parsed.expression, variables))
	}

	oldSelf := p.readAll(p.storedAt(s, v), v)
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

// storedAt returns the slots of the stored object that may supply oldSelf for a slot of the new one. The server pairs
// fields by name, entries by key, and a list's items only if its list type is map.
func (p *problem) storedAt(s *slot, v view) []occupant {
	switch {
	case p.storedRoot == nil, s.isStored:
		return nil
	case s.parent == nil:
		return []occupant{{p.storedRoot.isSet, p.storedRoot}}
	}

	var stored []occupant
	for _, parent := range p.storedAt(s.parent, v) {
		for _, o := range p.counterpartsIn(parent.slot, s, v) {
			stored = append(stored, occupant{p.And(parent.when, o.when, o.isSet), o.slot})
		}
	}
	return stored
}

// counterpartsIn returns the slots in a stored object, list or map that the server may pair with a slot of the new one.
func (p *problem) counterpartsIn(stored, s *slot, v view) []occupant {
	if !s.isItem {
		occupants, _ := p.members(stored, s.name, v)
		return occupants
	}

	purpose := "the stored " + p.containerOf(s, v).id()
	if s.key != nil {
		return p.findItem(stored, purpose, func(entry *slot) formula { return p.equal(entry.key, s.key) })
	}
	if keys := mapKeysOf(stored.typeIn(v)); keys != nil {
		return p.findItem(stored, purpose, func(item *slot) formula { return p.haveSameKeys(item, s, keys, v) })
	}
	return nil
}
