package note

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Markdown is the note's text, fit to publish. Written notes keep their Markdown but not
// their HTML, which could hide the rest of the page. Titles keep only their code spans.
func (n Note) Markdown() string {
	lines := splitLines(markdown.Respaced(strings.ReplaceAll(n.Text, "\t", "    ")))
	for i, line := range lines {
		lines[i] = text.Visible(strings.TrimRight(line, " "))
	}
	if n.Source.IsPlain() {
		lines[0] = Plain(lines[0])
	}
	return n.safe(lines)
}

func (n Note) safe(lines []string) string {
	for _, f := range markdown.Fences(strings.Join(lines, "\n")) {
		if !f.Closed && !f.Nested {
			lines = append(lines, f.Marker)
		}
	}
	for i, inCode := range markdown.CodeLines(strings.Join(lines, "\n"))[:len(lines)] {
		if !inCode {
			lines[i] = withinItem(lines[i])
		}
	}
	return text.Lines(markdown.SealSpans(markdown.OutsideCode(strings.Join(lines, "\n"), n.inert)))
}

var (
	headingLine = regexp.MustCompile(`^( {0,3})#{1,2} +(.*?)[ #]*$`)
	versionLink = regexp.MustCompile(`(?i)^( {0,3})(\[(v?\d+\.\d[^\]]*|unreleased)\]:)`)
	teamMention = regexp.MustCompile(`(^|[^\w/])@([\w-]+/)`)
	anyMention  = regexp.MustCompile(`(^|[^\w/])@(\w)`)
)

// withinItem keeps a line from acting on the page around its list item, as a release's heading or as the target of one's link.
func withinItem(line string) string {
	return versionLink.ReplaceAllString(headingLine.ReplaceAllString(line, "$1**$2**"), `$1\$2`)
}

// inert lets a written note thank a person. A team is never called, and a commit's message calls nobody and shows no image.
func (n Note) inert(s string) string {
	mention := teamMention
	if n.Source.IsPlain() {
		mention, s = anyMention, strings.ReplaceAll(s, "![", `\![`)
	}
	return mention.ReplaceAllString(withoutHTML(s), "$1@&#8203;$2")
}

var htmlStart = regexp.MustCompile(`<(https?://[^\s<>]+>|[A-Za-z/!?])`)

func withoutHTML(s string) string {
	return htmlStart.ReplaceAllStringFunc(s, func(tag string) string {
		if strings.HasSuffix(tag, ">") {
			return tag
		}
		return "&lt;" + tag[1:]
	})
}

var (
	// These need no escape, and a changelog is also read as plain text.
	innerUnderscore = regexp.MustCompile(`([\pL\d])\\_([\pL\d])`)
	issueReference  = regexp.MustCompile(`\\#&#8203;(\d)`)
	bracketedTag    = regexp.MustCompile(`\\\[(\pL[\w ./-]+)\\\] `)
	leadingStop     = regexp.MustCompile(`^\\([.)])`)
	spacedSigns     = strings.NewReplacer(" &amp; ", " & ", " &gt;", " >", " -&gt;", " ->", " &lt; ", " < ", " &lt;= ", " <= ")
)

// Plain is a line of plain text as Markdown. Code spans and issue numbers in it keep their meaning.
func Plain(line string) string {
	// After a word, nothing in the line can open a block.
	const word = "x "
	first := true
	return text.Line(markdown.OutsideCode(word+strings.TrimSpace(line), func(s string) string {
		if first {
			s, first = s[len(word):], false
		}
		inner := strings.TrimSpace(s)
		before, after, _ := strings.Cut(s, inner)
		escaped := issueReference.ReplaceAllString(text.Markdown(inner), "#$1")
		for range 2 { // Matches cannot overlap, as those in a_b_c do.
			escaped = innerUnderscore.ReplaceAllString(escaped, "${1}_$2")
		}
		return before + spacedSigns.Replace(bracketedTag.ReplaceAllString(leadingStop.ReplaceAllString(escaped, "$1"), "[$1] ")) + after
	}))
}
