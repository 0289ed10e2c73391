package plan

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Declare takes in the bump that a note declares. It raises the version as far towards that as it may go,
// and settles the waivers again. cause words the note: `the feature note "Add queues"`.
func (p *Plan) Declare(bump versioning.Bump, cause string) {
	bump = bump.From(p.Previous.Version)
	wanted := p.Previous.Spell(p.Previous.Tag.Next(bump))
	switch {
	case !bump.Exceeds(versioning.BumpPatch), !p.Version.Before(wanted), p.gate.Version.Exists(), p.Open(wanted, cause):
		p.Bump = versioning.Larger(p.Bump, bump)
	default:
		p.warnings = append(p.warnings, fmt.Sprintf("The version is not raised to %s for %s, since %s.", wanted.Name, cause, p.obstacle(wanted)))
		if lesser := p.Previous.Tag.Next(versioning.BumpMinor); p.Open(lesser, cause) {
			p.Bump = versioning.Larger(p.Bump, versioning.BumpMinor)
		}
		p.Bump = versioning.Larger(p.Bump, versioning.BumpPatch)
		p.decide()
	}
}

// Open raises the next version to one that is declared, if that is higher, on the branch's line, and not tagged yet.
func (p *Plan) Open(version versioning.Tag, cause string) (raised bool) {
	if p.gate.Version.Exists() || !p.Version.Before(version) || p.obstacle(version) != "" {
		return false
	}
	p.gate.Floor = version
	p.decide()
	p.RaisedBy = cause
	return true
}

// obstacle says why notes may not lead to a version, or is empty.
func (p *Plan) obstacle(version versioning.Tag) string {
	switch line := p.Previous.Line; {
	case line != nil && !line.Holds(version.Version):
		return fmt.Sprintf("the branch %s ships %s releases", line.Branch, line)
	case p.Previous.Releases.Find(version).Exists():
		return "that is tagged already"
	}
	return ""
}
