package edit

import (
	"testing"

	"github.com/Masterminds/semver/v3"
)

func TestOnlyAWholeSecondVersionIsNamed(t *testing.T) {
	for heading, want := range map[string]bool{
		"## v1.2.0/v0.8.1":              true,
		"## v1.2.0/0.8.1 (2026-01-02)":  true,
		"## v1.2.0/v0.8.10":             false,
		"## v1.2.0/v0.8.1-rc.1":         false,
		"## v1.2.0 (follows the 0.8.1)": false,
	} {
		section := Section{Heading: heading, Version: semver.MustParse("1.2.0")}
		if got := section.AlsoNames("0.8.1"); got != want {
			t.Errorf("%s: got %t, want %t", heading, got, want)
		}
	}
}
