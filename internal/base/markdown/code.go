package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Fence is a fenced code block on the lines [Start, End), at any depth.
type Fence struct {
	Start, End int
	// Marker is the backticks or tildes that open it, and Info what follows them.
	Marker, Info string
	Closed       bool
	// Nested says that it stands in a list or a quote, whose end closes it too.
	Nested bool
}

// Fences lists a text's fenced code blocks.
func Fences(source string) (fences []Fence) {
	d := parse(withoutHTML, source)
	d.each(func(node ast.Node) {
		if node.Kind() == ast.KindFencedCodeBlock {
			fences = append(fences, d.fence(node))
		}
	})
	return fences
}

var opening = regexp.MustCompile("(`{3,}|~{3,})(.*)")

func (d document) fence(node ast.Node) Fence {
	start := d.lineOf(node.Pos())
	match := opening.FindStringSubmatch(d.lines[start])
	f := Fence{Start: start, End: min(start+1+node.Lines().Len(), len(d.lines)), Marker: match[1], Info: strings.TrimSpace(match[2]), Nested: node.Parent() != d.root}
	if f.End < len(d.lines) && !d.startsBlockAfter(node, f.End) && strings.Contains(d.lines[f.End], f.Marker) {
		f.Closed, f.End = true, f.End+1
	}
	return f
}

func (d document) startsBlockAfter(node ast.Node, line int) bool {
	for ; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil {
			return d.lineOf(next.Pos()) == line
		}
	}
	return false
}

// span is the bytes [start, end) of a text.
type span struct{ start, end int }

// code lists the code spans and code blocks, with their marks, in order.
func (d document) code() (spans []span) {
	source := d.source
	d.each(func(node ast.Node) {
		switch node.Kind() {
		case ast.KindFencedCodeBlock:
			f := d.fence(node)
			spans = append(spans, span{d.starts[f.Start], d.starts[f.End]})
		case ast.KindCodeBlock:
			first, last := node.Lines().At(0), node.Lines().At(node.Lines().Len()-1)
			spans = append(spans, span{d.starts[d.lineOf(first.Start)], min(last.Stop, len(source))})
		case ast.KindCodeSpan:
			spans = append(spans, d.codeSpan(node))
		}
	})
	return spans
}

func (d document) codeSpan(node ast.Node) span {
	rest := d.source[node.Pos():]
	marker, inside := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))], node.Pos()+1
	if last, ok := node.LastChild().(*ast.Text); ok {
		inside = last.Segment.Stop
	}
	return span{node.Pos(), inside + strings.Index(d.source[inside:], marker) + len(marker)}
}

var tagAtMargin = regexp.MustCompile(`\n[ >]*(<[A-Za-z/!?])`)

// SealSpans joins a code span's line to the one above if a tag opens it. At the margin, the tag would end the span and be HTML.
func SealSpans(source string) string {
	var out strings.Builder
	d, done := parse(withoutHTML, source), 0
	d.each(func(node ast.Node) {
		if node.Kind() == ast.KindCodeSpan && node.Pos() >= done {
			s := d.codeSpan(node)
			out.WriteString(source[done:s.start] + tagAtMargin.ReplaceAllString(source[s.start:s.end], " $1"))
			done = s.end
		}
	})
	return out.String() + source[done:]
}

// OutsideCode rewrites the parts of a text that are neither code spans nor code blocks.
func OutsideCode(source string, rewrite func(string) string) string {
	var out strings.Builder
	done := 0
	for _, s := range parse(withoutHTML, source).code() {
		s.start = max(s.start, done)
		out.WriteString(rewrite(source[done:s.start]) + source[s.start:s.end])
		done = s.end
	}
	return out.String() + rewrite(source[done:])
}

// CodeLines tells of each line whether it begins in code.
func CodeLines(source string) []bool {
	d := parseForgiving(withoutHTML, source)
	inCode := make([]bool, len(d.lines))
	for _, s := range d.code() {
		for line := d.lineOf(s.start); line < len(d.lines) && d.starts[line] < s.end; line++ {
			inCode[line] = inCode[line] || d.starts[line] >= s.start
		}
	}
	return inCode
}

// quoteMarks matches a comment, and the tags in which bots fold other projects' release notes.
var quoteMarks = regexp.MustCompile(`(?is)<!--.*?-->|<(/?)(?:details|blockquote)\b[^<>]*>`)

// Unquoted is a text with blanks in place of its comments, its quotes and its folded details. Code stays, and so do the line numbers.
func Unquoted(source string) string {
	d := parseForgiving(withComments, source)
	prose, kept := []byte(source), []byte(source)
	blank(prose, d.code()...)
	d.each(func(node ast.Node) {
		if node.Kind() == ast.KindBlockquote {
			// A line that only runs on from the quote is the writer's own.
			for line := d.lineOf(node.Pos()); line < len(d.lines) && strings.HasPrefix(strings.TrimLeft(d.lines[line], " \t*+-"), ">"); line++ {
				blank(kept, span{d.starts[line], d.starts[line+1]})
			}
		}
	})
	// A tag that is never closed quotes nothing.
	var open []int
	for _, at := range quoteMarks.FindAllSubmatchIndex(prose, -1) {
		switch isComment, closes := at[2] < 0, at[3] > at[2]; {
		case isComment:
			blank(kept, span{at[0], at[1]})
		case !closes:
			open = append(open, at[0])
		case len(open) > 0:
			blank(kept, span{open[len(open)-1], at[1]})
			open = open[:len(open)-1]
		}
	}
	return strings.ReplaceAll(string(kept), "\x00", "")
}

func blank(text []byte, spans ...span) {
	for _, s := range spans {
		for i := s.start; i < s.end; i++ {
			if text[i] != '\n' {
				text[i] = 0
			}
		}
	}
}

// ConflictMessage says what to do about a line that Conflict found.
const ConflictMessage = "this line marks a merge conflict; resolve it first"

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})( [^>\s].*)?$`)

// Conflict finds the first marker that git left of a merge conflict, even in code: a conflict can be anywhere.
func Conflict(source string) (line int, found bool) {
	at := conflictMarker.FindStringIndex(source)
	if at == nil {
		return 0, false
	}
	return strings.Count(source[:at[0]], "\n"), true
}
