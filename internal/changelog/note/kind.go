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

// Rank orders the kinds by how much they matter to users. It is lower for the more important ones.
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

// Near lists the kinds whose heading a note can stand under where its own kind has none, the nearest first.
func (k Kind) Near() []Kind { return nearKinds[k] }

// Bump is the version step that a change of this kind needs, from 1.0 on.
func (k Kind) Bump() versioning.Bump {
	switch k {
	case Breaking:
		return versioning.BumpMajor
	case Feature, Enhancement, Deprecation:
		return versioning.BumpMinor
	}
	return versioning.BumpPatch
}
