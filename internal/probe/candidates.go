package probe

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/probe/hook"
)

// This file decides which value to try next for one leaf, from what both releases have answered so far.

// valueSearch is the state of the search for a leaf's values. It looks for two that both releases accept, which
// plans can then use, and for any that only the old release accepts.
type valueSearch struct {
	// accepted holds up to two ordinary values that both releases accept.
	accepted []cty.Value
	// hasRealValue says that the first of them is no invented example, but a seed or one that the provider itself named.
	hasRealValue bool
	// isSearchDone says that accepted is all that could be found.
	isSearchDone bool
	// suspects are the values that the new release refused, and the old one did not, or not in the same words.
	suspects []candidate

	// queue has the candidates that are tried whatever is known already.
	queue []candidate
	// fallbacks has the candidates that are tried only until two values are accepted.
	fallbacks []candidate
	// tried has every value so far, so that none is tried twice.
	tried []cty.Value
	// nextExample is the index of the first pair of examples that has not had its turn.
	nextExample int
	// isDescriptionUsed says that the values in the leaf's description have had their turn.
	isDescriptionUsed bool
	// areExtremesUsed says that the leaf's extremes have had their turn, or are to have none.
	areExtremesUsed bool

	// firstOldError is the old release's first error for a value of the leaf. It is empty if that accepted them all.
	firstOldError string
	// hasVagueErrors says that the leaf's errors do not tell that they are about it, so it is validated alone.
	hasVagueErrors bool
}

// candidate is a value to try for a leaf.
type candidate struct {
	value  cty.Value
	origin origin
	// pairedExample is the other example of the value's pair, if it has one. That is tried next if this one is accepted.
	pairedExample string
	// oldAlsoRefused says of a suspect that the old release refused it too, when it was sent among other leaves' values.
	oldAlsoRefused bool
}

// origin is where a candidate came from. The earlier it is in this list, the likelier it is that users have the value.
type origin int

const (
	// fromSeed is the config's value.
	fromSeed origin = iota
	// fromOldError is a choice or a limit that an error of the old release names.
	fromOldError
	// fromNewLimit is just beside a limit that only the new release names.
	fromNewLimit
	// fromExamples is an ordinary invented value.
	fromExamples
	// fromExtremes is an invented value that validators often refuse, such as an empty text.
	fromExtremes
	// fromOtherText is named by the leaf's description, or by an error of the new release.
	fromOtherText
	// fromOtherCase is one of the old release's choices, in upper or in lower case.
	fromOtherCase
)

// isOrdinary reports whether the value will do in a plan. One that is meant to be refused will not.
// Nor will a zero value that the provider named, since SDKv2 takes that for none.
func (c candidate) isOrdinary() bool {
	switch c.origin {
	case fromSeed, fromExamples:
		return true
	case fromExtremes, fromNewLimit, fromOtherCase:
		return false
	}
	return !isZero(firstItem(c.value))
}

// candidatesOf makes a candidate of each value.
func candidatesOf(origin origin, values []cty.Value) []candidate {
	return lists.Map(values, func(value cty.Value) candidate { return candidate{value: value, origin: origin} })
}

// parseCandidates makes a candidate of each text that fits the leaf's type.
func (f *field) parseCandidates(origin origin, texts ...string) []candidate {
	return candidatesOf(origin, f.parseValues(texts...))
}

// beginSearch queues a leaf's first candidates: its seed, if it has one, and its likeliest example.
// Extremes are tried only to see them refused, so they are skipped unless mayBeRefused is set.
func (f *field) beginSearch(mayBeRefused bool) {
	f.queue = f.takeExample()
	if f.hasSeed() {
		f.queue = slices.Insert(f.queue, 0, candidate{value: f.seed, origin: fromSeed})
	}
	f.areExtremesUsed = !mayBeRefused
}

// takeExample moves on to the leaf's next pair of examples. It returns a candidate for the first of the two,
// or none if that does not fit the leaf's type.
func (f *field) takeExample() []candidate {
	pair := f.examples()[f.nextExample]
	f.nextExample++

	candidates := f.parseCandidates(fromExamples, pair[0])
	for i := range candidates {
		candidates[i].pairedExample = pair[1]
	}
	return candidates
}

// nextCandidate returns the next value to try for a leaf. If there is none, or it has had its share of tries,
// it marks the search as done and returns false.
func (f *field) nextCandidate() (candidate, bool) {
	const maxTries = 48
	for len(f.tried) < maxTries {
		c, isFound := f.takeCandidate()
		if !isFound {
			break
		}
		if !slices.ContainsFunc(f.tried, c.value.RawEquals) {
			f.tried = append(f.tried, c.value)
			return c, true
		}
	}

	f.isSearchDone = true
	return candidate{}, false
}

// takeCandidate takes a candidate off the queue or the fallbacks, which it refills as needed.
// It returns false if nothing is left.
func (f *field) takeCandidate() (candidate, bool) {
	for {
		if len(f.queue) > 0 {
			c := f.queue[0]
			f.queue = f.queue[1:]
			return c, true
		}
		if len(f.fallbacks) > 0 && !f.hasTwoValues() {
			c := f.fallbacks[0]
			f.fallbacks = f.fallbacks[1:]
			return c, true
		}
		if !f.refillCandidates() {
			return candidate{}, false
		}
	}
}

// refillCandidates turns to the next source of candidates, and reports whether there was one.
// While no value is accepted, those are the leaf's description and then each further pair of examples.
func (f *field) refillCandidates() bool {
	needsValue := len(f.accepted) == 0
	switch {
	case needsValue && !f.isDescriptionUsed:
		f.fallbacks = f.parseCandidates(fromOtherText, f.valuesOfferedIn(f.description())...)
		f.isDescriptionUsed = true
	case needsValue && f.nextExample < len(f.examples()):
		f.fallbacks = f.takeExample()
	case !f.areExtremesUsed:
		// These come last, so that few samples have an invalid value beside the one that is being tried.
		f.queue = candidatesOf(fromExtremes, f.extremes())
		f.areExtremesUsed = true
	default:
		return false
	}
	return true
}

// recordAnswers takes in each release's error for a candidate, which is empty where it accepted the value.
// It notes the candidate as a suspect or as accepted, and queues the values that the errors suggest.
func (f *field) recordAnswers(c candidate, oldError, newError string) {
	// Another error from the old release clears nothing, since that may be only about a value beside this one.
	if newError != "" && newError != oldError {
		c.oldAlsoRefused = oldError != ""
		f.suspects = append(f.suspects, c)
	}

	if oldError == "" && newError == "" {
		f.recordAccepted(c)
		return
	}

	if oldError != "" && f.firstOldError == "" {
		f.firstOldError = oldError
		f.queue = append(f.queue, f.parseCandidates(fromOtherCase, choiceInOtherCase(oldError, newError)...)...)
	}

	hasNothingToLearn := oldError == newError && f.hasTwoValues()
	if !hasNothingToLearn {
		f.queueSuggestedValues(c, oldError, newError)
	}
}

// recordAccepted keeps a value that both releases accept, if it is ordinary and the leaf does not have two yet.
func (f *field) recordAccepted(c candidate) {
	if !c.isOrdinary() || f.hasTwoValues() {
		return
	}

	if len(f.accepted) == 0 && c.origin != fromExamples {
		f.hasRealValue = true
	}
	f.accepted = append(f.accepted, c.value)

	if c.pairedExample != "" {
		f.queue = slices.Concat(f.parseCandidates(fromExamples, c.pairedExample), f.queue)
	}
}

// queueSuggestedValues adds the candidates that the errors for a refused one suggest.
// Those that may show a change go to the queue, and those that may just be valid to the fallbacks.
func (f *field) queueSuggestedValues(refused candidate, oldError, newError string) {
	if refused.origin != fromNewLimit {
		aroundLimits := f.valuesAround(newLimits(oldError, newError))
		f.queue = append(f.queue, candidatesOf(fromNewLimit, aroundLimits)...)
	}

	oldOffers := f.valuesOfferedIn(oldError)
	newOffers := f.valuesOfferedIn(newError)
	if newError != "" {
		// A choice or a limit that only the old release names may be one that is gone.
		const maxGone = 8
		gone := firstFew(lists.Without(oldOffers, newOffers), maxGone)
		f.queue = append(f.queue, f.parseCandidates(fromOldError, gone...)...)
	}

	f.fallbacks = append(f.fallbacks, f.parseCandidates(fromOldError, oldOffers...)...)
	f.fallbacks = append(f.fallbacks, f.parseCandidates(fromOtherText, newOffers...)...)
}

// choiceInOtherCase returns one of the choices that both releases' errors list, in a case in which neither lists it,
// such as "fast" for FAST. That shows whether a validator has stopped ignoring case. It returns nothing if there is none.
func choiceInOtherCase(oldError, newError string) []string {
	anyChoice := func(string) bool { return true }
	oldChoices := hook.ChoicesIn(oldError, anyChoice)
	newChoices := hook.ChoicesIn(newError, anyChoice)

	for _, choice := range oldChoices {
		if !hasLetter.MatchString(choice) || !slices.Contains(newChoices, choice) {
			continue
		}
		for _, variant := range []string{strings.ToLower(choice), strings.ToUpper(choice)} {
			if !slices.Contains(oldChoices, variant) && !slices.Contains(newChoices, variant) {
				return []string{variant}
			}
		}
	}
	return nil
}

// hasLetter matches a text that can be written in another case.
var hasLetter = lazyregexp.New(`[A-Za-z]`)
