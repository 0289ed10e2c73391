// Package note reads what contributors wrote about a change: fragment files,
// blocks in pull request bodies, Conventional Commits and titles.
package note

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Note is one entry of a changelog.
type Note struct {
	Kind Kind `json:"kind"`
	// Type is the note's type as its author spelt it, if any.
	Type string `json:"type,omitempty"`
	// Text is what the author wrote. Markdown gives it in a form that is safe to publish.
	Text string `json:"text"`
	// Scope is the part of the product that a Conventional Commit or a schema entry is about.
	Scope  string `json:"scope,omitempty"`
	Source Source `json:"source"`
	// Bump is the least version step that the change needs.
	Bump versioning.Bump `json:"bump"`
	// Numbers are the pull requests or issues that made the change.
	Numbers []int `json:"numbers,omitempty"`
	// Commits stand in for Numbers where there was no pull request.
	Commits []string `json:"commits,omitempty"`
	// Authors are GitHub logins, and Labels those of the pull requests.
	Authors []string `json:"authors,omitempty"`
	Labels  []string `json:"labels,omitempty"`
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitzero"`
	// Entries are the first lines of what a change that has only a title wrote in the changelog itself.
	Entries []string `json:"-"`
	// Commit made the change, with or without a pull request.
	Commit string `json:"-"`
	// Changie is the fragment that the note was read from, if that is changie's.
	Changie *changie.Fragment `json:"-"`
	// BatchedIn is the version's file that a committed batch has moved the fragment into.
	BatchedIn string `json:"-"`
	// Waiting says that writing the release deletes the note's fragment. An entry then stands for it
	// only if that has its own text, and not for sharing its pull request or for having similar words.
	Waiting bool `json:"-"`
}

// Source is where a note was found.
type Source config.NoteSource

// The sources. Where several describe one change, the earliest here wins.
const (
	FromFragment     Source = "fragments"
	FromChangie      Source = "changie"
	FromBody         Source = "bodies"
	FromConventional Source = "conventional-commits"
	FromTitle        Source = "titles"
	FromSubject      Source = "subjects"
	FromSchema       Source = "schema"
)

// IsPlain reports whether the source gives a line of plain text, not Markdown written for the changelog.
func (s Source) IsPlain() bool {
	return s == FromConventional || s == FromTitle || s == FromSubject
}

// New makes a note that needs the bump that is usual for its kind.
func New(kind Kind, source Source, text string) Note {
	return Note{Kind: kind, Source: source, Text: text, Bump: kind.Bump()}
}

// Guessed makes a note whose kind only its wording tells. A verb may pick the group, but it declares no step.
func Guessed(kind Kind, source Source, text string) Note {
	n := New(kind, source, text)
	if kind != Breaking {
		n.Bump = Other.Bump()
	}
	return n
}

// Unscoped is the note without the scope that its text opens with.
func (n Note) Unscoped() Note {
	if n.Scope != "" {
		if written, rest, _ := strings.Cut(n.Text, ": "); strings.ReplaceAll(written, "`", "") == n.Scope {
			n.Text = rest
		} else {
			n.Text = strings.TrimPrefix(strings.TrimPrefix(n.Text, n.Scope+": "), text.Code(n.Scope)+": ")
		}
	}
	return n
}

var newThingType = regexp.MustCompile(`^new-([a-z-]+)$`)

// NewThing is what a note that is only a name announces: "data source" for the type new-data-source. It is empty for any other note.
func (n Note) NewThing() string {
	match := newThingType.FindStringSubmatch(n.Type)
	if match == nil || strings.ContainsAny(n.Text, " \n") {
		return ""
	}
	return strings.NewReplacer("-", " ", "datasource", "data source").Replace(match[1])
}

var removalWording = regexp.MustCompile(`(?i)^(\S+: +)?(remov|drop)`)

// IsRemoval reports whether the note tells that something is gone.
func (n Note) IsRemoval() bool {
	return strings.HasSuffix(strings.ToLower(n.Type), "removed") || n.Kind == Breaking && removalWording.MatchString(n.Text)
}

// IsBreaking reports whether the note announces a break.
func (n Note) IsBreaking() bool { return n.Kind == Breaking }

// IsChore reports whether the note is a Conventional Commit whose type says that users are not affected.
func (n Note) IsChore() bool {
	return n.Source == FromConventional && conventionalTypes[n.Type] == None && n.Kind != Breaking
}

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

// Rank is lower for the more important kinds.
func (k Kind) Rank() int { return slices.Index(config.NoteKind(k).Choices(), string(k)) }

var near = map[Kind][]Kind{
	Breaking: {Notice, Enhancement}, Security: {Bug}, Hotfix: {Bug}, Feature: {Enhancement}, Enhancement: {Feature},
	Notice: {Other, Enhancement}, Deprecation: {Notice, Enhancement},
	Docs: {Other, Enhancement}, Dependency: {Other, Enhancement}, Other: {Enhancement},
}

// Near lists the kinds whose heading a note can stand under where its own kind has none, the nearest first.
func (k Kind) Near() []Kind { return near[k] }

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

// Problem is a fault in a fragment or in a pull request's block.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
	// Unreadable says that the text could not be recovered, so a changelog made now would lack it.
	Unreadable bool `json:"unreadable,omitzero"`
}

// Place is the file, with the line if that is known.
func (p Problem) Place() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// String is the problem as plain text that begins with its place.
func (p Problem) String() string { return p.Place() + ": " + p.Message }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func splitLines(s string) []string { return strings.Split(lineEnds.Replace(s), "\n") }

// FirstLine is the first line of the note's text.
func (n Note) FirstLine() string { return strings.TrimSpace(splitLines(n.Text)[0]) }
