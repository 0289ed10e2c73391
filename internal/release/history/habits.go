package history

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Habits counts how often the reviewed releases took the liberties that a config can allow. Kubernetes' own changes to
// embedded types do not count, since the maintainers did not choose them, and neither do defects.
type Habits struct {
	// PatchAdditions counts, among the patch releases, those with a safe change that needs a minor one.
	PatchAdditions Tally
	// AlphaBreaks and StatusBreaks count, among the releases that changed an alpha version or a status and whose version
	// allows no break, those that broke it. A break in the status of an alpha version counts only as one in a status.
	AlphaBreaks, StatusBreaks Tally

	// countedBreaks holds the causes that were counted, so that a break which is released on several lines counts once.
	countedBreaks map[string]bool
}

// Tally is how many releases did something, of those that could have.
type Tally struct{ Did, Of int }

// add counts one more release that had the chance to do what the tally is about, such as a patch release in the tally
// of patches that added to a schema. did says whether it did so.
func (t *Tally) add(did bool) {
	t.Of++
	if did {
		t.Did++
	}
}

// add records whether one release added to a schema although it was a patch, and whether it broke a CRD's status or an
// alpha version although its number allows no break. "schemadiff init" learns a release policy from these counts.
// findings are the changes since the previous release, with the config applied.
func (h *Habits) add(previous, release versioning.Tag, findings []finding.Finding) {
	if !previous.Exists() || !release.Exists() {
		return
	}
	// The maintainers did not choose Kubernetes' own changes, nor their defects, so those show no habit.
	chosen := lists.Reject(findings, func(f finding.Finding) bool { return f.IsUpstream() || f.IsDefect() })

	if versioning.Step(previous.Version, release.Version) == versioning.BumpPatch {
		isAddition := func(f *finding.Finding) bool {
			return f.Severity == finding.Safe && policy.BumpFor(f) == versioning.BumpMinor
		}
		h.PatchAdditions.add(finding.Any(chosen, isAddition))
	}
	if !versioning.AllowsBreakingChanges(previous.Version, release.Version) {
		inStatus := lists.Filter(chosen, func(f finding.Finding) bool { return f.Status })
		inAlpha := lists.Filter(chosen, func(f finding.Finding) bool { return f.Alpha && !f.Status })
		h.addBreaks(&h.StatusBreaks, inStatus)
		h.addBreaks(&h.AlphaBreaks, inAlpha)
	}
}

// addBreaks records in a tally whether a release broke one part of the CRDs: their status, or their alpha versions.
// findings are the release's changes to that part, and a release with none is not counted. A break that was counted for
// another release is not counted again, since one edit may be released on several lines.
func (h *Habits) addBreaks(tally *Tally, findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	if h.countedBreaks == nil {
		h.countedBreaks = map[string]bool{}
	}

	hasNewBreak := false
	for _, f := range findings {
		if f.Severity == finding.Breaking && !h.countedBreaks[f.Cause] {
			h.countedBreaks[f.Cause] = true
			hasNewBreak = true
		}
	}
	tally.add(hasNewBreak)
}
