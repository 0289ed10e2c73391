package decide

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/automata"
)

// The largest string and list that an example may hold. A limit beyond these gets a stand-in.
const (
	maxExampleLength = 1 << 16
	maxExampleItems  = 1 << 12
)

// chooseCandidates sets the values that the search may give an unknown scalar, unless they are up to date. There is one
// for each case that its checks can tell apart. If a CEL function such as duration() reads the scalar, its cases cannot
// be listed, so likely sample values are added. A scalar whose values are all listed, such as an enum, gets just those.
func (p *problem) chooseCandidates(s *scalar) {
	if s.areCandidatesCurrent || p.IsExhausted() {
		return
	}
	s.areCandidatesCurrent = true

	s.candidates = p.casesOf(s)
	if s.listedValues == nil {
		s.candidates = append(s.candidates, p.samplesOf(s)...)
	}
	// The search tries the first candidate first, so a value that reads well, such as the name "example", goes there.
	if s.preferred != nil && s.listedValues == nil {
		s.candidates = slices.Insert(s.candidates, 0, s.preferred)
	}
	s.candidates = withoutRepeats(s.candidates)
	p.Spend(len(s.candidates) * len(s.checks))

	// The solver knows a candidate only by its index and its cost. Only sizes cost something, to keep examples short.
	isCollectionSize := s.costPerItem > 0
	if isCollectionSize {
		p.setSizeOptions(s)
	} else {
		noCosts := make([]int, len(s.candidates))
		s.variable.SetOptions(noCosts)
	}
}

// withoutRepeats returns the first of each set of equal values, in their order.
func withoutRepeats(values []ref.Val) []ref.Val {
	groups := lists.Groups(values, func(v ref.Val) any {
		if sortOfValue(v) == noScalarSort {
			return constant{v}.id() // Such a value may not be comparable.
		}
		return v
	})
	return lists.Map(groups, func(equals []ref.Val) ref.Val { return equals[0] })
}

// setSizeOptions prepares the candidates for the size of a list or a map. It drops the negative ones and, outside a
// proof, those too large to write out. It sorts the rest, and makes each cost what that many items do, so that the
// search prefers short lists.
func (p *problem) setSizeOptions(s *scalar) {
	// It takes one more item to exceed a limit of maxExampleItems.
	const largest = maxExampleItems + 1

	s.candidates = lists.Reject(s.candidates, func(size ref.Val) bool {
		return size.(types.Int) < 0 || !p.isProving && size.(types.Int) > largest
	})
	slices.SortFunc(s.candidates, func(a, b ref.Val) int { return cmp.Compare(a.(types.Int), b.(types.Int)) })

	costs := make([]int, len(s.candidates))
	for i, size := range s.candidates {
		items := min(size.(types.Int), largest) // The cap keeps a proof's huge sizes from overflowing.
		costs[i] = int(items) * s.costPerItem
	}
	s.variable.SetOptions(costs)
}

// casesOf returns a few values that stand for all that an unknown scalar can have: any other value passes the same
// checks as one of them. For an integer with the check "self > 5" they are 1, 0, 4, 5 and 6. Those that read best in an
// example come first.
func (p *problem) casesOf(s *scalar) []ref.Val {
	if s.listedValues != nil {
		return slices.Clone(s.listedValues)
	}

	operands := s.operands()
	var cases []ref.Val
	for _, sort := range s.sorts {
		switch sort {
		case stringSort:
			cases = append(cases, p.stringCases(s)...)
		case intSort:
			cases = append(cases, intCases(operands)...)
		case doubleSort:
			cases = append(cases, doubleCases(operands)...)
		case durationSort:
			cases = append(cases, durationCases(operands)...)
		case boolSort:
			cases = append(cases, types.False, types.True)
		case noScalarSort:
			// A field that takes any JSON may hold an object or a list too. No check looks inside those, so {} stands for
			// all.
			cases = append(cases, types.DefaultTypeAdapter.NativeToValue(map[string]any{}))
		}
	}
	return cases
}

// intCases returns the integers to try for a value that is compared with some constants: 0, 1, and those at and beside
// each constant. For "self > 5" they are 1, 0, 4, 5 and 6, with the best for an example first.
func intCases(operands []ref.Val) []ref.Val {
	numbers := []int64{1, 0}
	for _, operand := range operands {
		var nearest int64
		switch operand := operand.(type) {
		case types.Int:
			nearest = int64(operand)
		case types.Double:
			const limit = float64(math.MaxInt64 - 1024) // This is the largest double that fits an int64.
			nearest = int64(max(-limit, min(limit, math.Floor(float64(operand)))))

			// Large doubles are more than 1 apart, so the far end of the range is tried too, to get beyond the constant.
			sign := int64(math.Copysign(1, float64(operand)))
			numbers = append(numbers, sign*math.MaxInt64)
		default:
			continue
		}
		// At the ends of the range these wrap around, which only adds a case.
		numbers = append(numbers, nearest-1, nearest, nearest+1)
	}

	slices.SortStableFunc(numbers, func(a, b int64) int { return compareAsExamples(float64(a), float64(b)) })
	return lists.Map(numbers, func(n int64) ref.Val { return types.Int(n) })
}

// doubleCases returns the doubles to try for a value that is compared with some constants: 0, 1 and each constant, a
// number between each two of those, and one beyond each end. For "self > 5.0" they are 1, 0, -1, 3, 5, 10 and 0.5, with
// the best for an example first.
func doubleCases(operands []ref.Val) []ref.Val {
	edges := []float64{0, 1}
	for _, operand := range operands {
		if sortOfValue(operand).isNumeric() {
			edges = append(edges, asFloat(operand))
		}
	}
	slices.Sort(edges)

	least, most := edges[0], edges[len(edges)-1]
	// Adding 1 does not change a huge double, and doubling does not change 0, so each end takes whichever goes further.
	below, above := min(least-1, 2*least), max(most+1, 2*most)
	numbers := append(slices.Clone(edges), below, above)
	for i := 1; i < len(edges); i++ {
		midpoint := edges[i-1]/2 + edges[i]/2 // Halving first keeps the sum from overflowing.
		numbers = append(numbers, midpoint)
	}
	numbers = lists.Reject(numbers, func(n float64) bool { return math.IsInf(n, 0) })

	slices.SortStableFunc(numbers, compareAsExamples)
	return lists.Map(numbers, func(n float64) ref.Val { return types.Double(n) })
}

// asFloat returns an integer or a double as a float64.
func asFloat(number ref.Val) float64 {
	return float64(number.ConvertToType(types.DoubleType).(types.Double))
}

// compareAsExamples orders numbers by how well they suit an example: whole before fractional, and then the nearest to
// 1.
func compareAsExamples(a, b float64) int {
	return cmp.Or(
		lists.TrueFirst(a == math.Trunc(a), b == math.Trunc(b)),
		cmp.Compare(math.Abs(a-1), math.Abs(b-1)),
	)
}

// durationCases returns the durations to try for a value that is compared with some constants: zero, each constant, and
// a nanosecond less and more than each. Any other duration compares as one of those does.
func durationCases(operands []ref.Val) []ref.Val {
	cases := []ref.Val{types.Duration{}}
	for _, operand := range operands {
		if duration, isDuration := operand.(types.Duration); isDuration {
			for _, offset := range []time.Duration{-1, 0, 1} {
				cases = append(cases, types.Duration{Duration: duration.Duration + offset})
			}
		}
	}
	return cases
}

// stringCases returns the strings to try for an unknown scalar: a shortest one for each case that its patterns, its
// limits on length and the constants that it is compared with tell apart. If there are too many cases to list, it adds
// some fixed samples to those that it found, and records that this attempt cannot prove anything.
func (p *problem) stringCases(s *scalar) []ref.Val {
	patterns, constants, lengths := s.patterns(), s.stringConstants(), s.lengthLimits()
	lengths = append(lengths, s.sampleLengths...) // These are lengths that may matter to a function which reads the string.
	// One more pattern matches just the constants, so that some example is none of them.
	allPatterns := withPatternForConstants(patterns, constants)
	found := p.examplesOf(allPatterns, lengths)
	texts := slices.Concat(found.Texts, constants)
	if !found.IsComplete {
		p.lacksCases = true
		// The proof is then tried again from the start, with a stand-in for each of these patterns.
		p.hardPatterns = append(p.hardPatterns, patterns...)
		texts = append(texts, sampleTexts...)
	}

	// The texts come shortest first, so the first is "". Where no pattern is in question, that makes an example which
	// looks like a mistake, so it goes second.
	if len(patterns) == 0 && len(texts) > 1 {
		texts[0], texts[1] = texts[1], texts[0]
	}
	return lists.Map(texts, func(text string) ref.Val { return types.String(text) })
}

// patterns returns the regular expressions that a scalar's checks match it against.
func (s *scalar) patterns() []string {
	var patterns []string
	for _, c := range s.checks {
		if c.pattern != "" {
			patterns = append(patterns, c.pattern)
		}
	}
	return patterns
}

// stringConstants returns the strings that a scalar's checks compare it with: "ab" for "self != 'ab'".
func (s *scalar) stringConstants() []string {
	var constants []string
	for _, operand := range s.operands() {
		if text, isText := operand.(types.String); isText {
			constants = append(constants, string(text))
		}
	}
	return constants
}

// lengthLimits returns the numbers that a scalar's checks compare its length with: 9 for "size(self) < 9". They always
// include 0, so that the empty string is a case apart from the others.
func (s *scalar) lengthLimits() []int {
	lengths := []int{0}
	for _, c := range s.checks {
		if c.lengthOperand != nil {
			lengths = append(lengths, int(asFloat(c.lengthOperand)))
		}
	}
	return lengths
}

// withPatternForConstants returns the patterns and one more, which matches exactly the given constants: ^(?:a|b)$ for
// "a" and "b". The examples that package automata finds for them then include strings that are none of the constants,
// which "self != 'a'" needs.
func withPatternForConstants(patterns, constants []string) []string {
	if len(constants) == 0 {
		return patterns
	}
	anyConstant := strings.Join(lists.Map(constants, regexp.QuoteMeta), "|")
	return append(slices.Clone(patterns), "^(?:"+anyConstant+")$")
}

// examplesOf returns a shortest string for each case that some patterns and limits on length tell apart. It caches
// them, since they are slow to work out and many questions share the same patterns.
func (d *Decider) examplesOf(patterns []string, lengths []int) automata.Examples {
	key := fmt.Sprintf("%q %d", patterns, lengths)
	examples, isKnown := d.examples[key]
	if !isKnown {
		examples = automata.ExamplesOf(patterns, lengths)
		d.examples[key] = examples
	}
	return examples
}
