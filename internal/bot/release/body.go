package release

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
)

// What is between the markers is rewritten. What people add around them is kept.
const (
	startMarker = "<!-- schemarelease:notes -->"
	endMarker   = "<!-- /schemarelease:notes -->"
)

// Content is what a release says.
type Content struct {
	// Notes is the changelog's section, in Markdown.
	Notes string
	// Report is nil when there was nothing to compare.
	Report *policy.Verdict
}

// betweenMarkers puts what render makes of the room into a text, within maxBytes. It fails if the rest leaves no room.
func betweenMarkers(existing string, maxBytes int, render func(room int) string) (body string, fits bool) {
	const leastRoom = 1000
	before, after := existing, ""
	start, end := strings.Index(existing, startMarker), strings.LastIndex(existing, endMarker)
	if start >= 0 && end > start {
		before, after = existing[:start], existing[end+len(endMarker):]
	} else if before != "" {
		// A marker that has lost its partner must not pair with ours, and take the text between them.
		before = strings.ReplaceAll(before, startMarker, "") + "\n\n"
	}
	before, after = before+startMarker+"\n\n", "\n"+endMarker+after
	room := maxBytes - len(before) - len(after)
	if room < leastRoom {
		return "", false
	}
	return before + render(room) + after, true
}

// markdown gives the notes the room that they need, but leaves up to a third for the report.
func (c Content) markdown(maxBytes int) string {
	notes := strings.TrimSpace(strings.ReplaceAll(c.Notes, "\r\n", "\n")) + "\n"
	// A section in the github style has a report already.
	if c.Report == nil || changelog.ReportHeading.MatchString(notes) {
		return shorten(notes, maxBytes)
	}
	const heading = "\n## Schema changes\n\n"
	schema := heading + report.Markdown(*c.Report, report.MarkdownOptions{
		// What may be cut from the notes does not count as told.
		Published: true, Listed: changelog.Untold(c.Report.Findings, shorten(notes, maxBytes-maxBytes/3)),
		MaxBytes: max(max(maxBytes/3, maxBytes-len(notes))-len(heading), 1), Overflow: "`schemadiff check --all` lists them all at this tag.",
	})
	return shorten(notes, maxBytes-len(schema)) + schema
}

var fenceLine = regexp.MustCompile("^\\s*(?:[-*+] +)?(`{3,}|~{3,})(.*)")

// shorten cuts Markdown between lines, outside any code block, comment or folded part.
func shorten(notes string, maxBytes int) string {
	const notice = "\nThese notes were shortened to fit. The changelog has all of them.\n"
	if len(notes) <= maxBytes {
		return notes
	}
	cut, length, folds, fence, inComment := 0, 0, 0, "", false
	for line := range strings.Lines(notes) {
		if length += len(line); length+len(notice) > maxBytes {
			break
		}
		switch match := fenceLine.FindStringSubmatch(line); {
		case fence != "":
			if match != nil && strings.HasPrefix(match[1], fence) && strings.TrimSpace(match[2]) == "" {
				fence = ""
			}
		case inComment || strings.HasPrefix(strings.TrimSpace(line), "<!--"):
			inComment = !strings.Contains(line, "-->")
		case match != nil && !strings.Contains(match[2], "`"):
			fence = match[1]
		case strings.HasPrefix(strings.TrimSpace(line), "<"):
			folds = max(folds+strings.Count(line, "<details")-strings.Count(line, "</details>"), 0)
		}
		if fence == "" && folds == 0 && !inComment {
			cut = length
		}
	}
	return notes[:cut] + notice
}
