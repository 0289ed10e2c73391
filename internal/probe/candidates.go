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
	// skipsExtremes says that the leaf's extremes are not to be queued: they have had their turn, or are to have none.
	skipsExtremes bool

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
	// fromDescriptionOrNewError is named by the leaf's description, or by an error of the new release.
	fromDescriptionOrNewError
	// fromOtherLetterCase is one of the old release's choices, in upper or in lower case.
	fromOtherLetterCase
)

// isFitForPlans reports whether a value that both releases accept is also fit for use in plans. One that was made up to
// test a validator, such as a very long text, is not. Nor is a zero value that came from an error or a description,
// since SDKv2 takes that for no value.
func (c candidate) isFitForPlans() bool {
	switch c.origin {
	case fromSeed, fromExamples:
		return true
	case fromExtremes, fromNewLimit, fromOtherLetterCase:
		return false
	}
	return !isZero(firstItem(c.value))
}

// candidatesOf wraps values as candidates to try for an attribute. origin records where they came from, which decides
// which is reported if several are refused.
func candidatesOf(origin origin, values []cty.Value) []candidate {
	return lists.Map(values, func(value cty.Value) candidate { return candidate{value: value, origin: origin} })
}

// parseCandidates converts texts to the attribute's type, as values to try for it, and skips those that do not convert.
// origin records where the texts came from.
func (f *field) parseCandidates(origin origin, texts ...string) []candidate {
	return candidatesOf(origin, f.parseValues(texts...))
}

// beginSearch queues the first values to try for an attribute: the one from the config file (its seed), if any, and its
// likeliest example. mayBeRefused says that the new release may validate the attribute. Without that, extreme values
// such as an empty text are never tried, since their only use is to be refused.
func (f *field) beginSearch(mayBeRefused bool) {
	f.queue = f.takeExample()
	if f.hasSeed() {
		f.queue = slices.Insert(f.queue, 0, candidate{value: f.seed, origin: fromSeed})
	}
	f.skipsExtremes = !mayBeRefused
}

// takeExample moves on to the attribute's next pair of example values, such as "60s" and "120s". It returns the first
// as a value to try, which carries the second along to be tried if the first is accepted. The list is empty if the
// example does not fit the attribute's type.
func (f *field) takeExample() []candidate {
	pair := f.examples()[f.nextExample]
	f.nextExample++

	candidates := f.parseCandidates(fromExamples, pair[0])
	for i := range candidates {
		candidates[i].pairedExample = pair[1]
	}
	return candidates
}

// nextCandidate returns the next value to try for an attribute, and never the same one twice. If there is none, or the
// attribute has had its share of tries, it marks the search for its values as done and returns false.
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

// takeCandidate removes and returns the next value to try for an attribute, or false if nothing is left. The queue
// comes first, and is always tried in full. The fallbacks serve only to find valid values, so they are skipped once two
// are known. When neither has one to give, they are refilled from the attribute's description, its examples or its
// extreme values.
func (f *field) takeCandidate() (candidate, bool) {
	for {
		if len(f.queue) > 0 {
			c := f.queue[0]
			f.queue = f.queue[1:]
			return c, true
		}
		if len(f.fallbacks) > 0 && !f.hasTwoValidValues() {
			c := f.fallbacks[0]
			f.fallbacks = f.fallbacks[1:]
			return c, true
		}
		hasRefilled := f.refillCandidates()
		if !hasRefilled {
			return candidate{}, false
		}
	}
}

// refillCandidates adds values to try for an attribute from the next unused source, and reports whether there was one.
// While no value is accepted, the sources are the values that its description names, and then each further pair of
// examples. Those become fallbacks, which are tried only until two values are valid. The last source is its extreme
// values, such as an empty text. Those go to the queue, which is tried in full.
func (f *field) refillCandidates() bool {
	needsValue := len(f.accepted) == 0
	switch {
	case needsValue && !f.isDescriptionUsed:
		f.fallbacks = f.parseCandidates(fromDescriptionOrNewError, f.valuesOfferedIn(f.description())...)
		f.isDescriptionUsed = true
	case needsValue && f.nextExample < len(f.examples()):
		f.fallbacks = f.takeExample()
	case !f.skipsExtremes:
		// These come last, so that few samples have an invalid value beside the one that is being tried.
		f.queue = candidatesOf(fromExtremes, f.extremes())
		f.skipsExtremes = true
	default:
		return false
	}
	return true
}

// recordAnswers takes in each release's error for a value that was tried for this attribute. An error is empty if the
// release accepted the value. A value that both accept is kept for use in plans. One for which the new release has an
// error that differs from the old one's is kept as a suspected change, to be confirmed later. Errors may name further
// values to try, which are queued.
func (f *field) recordAnswers(c candidate, oldError, newError string) {
	// The value is a suspect even if the old release gave some other error. Many attributes' values are sent together,
	// so that error may have been caused by one of the others.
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
		// If the errors list choices, one is tried in upper or lower case, to see whether that has begun to matter.
		// Once is enough, since later errors would list the same choices.
		inOtherCase := choiceInOtherLetterCase(oldError, newError)
		f.queue = append(f.queue, f.parseCandidates(fromOtherLetterCase, inOtherCase...)...)
	}

	// Errors are read for signs of a change and for valid values. Equal ones show no change, and two values are enough.
	hasNothingToLearn := oldError == newError && f.hasTwoValidValues()
	if !hasNothingToLearn {
		f.queueSuggestedValues(c, oldError, newError)
	}
}

// recordAccepted keeps a value that both releases accept, for use in plans. Two are enough, since a plan changes the
// attribute from one to the other. An invented example will do, but not an odd value that only tests a validator, such
// as a very long text.
func (f *field) recordAccepted(c candidate) {
	if !c.isFitForPlans() || f.hasTwoValidValues() {
		return
	}

	isFirst := len(f.accepted) == 0
	isExample := c.origin == fromExamples
	if isFirst && !isExample {
		// Users may have this very value, so later steps need not doubt it or vary it, as they do with invented ones.
		f.hasRealValue = true
	}
	f.accepted = append(f.accepted, c.value)

	// An example's twin has the same format, so it is the likeliest second value, and is tried next.
	if c.pairedExample != "" {
		f.queue = slices.Concat(f.parseCandidates(fromExamples, c.pairedExample), f.queue)
	}
}

// queueSuggestedValues reads further values to try from each release's error for a refused one. Values that may show a
// change go to the queue: 31 and 33 if only the new error says "at most 32", or a choice that only the old error lists.
// All values that the errors offer go to the fallbacks, which are tried only until two valid ones are known.
func (f *field) queueSuggestedValues(refused candidate, oldError, newError string) {
	// A value that was itself made from a limit leads to no further ones.
	if refused.origin != fromNewLimit {
		aroundLimits := f.valuesAround(newLimits(oldError, newError))
		f.queue = append(f.queue, candidatesOf(fromNewLimit, aroundLimits)...)
	}

	oldOffers := f.valuesOfferedIn(oldError)
	newOffers := f.valuesOfferedIn(newError)
	if newError != "" {
		// A choice or a limit that only the old error names may be one that is gone. Without a new error there is
		// nothing to compare with. Each try costs a call, and a few are enough to show the change.
		const maxGone = 8
		gone := firstFew(lists.Without(oldOffers, newOffers), maxGone)
		f.queue = append(f.queue, f.parseCandidates(fromOldError, gone...)...)
	}

	f.fallbacks = append(f.fallbacks, f.parseCandidates(fromOldError, oldOffers...)...)
	f.fallbacks = append(f.fallbacks, f.parseCandidates(fromDescriptionOrNewError, newOffers...)...)
}

// choiceInOtherLetterCase returns one of the choices that both releases' errors list, in a case in which neither lists
// it, such as "fast" for FAST. That shows whether a validator has stopped ignoring case. It returns nothing if there is
// none.
func choiceInOtherLetterCase(oldError, newError string) []string {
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
