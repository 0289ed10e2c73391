package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/celrule"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// meaning is a CEL rule without its layout and its message.
func meaning(rule schema.CELRule) string {
	if rule.OptionalOldSelf {
		return celrule.Compact(rule.Rule) + " optionalOldSelf"
	}
	return celrule.Compact(rule.Rule)
}

func rulesNotIn(rules, others []schema.CELRule) []schema.CELRule {
	known := map[string]bool{}
	for _, other := range others {
		known[meaning(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule schema.CELRule) bool { return known[meaning(rule)] })
}

func (w *walker) celRules(s site, before, after *schema.Type) {
	if slices.Equal(before.Validation.Rules, after.Validation.Rules) {
		return
	}
	lost, gained := rulesNotIn(before.Validation.Rules, after.Validation.Rules), rulesNotIn(after.Validation.Rules, before.Validation.Rules)
	gained = slices.DeleteFunc(gained, func(rule schema.CELRule) bool { return celrule.Holds(rule.Rule, oldObjects{before, after}) })
	for _, rule := range gained {
		at := slices.IndexFunc(lost, func(other schema.CELRule) bool { return other.Message == rule.Message && rule.Message != "" })
		if at < 0 && len(lost) == 1 && len(gained) == 1 {
			at = 0
		}
		switch says := meaning(rule); {
		case says == "self==oldSelf" || says == "oldSelf==self":
			w.note(s, BecameImmutable, "became immutable")
		case at >= 0:
			n := w.note(s, ValidationChanged, "has an edited CEL rule")
			n.Before, n.After = strings.TrimSpace(lost[at].Rule), strings.TrimSpace(rule.Rule)
			lost = slices.Delete(lost, at, at+1)
		default:
			w.note(s, ValidationChanged, "has a new CEL rule").After = strings.TrimSpace(rule.Rule)
		}
	}
	for _, rule := range lost {
		w.note(s, ConstraintLoosened, "lost a CEL rule").Before = strings.TrimSpace(rule.Rule)
	}
}

// oldObjects are those that fitted the old type, as the server sees them under the new one.
type oldObjects struct{ before, after *schema.Type }

// holder is the old type of the object that has the last field of a path. It is nil unless every old object has that one.
func (o oldObjects) holder(path []string) *schema.Type {
	holder := o.before
	for _, name := range path[:len(path)-1] {
		field := holder.Field(name)
		if field == nil || !field.IsAlwaysThere() {
			return nil
		}
		holder = field.Type
	}
	return holder
}

func (o oldObjects) Lack(path []string) bool {
	holder, way := o.holder(path), o.after.Way(path)
	return holder != nil && way != nil && way[len(way)-1].Default == "" &&
		holder.Shape == schema.Object && !keepsUnknown(holder) && holder.Field(path[len(path)-1]) == nil
}

func (o oldObjects) NeverHold(path []string, text string) bool {
	was, is := o.before.Way(path), o.after.Way(path)
	if was == nil || is == nil || o.holder(path) == nil {
		return false
	}
	field := was[len(was)-1]
	return field.IsAlwaysThere() && (field.Default == "" || field.Default == is[len(is)-1].Default) && len(field.Type.Enum) > 0 &&
		!slices.ContainsFunc(field.Type.Enum, func(member schema.EnumValue) bool { return textOf(member) == text })
}

// excuses compares the objects that need not have a field which both sides require.
func (w *walker) excuses(s site, before, after *schema.Field) {
	var was, is []string
	if before.Demand != nil {
		was = before.Demand.Unless
	}
	if after.Demand != nil {
		is = after.Demand.Unless
	}
	var n *note
	switch {
	case len(was) > 0 && len(is) == 0:
		n = w.note(s, InputRequired, "is now always required")
	case len(without(was, is)) > 0:
		n = w.note(s, ValidationChanged, "is required with other exceptions")
	case len(without(is, was)) > 0:
		n = w.note(s, ConstraintLoosened, "is required with more exceptions")
	default:
		return
	}
	n.Before, n.After = strings.Join(was, " || "), strings.Join(is, " || ")
}

// byRule ends the message on a field that is required, where the schema's "required" does not show it.
func byRule(field *schema.Field) string {
	if field.Demand != nil {
		return ", by a CEL rule"
	}
	return ""
}
