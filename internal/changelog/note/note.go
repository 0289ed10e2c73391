// Package note reads what contributors wrote about a change: fragment files,
// blocks in pull request bodies, Conventional Commits and titles.
package note

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/chloggen"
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
	// Entries are the first lines of the list items that the change added to the changelog by hand.
	// They are set only for a note that comes from a title or a commit's subject.
	Entries []string `json:"-"`
	// Commit made the change, with or without a pull request.
	Commit string `json:"-"`
	// Changie or Chloggen is the fragment that the note was read from, if it is that tool's.
	Changie  *changie.Fragment  `json:"-"`
	Chloggen *chloggen.Fragment `json:"-"`
	// Consumed says that the note's fragment is of a form that a release deletes.
	Consumed bool `json:"-"`
	// BatchedIn is the file that a committed release has moved the fragment's text into.
	BatchedIn string `json:"-"`
	// Waiting says that writing the release deletes the note's fragment. The note would then be lost, so an existing
	// entry counts as the note's only if it has the same text. The same pull request or similar words are not enough.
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

// IsPlain reports whether notes from this source are plain text: a pull request's title or a commit's subject. The other
// sources give Markdown that was written for the changelog. Plain text has to be escaped, and may be reworded or merged.
func (s Source) IsPlain() bool {
	return s == FromConventional || s == FromTitle || s == FromSubject
}

// New makes a note that needs the bump that is usual for its kind.
func New(kind Kind, source Source, text string) Note {
	return Note{Kind: kind, Source: source, Text: text, Bump: kind.Bump()}
}

// Guessed makes a note whose kind was guessed from its wording. A verb such as "Add" is enough to choose the note's
// heading, but not to raise the version. So unless it is a break, the note gets a patch bump, as a note of the kind
// Other does.
func Guessed(kind Kind, source Source, text string) Note {
	n := New(kind, source, text)
	if kind != Breaking {
		n.Bump = Other.Bump()
	}
	return n
}

// Unscoped returns the note without the scope prefix that its text starts with: "api: add x" becomes "add x". It is for
// styles that format the scope themselves, and for comparing notes. The prefix may be written in backticks.
func (n Note) Unscoped() Note {
	if n.Scope == "" {
		return n
	}

	prefix, rest, _ := strings.Cut(n.Text, ": ")
	if strings.ReplaceAll(prefix, "`", "") == n.Scope {
		n.Text = rest
		return n
	}

	// The scope may itself hold ": ", or backticks.
	n.Text = strings.TrimPrefix(n.Text, n.Scope+": ")
	n.Text = strings.TrimPrefix(n.Text, text.Code(n.Scope)+": ")
	return n
}

// NewThing returns what sort of thing a note announces, if its text is only that thing's name: "data source" for the
// text "acme_queue" with the type new-data-source. A style needs that to make a readable entry of the bare name. It
// returns "" for any other note.
func (n Note) NewThing() string {
	thing, isNew := strings.CutPrefix(n.Type, "new-")
	if !isNew || strings.ContainsAny(n.Text, " \n") {
		return ""
	}
	return strings.NewReplacer("-", " ", "datasource", "data source").Replace(thing)
}

// removalWording matches a text that opens with "Remove" or "Drop", after any scope: "queue: Dropped max_size".
var removalWording = lazyregexp.New(`(?i)^(\S+: +)?(remov|drop)`)

// IsRemoval reports whether the note says that something was removed: by a type such as "Removed", or by being a break
// that opens with "Remove" or "Drop". Some changelogs list those under a heading of their own.
func (n Note) IsRemoval() bool {
	if strings.HasSuffix(strings.ToLower(n.Type), "removed") {
		return true
	}
	return n.Kind == Breaking && removalWording.MatchString(n.Text)
}

// additionWording matches a text that opens with "Add", "Adds" or "Added", perhaps after a scope.
var additionWording = lazyregexp.New(`(?i)^(\S+: +)?add(s|ed)?\b`)

// IsAddition reports whether the note is an enhancement that adds something, such as a field.
func (n Note) IsAddition() bool { return n.Kind == Enhancement && additionWording.MatchString(n.Text) }

// IsBreaking reports whether the note announces a break.
func (n Note) IsBreaking() bool { return n.Kind == Breaking }

// IsChore reports whether the note is a Conventional Commit whose type says that users are not affected, such as
// "chore", "ci" or "test", and that is not marked as breaking. Only some styles list those.
func (n Note) IsChore() bool {
	return n.Source == FromConventional && conventionalTypes[n.Type] == None && n.Kind != Breaking
}

// FirstLine is the first line of the note's text.
func (n Note) FirstLine() string { return strings.TrimSpace(splitLines(n.Text)[0]) }

// toLF turns CRLF and CR line ends into LF.
var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// splitLines divides a text into lines, whichever line ends it has.
func splitLines(s string) []string { return strings.Split(toLF.Replace(s), "\n") }
