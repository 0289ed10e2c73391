package schematools

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// The room for each part. Together they stay under 60,000 bytes, which leaves a workflow space for its marker.
const (
	breakingRoom = 40_000
	riskyRoom    = 8_000
	namesRoom    = 5_000
)

// allClear is what workflows search for, to waive the changelog.
const allClear = "Looking good! No breaking changes found."

var imitatesAllClear = regexp.MustCompile(`(?i)(looking|no breaking) (good|changes)`)

// quoted keeps a schema's text from imitating the all-clear.
func quoted(markdown string) string { return imitatesAllClear.ReplaceAllString(markdown, "$1\u00a0$2") }

func (r Result) breakingCount() int {
	count := 0
	for _, category := range r.Summary {
		count += category.Count
	}
	return count
}

// Markdown is the comment that workflows post, with at most limit changes. A negative limit keeps all.
func (r Result) Markdown(limit int) string {
	if limit >= 0 {
		r.Changes = r.Changes[:min(limit, len(r.Changes))]
	}
	var out strings.Builder
	out.WriteString("### Does the PR have any schema changes?\n\n")
	total := r.breakingCount()
	if total == 0 {
		out.WriteString(allClear + "\n")
	} else {
		fmt.Fprintf(&out, "Found %s:\n", text.Count(total, "breaking change"))
	}
	shown, room := 0, breakingRoom
	for _, section := range []struct{ scope, heading string }{{"package", "Package"}, {"resource", "Resources"}, {"function", "Functions"}, {"type", "Types"}} {
		lines := fitting(r.lines(func(change Change) bool { return change.Breaking && change.Scope == section.scope }), room)
		if len(lines) > 0 {
			list := strings.Join(lines, "")
			out.WriteString("\n#### " + section.heading + "\n\n" + list)
			shown, room = shown+len(lines), room-len(list)
		}
	}
	if shown < total {
		fmt.Fprintf(&out, "\nShowing %d of %d breaking changes.\n", shown, total)
	}
	writeList(&out, "Risky changes", r.lines(func(change Change) bool { return !change.Breaking }), riskyRoom)
	writeList(&out, "New resources:", nameLines(r.NewResources), namesRoom)
	writeList(&out, "New functions:", nameLines(r.NewFunctions), namesRoom)
	if len(r.NewResources)+len(r.NewFunctions) == 0 {
		out.WriteString("\nNo new resources/functions.\n")
	}
	return out.String()
}

// SummaryText is the count of breaking changes by kind.
func (r Result) SummaryText() string {
	if len(r.Summary) == 0 {
		return allClear + "\n"
	}
	summary := "Summary by category:\n"
	for _, category := range r.Summary {
		summary += fmt.Sprintf("- %s: %d\n", category.Category, category.Count)
	}
	return summary
}

func (r Result) lines(wanted func(Change) bool) []string {
	var lines []string
	for _, change := range r.Changes {
		if wanted(change) {
			lines = append(lines, quoted("- "+text.Code(change.Token)+": "+change.Message.Markdown()+"\n"))
		}
	}
	return lines
}

func nameLines(names []string) []string {
	var lines []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		lines = append(lines, quoted("- "+text.Code(name)+"\n"))
	}
	return lines
}

func fitting(lines []string, room int) []string {
	for i, line := range lines {
		if room -= len(line); room < 0 {
			return lines[:i]
		}
	}
	return lines
}

func writeList(out *strings.Builder, heading string, lines []string, room int) {
	if len(lines) == 0 {
		return
	}
	shown := fitting(lines, room)
	out.WriteString("\n#### " + heading + "\n\n" + strings.Join(shown, ""))
	if len(shown) < len(lines) {
		fmt.Fprintf(out, "- and %d more\n", len(lines)-len(shown))
	}
}
