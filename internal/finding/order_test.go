package finding

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

func TestSortKeepsTheOrderOfEquals(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var findings []Finding
		for i, subject := range rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c", "d"})).Draw(t, "subjects") {
			findings = append(findings, Finding{Place: Place{Subject: schema.Key{Name: subject}}, Cause: fmt.Sprint(i)})
		}
		want := slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int { return compare(&a, &b) })

		Sort(findings)
		if !slices.EqualFunc(findings, want, func(a, b Finding) bool { return a.Cause == b.Cause }) {
			t.Fatalf("got %v, want %v", findings, want)
		}
	})
}
