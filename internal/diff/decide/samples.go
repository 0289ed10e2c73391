package decide

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// sampling is the part of a scalar that serves calculations, whose cases cannot be listed. Unless the scalar has few
// values, it gets samples that are likely to make a difference. They can find a refused object, but prove nothing.
type sampling struct {
	// isCalculated says that some calculation reads the scalar.
	isCalculated bool
	// formatSample is a sample of the scalar's format, if it has one. A variant of its value would not have that format.
	formatSample string
	samples      []ref.Val
	// sampleParts are texts that a string should be tried with, at its start, at its end and inside it.
	sampleParts []string
	// sampleLengths are lengths that a string should be tried at.
	sampleLengths []int
	// peers are the scalars that this one is compared with, and so may have to equal.
	peers []*scalar
}

// sampleTexts has strings that some function of CEL parses, or does not.
var sampleTexts = []string{
	"1", "0", "-1", "A", "a.b", "a/b", "a b", "1s", "0s", "1ms", "1m", "1h", "9999h", "1Gi", "100m", "1%", "1.0.0",
	"192.0.2.1", "192.0.2.0/24", "2001:db8::1", "2001:db8::/32", "https://example.com", "http://example.com", "/",
}

// formatSamples has valid strings for each format that the server checks with more than a pattern.
// A format's dashes do not count.
var formatSamples = map[string][]string{
	"bsonobjectid": {"000000000000000000000001"},
	"byte":         {"YWFh", "YQ==", "+/+/"},
	"cidr":         {"192.0.2.0/24", "2001:db8::/32"},
	"creditcard":   {"4111111111111111"},
	"date":         {"2000-01-01", "2000-01-02"},
	"datetime":     {"2000-01-01T00:00:00Z", "2000-01-02T00:00:00Z", "2000-01-01t00:00:00z"},
	"duration":     {"1s", "0s", "1h", "1.5s", "1us", "1d"},
	"email":        {"a@example.com", "b@example.com"},
	"hexcolor":     {"#000000"},
	"hostname":     {"example.com"},
	"ipv4":         {"192.0.2.1", "192.0.2.2"},
	"ipv6":         {"2001:db8::1", "2001:db8::2"},
	"isbn":         {"0000000000"},
	"isbn10":       {"0000000000"},
	"isbn13":       {"0000000000000"},
	"mac":          {"00:00:5e:00:53:01"},
	"rgbcolor":     {"rgb(0,0,0)"},
	"ssn":          {"000-00-0000"},
	"uri":          {"https://example.com/", "https://example.org/"},
}

// maxSampleLength is the largest constant that is tried as the length of a string.
const maxSampleLength = 1 << 12

// suggest gives an unknown scalar sample values for a calculation that reads it. hints are the constants in that
// calculation: a string may matter as a part of the value, and an integer as its length. inputs are all the scalars in
// the calculation, which this one may have to equal or differ from.
func (s *scalar) suggest(hints []ref.Val, inputs []*scalar) {
	s.areCandidatesCurrent = false // The candidates are chosen anew before the next search.
	s.isCalculated = true          // Only such a scalar gets its samples among them.
	s.peers = lists.Union(s.peers, lists.Without(inputs, []*scalar{s})...)

	for _, hint := range hints {
		s.samples = append(s.samples, samplesNear(hint)...)
		if text, isText := hint.(types.String); isText && text != "" {
			s.sampleParts = lists.Union(s.sampleParts, string(text))
		}
		if length, isInt := hint.(types.Int); isInt && length > 0 && length <= maxSampleLength {
			s.sampleLengths = lists.Union(s.sampleLengths, int(length))
		}
	}
}

// suggestTexts adds some strings to an unknown scalar's samples, which are the values that the search tries as input to
// a CEL function. It marks the scalar's candidates as outdated, so that they are chosen anew before the next search.
func (s *scalar) suggestTexts(texts []string) {
	s.areCandidatesCurrent = false
	for _, text := range texts {
		s.samples = append(s.samples, types.String(text))
	}
}

// samplesNear returns values to try for the input of a calculation that has the constant hint in it, since results tend
// to change near a constant. For 10 they are 10, 11, 9 and 20. The input's type is not known here, so those come as
// integers, doubles and strings, and samplesOf keeps the ones that fit.
func samplesNear(hint ref.Val) []ref.Val {
	switch hint := hint.(type) {
	case types.String:
		return []ref.Val{hint, hint + "a", "a" + hint, "a" + hint + "a", types.String(strings.ToUpper(string(hint)))}
	case types.Int:
		var samples []ref.Val
		for _, n := range []types.Int{hint, hint + 1, hint - 1, hint * 2} {
			samples = append(samples, n, types.Double(n), types.String(strconv.FormatInt(int64(n), 10)))
		}
		return samples
	case types.Double:
		return []ref.Val{hint, hint * 2, hint / 2, types.Int(hint), types.Int(hint) + 1}
	case types.Duration:
		half, double := hint.Duration/2, hint.Duration*2
		return []ref.Val{types.String(hint.String()), types.String(half.String()), types.String(double.String())}
	}
	return nil
}

// samplesOf returns the extra candidates of an unknown scalar that functions read, as in "int(self) > 3". The cases of
// a function cannot be listed, so these are guesses at values that make a difference, unless the scalar is an integer
// with so few values that all can be tried.
func (p *problem) samplesOf(s *scalar) []ref.Val {
	if !s.isCalculated {
		return nil
	}
	if s.fewIntegers != nil {
		return s.fewIntegers
	}

	samples := append(slices.Clone(s.samples), p.samplesWithParts(s)...)
	// Strings that are made to exceed a limit on length lack the format, so a valid sample is padded instead.
	if s.formatSample != "" {
		samples = append(samples, s.lengthenedSamples()...)
	}
	if len(s.peers) > 0 {
		// Peers are the other scalars in the same calculations. To differ from them, this one needs several values of each
		// case: enough for every modelled item of a list, and one more. To equal them, it needs their values.
		for _, value := range p.casesOf(s) {
			samples = append(samples, s.variantsOf(value, p.itemsPerList+1)...)
		}
		for _, peer := range s.peers {
			samples = append(samples, p.casesOf(peer)...)
		}
	}
	return lists.Filter(samples, func(v ref.Val) bool { return slices.Contains(s.sorts, sortOfValue(v)) })
}

// lengthenedSamples returns strings that are likely to have a scalar's format, and are just longer than each number
// that its length is compared with, to show that a new maxLength refuses something. It pads the format's sample with
// "a". That keeps a URI valid and, for one of four lengths in a row, base64 too.
func (s *scalar) lengthenedSamples() []ref.Val {
	const lengthsInARow = 4

	var lengthened []ref.Val
	limits := s.lengthLimits()
	for _, limit := range limits {
		for length := max(limit, len(s.formatSample)) + 1; length <= limit+lengthsInARow; length++ {
			lengthened = append(lengthened, types.String(s.formatSample+strings.Repeat("a", length-len(s.formatSample))))
		}
	}
	return lengthened
}

// samplesWithParts returns sample strings for a scalar that has both patterns and a CEL function that reads it. Each
// contains one of that function's string constants (sampleParts), and together they match and miss the patterns in
// every way that they can. For a field that has to be written as family@version, and a rule that looks for "windows" in
// it, one is "windows@a".
func (p *problem) samplesWithParts(s *scalar) []ref.Val {
	const maxParts, stepsPerPart = 24, 2000

	patterns := s.patterns()
	if len(patterns) == 0 {
		return nil // The plain samples serve.
	}

	var samples []ref.Val
	for _, part := range s.sampleParts[:min(len(s.sampleParts), maxParts)] {
		p.Spend(stepsPerPart)
		quoted := regexp.QuoteMeta(part)
		withPart := append(slices.Clone(patterns), "^"+quoted, quoted) // The part may be at the start, or anywhere.
		// This has a shortest string for each combination of those patterns, with no limits on length.
		examples := p.examplesOf(withPart, nil)
		for _, text := range examples.Texts {
			if strings.Contains(text, part) {
				samples = append(samples, types.String(text))
			}
		}
	}
	return samples
}

// stringsMatching returns a shortest string that a pattern matches, or nothing if none is found. It serves as a sample
// for the input of a function whose result has to match, as in "self.lowerAscii().matches('^a+$')".
func (d *Decider) stringsMatching(pattern string) []ref.Val {
	texts := lists.Map(d.examplesOf([]string{pattern}, nil).Texts, func(text string) ref.Val { return types.String(text) })
	return lists.Filter(texts, matching(pattern).holds)
}

// variantsOf returns up to count other values that pass and fail the same checks of a scalar as the given one, such as
// "b" and "c" for "a". They are needed where several values have to be valid and yet differ, as the items of a set do.
func (s *scalar) variantsOf(value ref.Val, count int) []ref.Val {
	// Many edits change the result of a check, and perhaps all do, so the tries are generous but limited.
	const triesPerVariant, extraTries = 4, 36
	maxTries := triesPerVariant*count + extraTries

	var variants []ref.Val
	isTaken := map[ref.Val]bool{}
	for n := 1; n <= maxTries && len(variants) < count; n++ {
		for _, variant := range editsOf(value, n) {
			isAlike := lists.All(s.checks, func(c check) bool { return c.holds(variant) == c.holds(value) })
			if isAlike && variant != value && !isTaken[variant] {
				isTaken[variant] = true
				variants = append(variants, variant)
				break
			}
		}
	}
	return variants
}

// editsOf returns the nth set of small changes to a value, among which variantsOf looks for one that is still valid. A
// number goes up and down by n. A string gets n, as letters or digits, over its end, over its start or appended: for
// "xyz" and 1 that gives "xyb", "byz", "xyzb", "xy1" and so on.
func editsOf(value ref.Val, n int) []ref.Val {
	switch value := value.(type) {
	case types.Int:
		return []ref.Val{value + types.Int(n), value - types.Int(n)}
	case types.Double:
		return []ref.Val{value + types.Double(n), value - types.Double(n)}
	case types.String:
		var edits []ref.Val
		text := []rune(string(value))
		for _, mark := range []string{inLetters(n), strconv.Itoa(n), strings.ToUpper(inLetters(n))} {
			kept := max(len(text)-len(mark), 0)
			atEnd := string(text[:kept]) + mark
			atStart := mark + string(text[len(text)-kept:])
			edits = append(edits, types.String(atEnd), types.String(atStart), value+types.String(mark))
		}
		return edits
	}
	return nil
}

// inLetters writes a number in base 26 with the digits a to z, so that 1 is "b" and 26 is "ba". It numbers strings
// whose pattern allows no digits.
func inLetters(n int) string {
	const letters = 26
	last := string(rune('a' + n%letters))
	if n < letters {
		return last
	}
	return inLetters(n/letters) + last
}
