package plan

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Declare takes in the bump that a note declares. It raises the version as far towards that as it may go,
// and applies the waivers again. cause names the note in messages, as in `the feature note "Add queues"`.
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

// raiseToMinorIfAllowed does what it can for a note whose own bump is not allowed. On the branch
// release-3.x, a breaking note cannot lead to v4.0.0, but it still leads to the next minor version.
func (p *Plan) raiseToMinorIfAllowed(cause string) {
	bump := versioning.BumpPatch
	raised := p.Open(p.Previous.Tag.Next(versioning.BumpMinor), cause)
	if raised {
		bump = versioning.BumpMinor
	}
	p.Bump = versioning.Larger(p.Bump, bump)
	p.decide()
}

// Open raises the next version to one that is declared, as by a heading in the changelog. It does so only if that
// is higher, on the branch's line and not tagged yet, and if neither the user nor a tag has fixed the version.
// cause names what declared it.
func (p *Plan) Open(version versioning.Tag, cause string) (raised bool) {
	if p.gate.Version.Exists() || !p.Version.Before(version) || p.obstacleTo(version) != "" {
		return false
	}
	p.gate.Floor = version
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
