package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// The search finds single values that only the new release seems to refuse. This file confirms and reports them.

// refusal is a value of a leaf that the old release accepts and the new one does not.
type refusal struct {
	candidate
	trial *trial
	leaf  *field
	// config is a configuration that is valid but for that value.
	config sample
	// message is the new release's error for the value.
	message string
}

// confirmRefusals checks the values of an attribute that only the new release seemed to refuse (its suspects), and
// reports up to two findings. One is on the confirmed value that users are likeliest to have. The other is on a choice
// that is now refused only for its upper or lower case.
func (t *trial) confirmRefusals(f *field) {
	// Origins are numbered from the likeliest to the least likely.
	slices.SortStableFunc(f.suspects, func(a, b candidate) int { return cmp.Compare(a.origin, b.origin) })

	isInOtherCase := func(c candidate) bool { return c.origin == fromOtherLetterCase }
	t.reportFirstConfirmed(f, lists.Reject(f.suspects, isInOtherCase))
	t.reportFirstConfirmed(f, lists.Filter(f.suspects, isInOtherCase))
}

// reportFirstConfirmed tries again, one by one, values of an attribute that only the new release seemed to refuse. It
// reports a finding on the first for which that proves true, and does not try the rest.
func (t *trial) reportFirstConfirmed(f *field, suspects []candidate) {
	for _, suspect := range suspects {
		r, isConfirmed := t.confirmRefusal(f, suspect)
		if isConfirmed {
			t.markDetermined(finding.OfValues, f)
			r.report()
			return
		}
	}
}

// confirmRefusal checks that only the new release refuses a value of an attribute, which was first tried among many
// others. It tries the value in the smallest valid configuration, and in other processes. If that bears it out, it
// returns the details for a finding, and true.
func (t *trial) confirmRefusal(f *field, suspect candidate) (refusal, bool) {
	config := t.smallestValidConfig(f)
	config[f.path] = suspect.value
	// The old release may have given an error too when the value was first tried, but that may have come from another
	// attribute's value. If it also refuses the value alone, nothing has changed.
	if suspect.oldAlsoRefused && !t.old.accepts(config) {
		return refusal{}, false
	}

	r := refusal{candidate: suspect, trial: t, leaf: f, config: config}
	r.message = r.errorFor(t.new.inOtherProcess(), suspect.value)
	// A validation that hangs comes back as an error too, but that is no refusal of the value.
	if r.message == "" || t.recordedValidationHang().Hung {
		return refusal{}, false
	}

	control := t.old.inOtherProcess().validate(config)
	if len(control.Errors) > 0 {
		t.markUndetermined(finding.OfValues, "the old release refuses the configuration around it: "+control.Said(), f)
		return refusal{}, false
	}
	return r, true
}

// errorFor returns, as one text, the errors that a release gives for some value of the refused attribute, or "" if it
// accepts the value. Errors that also come with a valid or unknown value there are about something else, and are left
// out.
func (r refusal) errorFor(s side, value cty.Value) string {
	withValue := s.validate(r.config.with(sample{r.leaf.path: value}))

	// The answer to compare with is the same each time, so it may come from the cache even if s bypasses that.
	s.usesOtherProcess = false
	harmless := validOrUnknown(r.leaf)
	baseline := s.validate(r.config.with(sample{r.leaf.path: harmless}))

	return tfplugin.Answer{Errors: diagnosticsNotIn(withValue.Errors, baseline.Errors)}.Said()
}

// report adds the finding that the new release refuses a value which the old one accepted. It states the validator's
// rule, such as "at most 32 characters", where that can be told. Otherwise it names the value if that is a real one, or
// says only that the attribute is now validated.
func (r refusal) report() {
	t := r.trial
	// newFinding makes a cause ID from the change that it is given, and later edits of the change leave that ID alone.
	// It is given the refused value, since users' waivers hold IDs that were made that way.
	found := t.newFinding(finding.ValueRefused, r.leaf, changeOf(r.describeValue()), t.describeConfig(r.config), r.message)

	// From here on any refused value will do, and an odd text may tell more about the rule than an empty one.
	r = r.withMostTellingValue()
	change := r.describeValidator()
	isRuleUnknown := change.Form == finding.NewlyValidated
	if isRuleUnknown && !r.isInvented() {
		change = changeOf(r.describeValue())
	}
	// If the old release gave no error for any value that was tried, it had no validator here.
	change.WasUnchecked = r.leaf.firstOldError == ""
	found.Change = change

	// One validator is one cause, on however many attributes it is used. It is known by what the finding states, or, if
	// that is only "now validated", by the wording of its error.
	validator := found.ChangeKey()
	if found.Change.Form == finding.NewlyValidated {
		validator = r.messageWithoutSpecifics()
	}
	found.JoinCause(finding.CauseID(string(finding.ValueRefused), validator))
	t.addFinding(found)
}

// withMostTellingValue picks the more telling example when the new release refuses an empty text. If it also newly
// refuses a text of unusual characters (oddText), the validator demands more than "not empty", and its error for that
// text is likelier to say what. It then returns the refusal of that text, and otherwise r as it is.
func (r refusal) withMostTellingValue() refusal {
	isEmptyText := firstItem(r.value).RawEquals(cty.StringVal(""))
	// odd has one item, the text as a value of the attribute's type. If the type cannot hold it, odd is empty, and
	// counts as not accepted.
	odd := r.leaf.parseValues(oddText)
	if !isEmptyText || !r.accepts(r.trial.old, odd) || r.accepts(r.trial.new, odd) {
		return r
	}
	// The origin marks the value as one that the probe made up to strain validators, so that no finding names it.
	r.candidate = candidate{value: odd[0], origin: fromExtremes}
	r.message = r.errorFor(r.trial.new, odd[0])
	return r
}

// isInvented reports whether the refused value was made up, and only stands for others like it, so that a finding
// should not name it as the value that breaks. These are worth naming for themselves: a value from the config file, one
// that the old release's error offered (in upper or lower case too), and a zero value.
func (r refusal) isInvented() bool {
	isKnownValue := r.origin == fromSeed || r.origin == fromOldError || r.origin == fromOtherLetterCase
	return !isKnownValue && !isZero(firstItem(r.value))
}

// describeValue states for a finding what the new release refuses. A collection of several items, or a text such as
// "xxxx", was made only for its size, so it states that size. Any other value is quoted: as an example if it was made
// up, and as itself if it is real. It goes in Old, since it is what only the old release allowed.
func (r refusal) describeValue() finding.Statement {
	text := textOf(r.value)
	isFillerText := text != "" && strings.Trim(text, "x") == ""
	hasSeveralItems := r.value.Type().IsCollectionType() && r.value.LengthInt() > 1

	switch {
	case hasSeveralItems:
		return finding.Statement{Form: finding.ItemsRefused, Old: finding.Count(r.value.LengthInt())}
	case isFillerText:
		return finding.Statement{Form: finding.LengthRefused, Old: finding.Count(len(text))}
	case r.isInvented():
		return finding.Statement{Form: finding.LikeValuesRefused, Old: finding.Name(literal(r.value))}
	}
	// Without a Form, the statement gets its rule's own wording.
	return finding.Statement{Old: finding.Name(literal(r.value))}
}

// messageWithoutSpecifics returns the new release's error without the attribute's name, path and value, and without
// numbers. What is left is the same for all attributes that share the validator, so their findings can have one cause.
func (r refusal) messageWithoutSpecifics() string {
	message := subscript.ReplaceAllString(r.message, "")
	for _, own := range []string{textOf(r.value), r.leaf.path, r.leaf.Name} {
		message = strings.ReplaceAll(message, own, "")
	}
	return variableText.ReplaceAllString(message, "")
}
