package note

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/chloggen"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
)

// Reader reads a repository's notes. The zero Reader knows the usual folders and types.
type Reader struct {
	// Dir holds the go-changelog fragments. Empty means DefaultDir.
	Dir string
	// Types adds to the built-in note types, or redefines them.
	Types map[string]Kind
	// Changie, Chloggen and Plain are nil unless the repository has fragments of that form.
	Changie  *changie.Config
	Chloggen *chloggen.Config
	Plain    *PlainFolder
	// Changelogs are those that releases move the fragments into.
	Changelogs []locate.Changelog
	// Owns is nil unless the repository has several projects. It reports whether a path is in the one being released.
	Owns func(path string) bool
	// Sources says where notes come from. Empty leaves that to KeepsFragments.
	Sources []Source
	// KeepsFragments says that the repository writes its notes in files, so that its titles and descriptions are none.
	KeepsFragments bool
}

// Uses reports whether the repository takes release notes from a source, such as pull requests' titles. The config may
// list the sources. By default, a repository that writes fragments uses only those and the schema's findings, and any
// other uses everything but plain commit subjects. Callers accept a breaking note from any source, whatever this
// returns.
func (r Reader) Uses(from Source) bool {
	switch {
	case len(r.Sources) > 0:
		return slices.Contains(r.Sources, from)
	case r.KeepsFragments:
		return from == FromFragment || from == FromChangie || from == FromSchema
	}
	return from != FromSubject
}

// isChangelog reports whether a path is one of the changelogs, or one of their files.
func (r Reader) isChangelog(path string) bool {
	return slices.ContainsFunc(r.Changelogs, func(changelog locate.Changelog) bool { return changelog.Holds(path) })
}

// KeepsChangie reports whether the repository has changie's configuration, and takes notes from its fragments.
func (r Reader) KeepsChangie() bool { return r.Changie != nil && r.Uses(FromChangie) }

// withoutUnusedSources drops the notes that come from a source which the repository does not use, such as titles where
// it writes fragments. A breaking note is always kept, so that the version is never too low for a declared break.
func (r Reader) withoutUnusedSources(notes []Note) []Note {
	return lists.Filter(notes, func(n Note) bool { return r.Uses(n.Source) || n.IsBreaking() })
}
