package diff_test

import (
	"flag"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

var (
	oldCRDs = flag.String("old", "", "the file or folder with the old CRDs for BenchmarkDeciding")
	newCRDs = flag.String("new", "", "the file or folder with the new CRDs for BenchmarkDeciding")
)

// BenchmarkDeciding times what deciding adds to a comparison of CRDs, and nothing else of it.
func BenchmarkDeciding(b *testing.B) {
	if *oldCRDs == "" || *newCRDs == "" {
		b.Skip("give the two releases as -old and -new")
	}
	load := func(path string) *schema.Schema {
		crds, err := compare.LoadAll(b.Context(), &source.Reader{}, []string{path})
		if err != nil {
			b.Fatal(err)
		}
		return crds
	}
	before, after := load(*oldCRDs), load(*newCRDs)

	for b.Loop() {
		// Deciding uses up the drafts, so each round needs new ones.
		b.StopTimer()
		decide := diff.WalkCRDs(before, after)
		b.StartTimer()
		decide()
	}
}
