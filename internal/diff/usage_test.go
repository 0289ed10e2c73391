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

// drawnTypes is a made-up schema, reduced to what a usageGraph needs to know of its types.
type drawnTypes struct {
	keys        []schema.Key
	parents     map[schema.Key][]schema.Key
	directUsers map[schema.Key][]string
}

// drawTypes draws a few types that refer to one another at random, and so often in cycles. Some have a user of their own.
func drawTypes(t *rapid.T) drawnTypes {
	types := drawnTypes{parents: map[schema.Key][]schema.Key{}, directUsers: map[schema.Key][]string{}}
	for number := range rapid.IntRange(1, 9).Draw(t, "types") {
		types.keys = append(types.keys, schema.TypeKey(fmt.Sprint(number)))
	}

	user := rapid.SampledFrom([]string{"A", "B", "C", "D", "E"})
	for _, key := range types.keys {
		types.parents[key] = rapid.SliceOfN(rapid.SampledFrom(types.keys), 0, 2).Draw(t, "parents")
		types.directUsers[key] = rapid.SliceOfN(user, 0, 1).Draw(t, "users")
	}
	return types
}

// usersBySearch lists, in order, the users of a type and of all its ancestors. It is the slow and plain way to find them.
func (d drawnTypes) usersBySearch(key schema.Key) []string {
	var users []string
	found := []schema.Key{key}
	for i := 0; i < len(found); i++ {
		users = append(users, d.directUsers[found[i]]...)
		found = lists.Union(found, d.parents[found[i]]...)
	}
	return sortAndCompact(users)
}

// Grouping types into components, and sharing the answers for some of them, must not change who uses each.
func TestTheGraphFindsTheUsersThatASearchDoes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		types := drawTypes(t)
		wanted := rapid.SliceOf(rapid.SampledFrom(types.keys)).Draw(t, "wanted")

		parentsOf := func(key schema.Key) []schema.Key { return types.parents[key] }
		directUsage := func(_ *walker, key schema.Key) usage { return usage{users: types.directUsers[key]} }
		graph := newUsageGraph(wanted, parentsOf, directUsage)

		for _, key := range wanted {
			got := graph.usageOf(nil, key).users
			want := types.usersBySearch(key)
			if !slices.Equal(got, want) {
				t.Fatalf("%s is used by %v, want %v", key.Name, got, want)
			}
		}
	})
}
