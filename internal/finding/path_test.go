package finding

import (
	"slices"
	"testing"
)

func TestADotInANameStartsNoField(t *testing.T) {
	path := PathOf("labels", "app.kubernetes.io/name")

	if got := path.Names(); !slices.Equal(got, []string{"labels", "app.kubernetes.io/name"}) {
		t.Errorf("the names are %q", got)
	}
	if got := path.Leaf(); got != "app.kubernetes.io/name" {
		t.Errorf("the leaf is %q", got)
	}
	if got := path.Parent(); got != PathOf("labels") {
		t.Errorf("the parent is %q", got)
	}
	if got := path.String(); got != "labels.app.kubernetes.io/name" {
		t.Errorf("the path is written as %q", got)
	}
	if path.IsWithin(PathOf("labels", "app")) {
		t.Error("the path is within a field whose name only begins its own")
	}
}

func TestAPathIsWithinItselfAndItsParents(t *testing.T) {
	path := PathOf("spec", "ports", "name")
	for _, outer := range []Path{{}, PathOf("spec"), PathOf("spec", "ports"), path} {
		if !path.IsWithin(outer) {
			t.Errorf("%s is not within %q", path, outer)
		}
	}
	for _, other := range []Path{PathOf("spe"), PathOf("ports"), path.Child("first")} {
		if path.IsWithin(other) {
			t.Errorf("%s is within %q", path, other)
		}
	}
}
