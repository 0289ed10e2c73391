package versioning

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Spell writes a version as the repository's tags are written, so after sdk/v1.4.0 the version 1.5.0
// becomes sdk/v1.5.0. If the version has leading zeros of its own, as 2026.01.0 has, they are kept.
func (b Baseline) Spell(version Tag) Tag {
	model := b.Tag
	if !b.Exists() && b.Releases != nil {
		model.Prefix = b.Releases.prefix // Before a first release, only the prefix is known.
	}

	tag := model.With(version.Version)
	hasOwnZeros := len(version.Number()) > len(tag.Number())
	if hasOwnZeros {
		tag.Name = strings.TrimSuffix(tag.Name, tag.Number()) + version.Number()
	}
	return tag
}

// Next returns the lowest version after the baseline that is enough for a bump. It is at least minimum, which may be
// the zero Tag, and on a release branch at least the first version of that branch's line. It skips versions that are
// already tagged, except the one that the user asked to release.
func (b Baseline) Next(bump Bump, minimum Tag) Tag {
	if b.LeavesPatchesToOtherBranch() {
		bump = Larger(bump, BumpMinor)
	}

	next := b.Spell(b.Tag.Next(bump))
	if b.Line != nil && next.Version.LessThan(b.Line.First()) {
		next = next.With(b.Line.First())
	}
	if next.Before(minimum) {
		next = b.Spell(minimum)
	}

	for b.Releases.Find(next).Exists() && !next.Is(b.requested) {
		next = next.Next(b.bumpPastTaken(next.Version))
	}
	return next
}

// LeavesPatchesToOtherBranch reports whether the next version has to be at least a minor one, because another branch
// makes the baseline's patches. Say the baseline is v1.5.0, and release-1.5 has tagged it or v1.5.1. The next version
// on main is then at least v1.6.0. That rule does not apply on a branch that itself ships one minor version's patches,
// or if the user asked for a 1.5.x version.
func (b Baseline) LeavesPatchesToOtherBranch() bool {
	onMinorLineBranch := b.Line != nil && !b.Line.WholeMajor
	return b.lineHasOwnBranch && !onMinorLineBranch && !b.SharesLine(b.requested)
}

// bumpPastTaken returns the bump by which to skip a version that is already tagged. It keeps the kind of release,
// so 1.4.1 leads to 1.4.2, 1.5.0 to 1.6.0 and 2.0.0 to 3.0.0, but it never leaves a release branch's line.
func (b Baseline) bumpPastTaken(taken *semver.Version) Bump {
	onBranchLine := b.Line != nil && b.Line.Holds(taken)
	switch {
	case taken.Patch() > 0 || (onBranchLine && !b.Line.WholeMajor):
		return BumpPatch
	case taken.Minor() > 0 || onBranchLine:
		return BumpMinor
	}
	return BumpMajor
}
