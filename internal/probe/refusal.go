package probe

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/probe/hook"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The search finds single values that only the new release refuses. This file confirms one, and works out the rule
// behind it, since a maintainer has never seen the invented value.

// refusal is a value of a leaf that the old release takes and the new one does not.
type refusal struct {
	candidate
	trial *trial
	leaf  *field
	// config is valid but for that value, and said is what the new release has against it.
	config sample
	said   string
}

// confirmRefusals reports the most ordinary of a leaf's suspects that only the new release refuses, and one that it
// refuses only for its case.
func (t *trial) confirmRefusals(f *field) {
	slices.SortStableFunc(f.suspects, func(a, b candidate) int { return cmp.Compare(a.origin, b.origin) })
	for _, suspects := range lists.Groups(f.suspects, func(c candidate) bool { return c.origin == fromOtherCase }) {
		for _, suspect := range suspects {
			if r, isConfirmed := t.confirmRefusal(f, suspect); isConfirmed {
				t.settle(finding.OfValues, f)
				r.report()
				break
			}
		}
	}
}

// confirmRefusal tries a suspect alone, in other processes.
func (t *trial) confirmRefusal(f *field, suspect candidate) (r refusal, isConfirmed bool) {
	config := t.complete(f).sample(orUnknown(first)).with(sample{f.path: suspect.value})
	if suspect.oldRefused && len(t.old.validate(config).Errors) > 0 {
		return r, false
	}

	r = refusal{candidate: suspect, trial: t, leaf: f, config: config}
	r.said = r.objection(t.new.again(), suspect.value)
	if r.said == "" || t.hangs[validations[t.key.Kind]].Hung {
		return r, false
	}
	if control := t.old.again().validate(config); len(control.Errors) > 0 {
		t.leave(finding.OfValues, "the old release refuses the configuration around it: "+control.Said(), f)
		return r, false
	}
	return r, true
}

// objection returns what a release has against a value of the leaf, and not against an ordinary one. It is empty if that is nothing.
func (r refusal) objection(s side, value cty.Value) string {
	errorsWith := func(s side, value cty.Value) []tfplugin.Error {
		return s.validate(r.config.with(sample{r.leaf.path: value})).Errors
	}
	usual := s
	usual.afresh = false
	return tfplugin.Answer{Errors: besides(errorsWith(s, value), errorsWith(usual, orUnknown(first)(r.leaf)))}.Said()
}

// takes returns a test of whether a release takes a text as the leaf's value, or as its one item.
func (r refusal) takes(s side) func(written string) bool {
	return func(written string) bool {
		values := r.leaf.parse(written)
		return len(values) > 0 && r.objection(s, values[0]) == ""
	}
}

// report keeps the finding on the refusal.
func (r refusal) report() {
	t := r.trial
	// The cause is first made from the value, which is what released waivers hold.
	found := t.newFinding(finding.ValueRefused, r.leaf, stating(r.example()), t.configuration(r.config), r.said)

	rule := r.rule()
	if rule.Form == finding.NewlyValidated && !r.isInvented() {
		rule = r.example()
	}
	found.Change.Statement = rule
	found.Change.WasUnchecked = r.leaf.oldRefusal == ""

	// One validator is one cause, on however many attributes it is used.
	validator := found.ChangeKey()
	if rule.Form == finding.NewlyValidated {
		validator = r.saidOfAnyField()
	}
	found.JoinCause(finding.CauseID(string(finding.ValueRefused), validator))
	t.add(found)
}

// isInvented reports whether the refused value is one that no release has named, and that stands for others like it.
func (r refusal) isInvented() bool {
	return r.origin > fromOldRelease && r.origin != fromOtherCase && !isZero(item(r.value))
}

// example states the refused value itself.
func (r refusal) example() finding.Statement {
	written := textOf(r.value)
	switch {
	case r.value.Type().IsCollectionType() && r.value.LengthInt() > 1:
		return finding.Statement{Form: finding.ItemsRefused, Old: finding.Count(r.value.LengthInt())}
	case written != "" && strings.Trim(written, "x") == "":
		return finding.Statement{Form: finding.LengthRefused, Old: finding.Count(len(written))}
	case r.isInvented():
		return finding.Statement{Form: finding.LikeValuesRefused, Old: finding.Name(literal(r.value))}
	}
	return finding.Statement{Old: finding.Name(literal(r.value))}
}

// rule states what the new validator demands, as far as its error tells and further tries bear out.
func (r refusal) rule() finding.Statement {
	if choices := hook.ChoicesIn(r.said, r.takes(r.trial.new)); choices != nil {
		return r.ruleOfChoices(choices)
	}
	if limit, isFound := r.limit(); isFound {
		return limit
	}
	if r.leaf.Type.Innermost().Shape == schema.String && isZero(item(r.value)) {
		return finding.Statement{Form: finding.EmptyRefused}
	}
	if demand := demandIn(r.said); demand != "" && r.isInvented() {
		return finding.Statement{Form: finding.OtherDemand, New: finding.Word(demand)}
	}
	return finding.Statement{Form: finding.NewlyValidated}
}

// demands match the usual forms of a validator's error, and capture what it asks for, such as "be a valid UUID".
var demands = []*regexp.Regexp{
	regexp.MustCompile(`expected (?:value of )?\S+ to ((?:be|match|contain|not) .{3,100}?)(?:, got\b|$)`),
	regexp.MustCompile(`\bmust ((?:be|match|contain|start|begin|end|not|only) .{3,100}?)(?:,? got\b|\.?$|\. )`),
}

// demandIn returns what an error asks of a value, in the provider's own words. It is empty if the error has no usual form.
func demandIn(said string) string {
	for _, pattern := range demands {
		if match := pattern.FindStringSubmatch(said); match != nil {
			return match[1]
		}
	}
	return ""
}

// ruleOfChoices states how the new release's list of choices is stricter than what the old release took.
func (r refusal) ruleOfChoices(choices []string) finding.Statement {
	if r.origin == fromOtherCase {
		return finding.Statement{Form: finding.NowCaseSensitive, New: r.asFact(choices)}
	}
	lost := lists.Reject(hook.ChoicesIn(r.leaf.oldRefusal, r.takes(r.trial.old)), r.takes(r.trial.new))
	if len(lost) > 0 {
		return finding.Statement{Form: finding.ChoicesLost, Old: r.asFact(lost)}
	}
	return finding.Statement{Form: finding.ChoicesRequired, New: r.asFact(choices)}
}

// asFact writes some choices as a configuration does.
func (r refusal) asFact(choices []string) finding.Choices {
	written := lists.Map(r.leaf.parse(choices...), func(choice cty.Value) string { return literal(item(choice)) })
	return finding.Choices{Values: written, IsAny: true}
}

// measure is something about a value that a validator may limit.
type measure struct {
	// atMost and atLeast are the forms for its two limits.
	atMost, atLeast finding.Form
	// valuesAt gives a value of that size, if the leaf can have one.
	valuesAt func(size int) []cty.Value
	fact     func(size int) finding.Fact
}

// measures lists what a validator may limit about the leaf's value.
func (r refusal) measures() []measure {
	const longest = 5000
	count := func(size int) finding.Fact { return finding.Count(size) }
	inRange := func(valuesAt func(int) []cty.Value) func(int) []cty.Value {
		return func(size int) []cty.Value {
			if size < 0 || size > longest {
				return nil
			}
			return valuesAt(size)
		}
	}

	items := measure{finding.ItemsLimited, finding.ItemsRequired, inRange(r.leaf.ofSize), count}
	if r.leaf.Type.Innermost().Shape == schema.Number {
		number := func(size int) []cty.Value { return r.leaf.parse(strconv.Itoa(size)) }
		bound := func(size int) finding.Fact { return finding.Limit{Value: float64(size)} }
		return []measure{{finding.NumberLimited, finding.NumberRequired, number, bound}, items}
	}
	text := func(size int) []cty.Value { return r.leaf.parse(strings.Repeat("x", size)) }
	return []measure{{finding.LengthLimited, finding.LengthRequired, inRange(text), count}, items}
}

// limit looks for a number in the error that is a new limit: the new release takes a value at it, and only the old
// release takes one just beyond it.
func (r refusal) limit() (finding.Statement, bool) {
	isTaken := func(s side, values []cty.Value) bool { return len(values) > 0 && r.objection(s, values[0]) == "" }
	before, after := r.trial.old, r.trial.new

	for _, number := range newLimits("", r.said) {
		for _, m := range r.measures() {
			isEdge := func(beyond int) bool {
				outside := m.valuesAt(beyond)
				return isTaken(after, m.valuesAt(number)) && isTaken(before, outside) && !isTaken(after, outside)
			}
			switch {
			case isEdge(number + 1):
				return finding.Statement{Form: m.atMost, New: m.fact(number)}, true
			case isEdge(number - 1):
				return finding.Statement{Form: m.atLeast, New: m.fact(number)}, true
			}
		}
	}
	return finding.Statement{}, false
}

// saidOfAnyField returns the error without what differs between the attributes that share its validator: their paths and values.
func (r refusal) saidOfAnyField() string {
	said := subscript.ReplaceAllString(r.said, "")
	for _, own := range []string{textOf(r.value), r.leaf.path, r.leaf.Name} {
		said = strings.ReplaceAll(said, own, "")
	}
	return variableText.ReplaceAllString(said, "")
}

// hasLetter matches a text that can be written in another case.
var hasLetter = regexp.MustCompile(`[A-Za-z]`)

// inOtherCase returns one of the choices that both releases' errors list, in a case in which neither lists it.
// It returns nothing if there is none.
func inOtherCase(oldSaid, newSaid string) []string {
	anyChoice := func(string) bool { return true }
	oldChoices, newChoices := hook.ChoicesIn(oldSaid, anyChoice), hook.ChoicesIn(newSaid, anyChoice)
	for _, choice := range lists.Filter(oldChoices, hasLetter.MatchString) {
		for _, variant := range []string{strings.ToLower(choice), strings.ToUpper(choice)} {
			if slices.Contains(newChoices, choice) && !slices.Contains(oldChoices, variant) && !slices.Contains(newChoices, variant) {
				return []string{variant}
			}
		}
	}
	return nil
}
