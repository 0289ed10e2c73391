package decide

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// Some changes refuse nothing by themselves, but alter what the server reads in the same manifest: a default, a null that
// is no longer dropped, or a string that is no longer a duration. A rule that has not changed may then refuse the object.

// failsWhenRead returns the formula for an unchanged rule or keyword refusing an object, because the place in question
// is read in another way.
func (p *problem) failsWhenRead(question Question, route []step) formula {
	last := route[len(route)-1]
	holders, _ := p.follow(route[:len(route)-1])

	var failures []formula
	for _, holder := range holders {
		places := p.enter(holder, last)
		if len(places) == 0 {
			continue
		}
		written := places[0]

		fails := p.failsAround(holder, route)
		for _, s := range places {
			fails = p.Or(fails, p.And(s.isSet, p.failsOwnRules(s, written.old)))
		}
		if question.Keyword == Default {
			fails = p.And(logic.Not(written.isSet), fails)
		} else if len(question.New.Enum) > 0 && question.New.IsNullable() && !question.Old.IsNullable() {
			fails = p.Or(fails, written.isNull)
		}
		failures = append(failures, p.And(holder.exists, fails))
	}
	return p.Or(failures...)
}

// failsAround returns the formula for a slot around the place that a route leads to failing an unchanged rule or keyword
// that may read the place. holder is the innermost of those slots.
func (p *problem) failsAround(holder *slot, route []step) formula {
	var failures []formula
	depth := len(route)
	for s := holder; s != nil; s = s.parent {
		depth--
		name := lastNameOn(route[depth:])
		for _, rule := range keptRulesReading(name, s.old, s.new) {
			p.allowUpdateFor(rule)
			failures = append(failures, p.And(p.passesRule(s, rule, underOld), logic.Not(p.passesRule(s, rule, underNew))))
		}
		for _, keyword := range keptKeywordsReading(name, s.old, s.new) {
			failures = append(failures, p.And(p.meets(s, s.old, keyword, underOld), logic.Not(p.meets(s, s.new, keyword, underNew))))
		}
	}
	return p.Or(failures...)
}

// failsOwnRules returns the formula for the value in a slot failing one of the rules that its old type had too.
// Even a default can, if the rule compares it with the old one that was stored.
func (p *problem) failsOwnRules(s *slot, was *schema.Type) formula {
	var failures []formula
	for _, rule := range keptRulesReading("", was, s.new) {
		p.allowUpdateFor(rule)
		failures = append(failures, logic.Not(p.passesRule(s, rule, underNew)))
	}
	return p.Or(failures...)
}

// lastNameOn returns the name of the innermost field on a route, which a rule at its start has to mention to read its end.
// It returns "" if the route only leads to items, which need no name.
func lastNameOn(route []step) string {
	for _, step := range slices.Backward(route) {
		if !step.isToItems {
			return step.name
		}
	}
	return ""
}

// mayBeRead reports whether an unchanged rule or keyword may depend on how the place in question is read.
// Most places are read by none, and need no search.
func (d *Decider) mayBeRead(question Question, route []step) bool {
	if len(route) == 0 {
		return false
	}

	was, is := d.old.Type, d.new.Type
	for depth, step := range route {
		name := lastNameOn(route[depth:])
		if len(keptRulesReading(name, was, is)) > 0 || len(keptKeywordsReading(name, was, is)) > 0 {
			return true
		}
		if step.isToItems {
			was, is = was.Elem, is.Elem
		} else {
			was, is = memberType(was, step.name), memberType(is, step.name)
		}
	}
	return len(keptRulesReading("", was, is)) > 0 || question.Keyword == Reading && len(is.Enum) > 0
}

// keptRulesReading lists the CEL rules that two types both have, and that may read a field inside them: by its name,
// or as a part of what they compare with oldSelf. With no name, it lists all that they both have.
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
