package changelog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

func TestFold(t *testing.T) {
	// A case has the titles of pull requests 1, 2 and so on, and the notes that they fold into, each with its numbers.
	for _, c := range []struct{ titles, want string }{
		{"Tidy|Add x|Tidy.", "Add x [2]|Tidy [1 3]"},
		{"Add v1 support|Add v2 support", "Add v1 support [1]|Add v2 support [2]"},
		{"Bump a from 1.0 to 1.1|Bump a from 1.1 to 2.0", "Bump a from 1.0 to 2.0 [1 2]"},
		{"Upgrade the SDK to v3.1.0|Upgrade the SDK to v3.2.0", "Upgrade the SDK to v3.2.0 [1 2]"},
		{
			"Update dependency a to v4.3.0 [SECURITY]|Update dependency a to v4.3.1 [SECURITY]",
			"Update dependency a to v4.3.1 [SECURITY] [1 2]",
		},
		{"Update a/b action to v6.0.2|Update a/b action to v7", "Update a/b action to v7 [1 2]"},
		{"Bump a from 1 to 2|Bump b from 1 to 3", "Bump a from 1 to 2 [1]|Bump b from 1 to 3 [2]"},
		{
			"Bump a from 1 to 2|Bump b to 3|Update module c to v4.1",
			"Update 3 dependencies: `a` to 2, `b` to 3 and `c` to v4.1 [1 2 3]",
		},
	} {
		var notes []note.Note
		for i, title := range strings.Split(c.titles, "|") {
			n := note.Title(title, nil)
			n.Numbers = []int{i + 1}
			notes = append(notes, n)
		}

		folded := lists.Map(Fold(notes), func(n note.Note) string { return fmt.Sprint(n.Text, " ", n.Numbers) })
		if got := strings.Join(folded, "|"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.titles, got, c.want)
		}
	}
}
