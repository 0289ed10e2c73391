package note

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Kind says what a note means to users. Each style gives each kind a heading.
type Kind config.NoteKind

// The kinds.
const (
	Breaking    Kind = "breaking"
	Security    Kind = "security"
	Notice      Kind = "note"
	Feature     Kind = "feature"
	Enhancement Kind = "enhancement"
	Deprecation Kind = "deprecation"
	Bug         Kind = "bug"
	Hotfix      Kind = "hotfix"
	Docs        Kind = "docs"
	Dependency  Kind = "dependency"
	Other       Kind = "other"
	// None says that a change needs no entry.
	None Kind = "none"
)

// Rank returns the kind's position in the order of importance to users, for sorting notes: 0 for Breaking, and more for
// the lesser kinds. The config's list of valid kinds is in that order.
func (k Kind) Rank() int { return slices.Index(config.NoteKind(k).Choices(), string(k)) }

var nearKinds = map[Kind][]Kind{
	Breaking:    {Notice, Enhancement},
	Security:    {Bug},
	Hotfix:      {Bug},
	Feature:     {Enhancement},
	Enhancement: {Feature},
	Notice:      {Other, Enhancement},
	Deprecation: {Notice, Enhancement},
	Docs:        {Other, Enhancement},
	Dependency:  {Other, Enhancement},
	Other:       {Enhancement},
}

// Near lists similar kinds, the closest first. If a changelog has no heading for a note's own kind, the note goes under
// the heading of one of these: a security fix under "Bug fixes", say.
func (k Kind) Near() []Kind { return nearKinds[k] }

// Bump returns the version bump that a change of this kind needs in a project at 1.0 or later.
func (k Kind) Bump() versioning.Bump {
	switch k {
	case Breaking:
		return versioning.BumpMajor
	case Feature, Enhancement, Deprecation:
		return versioning.BumpMinor
	}
	return versioning.BumpPatch
}
