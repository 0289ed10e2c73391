package note

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Markdown returns the note's text as Markdown that is safe to publish in a changelog's list item. Contributors write
// notes, so nothing in one may affect the page around it: HTML and team mentions are escaped, large headings become bold
// text, and an open code block is closed. Other Markdown is kept. A title or a commit's subject is plain text, so all of
// its markup but code spans is escaped.
func (n Note) Markdown() string {
	lines := splitLines(markdown.Respaced(strings.ReplaceAll(n.Text, "\t", "    ")))
	for i, line := range lines {
		lines[i] = text.Visible(strings.TrimRight(line, " "))
	}
	if n.Source.IsPlain() {
		lines[0] = Plain(lines[0])
	}

	lines = withFencesClosed(lines)
	inCode := markdown.CodeLines(strings.Join(lines, "\n"))
	for i, line := range lines {
		if !inCode[i] {
			lines[i] = escapeReleaseMarkup(line)
		}
	}

	escaped := markdown.OutsideCode(strings.Join(lines, "\n"), n.escapeHTMLAndMentions)
	return text.Lines(markdown.SealSpans(escaped))
}

// withFencesClosed appends a closing fence for a code block that a note leaves open, which would otherwise swallow the
// rest of the changelog. A code block that is nested in a list or a quote needs none, since it ends where they do.
func withFencesClosed(lines []string) []string {
	for _, fence := range markdown.Fences(strings.Join(lines, "\n")) {
		if !fence.Closed && !fence.Nested {
			lines = append(lines, fence.Marker)
		}
	}
	return lines
}

var (
	// topHeading matches a heading of the first or second level, and captures its indentation and its title.
	topHeading = lazyregexp.New(`^( {0,3})#{1,2} +(.*?)[ #]*$`)
	// releaseLinkDefinition matches the start of a line such as "[1.2.0]: https://…" or "[Unreleased]: https://…".
	releaseLinkDefinition = lazyregexp.New(`(?i)^( {0,3})(\[(v?\d+\.\d[^\]]*|unreleased)\]:)`)
)

// escapeReleaseMarkup keeps a line of a note from acting on the changelog around it. A large heading, which would
// start a new release, becomes bold text. A definition such as "[1.2.0]: URL", which would redirect
// a release's link, is escaped.
func escapeReleaseMarkup(line string) string {
	line = topHeading.ReplaceAllString(line, "$1**$2**")
	return releaseLinkDefinition.ReplaceAllString(line, `$1\$2`)
}

var (
	// teamMention matches the start of "@org/team", and captures what stands on each side of the "@".
	teamMention = lazyregexp.New(`(^|[^\w/])@([\w-]+/)`)
	// anyMention does the same for "@person" too. It matches neither an email address nor part of a URL.
	anyMention = lazyregexp.New(`(^|[^\w/])@(\w)`)
)

// escapeHTMLAndMentions makes the prose of a note harmless on GitHub. It escapes HTML, and breaks mentions with
// a zero-width space so that they notify nobody. A note that was written for the changelog may still thank
// a person, but not call a team. One from a title or a commit's message mentions nobody, and shows no image.
func (n Note) escapeHTMLAndMentions(prose string) string {
	forbiddenMention := teamMention
	if n.Source.IsPlain() {
		forbiddenMention = anyMention
		prose = strings.ReplaceAll(prose, "![", `\![`)
	}
	return forbiddenMention.ReplaceAllString(escapeHTML(prose), "$1@&#8203;$2")
}

// autolinkOrTag matches a whole autolink, such as "<https://a.example>", or the first two characters of an HTML tag.
var autolinkOrTag = lazyregexp.New(`<(https?://[^\s<>]+>|[A-Za-z/!?])`)

// escapeHTML makes the HTML tags and comments in Markdown show as text. It keeps links such as <https://a.example>.
func escapeHTML(prose string) string {
	return autolinkOrTag.ReplaceAllStringFunc(prose, func(match string) string {
		isAutolink := strings.HasSuffix(match, ">")
		if isAutolink {
			return match
		}
		return "&lt;" + match[1:]
	})
}

// Plain turns a line of plain text, such as a title, into Markdown that shows it as it is.
// Code spans and issue numbers in it keep their meaning.
func Plain(line string) string {
	// The line is parsed to find its code spans. A dummy word in front keeps the parser from taking a line that starts
	// with "```" for a code block. The word is removed again from the first stretch of prose.
	const leadingWord = "x "
	isFirstPart := true
	escaped := markdown.OutsideCode(leadingWord+strings.TrimSpace(line), func(prose string) string {
		if isFirstPart {
			prose = prose[len(leadingWord):]
			isFirstPart = false
		}
		return escapeLightly(prose)
	})
	return text.Line(escaped)
}

// These match the escapes of text.Markdown that a changelog is better without.
var (
	// escapedInnerUnderscore matches the `a\_b` of a name.
	escapedInnerUnderscore = lazyregexp.New(`([\pL\d])\\_([\pL\d])`)
	// escapedIssueNumber matches what "#1" became.
	escapedIssueNumber = lazyregexp.New(`\\#&#8203;(\d)`)
	// escapedTag matches `\[queue\] `, which the space keeps from being a link.
	escapedTag = lazyregexp.New(`\\\[(\pL[\w ./-]+)\\\] `)
	// unescapeSpacedSigns restores the signs that follow a space, as in "a & b" and "a -> b".
	unescapeSpacedSigns = strings.NewReplacer(
		" &amp; ", " & ", " &gt;", " >", " -&gt;", " ->", " &lt; ", " < ", " &lt;= ", " <= ")
)

// escapeLightly escapes plain text for Markdown, and keeps the spaces around it. It then takes back
// the escapes that are not needed, as in max\_size, because a changelog is also read as plain text.
func escapeLightly(prose string) string {
	trimmed := strings.TrimSpace(prose)
	spaceBefore, spaceAfter, _ := strings.Cut(prose, trimmed)

	escaped := text.Markdown(trimmed)
	escaped = escapedIssueNumber.ReplaceAllString(escaped, "#$1")
	for range 2 { // One pass misses matches that overlap, as those in a_b_c do.
		escaped = escapedInnerUnderscore.ReplaceAllString(escaped, "${1}_$2")
	}
	if strings.HasPrefix(escaped, `\.`) || strings.HasPrefix(escaped, `\)`) {
		escaped = escaped[1:] // It follows a code span, and so starts no list.
	}
	escaped = escapedTag.ReplaceAllString(escaped, "[$1] ")
	escaped = unescapeSpacedSigns.Replace(escaped)
	return spaceBefore + escaped + spaceAfter
}
