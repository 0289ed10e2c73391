package note

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// readFragment reads the notes in a fragment file of go-changelog's format, which has fenced release-note blocks, and
// reports the file's faults. A file name such as 123.txt gives each note its pull request's number. Text outside the
// blocks is reported as a fault, but also becomes a note, so that it is not lost.
func (r Reader) readFragment(file, content string) ([]Note, []Problem) {
	blocks, stray := Blocks(content)
	isTxt := path.Ext(file) == ".txt"
	if !isTxt && len(blocks) == 0 {
		const message = "this is not a fragment: it needs the extension .txt and a release-note block"
		return nil, []Problem{{File: file, Message: message}}
	}

	notes, problems := r.notesOfBlocks(blocks, file, FromFragment)
	addProblem := func(line int, message string) {
		problems = append(problems, Problem{File: file, Line: line, Message: message})
	}
	if !isTxt {
		addProblem(0, "a fragment's name must end in .txt")
	}

	outside := textOutsideBlocks(content, stray)
	switch {
	case len(blocks) == 0 && len(stray) == 0:
		addProblem(0, "the fragment is empty; for a change that needs no entry, write a release-note:none block")
	case outside != "":
		addProblem(stray[0], "this text is outside a block; put it between ```release-note:TYPE and ```")
		salvaged := New(Notice, FromFragment, outside)
		salvaged.File = file
		salvaged.Line = stray[0]
		notes = append(notes, salvaged)
	case len(blocks) == 0:
		addProblem(stray[0], "the fragment has no block that starts with ```release-note:TYPE")
	}

	if number := NumberOf(file); number > 0 {
		for i := range notes {
			notes[i].Numbers = []int{number}
		}
	}
	return notes, problems
}

var htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

// textOutsideBlocks returns the text of a fragment that is outside its release-note blocks, so that it can be rescued as
// a note. stray holds the numbers of those lines, counted from 1. What cannot be meant as a note is left out: HTML
// comments, and lines that are only a fence, such as "```" or "```bug".
func textOutsideBlocks(content string, stray []int) string {
	lines := splitLines(content)
	var kept []string
	for _, number := range stray {
		line := lines[number-1]
		_, afterFence, isFence := markdown.CutLeadingFence(strings.TrimSpace(line))
		if !isFence || strings.Contains(afterFence, " ") {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(htmlComment.ReplaceAllString(strings.Join(kept, "\n"), ""))
}

// ReadBody reads the release-note blocks in a pull request's description or a commit's message, except those that it
// quotes or shows as examples. name says where the text is from, for problem reports. If the repository is set up to
// take no notes from descriptions, only breaking notes are returned, since a declared break is never dropped, and no
// problems are.
func (r Reader) ReadBody(name, body string) ([]Note, []Problem) {
	if markdown.CountBacktickFences(body) == 0 {
		return nil, nil
	}

	blocks, _ := Blocks(withoutExampleBlocks(withoutQuotedText(body)))
	// An empty block is a template that nobody filled in.
	blocks = lists.Filter(blocks, func(block Block) bool {
		return block.Body != "" || strings.EqualFold(block.Type, string(None))
	})

	notes, problems := r.notesOfBlocks(blocks, name, FromBody)
	// name is not a path, so the notes keep no position in a file.
	for i := range notes {
		notes[i].File = ""
		notes[i].Line = 0
	}
	if !r.Uses(FromBody) {
		problems = nil
	}
	return r.withoutUnusedSources(notes), problems
}

// notesOfBlocks converts release-note blocks to notes, and reports unknown types and blocks that are unclosed or empty.
// A faulty block still gives a note if it has text. An empty one gives a note only if its type is "none", which records
// that the change needs no entry.
func (r Reader) notesOfBlocks(blocks []Block, file string, from Source) (notes []Note, problems []Problem) {
	for _, block := range blocks {
		addProblem := func(message string) {
			problems = append(problems, Problem{File: file, Line: block.Line, Message: message})
		}

		n, isKnownType := r.noteOfBlock(block, from)
		if !isKnownType {
			addProblem(fmt.Sprintf("unknown note type %q%s", block.Type, text.Suggest(block.Type, r.TypeNames())))
		}
		if block.Unclosed {
			addProblem("the block is not closed with ```")
		}
		if n.Text == "" && n.Kind != None {
			addProblem("the block has no text")
			continue
		}

		n.Type = block.Type
		n.File = file
		n.Line = block.Line
		notes = append(notes, n)
	}
	return notes, problems
}

var (
	// saysNone matches a text that is only "NONE", "No" or "N/A", with any punctuation.
	saysNone = regexp.MustCompile(`(?i)^\W*(none|no|n/?a)\W*$`)
	// saysActionRequired matches the words with which Kubernetes projects mark a break.
	saysActionRequired = regexp.MustCompile(`(?i)action required`)
	// actionRequiredPrefix matches those words where they open a note: "ACTION REQUIRED: " or "[action required] ".
	actionRequiredPrefix = regexp.MustCompile(`(?i)^[\[*(]*action required[\])*:!.\s-]*`)
)

// noteOfBlock works out the kind and the text of a release-note block. A text such as "NONE" means that no entry is
// needed, whatever the type. A block with no type, as Kubernetes projects write them, gets its kind from its wording.
// One with an unknown type becomes a plain notice.
func (r Reader) noteOfBlock(block Block, from Source) (n Note, isKnownType bool) {
	body := withoutBullet(markdown.Respaced(block.Body))
	switch {
	case saysNone.MatchString(body):
		return New(None, from, body), true
	case block.Type == "" && saysActionRequired.MatchString(body):
		return New(Breaking, from, actionRequiredPrefix.ReplaceAllString(body, "")), true
	case block.Type == "":
		return Guessed(GuessKind(body, Notice), from, body), true
	}

	kind, isKnownType := r.KindOf(block.Type)
	if !isKnownType {
		kind = Notice
	}
	return New(kind, from, body), isKnownType
}

// listMarker matches the "* ", "+ " or "- " that opens a list item at the margin.
var listMarker = regexp.MustCompile(`(?m)^[*+-][ \t]+`)

// withoutBullet takes the list marker and its indentation off a note that is a single list item,
// since the changelog's style adds its own. A list of several items stays as it is.
func withoutBullet(body string) string {
	markers := listMarker.FindAllStringIndex(body, 2)
	isSingleItem := len(markers) == 1 && markers[0][0] == 0
	if !isSingleItem {
		return body
	}
	afterMarker := body[markers[0][1]:]
	return strings.ReplaceAll(afterMarker, "\n  ", "\n")
}
