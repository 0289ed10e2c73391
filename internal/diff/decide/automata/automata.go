// Package automata lists the cases that some regular expressions and limits on length can tell apart, with a shortest
// string for each. Whatever holds for those few strings holds for all, so trying them is a proof.
package automata

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
)

// maxSteps bounds each of the two stages of the work. An automaton can be exponentially larger than its patterns.
const maxSteps = 1_000_000

// Examples are strings, the shortest first, that differ in which patterns they match or in their lengths.
type Examples struct {
	Texts []string
	// IsComplete says that every string has a like one among them: one that the same patterns match, and whose length is
	// below, at or above each of the limits as its own is. It is false if there were too many cases to go through.
	IsComplete bool
}

// ExamplesOf returns a shortest string for each case that some patterns and limits on length tell apart. A case is a
// set of patterns that match, together with a length below, at or above each limit. As in Kubernetes, patterns are RE2
// and are not anchored, and lengths are counted in characters. There are no examples if a pattern is not valid.
//
// The pattern ^a+$ and the limit 2 give a string that matches and one that does not for each range of lengths: "a" and
// "" below 2, "aa" and "ab" at 2, and "aaa" and "aab" above it.
func ExamplesOf(patterns []string, limits []int) Examples {
	programs := make([]*syntax.Prog, len(patterns))
	for i, pattern := range patterns {
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return Examples{}
		}
		programs[i], err = syntax.Compile(parsed.Simplify())
		if err != nil {
			return Examples{}
		}
	}
	automaton, isComplete := newProduct(programs)

	// Each stretch of lengths that the limits treat alike is searched by itself.
	starts := []int{0}
	for _, limit := range limits {
		starts = append(starts, max(limit, 0), max(limit+1, 0))
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)

	search := newLengthSearch(automaton, starts[len(starts)-1])
	examples := Examples{IsComplete: isComplete}
	for i, start := range starts {
		if !search.hasReachedLength(start) {
			// The search ran out of steps before it came to texts this long.
			examples.IsComplete = false
			break
		}
		// A shortest path visits no state twice, so longer texts than this reach nothing new.
		end := start + len(automaton.states)
		if i+1 < len(starts) {
			end = min(end, starts[i+1])
		}
		examples.Texts = append(examples.Texts, search.examplesBetween(start, end)...)
	}
	return examples
}

// arrival is a state that a text of some length reaches, with the way there.
type arrival struct {
	state int
	// from is the position, among the arrivals one character earlier, of the text that character was added to.
	from      int
	character rune
}

// lengthSearch finds texts of given lengths in an automaton.
type lengthSearch struct {
	*product
	// layers has the arrivals for each length from 0 on. There are only so many sets of states, so the layers come to
	// repeat: after the last, they go on with the one at repeatsFrom. That is 0 if no repeat has been seen.
	layers      [][]arrival
	repeatsFrom int
	// matchSets tells, for each state, which patterns match the texts that end in it.
	matchSets []string
}

// newLengthSearch prepares to find texts of given lengths in an automaton. For each length up to maxLength it works out
// a layer: the states that the texts of exactly that length reach. It stops once a layer comes a second time, since all
// later ones then repeat too, which makes a maxLength of 65,536 cheap. It also stops if it takes too many steps.
func newLengthSearch(automaton *product, maxLength int) *lengthSearch {
	search := &lengthSearch{product: automaton, layers: [][]arrival{{{state: 0}}}}
	for _, s := range automaton.states {
		patternsThatMatch := automaton.matchSetOf(s)
		search.matchSets = append(search.matchSets, patternsThatMatch)
	}

	lengthOf := map[string]int{}
	search.steps = 0 // Building the automaton had its own allowance. From here on, extend counts the steps.
	for len(search.layers) <= maxLength && search.steps <= maxSteps {
		previous := search.layers[len(search.layers)-1]
		noneLeftOut := map[int]bool{}
		layer := search.extend(previous, noneLeftOut)
		search.layers = append(search.layers, layer)

		var key []byte
		for _, a := range layer {
			key = binary.AppendUvarint(key, uint64(a.state))
		}
		if earlier, isRepeat := lengthOf[string(key)]; isRepeat {
			// This layer equals the earlier one, so the next equals the one after that.
			search.repeatsFrom = earlier + 1
			break
		}
		lengthOf[string(key)] = len(search.layers) - 1
	}
	return search
}

// hasReachedLength reports whether the search knows which of the automaton's states the texts of a length lead to. It
// does if it got that far before its steps ran out, or if it saw those sets of states (layers) repeat in a cycle, which
// gives all later ones.
func (s *lengthSearch) hasReachedLength(length int) bool {
	hasCycle := s.repeatsFrom > 0 // It stays 0 until a cycle is found.
	return length < len(s.layers) || hasCycle
}

// extend takes the automaton's states that the texts of one length lead to (layer), and returns those that one more
// character leads to. It leaves out the states in isReached, and adds the others to it.
//
// Each state comes with the first way found to it. That makes a readable example, since the alphabet lists the most
// readable characters first, and each layer keeps the order in which its states were found.
func (s *lengthSearch) extend(layer []arrival, isReached map[int]bool) []arrival {
	var extended []arrival
	for position, a := range layer {
		for i, next := range s.states[a.state].next {
			if !isReached[next] {
				isReached[next] = true
				extended = append(extended, arrival{state: next, from: position, character: s.alphabet[i]})
			}
		}
	}
	s.steps += len(layer) * len(s.alphabet)
	return extended
}

// layerAt returns the automaton's states that the texts of exactly one length lead to, each with the way there. Beyond
// the layers that were worked out, they repeat in a cycle from repeatsFrom. The caller has to check hasReachedLength
// first.
func (s *lengthSearch) layerAt(length int) []arrival {
	if length < len(s.layers) {
		return s.layers[length]
	}
	period := len(s.layers) - s.repeatsFrom
	return s.layers[s.repeatsFrom+(length-s.repeatsFrom)%period]
}

// examplesBetween returns a shortest text for each combination of patterns that a text can match, among the texts whose
// length is at least start and less than end. It searches the automaton breadth first, from the states that the texts
// of length start lead to.
func (s *lengthSearch) examplesBetween(start, end int) []string {
	// Past the start, a state is worth visiting only once, since a later visit could lead to nothing shorter.
	isReached := map[int]bool{}
	for _, a := range s.layerAt(start) {
		isReached[a.state] = true
	}

	var examples []string
	hasExample := map[string]bool{}
	further := [][]arrival{s.layerAt(start)}
	for length := start; length < end && len(further[len(further)-1]) > 0; length++ {
		layer := further[len(further)-1]
		for position, a := range layer {
			if matchSet := s.matchSets[a.state]; !hasExample[matchSet] {
				hasExample[matchSet] = true
				examples = append(examples, s.spell(start, further, position))
			}
		}
		further = append(further, s.extend(layer, isReached))
	}
	return examples
}

// spell returns the text that leads to one state of the automaton. A layer lists the states that the texts of one
// length reach, each with its last character and its predecessor's position in the layer before. This follows those
// links back to the empty text.
//
// further has the caller's own layers, for the lengths start, start+1 and so on. Shorter lengths use the search's
// shared layers. The wanted state is at position in the last layer of further.
func (s *lengthSearch) spell(start int, further [][]arrival, position int) string {
	text := make([]rune, start+len(further)-1)
	for length := len(text); length > 0; length-- {
		var layer []arrival
		if length >= start {
			layer = further[length-start]
		} else {
			layer = s.layerAt(length)
		}
		text[length-1] = layer[position].character
		position = layer[position].from
	}
	return string(text)
}
