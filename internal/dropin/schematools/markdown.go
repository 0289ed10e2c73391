package schematools

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// The bytes that each list of a comment may take. Together they stay under 60,000, which leaves a workflow space for its marker.
const (
	breakingRoom = 40_000
	riskyRoom    = 8_000
	namesRoom    = 5_000
)

// allClear is schema-tools' sentence for a comparison without breaks. Workflows search for it, to waive the changelog.
const allClear = "Looking good! No breaking changes found."

// partOfAllClear matches the pairs of words by which workflows recognise the all-clear.
var partOfAllClear = regexp.MustCompile(`(?i)(looking|no breaking) (good|changes)`)

// listItem is a line of a list, for Markdown that holds a schema's own text. Such a text must
// not pass for the all-clear, so any words of that are joined by a no-break space, which no search matches.
func listItem(markdown string) string {
	return "- " + partOfAllClear.ReplaceAllString(markdown, "$1\u00a0$2") + "\n"
}

// Markdown is the comment that workflows post, with at most limit changes. A negative limit keeps all.
func (r Result) Markdown(limit int) string {
	shown := r.Changes
	if limit >= 0 {
		shown = shown[:min(limit, len(shown))]
	}
	isBreaking := func(change Change) bool { return change.Breaking }

	var out strings.Builder
	out.WriteString("### Does the PR have any schema changes?\n\n")
	writeBreakingChanges(&out, lists.Filter(shown, isBreaking), lists.Count(r.Changes, isBreaking))
	writeList(&out, "Risky changes", lists.Map(lists.Reject(shown, isBreaking), Change.asListItem), riskyRoom)

	writeList(&out, "New resources:", namesAsListItems(r.NewResources), namesRoom)
	writeList(&out, "New functions:", namesAsListItems(r.NewFunctions), namesRoom)
	if len(r.NewResources) == 0 && len(r.NewFunctions) == 0 {
		out.WriteString("\nNo new resources/functions.\n")
	}
	return out.String()
}

// scopeHeadings lists the headings of a comment's breaking changes, in their order.
var scopeHeadings = []struct {
	scope   scope
	heading string
}{
	{packageScope, "Package"},
	{resourceScope, "Resources"},
	{functionScope, "Functions"},
	{typeScope, "Types"},
}

// writeBreakingChanges writes the all-clear, or else as many of the given changes
// as there is room for, by their scopes. total also counts the changes that a limit has left out.
func writeBreakingChanges(out *strings.Builder, changes []Change, total int) {
	if total == 0 {
		out.WriteString(allClear + "\n")
		return
	}
	fmt.Fprintf(out, "Found %s:\n", text.Count(total, "breaking change"))

	byScope := lists.ByKey(changes, func(change Change) scope { return change.Scope })
	written := 0
	room := breakingRoom
	for _, section := range scopeHeadings {
		items := itemsThatFit(lists.Map(byScope[section.scope], Change.asListItem), room)
		if len(items) == 0 {
			continue
		}
		list := strings.Join(items, "")
		out.WriteString("\n#### " + section.heading + "\n\n" + list)
		written += len(items)
		room -= len(list)
	}

	if written < total {
		fmt.Fprintf(out, "\nShowing %d of %d breaking changes.\n", written, total)
	}
}

// writeList writes a heading with as many items as fit into room bytes, and counts the rest. With no items it writes nothing.
func writeList(out *strings.Builder, heading string, items []string, room int) {
	if len(items) == 0 {
		return
	}
	shown := itemsThatFit(items, room)
	out.WriteString("\n#### " + heading + "\n\n" + strings.Join(shown, ""))
	if len(shown) < len(items) {
		fmt.Fprintf(out, "- and %d more\n", len(items)-len(shown))
	}
}

// itemsThatFit is the first items of a list, as many as take no more than room bytes together.
func itemsThatFit(items []string, room int) []string {
	for i, item := range items {
		room -= len(item)
		if room < 0 {
			return items[:i]
		}
	}
	return items
}

// asListItem is the change as a line of a comment, with its subject's token before its sentence.
func (c Change) asListItem() string {
	return listItem(text.Code(c.Token) + ": " + c.Message.Markdown())
}

// namesAsListItems lists names for a comment, sorted and as code.
func namesAsListItems(names []string) []string {
	sorted := slices.Sorted(slices.Values(names))
	return lists.Map(sorted, func(name string) string { return listItem(text.Code(name)) })
}

// SummaryText is what --summary prints: the count of breaking changes of each kind, or else the all-clear.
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
