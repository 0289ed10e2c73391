package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/celrule"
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
			w.note(s, finding.BecameImmutable)
		case at >= 0:
			n := w.note(s, finding.ValidationChanged).as(finding.CELRuleEdited)
			n.Change.Before, n.Change.After = strings.TrimSpace(lost[at].Rule), strings.TrimSpace(rule.Rule)
			lost = slices.Delete(lost, at, at+1)
		default:
			w.note(s, finding.ValidationChanged).as(finding.CELRuleAdded).Change.After = strings.TrimSpace(rule.Rule)
		}
	}
	for _, rule := range lost {
		w.note(s, finding.ConstraintLoosened).as(finding.CELRuleRemoved).Change.Before = strings.TrimSpace(rule.Rule)
	}
}

// oldObjects are those that fitted the old type, as the server sees them under the new one.
type oldObjects struct{ before, after *schema.Type }

func (o oldObjects) Have(path []string) bool {
	was, is := o.before.FieldsAlong(path), o.after.FieldsAlong(path)
	if was == nil || is == nil {
		return false
	}
	for i, field := range was {
		if lostDefault := field.Default != "" && is[i].Default == ""; lostDefault || !field.IsAlwaysThere() || field.Type.IsNullable() {
			return false
		}
	}
	return true
}

func (o oldObjects) Lack(path []string) bool {
	last, is := len(path)-1, o.after.FieldsAlong(path)
	if is == nil || is[last].Default != "" || !o.Have(path[:last]) {
		return false
	}
	holder := o.before
	if last > 0 {
		holder = o.before.FieldsAlong(path[:last])[last-1].Type
	}
	return holder.Shape == schema.Object && !keepsUnknown(holder) && holder.Field(path[last]) == nil
}

func (o oldObjects) NeverHold(path []string, text string) bool {
	if !o.Have(path) {
		return false
	}
	was, is := o.before.FieldsAlong(path)[len(path)-1], o.after.FieldsAlong(path)[len(path)-1]
	return (was.Default == "" || was.Default == is.Default) && len(was.Type.Enum) > 0 &&
		!slices.ContainsFunc(was.Type.Enum, func(member schema.EnumValue) bool { return textOf(member) == text })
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
		n = w.note(s, finding.InputRequired).as(finding.NowAlwaysRequired)
	case len(lists.Without(was, is)) > 0:
		n = w.note(s, finding.ValidationChanged).as(finding.ExceptionsChanged)
	case len(lists.Without(is, was)) > 0:
		n = w.note(s, finding.ConstraintLoosened).as(finding.ExceptionsAdded)
	default:
		return
	}
	n.Change.Before, n.Change.After = strings.Join(was, " || "), strings.Join(is, " || ")
}

// byRuleOf remarks that a CEL rule is what requires the field, where it is, since the schema's "required" does not show that.
func (n *note) byRuleOf(field *schema.Field) *note {
	if field.Demand != nil {
		n.remark(finding.Statement{Form: finding.ByCELRule})
	}
	return n
}
