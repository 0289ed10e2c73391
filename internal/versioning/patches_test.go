package versioning

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func TestABaseThatIsBehindLaterReleases(t *testing.T) {
	repo := tagged(gittest.New(t), "v1.0.0", "v1.0.1", "v1.1.0")
	releases, err := History{Repo: git.Repo{Dir: repo.Dir}}.Releases(t.Context(), "", true)
	if err != nil {
		t.Fatal(err)
	}

	query := Query{Head: releases.All[0].Commit, HeadName: "v1.0.0"}
	for proposed, warnings := range map[string]int{releases.All[1].Commit: 1, releases.All[2].Commit: 0} {
		query.Proposed = proposed
		baseline, err := releases.Before(t.Context(), query)
		if err != nil || len(baseline.Warnings) != warnings {
			t.Errorf("got %q and %v, want %d warnings", baseline.Warnings, err, warnings)
		}
	}
}
