package policy

import (
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// BumpFor returns the smallest version bump that a finding needs in a project at 1.0 or later: major for a breaking
// change, and otherwise minor. A patch is enough for a waived finding, and for a safe one whose rule is marked
// FitsPatch. It is also enough for what Kubernetes changed in a type that a CRD embeds, since patch releases update
// their libraries too, and for a restriction that is proved to refuse nothing, since users gain nothing by it either.
func BumpFor(f *finding.Finding) versioning.Bump {
	switch {
	case f.IsWaived(), f.Severity == finding.Safe && f.Rule.Is(finding.FitsPatch):
		return versioning.BumpPatch
	case f.Severity == finding.Breaking:
		return versioning.BumpMajor
	case f.IsUpstream(), f.Proof.Result == finding.ProvedSafe && f.IsBreakingByRule():
		return versioning.BumpPatch
	}
	return versioning.BumpMinor
}

// Needs returns the smallest version bump that is enough for all the findings since the previous release. allowed is
// the largest bump that the release may have. It matters because the config's release.patchAdditions lets safe changes
// pass in a release that has to be a patch.
func Needs(cfg config.Config, findings []finding.Finding, previous versioning.Tag, allowed versioning.Bump) versioning.Bump {
	needed := versioning.BumpNone
	for i := range findings {
		needed = versioning.Larger(needed, neededBy(cfg, &findings[i], previous, allowed))
	}
	return needed
}

// neededBy returns the smallest version bump that one finding needs after the previous release. Before 1.0, a breaking
// change needs only a minor bump. allowed is the largest bump that the release may have: if that is a patch, the
// config's release.patchAdditions lets safe changes, such as a new field, count as a patch too.
func neededBy(cfg config.Config, f *finding.Finding, previous versioning.Tag, allowed versioning.Bump) versioning.Bump {
	switch {
	case f.IsOpenDefect():
		// A defect must be fixed or waived before the release ships, and neither needs more than a patch.
		return versioning.BumpPatch
	case f.Severity == finding.Safe && cfg.Release.PatchAdditions && allowed == versioning.BumpPatch:
		return versioning.BumpPatch
	}
	return BumpFor(f).From(previous.Version)
}
