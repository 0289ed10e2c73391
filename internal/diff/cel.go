package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/celrule"
)

// compareCELRules notes the CEL validation rules that a Kubernetes type has gained, lost or had edited. A new rule is
// not reported if every existing object is known to pass it, such as a rule about a field that did not exist.
func (w *walker) compareCELRules(s site, before, after *schema.Type) {
	was, is := before.Validation.Rules, after.Validation.Rules
	if slices.Equal(was, is) {
		return
	}

	isHarmless := func(rule schema.CELRule) bool { return celrule.Holds(rule.Rule, oldObjects{before, after}) }
	gained := lists.Reject(rulesNotIn(is, was), isHarmless)
	lost := rulesNotIn(was, is)

	for _, rule := range gained {
		source := strings.TrimSpace(rule.Rule)
		earlier := indexOfEarlierVersion(rule, lost, len(gained))
		isEdit := earlier >= 0
		switch {
		case forbidsChange(rule):
			w.note(s, finding.BecameImmutable)
		case isEdit:
			w.note(s, finding.ValidationChanged).as(finding.CELRuleEdited).withTexts(strings.TrimSpace(lost[earlier].Rule), source)
			lost = slices.Delete(lost, earlier, earlier+1)
		default:
			w.note(s, finding.ValidationChanged).as(finding.CELRuleAdded).withTexts("", source)
		}
	}

	for _, rule := range lost {
		w.note(s, finding.ConstraintLoosened).as(finding.CELRuleRemoved).withTexts(strings.TrimSpace(rule.Rule), "")
	}
}

// rulesNotIn lists the CEL rules that have no equal among others. Layout and messages do not count.
func rulesNotIn(rules, others []schema.CELRule) []schema.CELRule {
	isAmongOthers := setOf(lists.Map(others, canonicalRule))
	return lists.Reject(rules, func(rule schema.CELRule) bool { return isAmongOthers[canonicalRule(rule)] })
}

// canonicalRule returns a key for comparing CEL rules, which is equal for two rules that differ only in whitespace or
// in their error messages. The setting optionalOldSelf is part of the key, since it changes when a rule runs.
func canonicalRule(rule schema.CELRule) string {
	if rule.OptionalOldSelf {
		return celrule.Compact(rule.Rule) + " optionalOldSelf"
	}
	return celrule.Compact(rule.Rule)
}

// forbidsChange reports whether a CEL rule is the usual one that makes a field immutable.
func forbidsChange(rule schema.CELRule) bool {
	canonical := canonicalRule(rule)
	return canonical == "self==oldSelf" || canonical == "oldSelf==self"
}

// indexOfEarlierVersion returns the index of the removed CEL rule that an added one is probably an edit of, or -1 if
// there is none. The pair is then reported as one edit. It picks the rule with the same error message or, if the type
// lost exactly one rule and gained exactly one, that rule.
func indexOfEarlierVersion(gained schema.CELRule, lost []schema.CELRule, gainedCount int) int {
	switch {
	case len(lost) == 1 && gainedCount == 1:
		return 0
	case gained.Message == "":
		return -1
	}
	return slices.IndexFunc(lost, func(rule schema.CELRule) bool { return rule.Message == gained.Message })
}

// oldObjects stands for all the objects that fitted the old type, as the server sees them under the new one.
// It tells package celrule what is certain of them, so that it can show that a new rule refuses none.
type oldObjects struct{ before, after *schema.Type }

// Have reports whether every object that was valid under the old schema has a non-null value at a path. Package celrule
// asks this to prove that a new rule, such as has(self.size), refuses no existing object. Each field on the path must
// have been required, or have a default on both sides.
func (o oldObjects) Have(path []string) bool {
	oldFields, newFields := o.before.FieldsAlong(path), o.after.FieldsAlong(path)
	if oldFields == nil || newFields == nil {
		return false
	}

	for i, was := range oldFields {
		hasLostDefault := was.Default != "" && newFields[i].Default == ""
		if hasLostDefault || !was.IsAlwaysThere() || was.Type.IsNullable() {
			return false
		}
	}
	return true
}

// Lack reports whether every object that was valid under the old schema has the parent of the field at a path, but not
// the field itself. Package celrule asks this to prove that a new rule about a new field refuses no existing object. It
// is true for a new field without a default, if the server dropped unknown fields from its parent.
func (o oldObjects) Lack(path []string) bool {
	parentPath, name := path[:len(path)-1], path[len(path)-1]
	newField := lastOf(o.after.FieldsAlong(path))
	if newField == nil || newField.Default != "" || !o.Have(parentPath) {
		return false
	}

	oldParent := o.before
	if len(parentPath) > 0 {
		oldParent = lastOf(o.before.FieldsAlong(parentPath)).Type
	}
	return oldParent.Shape == schema.Object && !keepsUnknownFields(oldParent) && oldParent.Field(name) == nil
}

// NeverHold reports whether every object that was valid under the old schema has a value at a path, and that value is
// never the given text. Package celrule asks this to prove that a new rule, such as self.mode != "Fast", refuses no
// existing object. It is true if the old field was an enum without that text, and any default of the field is
// unchanged.
func (o oldObjects) NeverHold(path []string, text string) bool {
	if !o.Have(path) {
		return false
	}

	was, is := lastOf(o.before.FieldsAlong(path)), lastOf(o.after.FieldsAlong(path))
	hasOtherDefault := was.Default != "" && was.Default != is.Default
	if hasOtherDefault || len(was.Type.Enum) == 0 {
		return false
	}
	return lists.All(was.Type.Enum, func(member schema.EnumValue) bool { return textOf(member) != text })
}

// lastOf returns the field at the end of a path, given the fields along it. It returns nil if there are none.
func lastOf(fields []*schema.Field) *schema.Field {
	if len(fields) == 0 {
		return nil
	}
	return fields[len(fields)-1]
}

// compareExceptions notes a change in the conditions under which a required Kubernetes field may be left out. Only a
// field that a CEL rule requires can have any: with "self.mode == 'Off' || has(self.size)", size is required unless the
// mode is Off. Losing an exception may refuse existing objects, and gaining one is safe.
func (w *walker) compareExceptions(s site, before, after *schema.Field) {
	was, is := exceptionsOf(before), exceptionsOf(after)
	lost, gained := lostAndGained(was, is)

	var d *draft
	switch {
	case len(lost) > 0 && len(is) == 0:
		d = w.note(s, finding.InputRequired).as(finding.NowAlwaysRequired)
	case len(lost) > 0:
		d = w.note(s, finding.ValidationChanged).as(finding.ExceptionsChanged)
	case len(gained) > 0:
		d = w.note(s, finding.ConstraintLoosened).as(finding.ExceptionsAdded)
	default:
		return
	}
	d.withTexts(strings.Join(was, " || "), strings.Join(is, " || "))
}

// exceptionsOf returns the CEL conditions under which an object may leave out a required field, such as "self.mode ==
// 'Off'". It returns nil if no CEL rule requires the field, in which case its Demand is nil.
func exceptionsOf(field *schema.Field) []string {
	if field.Demand == nil {
		return nil
	}
	return field.Demand.Unless
}

// remarkOnCELRule adds to a finding on a newly required field that a CEL rule is what requires it, if that is so (the
// field then has a Demand). Readers would otherwise look for the field in the schema's "required" list in vain.
func (d *draft) remarkOnCELRule(field *schema.Field) *draft {
	if field.Demand != nil {
		d.remark(finding.Statement{Form: finding.ByCELRule})
	}
	return d
}
