package history

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func TestHabitsCountOnlyWhatTheMaintainersChose(t *testing.T) {
	added := finding.Finding{Rule: finding.PropertyAdded, Severity: finding.Safe}
	addedUpstream := added
	addedUpstream.Upstream = "1.31"
	statusBreak := func(cause string) finding.Finding {
		reach := finding.Reach{Status: true, Alpha: true}
		return finding.Finding{Rule: finding.PropertyRemoved, Severity: finding.Breaking, Cause: cause, Reach: reach}
	}

	var habits Habits
	for _, release := range []struct {
		previous, name string
		finding        finding.Finding
	}{
		{"v0.8.0", "v0.9.0", statusBreak("allowed before 1.0")},
		{"v1.0.0", "v1.0.1", added},
		{"v1.0.1", "v1.0.2", addedUpstream},
		{"v1.0.2", "v1.0.3", statusBreak("on two lines")},
		{"v1.0.0", "v1.1.0", statusBreak("on two lines")},
		{"v1.1.0", "v1.2.0", added},
		{"v1.2.0", "v2.0.0", statusBreak("allowed in a major")},
	} {
		previous, _ := versioning.ParseTag(release.previous)
		tag, _ := versioning.ParseTag(release.name)
		habits.add(previous, tag, []finding.Finding{release.finding})
	}

	got := [...]Tally{habits.PatchAdditions, habits.StatusBreaks, habits.AlphaBreaks}
	if want := [...]Tally{{Did: 1, Of: 3}, {Did: 1, Of: 2}, {}}; got != want {
		t.Errorf("the tallies of additions, status and alpha are %v, want %v", got, want)
	}
}
