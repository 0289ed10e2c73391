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

// confirmRefusals reports up to two of a leaf's suspects: the most ordinary one that only the new release refuses,
// and one that it refuses only for its case.
func (t *trial) confirmRefusals(f *field) {
	slices.SortStableFunc(f.suspects, func(a, b candidate) int { return cmp.Compare(a.origin, b.origin) })

	isInOtherCase := func(c candidate) bool { return c.origin == fromOtherCase }
	t.reportFirstConfirmed(f, lists.Reject(f.suspects, isInOtherCase))
	t.reportFirstConfirmed(f, lists.Filter(f.suspects, isInOtherCase))
}

// reportFirstConfirmed reports the first of some suspects that proves to be a refusal, and does not try the rest.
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

// confirmRefusal tries a suspect alone, in other processes, and reports whether only the new release refuses it there.
func (t *trial) confirmRefusal(f *field, suspect candidate) (refusal, bool) {
	config := t.completeSelection(f).sample(orUnknown(firstValue))
	config[f.path] = suspect.value
	if suspect.oldAlsoRefused && !t.old.accepts(config) {
		return refusal{}, false
	}

	r := refusal{candidate: suspect, trial: t, leaf: f, config: config}
	r.message = r.errorFor(t.new.recheck(), suspect.value)
	if r.message == "" || t.validationHang().Hung {
		return refusal{}, false
	}

	control := t.old.recheck().validate(config)
	if len(control.Errors) > 0 {
		t.markUndetermined(finding.OfValues, "the old release refuses the configuration around it: "+control.Said(), f)
		return refusal{}, false
	}
	return r, true
}

// errorFor returns the errors that a release gives for a value of the leaf, and not for an ordinary one, as one text.
// It returns "" if there are none.
func (r refusal) errorFor(s side, value cty.Value) string {
	withValue := s.validate(r.config.with(sample{r.leaf.path: value}))

	// The answer for the ordinary value is the same each time, so it may come from the cache even in a recheck.
	s.isRecheck = false
	ordinary := orUnknown(firstValue)(r.leaf)
	baseline := s.validate(r.config.with(sample{r.leaf.path: ordinary}))

	return tfplugin.Answer{Errors: diagnosticsNotIn(withValue.Errors, baseline.Errors)}.Said()
}

// report adds the finding on the refusal. It states the validator's rule where that can be told, and otherwise the value.
func (r refusal) report() {
	t := r.trial
	// The cause is first made from the value, which is what released waivers hold.
	found := t.newFinding(finding.ValueRefused, r.leaf, changeOf(r.describeValue()), t.describeConfig(r.config), r.message)

	r = r.beyondEmptiness()
	found.Change = r.describeValidator()
	if found.Change.Form == finding.NewlyValidated && !r.isInvented() {
		found.Change = changeOf(r.describeValue())
	}
	found.Change.WasUnchecked = r.leaf.firstOldError == ""

	// One validator is one cause, on however many attributes it is used.
	validator := found.ChangeKey()
	if found.Change.Form == finding.NewlyValidated {
		validator = r.messageForAnyField()
	}
	found.JoinCause(finding.CauseID(string(finding.ValueRefused), validator))
	t.addFinding(found)
}

// beyondEmptiness returns the refusal of an odd text in place of that of an empty one, if only the new release refuses
// that too. The validator then demands more than some text, and its error for the odd one is likelier to say what.
func (r refusal) beyondEmptiness() refusal {
	isEmptyText := firstItem(r.value).RawEquals(cty.StringVal(""))
	odd := r.leaf.parseValues(oddText)
	if !isEmptyText || !r.accepts(r.trial.old, odd) || r.accepts(r.trial.new, odd) {
		return r
	}
	r.candidate = candidate{value: odd[0], origin: fromExtremes}
	r.message = r.errorFor(r.trial.new, odd[0])
	return r
}

// isInvented reports whether the refused value only stands for others like it.
// A seed, a choice of the old release in any case, and a zero value are worth naming for themselves.
func (r refusal) isInvented() bool {
	isKnownValue := r.origin == fromSeed || r.origin == fromOldError || r.origin == fromOtherCase
	return !isKnownValue && !isZero(firstItem(r.value))
}

// describeValue states the refused value itself. Of a collection or a text that was made for its size, it states that.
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
	return finding.Statement{Old: finding.Name(literal(r.value))}
}

// messageForAnyField returns the error without what differs between the attributes that share its validator,
// which is their paths and values.
func (r refusal) messageForAnyField() string {
	message := subscript.ReplaceAllString(r.message, "")
	for _, own := range []string{textOf(r.value), r.leaf.path, r.leaf.Name} {
		message = strings.ReplaceAll(message, own, "")
	}
	return variableText.ReplaceAllString(message, "")
}
