package compare_test

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
)

// kubectl apply copies the manifest into an annotation, and the server limits their sum.
func TestACRDsAnnotationsCountTwiceTowardsItsSize(t *testing.T) {
	crd := func(metadata string) string {
		return strings.Replace(crdtest.YAML("Queue"), "metadata:\n", "metadata:\n  "+metadata+"\n", 1)
	}
	overHalf := strings.Repeat("x", 140_000)
	for key, want := range map[string]int{"annotations": 1, "labels": 0} {
		result, err := compare.Sets(setOf("old", crd("annotations: {note: short}")), setOf("new", crd(key+": {note: "+overHalf+"}")))
		if err != nil {
			t.Fatal(err)
		}
		expectCount(t, named(result, finding.CRDTooLarge), want)
	}
}
