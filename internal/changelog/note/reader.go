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

// Uses reports whether notes are taken from a source. A declared break is taken from any.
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

// inUse keeps the notes whose source is in use, and the breaks.
func (r Reader) inUse(notes []Note) []Note {
	return slices.DeleteFunc(notes, func(n Note) bool { return !r.Uses(n.Source) && n.Kind != Breaking })
}

var builtInTypes = map[string]Kind{
	"breaking-change": Breaking, "breaking": Breaking,
	"security": Security,
	"note":     Notice,
	"feature":  Feature, "new-resource": Feature, "new-data-source": Feature, "new-datasource": Feature,
	"new-ephemeral": Feature, "new-function": Feature, "new-action": Feature, "new-list-resource": Feature, "new-guide": Feature,
	"enhancement": Enhancement, "improvement": Enhancement,
	"deprecation": Deprecation,
	"bug":         Bug,
	"hotfix":      Hotfix,
	"doc":         Docs, "docs": Docs,
	"dependency": Dependency, "dependencies": Dependency,
	"none": None,
}

// KindOf is the kind that a go-changelog note type stands for.
func (r Reader) KindOf(noteType string) (Kind, bool) {
	if kind, ok := r.Types[noteType]; ok {
		return kind, true
	}
	kind, ok := builtInTypes[strings.ToLower(noteType)]
	return kind, ok
}

// TypeNames lists the valid go-changelog note types.
func (r Reader) TypeNames() []string {
	all := maps.Clone(builtInTypes)
	maps.Copy(all, r.Types)
	return slices.Sorted(maps.Keys(all))
}

// FragmentDir is the folder of go-changelog fragments.
func (r Reader) FragmentDir() string { return path.Clean(cmp.Or(r.Dir, DefaultDir)) }

// Dirs lists the folders that hold fragments of either format.
func (r Reader) Dirs() []string { return []string{r.FragmentDir(), r.Changie.Dir()} }

var notAFragment = regexp.MustCompile(`(?i)^(\.|readme)|\.(tmpl|tpl|gotmpl)$`)

// IsHousekeeping reports whether a file in a fragment folder is a template, a README or a hidden file.
func IsHousekeeping(file string) bool { return notAFragment.MatchString(path.Base(file)) }

// IsFragment reports whether Read should be given the file. That includes one with the
// wrong extension in a fragment folder, whose note would otherwise be lost unseen.
func (r Reader) IsFragment(file string) bool {
	if header, footer := r.Changie.Frame(); IsHousekeeping(file) || file == header || file == footer || !r.Uses(r.SourceOf(file)) {
		return false
	}
	return strings.HasPrefix(file, r.FragmentDir()+"/") || strings.HasPrefix(file, r.Changie.UnreleasedDir()+"/")
}

// SourceOf tells a fragment's format from its folder.
func (r Reader) SourceOf(file string) Source {
	if strings.HasPrefix(file, r.Changie.UnreleasedDir()+"/") && (r.FragmentDir() != r.Changie.UnreleasedDir() || path.Ext(file) != ".txt") {
		return FromChangie
	}
	return FromFragment
}

// Read reads a fragment of either format. A faulty one still gives what text it has.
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

func decode(file File) (string, *Problem) {
	data, err := source.Decode(file.Data)
	if err != nil {
		return "", &Problem{File: file.Path, Message: err.Error(), Unreadable: true}
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", &Problem{File: file.Path, Line: i + 1, Message: "this is not UTF-8 or UTF-16 text; save the file as UTF-8", Unreadable: true}
		}
	}
	content := lineEnds.Replace(string(data))
	if line, found := markdown.Conflict(content); found {
		return "", &Problem{File: file.Path, Line: line + 1, Message: markdown.ConflictMessage, Unreadable: true}
	}
	return content, nil
}

// A second fragment of one pull request is named like 123-2.txt. A date is no such name.
var numberedName = regexp.MustCompile(`^(?i:pr-?|gh-)?([1-9]\d{0,6})(?:[-_.](?:\d|\D.*))?$`)

// NumberOf is the pull request or issue that a go-changelog fragment is named after, or 0.
func NumberOf(file string) int {
	match := numberedName.FindStringSubmatch(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}
