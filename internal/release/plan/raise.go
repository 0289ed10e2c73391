package plan

import (
	"cmp"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Declare raises the next version to match the bump that a release note declares: a feature note turns v1.4.1 into
// v1.5.0, for example. If the branch cannot ship that version or it is tagged already, Declare warns, and tries the next
// minor version. early says how far the bump goes before 1.0. cause names the note in messages, as in
// `the feature note "Add queues"`.
func (p *Plan) Declare(declared versioning.Bump, early versioning.EarlyBumps, cause string) {
	bump := early.Apply(declared, p.Previous.Version)
	wanted := p.Previous.Spell(p.Previous.After(bump))

	if p.fixedBy != "" && versioning.Core(p.Version.Version).LessThan(wanted.Version) {
		p.warn("The version is not raised to %s for %s, since %s sets it to %s.", wanted.Name, cause, p.fixedBy, p.Version.Name)
		p.RaisedBy = ""
		p.decide()
	}

	// Every release is at least a patch, and a version that the user or a tag has fixed is never raised.
	needsRaise := bump.Exceeds(versioning.BumpPatch) && p.Version.Before(wanted) && !p.HasFixedVersion()
	if !needsRaise {
		p.Bump = versioning.Larger(p.Bump, bump)
		return
	}
	if obstacle := p.obstacleTo(wanted); obstacle != "" {
		p.warn("The version is not raised to %s for %s, since %s.", wanted.Name, cause, obstacle)
		p.raiseToMinorIfAllowed(cause)
		return
	}

	p.Open(wanted, cause)
	p.Bump = versioning.Larger(p.Bump, bump)
}

// raiseToMinorIfAllowed is the fallback for a note that asks for a version which the branch may not ship. On the branch
// release-3.x, a breaking note cannot lead to v4.0.0, but it still raises the next version from a patch to a minor one.
// cause names the note in messages.
func (p *Plan) raiseToMinorIfAllowed(cause string) {
	bump := versioning.BumpPatch
	raised := p.Open(p.Previous.Tag.Next(versioning.BumpMinor), cause)
	if raised {
		bump = versioning.BumpMinor
	}
	p.Bump = versioning.Larger(p.Bump, bump)
	p.decide()
}

// Open raises the next version to the given one, as when the changelog's top section already names it, and reports
// whether it did. It does not if the user or a tag has fixed the version, if the given one is not higher, if the branch's
// line does not include it, or if it is tagged already. cause says in messages what asked for the version.
func (p *Plan) Open(version versioning.Tag, cause string) (raised bool) {
	if p.HasFixedVersion() || !p.Version.Before(version) || p.obstacleTo(version) != "" {
		return false
	}
	p.gate.DeclaredVersion = version
	p.decide()
	p.RaisedBy = cause
	return true
}

// HasFixedVersion reports whether the release's version was given, and is not worked out from the changes. It can be
// given by the user, by a tag, or through Fix. Release notes cannot raise such a version.
func (p *Plan) HasFixedVersion() bool { return p.gate.Version.Exists() }

// Fix pins the release to a version that a maintainer has asked for in the repository, as with release-please's
// "Release-As", even if the notes need a higher one. If that version cannot be released, or is too small a step for the
// schema changes, Fix warns and pins nothing. cause says in messages what asked for the version. The plan must have no
// fixed version yet.
func (p *Plan) Fix(version versioning.Tag, cause string) {
	version = p.Previous.Spell(version) // Write it as the repository writes its tags.
	obstacle := cmp.Or(p.obstacleTo(version), p.shortfallOf(version))
	if obstacle != "" {
		p.warn("The version is not set to %s by %s, since %s.", version.Name, cause, obstacle)
		p.decide() // This makes the verdict anew, which is how the warning gets into it.
		return
	}

	if p.Version.Before(version) {
		p.RaisedBy = cause
	}
	p.gate.Version = version
	p.fixedBy = cause
	p.decide() // This sets p.Version, and judges the findings and waivers for it.
}

// WhyRaised names what has made the version higher than the schema changes need, in words that can follow "raised by".
// It is empty if nothing has.
func (p *Plan) WhyRaised() string {
	if !p.isMinorForOtherBranch(p.Version, p.Bump) {
		return p.RaisedBy
	}
	// The changes need only a patch, but another branch makes those. If release-1.5 has tagged v1.5.1, then v1.5.2
	// belongs there too, and main has to go on to v1.6.0.
	latest := cmp.Or(p.Previous.LastPatch(), p.Previous.Release)
	return fmt.Sprintf("the tag %s, which shows that another branch makes the patches of its line", latest.Name)
}

// isMinorForOtherBranch reports whether the next version is a minor one only because another branch makes the patches
// of the previous release. If release-1.5 has tagged v1.5.1, main goes on to v1.6.0 even with changes that need only a
// patch. needed is the bump that the changes themselves need.
func (p *Plan) isMinorForOtherBranch(next versioning.Tag, needed versioning.Bump) bool {
	if p.HasFixedVersion() || needed.Exceeds(versioning.BumpPatch) || !p.Previous.LeavesPatchesToOtherBranch() {
		return false
	}
	return !p.Previous.IsPrerelease() && next.Is(p.Previous.Tag.Next(versioning.BumpMinor))
}

// shortfallOf says why a version is too low for the release. It is empty if the version is high enough.
func (p *Plan) shortfallOf(version versioning.Tag) string {
	if !p.Previous.Exists() {
		return ""
	}
	if !p.Previous.Before(version) {
		return "the previous release is " + p.Previous.Name
	}
	step := versioning.Step(p.Previous.Version, version.Version)
	if needed := policy.Needs(p.request.Config, p.Verdict.Findings, p.Previous.Tag, step); needed.Exceeds(step) {
		return fmt.Sprintf("the schema changes need a %s release", needed)
	}
	return ""
}

// obstacleTo says why notes may not raise the release to a version. It is empty if they may.
func (p *Plan) obstacleTo(version versioning.Tag) string {
	if line := p.Previous.Line; line != nil && !line.Holds(version.Version) {
		return fmt.Sprintf("the branch %s ships %s releases", line.Branch, line)
	}
	if p.Previous.Releases.Find(version).Exists() {
		return "that is tagged already"
	}
	return ""
}
