package diff

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

func drawOutlines(t *rapid.T, label string) []*outline {
	names := rapid.SliceOfN(rapid.SampledFrom([]string{"name", "rule", "rules", "size", "tags", "zone", "mode", "port"}), 0, 7)
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *outline {
		o := &outline{stem: rapid.SampledFrom([]string{"queu", "topic"}).Draw(t, "stem")}
		for _, name := range names.Draw(t, "fields") {
			o.fields = append(o.fields, &schema.Field{Name: name})
		}
		return o
	}), 1, 8).Draw(t, label)
}

func TestTheIndexOffersEveryNamesakeThatOverlaps(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		gone, newcomers := drawOutlines(t, "gone"), drawOutlines(t, "newcomers")
		p := byStem(gone, newcomers)
		for _, before := range gone {
			for _, after := range newcomers {
				want := before.stem == after.stem && overlap(before.fields, after.fields)
				forwards, backwards := slices.Contains(slices.Collect(p.newcomers(before)), after), slices.Contains(slices.Collect(p.gone(after)), before)
				if matches := p.matches(before, after); (forwards && matches) != want || (backwards && matches) != want {
					t.Fatalf("%v and %v: offered forwards %t and backwards %t, want a match: %t", countStems(before.fields), countStems(after.fields), forwards, backwards, want)
				}
			}
		}
	})
}

func TestAFieldThatAllNamesakesHaveOffersNone(t *testing.T) {
	subject := func(own int) *outline {
		return &outline{stem: "queu", fields: []*schema.Field{{Name: "size"}, {Name: fmt.Sprint("a", own)}, {Name: fmt.Sprint("b", own)}}}
	}
	var subjects []*outline
	for i := range 100 {
		subjects = append(subjects, subject(i))
	}
	if offered := slices.Compact(slices.Collect(offerOverlapping(subjects)(subject(7)))); !slices.Equal(offered, subjects[7:8]) {
		t.Errorf("%d subjects were offered, want only the one with the same fields", len(offered))
	}
}

func TestCirclesOfTypesReachWhatASearchDoes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		keys := make([]schema.Key, rapid.IntRange(1, 9).Draw(t, "types"))
		for i := range keys {
			keys[i] = schema.TypeKey(fmt.Sprint(i))
		}
		above, users := map[schema.Key][]schema.Key{}, map[schema.Key][]string{}
		for _, key := range keys {
			above[key] = rapid.SliceOfN(rapid.SampledFrom(keys), 0, 2).Draw(t, "above")
			users[key] = rapid.SliceOfN(rapid.SampledFrom([]string{"A", "B", "C", "D", "E"}), 0, 1).Draw(t, "users")
		}
		asked := rapid.SliceOf(rapid.SampledFrom(keys)).Draw(t, "asked")
		r := newReaches(asked, func(key schema.Key) []schema.Key { return above[key] }, func(_ *walker, key schema.Key) reach { return reach{users: users[key]} })
		for _, key := range asked {
			var want []string
			for found, i := []schema.Key{key}, 0; i < len(found); i++ {
				want = append(want, users[found[i]]...)
				found = append(found, slices.DeleteFunc(slices.Clone(above[found[i]]), func(next schema.Key) bool { return slices.Contains(found, next) })...)
			}
			slices.Sort(want)
			if got := r.of(nil, key).users; !slices.Equal(got, slices.Compact(want)) {
				t.Fatalf("%s is reached by %v, want %v", key.Name, got, want)
			}
		}
	})
}
