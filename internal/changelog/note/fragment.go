package note

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

func (r Reader) readFragment(file, content string) ([]Note, []Problem) {
	blocks, stray := Blocks(content)
	if path.Ext(file) != ".txt" && len(blocks) == 0 {
		return nil, []Problem{{File: file, Message: "this is not a fragment: it needs the extension .txt and a release-note block"}}
	}
	notes, problems := r.notesOf(blocks, file, FromFragment)
	complain := func(line int, message string) {
		problems = append(problems, Problem{File: file, Line: line, Message: message})
	}
	if path.Ext(file) != ".txt" {
		complain(0, "a fragment's name must end in .txt")
	}
	switch loose := looseText(content, stray); {
	case len(blocks) == 0 && len(stray) == 0:
		complain(0, "the fragment is empty; for a change that needs no entry, write a release-note:none block")
	case loose != "":
		complain(stray[0], "this text is outside a block; put it between ```release-note:TYPE and ```")
		salvaged := New(Notice, FromFragment, loose)
		salvaged.File, salvaged.Line = file, stray[0]
		notes = append(notes, salvaged)
	case len(blocks) == 0:
		complain(stray[0], "the fragment has no block that starts with ```release-note:TYPE")
	}
	if number := NumberOf(file); number > 0 {
		for i := range notes {
			notes[i].Numbers = []int{number}
		}
	}
	return notes, problems
}

// looseText is the given lines, less comments and backticks that stand by themselves.
func looseText(content string, numbers []int) string {
	lines := splitLines(content)
	var loose []string
	for _, number := range numbers {
		if line := strings.TrimSpace(lines[number-1]); !strings.HasPrefix(line, "```") || strings.Contains(line, " ") {
			loose = append(loose, lines[number-1])
		}
	}
	return strings.TrimSpace(htmlComment.ReplaceAllString(strings.Join(loose, "\n"), ""))
}

var htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

// ReadBody reads the blocks in a pull request's body or a commit's message. Problems are placed in name.
func (r Reader) ReadBody(name, body string) ([]Note, []Problem) {
	if !strings.Contains(body, "```") {
		return nil, nil
	}
	all, _ := Blocks(withoutExamples(ownWords(body)))
	var blocks []Block
	for _, block := range all {
		// An empty block is a template that nobody filled in.
		if block.Body != "" || strings.EqualFold(block.Type, string(None)) {
			blocks = append(blocks, block)
		}
	}
	notes, problems := r.notesOf(blocks, name, FromBody)
	for i := range notes {
		notes[i].File, notes[i].Line = "", 0
	}
	if !r.Uses(FromBody) {
		problems = nil
	}
	return r.inUse(notes), problems
}

var (
	saysNone             = regexp.MustCompile(`(?i)^\W*(none|no|n/?a)\W*$`)
	saysActionRequired   = regexp.MustCompile(`(?i)action required`)
	actionRequiredPrefix = regexp.MustCompile(`(?i)^[\[*(]*action required[\])*:!.\s-]*`)
)

func (r Reader) notesOf(blocks []Block, file string, from Source) (notes []Note, problems []Problem) {
	for _, block := range blocks {
		complain := func(format string, args ...any) {
			problems = append(problems, Problem{File: file, Line: block.Line, Message: fmt.Sprintf(format, args...)})
		}
		body := withoutBullet(markdown.Respaced(block.Body))
		kind, known := r.KindOf(block.Type)
		switch {
		case saysNone.MatchString(body):
			kind = None
		case block.Type == "" && saysActionRequired.MatchString(body):
			kind, body = Breaking, actionRequiredPrefix.ReplaceAllString(body, "")
		case block.Type == "":
			kind = Guess(body, Notice)
		case !known:
			kind = Notice
			complain("unknown note type %q%s", block.Type, text.Suggest(block.Type, r.TypeNames()))
		}
		if block.Unclosed {
			complain("the block is not closed with ```")
		}
		if body == "" && kind != None {
			complain("the block has no text")
			continue
		}
		n := New(kind, from, body)
		if block.Type == "" {
			n = Guessed(kind, from, body)
		}
		n.Type, n.File, n.Line = block.Type, file, block.Line
		notes = append(notes, n)
	}
	return notes, problems
}

var bullet = regexp.MustCompile(`(?m)^[*+-][ \t]+`)

// withoutBullet takes the list marker off a note that is a single item, since the style adds its own.
func withoutBullet(body string) string {
	if found := bullet.FindAllStringIndex(body, 2); len(found) == 1 && found[0][0] == 0 {
		return strings.ReplaceAll(body[found[0][1]:], "\n  ", "\n")
	}
	return body
}
