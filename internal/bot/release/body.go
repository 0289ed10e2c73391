package release

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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

// betweenMarkers returns the body of a GitHub release or pull request with relbot's text placed between two hidden
// markers, so that a later run can replace that text and keep what people wrote around it. existing is the current
// body. render makes relbot's text, and is told how many of maxBytes are left for it. fits is false if people's text
// leaves too little room.
func betweenMarkers(existing string, maxBytes int, render func(room int) string) (body string, fits bool) {
	const leastRoom = 1000

	before, after := splitAtMarkers(existing)
	before += startMarker + "\n\n"
	after = "\n" + endMarker + after

	room := maxBytes - len(before) - len(after)
	if room < leastRoom {
		return "", false
	}
	return before + render(room) + after, true
}

// splitAtMarkers returns what people have written before and after relbot's part of a body. If there is no such part
// yet, all of the body comes before it.
func splitAtMarkers(body string) (before, after string) {
	if body == "" {
		return "", ""
	}
	start := strings.Index(body, startMarker)
	end := strings.LastIndex(body, endMarker)
	if start >= 0 && end > start {
		return body[:start], body[end+len(endMarker):]
	}
	// Remove a start marker that has no end marker. The next run would otherwise pair it with the end marker that is
	// about to be added, and overwrite people's text in between.
	return strings.ReplaceAll(body, startMarker, "") + "\n\n", ""
}

// markdown renders the text of a GitHub release within maxBytes: the release notes, followed by a report of the schema
// changes that they leave out. If both do not fit, the notes have priority, but up to a third of the room is kept
// for the report.
func (c Content) markdown(maxBytes int) string {
	notes := strings.TrimSpace(strings.ReplaceAll(c.Notes, "\r\n", "\n")) + "\n"
	// A section in the github style has a report already.
	if c.Report == nil || changelog.ReportHeading.MatchString(notes) {
		return shorten(notes, maxBytes)
	}

	// The report omits the changes that the notes already describe. Only the part of the notes that is sure to survive
	// shortening counts for that, so that no change is left out of both.
	reserved := maxBytes / 3
	notesNeverCut := shorten(notes, maxBytes-reserved)

	const heading = "\n## Schema changes\n\n"
	reportRoom := max(reserved, maxBytes-len(notes)) - len(heading)
	schemaReport := heading + report.Markdown(*c.Report, report.MarkdownOptions{
		Published: true, // The readers are users, so advice for maintainers is left out.
		Listed:    changelog.Untold(c.Report.Findings, notesNeverCut),
		MaxBytes:  max(reportRoom, 1),
		Overflow:  "`schemadiff check --all` lists them all at this tag.",
	})
	return shorten(notes, maxBytes-len(schemaReport)) + schemaReport
}

// shorten cuts Markdown to maxBytes, and says so at its end. It cuts between lines, and never inside a code block, an
// HTML comment or a <details> element, which would swallow whatever follows.
func shorten(notes string, maxBytes int) string {
	const notice = "\nThese notes were shortened to fit. The changelog has all of them.\n"
	if len(notes) <= maxBytes {
		return notes
	}

	var open openBlocks
	length, cut := 0, 0
	for line := range strings.Lines(notes) {
		length += len(line)
		if length+len(notice) > maxBytes {
			break
		}
		open.read(line)
		if open.isEmpty() {
			cut = length
		}
	}
	return notes[:cut] + notice
}

// openBlocks is what the lines of some Markdown have opened so far, and not closed.
type openBlocks struct {
	// fence is the backticks or tildes that opened a code block, or "".
	fence     string
	inComment bool
	// details counts the <details> elements.
	details int
}

// isEmpty reports whether no code block, HTML comment or <details> element is open, so that the Markdown can safely be
// cut here.
func (o *openBlocks) isEmpty() bool { return o.fence == "" && !o.inComment && o.details == 0 }

// fenceLine matches a line that may open or close a code block, such as "```yaml" or "- ~~~".
// It captures the fence, and what follows it.
var fenceLine = lazyregexp.New("^\\s*(?:[-*+] +)?(`{3,}|~{3,})(.*)")

// read updates o with the next line of some Markdown, tracking whether a code block, an HTML comment or a <details>
// element is open after it. shorten uses this to avoid cutting release notes inside one of those.
func (o *openBlocks) read(line string) {
	trimmed := strings.TrimSpace(line)
	var fence, afterFence string
	if match := fenceLine.FindStringSubmatch(line); match != nil {
		fence = match[1]
		afterFence = match[2]
	}

	switch {
	case o.fence != "":
		// Only a bare fence that is at least as long closes a code block.
		if strings.HasPrefix(fence, o.fence) && strings.TrimSpace(afterFence) == "" {
			o.fence = ""
		}
	case o.inComment || strings.HasPrefix(trimmed, "<!--"):
		o.inComment = !strings.Contains(line, "-->")
	case fence != "" && !strings.Contains(afterFence, "`"):
		o.fence = fence
	case strings.HasPrefix(trimmed, "<"):
		o.details = max(o.details+strings.Count(line, "<details")-strings.Count(line, "</details>"), 0)
	}
}
