package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/probe/hook"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file works out the rule behind a refusal, such as "at most 32 characters".
// That tells a maintainer more than an invented value which they have never seen.

// describeValidator states for a finding the rule by which the new release refuses a value: a list of choices, a limit,
// that it may not be empty, or a demand in the provider's own words. Choices and limits are read from the error, and
// then tried. If no rule can be told, the form is NewlyValidated.
func (r refusal) describeValidator() finding.Change {
	// A list in an error can be misread, so it counts only if the new release accepts each choice.
	choices := hook.ChoicesIn(r.message, r.acceptsText(r.trial.new))
	if choices != nil {
		return changeOf(r.describeChoices(choices))
	}
	if limits, areFound := r.findLimits(); areFound {
		return limits
	}

	demand := demandIn(r.message)
	switch {
	case r.value.Type().IsCollectionType() && r.value.LengthInt() == 0:
		return changeOf(finding.Statement{Form: finding.ItemsRequired, New: finding.Count(1)})
	case r.leaf.Type.Innermost().Shape == schema.String && isZero(firstItem(r.value)):
		return changeOf(finding.Statement{Form: finding.EmptyRefused})
	case demand != "" && r.isInvented():
		// The probe made the value up, so the demand says more. For a real value, the caller names the value instead.
		return changeOf(finding.Statement{Form: finding.OtherDemand, New: finding.Word(demand)})
	}
	return changeOf(finding.Statement{Form: finding.NewlyValidated})
}

// accepts reports whether the release s accepts values[0] for the refused attribute. Callers pass the result of
// converting one value to the attribute's type, which is an empty slice if it did not fit. The answer is then false.
func (r refusal) accepts(s side, values []cty.Value) bool {
	return len(values) > 0 && r.errorFor(s, values[0]) == ""
}

// acceptsText returns a test of whether a release accepts a text as the refused attribute's value, or as its one item.
// It serves to check the choices that an error lists.
func (r refusal) acceptsText(s side) func(text string) bool {
	return func(text string) bool { return r.accepts(s, r.leaf.parseValues(text)) }
}

// demandPatterns match the usual forms of a validator's error, and capture what it asks for, such as "be a valid UUID".
var demandPatterns = []*lazyregexp.Regexp{
	lazyregexp.New(`expected (?:value of )?\S+ to ((?:be|match|contain|not) .{3,100}?)(?:, got\b|$)`),
	lazyregexp.New(`\bmust ((?:be|match|contain|start|begin|end|not|only) .{3,100}?)(?:,? got\b|\.?$|\. )`),
}

// demandIn returns what a validator's error asks of a value, in the provider's own words, for a finding to quote. For
// "expected id to be a valid UUID, got x", that is "be a valid UUID". It is empty if the error has no usual form.
func demandIn(message string) string {
	for _, pattern := range demandPatterns {
		if match := pattern.FindStringSubmatch(message); match != nil {
			return match[1]
		}
	}
	return ""
}

// describeChoices states how the new release's list of choices is stricter than what the old release accepted:
// their case now matters, some of the old choices are gone, or there was no such list before.
func (r refusal) describeChoices(newChoices []string) finding.Statement {
	if r.origin == fromOtherLetterCase {
		return finding.Statement{Form: finding.NowCaseSensitive, New: r.choicesAsFact(newChoices)}
	}

	// If the old release had a list too, the first error that it gave for a value of this attribute spells it out. Such
	// text is easily misread, so each choice is checked by asking the old release whether it accepts it.
	oldChoices := hook.ChoicesIn(r.leaf.firstOldError, r.acceptsText(r.trial.old))
	lost := lists.Reject(oldChoices, r.acceptsText(r.trial.new))
	if len(lost) > 0 {
		return finding.Statement{Form: finding.ChoicesLost, Old: r.choicesAsFact(lost)}
	}
	return finding.Statement{Form: finding.ChoicesRequired, New: r.choicesAsFact(newChoices)}
}

// choicesAsFact writes some choices for a finding, as alternatives of which a value is one. It writes them as a
// configuration does, so strings have quotes and numbers do not.
func (r refusal) choicesAsFact(choices []string) finding.Choices {
	// For a list attribute, parsing wraps each choice in a list, and firstItem takes it out again.
	values := r.leaf.parseValues(choices...)
	written := lists.Map(values, func(choice cty.Value) string { return literal(firstItem(choice)) })
	return finding.Choices{Values: written, IsAny: true}
}

// measure is something about a value that a validator may limit: a number itself, a text's length or a collection's size.
type measure struct {
	// atMost and atLeast are the forms of the findings on an upper and a lower limit.
	atMost, atLeast finding.Form
	// valueAt returns one value of that size, or none if the leaf cannot have one.
	valueAt func(size int) []cty.Value
	// asFact writes a limit for a finding.
	asFact func(size int) finding.Fact
}

// measures lists the quantities that a validator may limit in the refused attribute: a number's own value or else a
// text's length, and then the number of items. Each comes with the means to make a value of a given size, and to word a
// finding on that limit.
func (r refusal) measures() []measure {
	asCount := func(size int) finding.Fact { return finding.Count(size) }
	asLimit := func(size int) finding.Fact { return finding.Limit{Value: float64(size)} }

	items := measure{
		atMost:  finding.ItemsLimited,
		atLeast: finding.ItemsRequired,
		valueAt: onlyForFeasibleSizes(r.leaf.collectionOfSize),
		asFact:  asCount,
	}
	if r.leaf.Type.Innermost().Shape == schema.Number {
		number := measure{
			atMost:  finding.NumberLimited,
			atLeast: finding.NumberRequired,
			valueAt: r.leaf.numberValue,
			asFact:  asLimit,
		}
		return []measure{number, items}
	}
	length := measure{
		atMost:  finding.LengthLimited,
		atLeast: finding.LengthRequired,
		valueAt: onlyForFeasibleSizes(r.leaf.textOfLength),
		asFact:  asCount,
	}
	return []measure{length, items}
}

// onlyForFeasibleSizes wraps a function that makes a text or a collection of a given size, so that it makes none for a
// size which is negative or too large. The sizes are read from providers' errors, and so can be any number.
func onlyForFeasibleSizes(valueAt func(size int) []cty.Value) func(size int) []cty.Value {
	return func(size int) []cty.Value {
		if size < 0 || size > maxInventedSize {
			return nil
		}
		return valueAt(size)
	}
}

// findLimits states the new upper or lower limit behind a refused value, such as "at most 32 characters", and reports
// whether it found one. It tries each number in the new release's error as a limit on the value, on its length and on
// its number of items. If both ends are new, the lower one becomes a remark.
func (r refusal) findLimits() (finding.Change, bool) {
	const noOldError = "" // The old release accepted the value, so every number in the new error may be a new limit.
	numbers := newLimits(noOldError, r.message)
	for _, m := range r.measures() {
		// A number is a limit if it is accepted, and the size just beyond it is newly refused.
		isUpperLimit := func(number int) bool { return r.isNewLimit(m, number, number+1) }
		isLowerLimit := func(number int) bool { return r.isNewLimit(m, number, number-1) }
		upper := slices.IndexFunc(numbers, isUpperLimit)
		lower := slices.IndexFunc(numbers, isLowerLimit)

		var change finding.Change
		switch {
		case upper >= 0:
			change.Statement = finding.Statement{Form: m.atMost, New: m.asFact(numbers[upper])}
		case lower >= 0:
			change.Statement = finding.Statement{Form: m.atLeast, New: m.asFact(numbers[lower])}
		default:
			continue
		}

		if upper >= 0 && lower >= 0 {
			change.Remarks = append(change.Remarks, finding.Statement{Form: finding.WithMinimum, New: m.asFact(numbers[lower])})
		}
		limitsItemCount := m.atMost == finding.ItemsLimited
		if r.leaf.valueType.IsCollectionType() && !limitsItemCount {
			change.Remarks = append(change.Remarks, finding.Statement{Form: finding.InEachItem})
		}
		return change, true
	}
	return finding.Change{}, false
}

// isNewLimit reports whether the new release accepts a value whose size is limit, and only the old one accepts the size
// beyond. That is one more for an upper limit, and one less for a lower. m says what is measured, such as a text's
// length.
func (r refusal) isNewLimit(m measure, limit, beyond int) bool {
	outside := m.valueAt(beyond)
	if !r.accepts(r.trial.new, m.valueAt(limit)) {
		return false
	}
	return r.accepts(r.trial.old, outside) && !r.accepts(r.trial.new, outside)
}
