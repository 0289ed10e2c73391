package note

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// DefaultDir is where go-changelog fragments are kept.
const DefaultDir = ".changelog"

// MaxFileBytes is the most that a fragment may hold.
const MaxFileBytes = 4 << 20

// File is a file's path from the repository's root, and its content as it was saved.
type File struct {
	Path string
	Data []byte
}

// Reader reads a repository's notes. The zero Reader knows the usual folders and types.
type Reader struct {
	// Dir holds the go-changelog fragments. Empty means DefaultDir.
	Dir string
	// Types adds to the built-in note types, or redefines them.
	Types map[string]Kind
	// Changie is the repository's changie configuration, or nil.
	Changie *changie.Config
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

// KeepsChangie reports whether the repository has changie's configuration, and takes notes from its fragments.
func (r Reader) KeepsChangie() bool { return r.Changie != nil && r.Uses(FromChangie) }

// withoutUnusedSources drops the notes that come from a source which the repository does not use, such as titles where
// it writes fragments. A breaking note is always kept, so that the version is never too low for a declared break.
func (r Reader) withoutUnusedSources(notes []Note) []Note {
	return lists.Filter(notes, func(n Note) bool { return r.Uses(n.Source) || n.IsBreaking() })
}

// builtInTypes gives the kind of each go-changelog note type that needs no configuration.
var builtInTypes = map[string]Kind{
	"breaking-change":   Breaking,
	"breaking":          Breaking,
	"security":          Security,
	"note":              Notice,
	"feature":           Feature,
	"new-resource":      Feature,
	"new-data-source":   Feature,
	"new-datasource":    Feature,
	"new-ephemeral":     Feature,
	"new-function":      Feature,
	"new-action":        Feature,
	"new-list-resource": Feature,
	"new-guide":         Feature,
	"enhancement":       Enhancement,
	"improvement":       Enhancement,
	"deprecation":       Deprecation,
	"bug":               Bug,
	"hotfix":            Hotfix,
	"doc":               Docs,
	"docs":              Docs,
	"dependency":        Dependency,
	"dependencies":      Dependency,
	"none":              None,
}

// KindOf returns the note kind for the type of a release-note block, such as Feature for "release-note:new-resource".
// Types from the repository's config override the built-in ones. It reports false for an unknown type.
func (r Reader) KindOf(noteType string) (Kind, bool) {
	if kind, ok := r.Types[noteType]; ok {
		return kind, true
	}
	kind, ok := builtInTypes[strings.ToLower(noteType)]
	return kind, ok
}

// TypeNames lists, sorted, the types that a release-note block may have: the built-in ones and those from the config.
// They are suggested when a note has an unknown type.
func (r Reader) TypeNames() []string {
	all := maps.Clone(builtInTypes)
	maps.Copy(all, r.Types)
	return slices.Sorted(maps.Keys(all))
}

// FragmentDir returns the folder of the fragments in go-changelog's format: the configured one, or else .changelog.
func (r Reader) FragmentDir() string { return path.Clean(cmp.Or(r.Dir, DefaultDir)) }

// Dirs lists the folders that may hold fragments: go-changelog's and changie's.
func (r Reader) Dirs() []string { return []string{r.FragmentDir(), r.Changie.Dir()} }

// housekeepingName matches names such as ".gitkeep", "README.md" and "changelog.tmpl".
var housekeepingName = regexp.MustCompile(`(?i)^(\.|readme)|\.(tmpl|tpl|gotmpl)$`)

// IsHousekeeping reports whether a file in a fragment folder is a template, a README or a hidden file. Such a file holds
// no notes, and is skipped without a warning.
func IsHousekeeping(file string) bool { return housekeepingName.MatchString(path.Base(file)) }

// IsFragment reports whether a path is a fragment that should be read for notes: a file in a fragment folder that the
// repository uses, other than a README, a template, a hidden file, or changie's header and footer. A file with the wrong
// extension counts too, so that its note is reported and not silently lost.
func (r Reader) IsFragment(file string) bool {
	if IsHousekeeping(file) || !r.Uses(r.SourceOf(file)) {
		return false
	}
	header, footer := r.Changie.HeaderAndFooterPaths()
	if file == header || file == footer {
		return false
	}
	return strings.HasPrefix(file, r.FragmentDir()+"/") || strings.HasPrefix(file, r.Changie.UnreleasedDir()+"/")
}

// SourceOf tells from a fragment's folder whether it is changie's or go-changelog's.
// Where the two tools share one folder, the .txt files are go-changelog's.
func (r Reader) SourceOf(file string) Source {
	changieDir := r.Changie.UnreleasedDir()
	if !strings.HasPrefix(file, changieDir+"/") {
		return FromFragment
	}
	if r.FragmentDir() == changieDir && path.Ext(file) == ".txt" {
		return FromFragment
	}
	return FromChangie
}

// Read returns the notes in a fragment file, in go-changelog's format or changie's, and the faults found in it. A faulty
// fragment still gives notes for whatever text can be recovered.
func (r Reader) Read(file File) ([]Note, []Problem) {
	content, problem := decode(file)
	if problem != nil {
		return nil, []Problem{*problem}
	}
	if r.SourceOf(file.Path) == FromChangie {
		return r.readChangie(file.Path, content)
	}
	return r.readFragment(file.Path, content)
}

// decode returns a fragment's text as UTF-8 with LF line ends.
// It gives a problem instead if the file is not text, or holds the markers of a merge conflict.
func decode(file File) (string, *Problem) {
	unreadable := func(line int, message string) *Problem {
		return &Problem{File: file.Path, Line: line, Message: message, Unreadable: true}
	}

	data, err := source.Decode(file.Data)
	if err != nil {
		return "", unreadable(0, err.Error())
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", unreadable(i+1, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
		}
	}

	content := toLF.Replace(string(data))
	if line, found := markdown.Conflict(content); found {
		return "", unreadable(line+1, markdown.ConflictMessage)
	}
	return content, nil
}

// numberedName matches a fragment's name, without its extension, and captures the number in it: "123", "pr-123",
// "123-fix", or "123-2" for a pull request's second fragment. It does not match a date, such as "2026-01-15".
var numberedName = regexp.MustCompile(`^(?i:pr-?|gh-)?([1-9]\d{0,6})(?:[-_.](?:\d|\D.*))?$`)

// NumberOf is the pull request or issue that a go-changelog fragment is named after, or 0.
func NumberOf(file string) int {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	match := numberedName.FindStringSubmatch(name)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1]) // The pattern captures seven digits at most.
	return number
}
