package k8sversions

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

func TestSupportedList(t *testing.T) {
	want := "- 1.36 (end of life 2027-06-28)\n- 1.35 (end of life 2027-02-28)\n- 1.34 (end of life 2026-10-27)\n"
	if got := SupportedList(kuberelease.Between(34, 36)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := SupportedList(kuberelease.Only(99)); got != "- 1.99\n" {
		t.Errorf("a release without dates is listed as %q", got)
	}
	if got := SupportedList(Latest(DefaultSupported)); strings.Count(got, "end of life") != DefaultSupported {
		t.Errorf("the default list is\n%s", got)
	}
}

func TestCalendarReachesTheNewestSpec(t *testing.T) {
	if newest := Embedded().Newest(); Latest(1).First() < newest {
		t.Errorf("add the dates of %s to calendar.go", newest)
	}
}
