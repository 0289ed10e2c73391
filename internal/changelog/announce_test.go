package changelog

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
)

func TestOnlyWhatMaintainersWroteIsAnAnnouncement(t *testing.T) {
	findings := []finding.Finding{removalOf("acme_old")}

	const removal = "- Resource `acme_old` was removed. "
	for remedy, want := range map[string]int{
		"Remove it from your configuration and your state before upgrading.": 0,
		// Release 4b29acb gave the users of every format this advice.
		"Remove it from your code and your state before upgrading.": 0,
		"Ask us to move your data first.":                           1,
	} {
		section := "### Breaking changes\n\n" + removal + remedy + "\n"
		if got := (Release{}).Announcements([]string{section}, findings); len(got) != want {
			t.Errorf("%s: got %+v", remedy, got)
		}
	}
}
