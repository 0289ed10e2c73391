package schematools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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
var partOfAllClear = lazyregexp.New(`(?i)(looking|no breaking) (good|changes)`)

// listItem formats Markdown that contains text from a schema as a line of a list. CI workflows search the comment for
// "Looking good! No breaking changes found." to learn that nothing broke, so a schema must not be able to fake that.
// Where the text has "looking good" or "no breaking changes", a space is replaced with a no-break space, which such a
// search does not match.
func listItem(markdown string) string {
	return "- " + partOfAllClear.ReplaceAllString(markdown, "$1\u00a0$2") + "\n"
}

// Markdown renders the result as the pull request comment that Pulumi's schema-tools writes, with at most limit changes.
// A negative limit keeps all. Each list is also cut to a size in bytes, so that the whole fits in a GitHub comment.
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

// writeBreakingChanges writes the breaking changes of a pull request comment under headings such as "Resources" and
// "Functions", as many as fit in breakingRoom bytes. total is the number of all breaking changes, including those that
// the caller has already left out. If it is 0, it writes schema-tools' "Looking good!" sentence, which workflows search
// for.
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

// itemsThatFit is the first items of a list, as many as take no more than room bytes together. It keeps a comment within
// GitHub's size limit.
func itemsThatFit(items []string, room int) []string {
	for i, item := range items {
		room -= len(item)
		if room < 0 {
			return items[:i]
		}
	}
	return items
}

// asListItem formats the change as a line of a pull request comment: the Pulumi name (token) of its resource, function
// or type, and then what changed.
func (c Change) asListItem() string {
	return listItem(text.Code(c.Token) + ": " + c.Message.Markdown())
}

// namesAsListItems lists names for a comment, sorted and as code.
func namesAsListItems(names []string) []string {
	sorted := slices.Sorted(slices.Values(names))
	return lists.Map(sorted, func(name string) string { return listItem(text.Code(name)) })
}

// SummaryText returns what --summary prints: the number of breaking changes of each kind or, if there are none,
// schema-tools' "Looking good!" sentence.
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
