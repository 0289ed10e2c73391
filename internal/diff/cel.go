package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/celrule"
)

// compareCELRules notes the CEL rules that a type has gained, lost or had edited. A new rule that
// every old object is known to pass, such as one about a field that did not exist, makes no note.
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
		switch {
		case forbidsChange(rule):
			w.note(s, finding.BecameImmutable)
		case earlier >= 0:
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

// canonicalRule is a text that two CEL rules share if they differ only in their layout and their messages.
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

// indexOfEarlierVersion finds the lost CEL rule that a gained one is an edit of, or gives -1.
// That is one with the same message or, if the type has lost just one rule and gained just one, the lost one.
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

// Have reports whether every old object has a value other than null at a path. Each field on the way
// has to have been required, or to have a default that the new type fills in too.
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

// Lack reports whether every old object has the parent of the field at a path, and none has the field itself.
// That is so for a new field without a default, if the server dropped unknown fields from its parent.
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

// NeverHold reports whether every old object has a value at a path, and none has the given text there.
// That is so if the old field was an enum without that text, and no other default has taken the place of its own.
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

// lastOf is the field at the end of a path, given the fields along it. It is nil if there are none.
func lastOf(fields []*schema.Field) *schema.Field {
	if len(fields) == 0 {
		return nil
	}
	return fields[len(fields)-1]
}

// compareExceptions takes a field that both sides require, and compares the conditions under which
// an object may do without it. Only a field that a CEL rule requires can have any.
func (w *walker) compareExceptions(s site, before, after *schema.Field) {
	was, is := exceptionsOf(before), exceptionsOf(after)
	lost, gained := lostAndGained(was, is)

	var n *note
	switch {
	case len(lost) > 0 && len(is) == 0:
		n = w.note(s, finding.InputRequired).as(finding.NowAlwaysRequired)
	case len(lost) > 0:
		n = w.note(s, finding.ValidationChanged).as(finding.ExceptionsChanged)
	case len(gained) > 0:
		n = w.note(s, finding.ConstraintLoosened).as(finding.ExceptionsAdded)
	default:
		return
	}
	n.withTexts(strings.Join(was, " || "), strings.Join(is, " || "))
}

// exceptionsOf lists the CEL conditions under which an object may lack a required field.
func exceptionsOf(field *schema.Field) []string {
	if field.Demand == nil {
		return nil
	}
	return field.Demand.Unless
}

// remarkOnCELRule adds a remark if a CEL rule is what requires a field, since readers would not find it in the "required" list.
func (n *note) remarkOnCELRule(field *schema.Field) *note {
	if field.Demand != nil {
		n.remark(finding.Statement{Form: finding.ByCELRule})
	}
	return n
}
