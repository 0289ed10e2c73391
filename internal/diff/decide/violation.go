package decide

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// requireViolation demands of the unknown object that the keyword or the rule in question refuses it.
func (p *problem) requireViolation(question Question, route []step) {
	// These two are about a field that an object leaves out, so they are asked of that object.
	var name string
	if question.Keyword == Required || question.Keyword == Default {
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
// that Required and Default are about.
func (p *problem) violates(s *slot, question Question, name string) formula {
	switch question.Keyword {
	case Rule:
		p.allowUpdateFor(question.Rule)
		return logic.Not(p.passesRule(s, question.Rule, underNew))
	case Required:
		return logic.Not(p.hasMember(s, name, underNew))
	case Default:
		return p.failsByDefault(s, name)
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

// failsByDefault returns the formula for an object that leaves a field out, and that an unchanged rule or keyword then
// refuses, because the field has another default.
func (p *problem) failsByDefault(object *slot, name string) formula {
	var failures []formula
	for s := object; s != nil; s = s.parent {
		for _, rule := range keptRulesReading(name, s.old, s.new) {
			p.allowUpdateFor(rule)
			failures = append(failures, p.And(p.passesRule(s, rule, underOld), logic.Not(p.passesRule(s, rule, underNew))))
		}
		for _, keyword := range keptKeywordsReading(name, s.old, s.new) {
			failures = append(failures, p.And(p.meets(s, s.old, keyword, underOld), logic.Not(p.meets(s, s.new, keyword, underNew))))
		}
	}

	// The field's own rules can refuse a new default too, if they compare it with the old one that was stored.
	written := p.field(object, name)
	for _, s := range p.fieldSlots(object, name, underNew) {
		if s == written {
			continue
		}
		for _, rule := range keptRulesReading(name, written.old, written.new) {
			p.allowUpdateFor(rule)
			failures = append(failures, p.And(s.isSet, logic.Not(p.passesRule(s, rule, underNew))))
		}
	}
	return p.And(logic.Not(written.isSet), p.Or(failures...))
}

// isDefaultRead reports whether an unchanged rule or keyword may depend on the default of the field that a route leads
// to. Most defaults are read by none, and need no search.
func (d *Decider) isDefaultRead(route []step) bool {
	name := route[len(route)-1].name
	isReadAt := func(was, is *schema.Type) bool {
		return len(keptRulesReading(name, was, is)) > 0 || len(keptKeywordsReading(name, was, is)) > 0
	}

	was, is := d.old.Type, d.new.Type
	for _, step := range route {
		if isReadAt(was, is) {
			return true
		}
		if step.isToItems {
			was, is = was.Elem, is.Elem
		} else {
			was, is = memberType(was, step.name), memberType(is, step.name)
		}
	}
	return isReadAt(was, is)
}

// keptRulesReading lists the CEL rules that two types both have, and that may read a field inside them: by its name,
// or as a part of what they compare with oldSelf.
func keptRulesReading(name string, was, is *schema.Type) []schema.CELRule {
	var kept []schema.CELRule
	for _, rule := range validationOf(is).Rules {
		mayRead := strings.Contains(rule.Rule, apiserver.EscapedFieldName(name)) || strings.Contains(rule.Rule, "oldSelf")
		isSame := func(other schema.CELRule) bool { return other.Rule == rule.Rule || other.Key() == rule.Key() }
		// A rule that requires fields has no question of its own if it only gained an exception.
		isKept := func() bool { return rule.IsDemand || slices.ContainsFunc(validationOf(was).Rules, isSame) }
		if mayRead && was != nil && isKept() {
			kept = append(kept, rule)
		}
	}
	return kept
}

// keptKeywordsReading lists the keywords that two types have alike, and that may depend on a field inside them.
func keptKeywordsReading(name string, was, is *schema.Type) []Keyword {
	before, after := validationOf(was), validationOf(is)

	var kept []Keyword
	for _, keyword := range branchKeywords {
		branches := after.Branches[string(keyword)]
		mayRead := slices.ContainsFunc(branches, func(branch string) bool { return strings.Contains(branch, name) })
		if mayRead && slices.Equal(branches, before.Branches[string(keyword)]) {
			kept = append(kept, keyword)
		}
	}
	for _, keyword := range []Keyword{"minProperties", "maxProperties"} {
		limit, hasLimit := after.Bounds[string(keyword)]
		if hasLimit && limit == before.Bounds[string(keyword)] && is.Field(name) != nil {
			kept = append(kept, keyword)
		}
	}
	if before.Merge == after.Merge && slices.Contains(mapKeysOf(is), name) {
		kept = append(kept, Unique)
	}
	return kept
}
