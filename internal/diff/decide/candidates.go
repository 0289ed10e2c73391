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

// chooseCandidates gives a scalar a candidate for each case that its checks can tell apart, and its samples.
func (p *problem) chooseCandidates(s *scalar) {
	if s.isCurrent || p.IsExhausted() {
		return
	}
	s.isCurrent = true

	s.candidates = p.casesOf(s)
	if s.only == nil {
		s.candidates = append(s.candidates, p.samplesOf(s)...)
	}
	if s.preferred != nil && s.only == nil {
		s.candidates = slices.Insert(s.candidates, 0, s.preferred)
	}
	s.candidates = withoutRepeats(s.candidates)
	p.Spend(len(s.candidates) * len(s.checks))

	if s.costPerItem > 0 {
		p.priceSizes(s)
	} else {
		s.variable.SetOptions(make([]int, len(s.candidates)))
	}
}

// withoutRepeats returns the first of each set of equal values, in their order.
func withoutRepeats(values []ref.Val) []ref.Val {
	groups := lists.Groups(values, func(v ref.Val) any {
		if sortOfValue(v) == otherSort {
			return constant{v}.id() // Such a value may not be comparable.
		}
		return v
	})
	return lists.Map(groups, func(equals []ref.Val) ref.Val { return equals[0] })
}

// priceSizes keeps those candidates of a collection's size that can be one, and makes each cost what its items do.
func (p *problem) priceSizes(s *scalar) {
	s.candidates = lists.Reject(s.candidates, func(size ref.Val) bool {
		return size.(types.Int) < 0 || !p.isProving && size.(types.Int) > maxExampleItems+1
	})
	slices.SortFunc(s.candidates, func(a, b ref.Val) int { return cmp.Compare(a.(types.Int), b.(types.Int)) })

	s.variable.SetOptions(lists.Map(s.candidates, func(size ref.Val) int {
		return int(min(size.(types.Int), maxExampleItems+1)) * s.costPerItem
	}))
}

// casesOf returns values, the plainest first, among which every value of a scalar has one that passes the same checks.
func (p *problem) casesOf(s *scalar) []ref.Val {
	if s.only != nil {
		return slices.Clone(s.only)
	}

	pivots := s.pivots()
	var cases []ref.Val
	for _, sort := range s.sorts {
		switch sort {
		case stringSort:
			cases = append(cases, p.stringCases(s)...)
		case intSort:
			cases = append(cases, intCases(pivots)...)
		case doubleSort:
			cases = append(cases, doubleCases(pivots)...)
		case durationSort:
			cases = append(cases, durationCases(pivots)...)
		case boolSort:
			cases = append(cases, types.False, types.True)
		case otherSort:
			cases = append(cases, types.DefaultTypeAdapter.NativeToValue(map[string]any{}))
		}
	}
	return cases
}

// intCases returns 0, 1, and the integers at and beside each pivot.
func intCases(pivots []ref.Val) []ref.Val {
	numbers := []int64{1, 0}
	for _, pivot := range pivots {
		var nearest int64
		switch pivot := pivot.(type) {
		case types.Int:
			nearest = int64(pivot)
		case types.Double:
			const limit = float64(math.MaxInt64 - 1024) // This is the largest double that fits an int64.
			nearest = int64(max(-limit, min(limit, math.Floor(float64(pivot)))))
			numbers = append(numbers, math.MaxInt64*int64(math.Copysign(1, float64(pivot))))
		default:
			continue
		}
		// At the ends of the range these wrap around, which only adds a case.
		numbers = append(numbers, nearest-1, nearest, nearest+1)
	}

	slices.SortStableFunc(numbers, func(a, b int64) int { return comparePlainness(float64(a), float64(b)) })
	return lists.Map(numbers, func(n int64) ref.Val { return types.Int(n) })
}

// doubleCases returns a fraction, each pivot, and a number in each gap that the pivots leave.
func doubleCases(pivots []ref.Val) []ref.Val {
	edges := []float64{0, 1}
	for _, pivot := range pivots {
		if sortOfValue(pivot).isNumeric() {
			edges = append(edges, asFloat(pivot))
		}
	}
	slices.Sort(edges)

	least, most := edges[0], edges[len(edges)-1]
	numbers := append(slices.Clone(edges), min(least-1, 2*least), max(most+1, 2*most))
	for i := 1; i < len(edges); i++ {
		numbers = append(numbers, edges[i-1]/2+edges[i]/2)
	}
	numbers = lists.Reject(numbers, func(n float64) bool { return math.IsInf(n, 0) })

	slices.SortStableFunc(numbers, comparePlainness)
	return lists.Map(numbers, func(n float64) ref.Val { return types.Double(n) })
}

// asFloat returns an integer or a double as a float64.
func asFloat(number ref.Val) float64 {
	return float64(number.ConvertToType(types.DoubleType).(types.Double))
}

// comparePlainness orders numbers by how well they suit an example: whole before fractional, and then the nearest to 1.
func comparePlainness(a, b float64) int {
	return cmp.Or(
		lists.TrueFirst(a == math.Trunc(a), b == math.Trunc(b)),
		cmp.Compare(math.Abs(a-1), math.Abs(b-1)),
	)
}

// durationCases returns the durations at and beside each pivot.
func durationCases(pivots []ref.Val) []ref.Val {
	cases := []ref.Val{types.Duration{}}
	for _, pivot := range pivots {
		if duration, isDuration := pivot.(types.Duration); isDuration {
			for _, offset := range []time.Duration{-1, 0, 1} {
				cases = append(cases, types.Duration{Duration: duration.Duration + offset})
			}
		}
	}
	return cases
}

// stringCases returns a shortest string for each case that a scalar's patterns, constants and lengths tell apart.
func (p *problem) stringCases(s *scalar) []ref.Val {
	patterns, constants, lengths := s.stringTests()
	found := p.examplesOf(withAnyOf(patterns, constants), append(lengths, s.sampleLengths...))
	texts := slices.Concat(found.Texts, constants)
	if !found.IsComplete {
		p.lacksCases = true
		p.hardPatterns = append(p.hardPatterns, patterns...)
		texts = append(texts, sampleTexts...)
	}

	// The empty string is the shortest, but where no pattern is in question it makes an example that looks like a mistake.
	if len(patterns) == 0 && len(texts) > 1 {
		texts[0], texts[1] = texts[1], texts[0]
	}
	return lists.Map(texts, func(text string) ref.Val { return types.String(text) })
}

// stringTests returns what a scalar's checks compare a string with.
func (s *scalar) stringTests() (patterns, constants []string, lengths []int) {
	lengths = []int{0}
	for _, pivot := range s.pivots() {
		if text, isText := pivot.(types.String); isText {
			constants = append(constants, string(text))
		}
	}
	for _, c := range s.checks {
		switch {
		case c.pattern != "":
			patterns = append(patterns, c.pattern)
		case c.lengthPivot != nil:
			lengths = append(lengths, int(asFloat(c.lengthPivot)))
		}
	}
	return patterns, constants, lengths
}

// withAnyOf returns some patterns and one more, which matches just the given strings. Each of those is a case by itself,
// and that pattern makes the examples include strings that are none of them.
func withAnyOf(patterns, constants []string) []string {
	if len(constants) == 0 {
		return patterns
	}
	anyConstant := strings.Join(lists.Map(constants, regexp.QuoteMeta), "|")
	return append(slices.Clone(patterns), "^(?:"+anyConstant+")$")
}

// examplesOf returns the automata's examples for some patterns and limits on length, and remembers them.
func (d *Decider) examplesOf(patterns []string, lengths []int) automata.Examples {
	key := fmt.Sprintf("%q %d", patterns, lengths)
	examples, isKnown := d.examples[key]
	if !isKnown {
		examples = automata.ExamplesOf(patterns, lengths)
		d.examples[key] = examples
	}
	return examples
}
