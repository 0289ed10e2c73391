package diff

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// WalkCRDs compares two sets of CRDs as far as their drafts. It returns the function that decides those, for a benchmark to time.
func WalkCRDs(before, after *schema.Schema) (decide func()) {
	c := newComparison(before, after)
	var walkers []*walker
	for _, outcome := range lists.MapInParallel(c.pairCRDs(), c.compareCRD) {
		walkers = append(walkers, outcome.walkers...)
	}

	return func() {
		lists.MapInParallel(walkers, func(w *walker) *walker {
			w.decideDrafts()
			return w
		})
	}
}
