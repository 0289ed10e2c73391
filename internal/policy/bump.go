package policy

import (
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// BumpFor is the least bump that a finding needs, from 1.0 on. A waived finding needs only a patch.
func BumpFor(f *finding.Finding) versioning.Bump {
	switch {
	case f.IsWaived(), f.Severity == finding.Safe && f.Rule.Is(finding.FitsPatch):
		return versioning.BumpPatch
	case f.Severity == finding.Breaking:
		return versioning.BumpMajor
	}
	return versioning.BumpMinor
}

// Needs is the least bump for findings that follow the previous release, in a release that is allowed a given bump.
func Needs(cfg config.Config, findings []finding.Finding, previous versioning.Tag, allowed versioning.Bump) versioning.Bump {
	needed := versioning.BumpNone
	for i := range findings {
		needed = versioning.Larger(needed, neededBy(cfg, &findings[i], previous, allowed))
	}
	return needed
}

// neededBy is the least bump for one finding. It is less than BumpFor before 1.0, where a minor release may break.
func neededBy(cfg config.Config, f *finding.Finding, previous versioning.Tag, allowed versioning.Bump) versioning.Bump {
	switch {
	case f.IsOpenDefect():
		// A release comes only once its defects are mended or waived, and either fits a patch.
		return versioning.BumpPatch
	case f.Severity == finding.Safe && cfg.Release.PatchAdditions && allowed == versioning.BumpPatch:
		return versioning.BumpPatch
	}
	return BumpFor(f).From(previous.Version)
}
