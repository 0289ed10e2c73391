package note

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/text"
)

// Markdown is the note's text, fit to publish. Written notes keep their Markdown but not
// their HTML, which could hide the rest of the page. Titles keep only their code spans.
func (n Note) Markdown() string {
	lines := splitLines(strings.ReplaceAll(n.Text, "\t", "    "))
	fence := ""
	for i, line := range lines {
		line = strings.TrimRight(line, " ")
		match := fenceLine.FindStringSubmatch(line)
		switch {
		case fence != "":
			if match != nil && match[2] == "" && len(match[1]) >= len(fence) {
				fence = ""
			}
		case i == 0 && n.Source.IsPlain():
			line = Plain(line)
		case match != nil:
			fence = match[1]
		default:
			line = outsideCode(withinItem(line), n.inert)
		}
		lines[i] = text.Line(line)
	}
	if fence != "" {
		lines = append(lines, fence)
	}
	return strings.Join(lines, "\n")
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
)

// Plain is a line of plain text as Markdown. Code spans and issue numbers in it keep their meaning.
func Plain(line string) string {
	return text.Line(outsideCode(strings.TrimSpace(line), func(s string) string {
		inner := strings.TrimSpace(s)
		before, after, _ := strings.Cut(s, inner)
		escaped := issueReference.ReplaceAllString(text.Markdown(inner), "#$1")
		for range 2 { // Matches cannot overlap, as those in a_b_c do.
			escaped = innerUnderscore.ReplaceAllString(escaped, "${1}_$2")
		}
		return before + escaped + after
	}))
}

var backticks = regexp.MustCompile("`+")

// outsideCode rewrites the parts of a line that are not code spans.
func outsideCode(line string, rewrite func(string) string) string {
	var out strings.Builder
	runs, done := backticks.FindAllStringIndex(line, -1), 0
	for i := 0; i < len(runs); i++ {
		open := runs[i]
		if strings.HasSuffix(line[:open[0]], `\`) {
			continue
		}
		for j := i + 1; j < len(runs); j++ {
			if end := runs[j]; end[1]-end[0] == open[1]-open[0] {
				out.WriteString(rewrite(line[done:open[0]]) + line[open[0]:end[1]])
				done, i = end[1], j
				break
			}
		}
	}
	return out.String() + rewrite(line[done:])
}
