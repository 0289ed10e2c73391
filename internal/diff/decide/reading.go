package decide

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// Some changes refuse nothing by themselves, but alter what the server reads in the same manifest: a default, a null
// that is no longer dropped, or a string that is no longer a duration. A rule that has not changed may then refuse the
// object.

// failsWhenRead returns the formula for an unchanged rule or keyword refusing an object, because the field or item at
// the end of a route is now read in another way. For example, its default goes from 1 to 0, and its parent has the rule
// "self.replicas > 0". Rules on the value itself count, and so do those on anything around it.
func (p *problem) failsWhenRead(question Question, route []step) formula {
	last := route[len(route)-1]
	// These are the nodes that may be the parent of the changed place. Whether the parent is null does not matter, since
	// a null has nothing inside it to read.
	holders, _ := p.follow(route[:len(route)-1])

	var failures []formula
	for _, holder := range holders {
		places := p.childrenAt(holder, last)
		if len(places) == 0 {
			continue
		}
		written := places[0] // This node is for what the manifest has, and any other is for a default.
		// The old type tells which rules are unchanged. It is taken from the written node, since the node of a new default
		// has none.
		oldType := written.old

		fails := p.failsAround(holder, route)
		for _, n := range places {
			failsItself := p.And(n.isSet, p.failsOwnRules(n, oldType))
			fails = p.Or(fails, failsItself)
		}
		if question.Keyword == Default {
			// A default matters only where the manifest has no value.
			fails = p.And(logic.Not(written.isSet), fails)
		} else if len(question.New.Enum) > 0 && question.New.IsNullable() && !question.Old.IsNullable() {
			// A null that used to be dropped now reaches the enum, which refuses it.
			fails = p.Or(fails, written.isNull)
		}
		failures = append(failures, p.And(holder.exists, fails))
	}
	return p.Or(failures...)
}

// failsAround returns the formula for a changed field breaking something on an object or a list around it. That is an
// unchanged rule or keyword which passes under the old schema and fails under the new. For a new default of
// spec.tls.port, it tries those of tls, of spec and of the root that may read the port. route leads to the field, and
// holder is the field's parent.
func (p *problem) failsAround(holder *node, route []step) formula {
	var failures []formula
	depth := len(route)
	for n := holder; n != nil; n = n.parent {
		depth--
		name := innermostFieldName(route[depth:]) // A rule on n has to mention this name to read the changed value.
		for _, rule := range keptRulesReading(name, n.old, n.new) {
			p.allowUpdateIfReadsOldSelf(rule)
			passed := p.passesRule(n, rule, underOld)
			passes := p.passesRule(n, rule, underNew)
			failures = append(failures, p.And(passed, logic.Not(passes)))
		}
		for _, keyword := range keptKeywordsReading(name, n.old, n.new) {
			passed := p.meets(n, n.old, keyword, underOld)
			passes := p.meets(n, n.new, keyword, underNew)
			failures = append(failures, p.And(passed, logic.Not(passes)))
		}
	}
	return p.Or(failures...)
}

// failsOwnRules returns the formula for the value at a node failing one of its own unchanged CEL rules under the new
// schema. was is its old type. For example, a default goes from 1 to 2 on a field with the rule "self == oldSelf". An
// update that leaves the field out then gets 2, and fails against the stored 1.
func (p *problem) failsOwnRules(n *node, was *schema.Type) formula {
	var failures []formula
	for _, rule := range keptRulesReading(anyField, was, n.new) {
		p.allowUpdateIfReadsOldSelf(rule)
		failures = append(failures, logic.Not(p.passesRule(n, rule, underNew)))
	}
	return p.Or(failures...)
}

// innermostFieldName returns the name of the innermost field on a route: "ports" for spec, ports, the items. A rule at
// the route's start has to mention that name to read the value at its end. It returns "" if the route only leads to
// items, which need no name.
func innermostFieldName(route []step) string {
	for _, step := range slices.Backward(route) {
		if !step.isToItems {
			return step.name
		}
	}
	return ""
}

// mayBeRead reports whether an unchanged rule or keyword may depend on the value at the end of a route, which is the
// fields and items that lead to it from the root. Only then can an object be refused because the value has a new
// default, or because its type now takes null, has lost its format or is wider. This looks at the rules' text, on each
// type from the root down. Most values are read by none, and need no search.
func (d *Decider) mayBeRead(question Question, route []step) bool {
	if len(route) == 0 {
		return false
	}

	was, is := d.old.Type, d.new.Type
	for depth, step := range route {
		// To read spec.tls.port, a rule further up has to mention the last name on the way there, "port".
		name := innermostFieldName(route[depth:])
		if len(keptRulesReading(name, was, is)) > 0 || len(keptKeywordsReading(name, was, is)) > 0 {
			return true
		}
		if step.isToItems {
			was, is = was.Elem, is.Elem
		} else {
			was, is = memberType(was, step.name), memberType(is, step.name)
		}
	}

	if len(keptRulesReading(anyField, was, is)) > 0 {
		return true
	}
	// If the type has changed, and not the default, it may keep a null that used to be dropped. An enum refuses that.
	hasTypeChanged := question.Keyword == Reading
	return hasTypeChanged && len(is.Enum) > 0
}

// anyField is the name to give keptRulesReading for all unchanged rules, whichever fields they read.
const anyField = ""

// keptRulesReading lists the new type's CEL rules that count as unchanged, and that may read a field inside it: by its
// name, or as a part of what they compare with oldSelf. With anyField for a name, it lists all that count as unchanged.
func keptRulesReading(name string, was, is *schema.Type) []schema.CELRule {
	var kept []schema.CELRule
	for _, rule := range validationOf(is).Rules {
		mentionsField := name == anyField || strings.Contains(rule.Rule, apiserver.EscapedFieldName(name))
		mayRead := mentionsField || strings.Contains(rule.Rule, "oldSelf")
		// Two rules have the same Key if they differ only in their layout or their messages.
		isSame := func(other schema.CELRule) bool { return other.Rule == rule.Rule || other.Key() == rule.Key() }
		// A rule that only requires fields (IsDemand) counts even if its text is new. The diff compares the fields that it
		// requires, and never asks about it as a changed rule, so it would otherwise go untried.
		isKept := func() bool { return rule.IsDemand || slices.ContainsFunc(validationOf(was).Rules, isSame) }
		if mayRead && was != nil && isKept() {
			kept = append(kept, rule)
		}
	}
	return kept
}

// keptKeywordsReading lists the unchanged keywords of a type that a new default of the named field could break. Those
// are an allOf, anyOf, oneOf or not that mentions the name, a limit on the number of fields, and a map list's
// uniqueness if the field is a key.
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
	haveSameListTypeAndKeys := before.Merge == after.Merge
	if haveSameListTypeAndKeys && slices.Contains(mapKeysOf(is), name) {
		kept = append(kept, Unique)
	}
	return kept
}
