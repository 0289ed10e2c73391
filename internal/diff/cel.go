package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareCELRules notes the CEL validation rules that a Kubernetes type has gained, lost or had edited. The rules that
// only require fields are left out, since those fields count as required.
func (w *walker) compareCELRules(s site, before, after *schema.Type) {
	if slices.Equal(before.Validation.Rules, after.Validation.Rules) {
		return
	}
	gained := rulesNotIn(after.Validation.Rules, before.Validation.Rules)
	lost := rulesNotIn(before.Validation.Rules, after.Validation.Rules)
	earlierVersions := pairEditedRules(lists.Reject(gained, forbidsChange), lost)

	isEdited := map[schema.CELRule]bool{}
	for _, rule := range gained {
		earlier, isEdit := earlierVersions[rule]

		var d *draft
		change := dropIfNoneRefused
		switch {
		case forbidsChange(rule):
			d = w.note(s, finding.BecameImmutable)
		case isEdit:
			d = w.note(s, finding.ValidationChanged).as(finding.CELRuleEdited).withTexts(sourceOf(earlier), sourceOf(rule))
			change = dropIfEquivalent
			isEdited[earlier] = true
		default:
			d = w.note(s, finding.ValidationChanged).as(finding.CELRuleAdded).withTexts("", sourceOf(rule))
		}
		d.Change.RuleMessage = strings.TrimSpace(rule.Message)
		d.OtherCauses = w.otherCausesOfRule(d, rule, lost)

		w.askWhetherRefuses(d, change, decide.Rule, before, after)
		d.question.Rule = rule
		d.question.earlierRule = earlier
	}

	for _, rule := range lost {
		if !isEdited[rule] {
			w.note(s, finding.ConstraintLoosened).as(finding.CELRuleRemoved).withTexts(sourceOf(rule), "")
		}
	}
}

// sourceOf returns a CEL rule's expression as a finding shows it.
func sourceOf(rule schema.CELRule) string { return strings.TrimSpace(rule.Rule) }

// rulesNotIn lists the CEL rules that have no equal among others, and that do more than require fields.
// Layout and messages do not count.
func rulesNotIn(rules, others []schema.CELRule) []schema.CELRule {
	isAmongOthers := setOf(lists.Map(others, schema.CELRule.Key))
	return lists.Reject(rules, func(rule schema.CELRule) bool { return rule.IsDemand || isAmongOthers[rule.Key()] })
}

// forbidsChange reports whether a CEL rule is the usual one that makes a field immutable.
func forbidsChange(rule schema.CELRule) bool {
	key := rule.Key()
	return key == "self==oldSelf" || key == "oldSelf==self"
}

// pairEditedRules takes the CEL rules that a field has gained and lost. It returns, for each gained rule that is
// probably an edit, the lost rule that it is an edit of. Two rules pair if they have the same message, if most of their
// words are the same, or if they are the only two. The most alike pair first. That decides only how the change is
// shown, since each gained rule is judged against all of the old schema.
func pairEditedRules(gained, lost []schema.CELRule) map[schema.CELRule]schema.CELRule {
	if len(gained) == 1 && len(lost) == 1 {
		return map[schema.CELRule]schema.CELRule{gained[0]: lost[0]}
	}

	type pair struct {
		gained, lost schema.CELRule
		likeness     float64
	}
	const leastLikeness = 0.6

	var pairs []pair
	lostWords := lists.Map(lost, wordsOfRule)
	for _, is := range gained {
		words := wordsOfRule(is)
		for i, was := range lost {
			likeness := shareInCommon(words, lostWords[i])
			if is.Message != "" && is.Message == was.Message {
				likeness++
			}
			if likeness >= leastLikeness {
				pairs = append(pairs, pair{gained: is, lost: was, likeness: likeness})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })

	earlierVersions := map[schema.CELRule]schema.CELRule{}
	isPaired := map[schema.CELRule]bool{}
	for _, p := range pairs {
		if !isPaired[p.gained] && !isPaired[p.lost] {
			earlierVersions[p.gained] = p.lost
			isPaired[p.gained] = true
			isPaired[p.lost] = true
		}
	}
	return earlierVersions
}

// ruleWord matches a name or a number in a CEL rule.
var ruleWord = lazyregexp.New(`\w+`)

// wordsOfRule returns the set of names and numbers in a rule.
func wordsOfRule(rule schema.CELRule) map[string]bool {
	return setOf(ruleWord.FindAllString(rule.Rule, -1))
}

// shareInCommon returns how many of the words in either of two sets are in both, from 0 to 1.
func shareInCommon(a, b map[string]bool) float64 {
	common := 0
	for word := range a {
		if b[word] {
			common++
		}
	}
	return float64(common) / float64(max(len(a)+len(b)-common, 1))
}

// otherCausesOfRule returns the other cause IDs by which a waiver may name d, the draft of a finding on a CEL rule that
// a field has gained. lost are the rules that the field no longer has.
//
// The gained rule may be new, or an edit of a lost one. That can only be guessed, and the cause's ID depends on the
// guess. So the IDs of the other likely guesses count too: that the rule is new, that it is an edit of the only lost
// rule, or that it is an edit of one with the same message.
func (w *walker) otherCausesOfRule(d *draft, gained schema.CELRule, lost []schema.CELRule) []string {
	if d.Rule != finding.ValidationChanged {
		return nil
	}
	// causeAs returns the ID that d would have as an added rule, or as an edit of the rule with the text oldText.
	causeAs := func(form finding.Form, oldText string) string {
		copied := *d
		guess := copied.as(form).withTexts(oldText, sourceOf(gained))
		return w.findingOf(guess).Cause
	}

	causes := []string{causeAs(finding.CELRuleAdded, "")}
	for _, earlier := range lost {
		hasSameMessage := gained.Message != "" && gained.Message == earlier.Message
		if len(lost) == 1 || hasSameMessage {
			causes = append(causes, causeAs(finding.CELRuleEdited, sourceOf(earlier)))
		}
	}
	ownCause := w.findingOf(d).Cause
	return lists.Without(causes, []string{ownCause})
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
		w.askWhetherRequired(d, safeIfNoneRefused, before.Type, after)
	case len(lost) > 0, len(was) > 0 && len(is) > 0 && before.Demand.Depth != after.Demand.Depth:
		// The same condition means something else in a rule on another object.
		d = w.note(s, finding.ValidationChanged).as(finding.ExceptionsChanged)
		w.askWhetherRequired(d, dropIfNoneRefused, before.Type, after)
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
