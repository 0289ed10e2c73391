package diff

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// outlineWith makes the outline of a subject whose name has a stem, and whose fields have these names.
func outlineWith(stem string, fieldNames ...string) *outline {
	o := &outline{stem: stem}
	for _, name := range fieldNames {
		o.fields = append(o.fields, &schema.Field{Name: name})
	}
	return o
}

// drawOutlines draws a few subjects. Their stems and fields come from short lists, so that they often have some in common.
func drawOutlines(t *rapid.T, label string) []*outline {
	stem := rapid.SampledFrom([]string{"queu", "topic"})
	fieldName := rapid.SampledFrom([]string{"name", "rule", "rules", "size", "tags", "zone", "mode", "port"})
	subject := rapid.Custom(func(t *rapid.T) *outline {
		return outlineWith(stem.Draw(t, "stem"), rapid.SliceOfN(fieldName, 0, 7).Draw(t, "fields")...)
	})
	return rapid.SliceOfN(subject, 1, 8).Draw(t, label)
}

// The index may skip fields to save time, but it has to find the same matches as a test of every pair, from either side.
func TestTheIndexOffersEverySubjectThatOverlaps(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		removed := drawOutlines(t, "removed")
		added := drawOutlines(t, "added")
		m := matchByStem(removed, added)

		for _, before := range removed {
			for _, after := range added {
				want := before.stem == after.stem && fieldsOverlap(before.fields, after.fields)

				matches := m.matches(before, after)
				foundFromOld := matches && slices.Contains(slices.Collect(m.addedCandidates(before)), after)
				foundFromNew := matches && slices.Contains(slices.Collect(m.removedCandidates(after)), before)
				if foundFromOld != want || foundFromNew != want {
					t.Fatalf("%v and %v: matched from the old side %t and from the new %t, want %t",
						countStems(before.fields), countStems(after.fields), foundFromOld, foundFromNew, want)
				}
			}
		}
	})
}

// If a field that every subject has made each a candidate for all the others, finding renames would be quadratic.
func TestAFieldThatAllSubjectsHaveOffersNone(t *testing.T) {
	numbered := func(number int) *outline {
		return outlineWith("queu", "size", fmt.Sprint("a", number), fmt.Sprint("b", number))
	}
	var subjects []*outline
	for number := range 100 {
		subjects = append(subjects, numbered(number))
	}

	offered := lists.WithoutRepeats(slices.Collect(newOverlapIndex(subjects).candidates(numbered(7))))
	if !slices.Equal(offered, subjects[7:8]) {
		t.Errorf("%d subjects were offered, want only the one with the same fields", len(offered))
	}
}
