package plan

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Declare raises the next version to match the bump that a release note declares: a feature note turns v1.4.1 into
// v1.5.0, for example. If the branch cannot ship that version or it is tagged already, Declare warns, and tries the next
// minor version. cause names the note in messages, as in `the feature note "Add queues"`.
func (p *Plan) Declare(declared versioning.Bump, cause string) {
	bump := declared.From(p.Previous.Version)
	wanted := p.Previous.Spell(p.Previous.Tag.Next(bump))

	// Every release is at least a patch, and a version that the user or a tag has fixed is never raised.
	needsRaise := bump.Exceeds(versioning.BumpPatch) && p.Version.Before(wanted) && !p.gate.Version.Exists()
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
	if p.gate.Version.Exists() || !p.Version.Before(version) || p.obstacleTo(version) != "" {
		return false
	}
	p.gate.DeclaredVersion = version
	p.decide()
	p.RaisedBy = cause
	return true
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
