package versioning

import (
	"slices"

	"github.com/Masterminds/semver/v3"
)

// Bump is the part of a version number that has to rise.
type Bump string

// The bumps, smallest first.
const (
	BumpNone  Bump = "none"
	BumpPatch Bump = "patch"
	BumpMinor Bump = "minor"
	BumpMajor Bump = "major"
)

// Bumps lists the bumps, smallest first.
func Bumps() []Bump { return []Bump{BumpNone, BumpPatch, BumpMinor, BumpMajor} }

// Exceeds reports whether b is a larger step than other.
func (b Bump) Exceeds(other Bump) bool {
	return slices.Index(Bumps(), b) > slices.Index(Bumps(), other)
}

// From adjusts a bump for the version that it starts from. Before 1.0, a breaking change needs only a minor bump, so
// major becomes minor. Otherwise, or if version is nil, it returns b.
func (b Bump) From(version *semver.Version) Bump { return EarlyBumps{}.Apply(b, version) }

// EarlyBumps says how far changes raise a version before 1.0, which semantic versioning leaves to each project. Under
// the zero value, a break and a feature both raise the minor version.
type EarlyBumps struct {
	// BreakIsMajor says that a breaking change leads to 1.0.0.
	BreakIsMajor bool
	// FeatureIsPatch says that a feature raises only the patch version.
	FeatureIsPatch bool
}

// Apply adjusts a bump for the version that it starts from. From 1.0 on, or if version is nil, it returns the bump.
func (e EarlyBumps) Apply(bump Bump, version *semver.Version) Bump {
	switch {
	case version == nil || version.Major() > 0:
		return bump
	case bump == BumpMajor && !e.BreakIsMajor:
		return BumpMinor
	case bump == BumpMinor && e.FeatureIsPatch:
		return BumpPatch
	}
	return bump
}

// Step returns the bump that was made between two versions: minor from 1.4.2 to 1.5.0.
// A pre-release promises nothing, so any step from one counts as major.
func Step(from, to *semver.Version) Bump {
	switch {
	case !to.GreaterThan(from):
		return BumpNone
	case from.Prerelease() != "", to.Major() != from.Major():
		return BumpMajor
	case to.Minor() != from.Minor():
		return BumpMinor
	}
	return BumpPatch
}

// AllowsBreakingChanges reports whether the step between two versions is large
// enough for breaking changes: a major bump, or a minor one before 1.0.
func AllowsBreakingChanges(from, to *semver.Version) bool {
	needed := BumpMajor.From(from)
	return !needed.Exceeds(Step(from, to))
}

// applyBump returns the version that follows after a bump. Every release needs a new
// number, so BumpNone raises the patch too.
func applyBump(version *semver.Version, bump Bump) *semver.Version {
	switch bump {
	case BumpMajor:
		return new(version.IncMajor())
	case BumpMinor:
		return new(version.IncMinor())
	}
	return new(version.IncPatch())
}

// Larger returns the larger of two bumps.
func Larger(a, b Bump) Bump {
	if b.Exceeds(a) {
		return b
	}
	return a
}
