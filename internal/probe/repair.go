package probe

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Upgraders and plans often parse stored values that no validator checks, above all the id. When one fails over an
// invented value, this file looks for another that it accepts, and keeps that for the rest of the trial.

// overrides has values that take the place of invented ones in a state, because the provider refused those. The probe
// confirms a result with a second state that has other values, so each attribute has a substitute for both.
type overrides struct {
	// first takes the place of the leaves' first values, and second that of any other.
	first, second sample
}

// newOverrides returns an empty set of substitutes for the invented values that a provider refuses in a state. It has
// two samples to fill, since the probe confirms each result with a second state that has other values.
func newOverrides() overrides { return overrides{first: sample{}, second: sample{}} }

// with joins two sets of substitutes for the invented values that a provider refuses in a state. Where both cover an
// attribute, more wins. The substitutes for the first state, and for the second one that confirms a result, stay apart.
func (o overrides) with(more overrides) overrides {
	return overrides{first: o.first.with(more.first), second: o.second.with(more.second)}
}

// isEmpty reports whether o replaces no attribute's value. o.first has the replacements for the state that is tried
// first, and o.second those for the state that confirms it. They cover the same attributes, so checking one is enough.
func (o overrides) isEmpty() bool { return len(o.first) == 0 }

// overridesFrom builds substitutes for the invented values of some attributes in a state. textsOf gives one or two
// texts for each attribute. The first goes into the state that is tried first. The last goes into the state that
// confirms a result with other values. An attribute whose type none of its texts fits is left out.
func overridesFrom(leaves []*field, textsOf func(*field) []string) overrides {
	o := newOverrides()
	for _, f := range leaves {
		values := f.parseValues(textsOf(f)...)
		if len(values) > 0 {
			o.first[f.path] = values[0]
			o.second[f.path] = values[len(values)-1]
		}
	}
	return o
}

// forState adapts a valueSource to a state: a write-only leaf is null there, and the trial's overrides apply.
func (t *trial) forState(valueOf valueSource) valueSource {
	return func(f *field) cty.Value {
		value := valueOf(f)
		switch {
		case f.Terraform.WriteOnly:
			return cty.NullVal(f.valueType)
		case !t.stateOverrides.first.has(f):
			return value
		case value.RawEquals(firstValidValue(f)):
			return t.stateOverrides.first[f.path]
		}
		return t.stateOverrides.second[f.path]
	}
}

// keepOverridesIfTheyWork puts some overrides in force, and reports whether a call that failed works with them.
// It keeps them only if it does.
func (t *trial) keepOverridesIfTheyWork(more overrides, works func() bool) bool {
	before := t.stateOverrides
	t.stateOverrides = before.with(more)
	if works() {
		return true
	}

	t.stateOverrides = before
	return false
}

// repairState handles a call that may have failed only over made-up values in the state, such as an id that the
// provider parses. It tries other values for the made-up attributes among fields, keeps the first set that works for
// later states, and reports whether there was one. message is the call's error, and works makes the call again.
func (t *trial) repairState(fields []*field, message string, works func() bool) bool {
	invented := lists.Filter(fields, func(f *field) bool { return f.isInvented() && f.isKeptInState() })
	for _, attempt := range t.overridesToTry(invented, message) {
		if attempt.isEmpty() {
			continue
		}
		isRepaired := t.keepOverridesIfTheyWork(attempt, works)
		if isRepaired {
			return true
		}
	}
	return false
}

// overridesToTry lists the sets of values to try in a state, in place of the made-up values of some attributes
// (invented), after a call has failed with message. First come the values that the message offers, then each format of
// text (a URL, a UUID and so on) for all the attributes at once, and then ids such as "probe/probe" for the id alone.
func (t *trial) overridesToTry(invented []*field, message string) []overrides {
	const maxOffers = 4

	// Each callback below gives an attribute's texts. The first is for the state that is tried now, and the last for a
	// second state that confirms the result. A single text serves for both.
	var attempts []overrides
	for i := range maxOffers {
		attempts = append(attempts, overridesFrom(invented, func(f *field) []string {
			offers := f.valuesOfferedIn(message)
			if i >= len(offers) {
				return nil
			}
			return []string{offers[i]}
		}))
	}

	for i := range textFormats {
		// Each format has two examples, and the state that failed may have had the first. Starting with the second
		// gives even that format a try with another value.
		attempts = append(attempts, overridesFrom(invented, func(f *field) []string {
			pair := f.exampleAt(i)
			return []string{pair[1], pair[0]}
		}))
	}

	id := t.old.id()
	if slices.Contains(invented, id) {
		for _, pair := range idExamples() {
			attempts = append(attempts, overridesFrom([]*field{id}, func(*field) []string { return pair[:] }))
		}
	}
	return attempts
}

// idExamples lists pairs of ids to try. Providers join several names into one, and split it again in upgraders and plans,
// so it begins with ids such as "probe/probe". Then come the formats of text, but for the placeholders.
func idExamples() []examplePair {
	const maxParts = 4

	var pairs []examplePair
	for parts := 2; parts <= maxParts; parts++ {
		for _, separator := range []string{"/", ":", ",", "|"} {
			join := func(word string) string { return strings.Join(slices.Repeat([]string{word}, parts), separator) }
			pairs = append(pairs, examplePair{join(placeholders[0]), join(placeholders[1])})
		}
	}
	for _, format := range textFormats[1:] {
		pairs = append(pairs, format.examples)
	}
	return pairs
}

// repairIDForPlan handles a plan whose error quotes the made-up id: it looks for another id with which the plan works,
// keeps it for later states, and reports whether it found one. works makes the plan again. The search takes many calls,
// so it is made once for a resource, and not after a crash.
func (t *trial) repairIDForPlan(failed updatePlan, works func() bool) bool {
	id := t.old.id()
	if id == nil || t.hasTriedOtherIDs || failed.Crashed {
		return false
	}
	valueInState := t.forState(firstValidValue)
	storedID := valueInState(id)
	if !quotesValue(failed.Said(), storedID) {
		return false
	}

	t.hasTriedOtherIDs = true
	return t.repairState([]*field{id}, failed.Said(), works)
}

// repairForUpgrade handles a state upgrade that may have failed only over made-up values. It looks for others with
// which the state upgrades, keeps them for later states, and reports whether it found any. retry builds the state
// again, with the values that are being tried, and upgrades it.
func (t *trial) repairForUpgrade(state sample, failure stateAnswer, retry func() stateAnswer) bool {
	works := func() bool { return retry().ok() }
	fieldsInState := lists.Filter(t.old.fields, state.has)
	isRepaired := t.repairState(fieldsInState, failure.Said(), works)
	if isRepaired {
		return true
	}
	return t.repairIDByTemplate(retry)
}

var (
	// idTemplate matches the form of an id in an error, such as "{objectId}/{type}/{subId}".
	idTemplate = lazyregexp.New(`(?:[\w/]*/)?\{\w+\}(?:[\w/:|,]+\{\w+\})+`)
	// idPart matches one of the parts that such a form leaves open.
	idPart = lazyregexp.New(`\{\w+\}`)
	// plainWord matches a word of an error that could be one of those parts.
	plainWord = lazyregexp.New(`[A-Za-z]{3,}`)
)

// repairIDByTemplate handles a state upgrade whose error names the form that the id must have, such as
// "{groupId}/{type}/{memberId}". It looks for such an id that upgrades, keeps it for later states, and reports whether
// it found one. retry upgrades the state again, with the id that is being tried. Each part first gets a UUID. One part
// may have to be a fixed word, such as "member", so the words of the next error are then tried in each part.
func (t *trial) repairIDByTemplate(retry func() stateAnswer) bool {
	template := idTemplate.FindString(retry().Said())
	id := t.old.id()
	if id == nil || !id.isInvented() || template == "" {
		return false
	}

	// works keeps the error of its latest try, since that may name the word which a part has to be.
	var latestError string
	works := func() bool {
		answer := retry()
		latestError = answer.Said()
		return answer.ok()
	}
	isRepaired := t.keepOverridesIfTheyWork(idsWithUUIDs(id, template), works)
	if isRepaired {
		return true
	}

	const maxWords = 40
	words := lists.WithoutRepeats(plainWord.FindAllString(latestError, maxWords))
	for _, part := range idPart.FindAllString(template, -1) {
		for _, word := range words {
			withWord := strings.Replace(template, part, word, 1)
			isRepaired := t.keepOverridesIfTheyWork(idsWithUUIDs(id, withWord), works)
			if isRepaired {
				return true
			}
		}
	}
	return false
}

// idsWithUUIDs returns two substitute values for a state's id, in the form of a template such as
// "{groupId}/member/{memberId}". Each has a UUID for every part in braces.
func idsWithUUIDs(id *field, template string) overrides {
	filledWith := func(uuid string) sample {
		return sample{id.path: cty.StringVal(idPart.ReplaceAllString(template, uuid))}
	}
	return overrides{first: filledWith(uuids[0]), second: filledWith(uuids[1])}
}
