package automata_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/diff/decide/automata"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

func TestExamplesAreTheShortestOfEachCase(t *testing.T) {
	got := automata.ExamplesOf([]string{"^a+$"}, []int{2})
	want := []string{"", "a", "aa", "ab", "aaa", "aab"}
	if !got.IsComplete || !slices.Equal(got.Texts, want) {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestALongLimitIsReachedByRepeating(t *testing.T) {
	got := automata.ExamplesOf([]string{"^(abc)+$"}, []int{30_000})
	if !got.IsComplete || !slices.Contains(got.Texts, strings.Repeat("abc", 10_001)) {
		t.Errorf("none of the %d examples is the shortest match above the limit", len(got.Texts))
	}
}

func TestPatternsWithTooManyCasesGiveSomeExamples(t *testing.T) {
	got := automata.ExamplesOf([]string{"a[ab]{40}$", "^b"}, nil)
	if got.IsComplete || !slices.Contains(got.Texts, "b") {
		t.Errorf("got %+v, want an incomplete list with b", got)
	}
}

// pattern draws a regular expression that is nested up to a depth.
func pattern(t *rapid.T, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "b", "[ab]", "[^a]", ".", "^", "$", `\b`, `\B`, `\d`, "(?i:k)", "(?m:$)", "é", `\pL`, `\n`}
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	form := rapid.SampledFrom([]string{"%s%s", "%s%s", "(?:%s|%s)", "(?:%s)*%s", "(?:%s){1,3}%s", "%s(?:%s)?"}).Draw(t, "form")
	return fmt.Sprintf(form, pattern(t, depth-1), pattern(t, depth-1))
}

func TestEveryStringHasALikeExampleThatIsNoLonger(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		patterns := []string{pattern(t, 2), pattern(t, 2)}
		limit := rapid.IntRange(0, 6).Draw(t, "limit")
		first, second := regexp.MustCompile(patterns[0]), regexp.MustCompile(patterns[1])
		caseOf := func(text string) string {
			return fmt.Sprint(first.MatchString(text), second.MatchString(text), cmp.Compare(utf8.RuneCountInString(text), limit))
		}

		examples := automata.ExamplesOf(patterns, []int{limit})
		if !examples.IsComplete {
			t.Fatal("the examples are not complete")
		}

		// The last character is the Kelvin sign, which is another case of k.
		texts := rapid.StringOfN(rapid.SampledFrom([]rune("aab1 \né€kK\u212a")), 0, 8, -1)
		for _, text := range rapid.SliceOfN(texts, 50, 50).Draw(t, "texts") {
			at := slices.IndexFunc(examples.Texts, func(example string) bool { return caseOf(example) == caseOf(text) })
			if at < 0 || utf8.RuneCountInString(examples.Texts[at]) > utf8.RuneCountInString(text) {
				t.Fatalf("%q is unlike all of %q, or shorter than its like", text, examples.Texts)
			}
		}
	})
}
