package style

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// entryList is the entries of one group of a section, or those that stand under none.
type entryList struct {
	group
	layout layout
	texts  []string
	// entries are the texts taken apart. That is slow, so only the recent sections have them.
	entries []parsedEntry
}

// format returns the heading or tag of a list of entries as a Printf format, so that new groups can be headed in the
// same way: "### Bug Fixes" gives "### %s".
func (l entryList) format() string {
	return strings.Replace(strings.ReplaceAll(l.line, "%", "%%"), l.title, "%s", 1)
}

// entryListsOf divides the list items of a changelog's section into one list for each group, so that the changelog's
// grouping can be learnt. An item's group is given by a heading such as "### Bug Fixes" above it, or a tag such as
// "[BUGFIX]" in front of it. Items with neither form a flat list. Items under any other heading, such as one about a
// single feature, are skipped. So are those above a list of all changes, which only pick some of them out.
func entryListsOf(parts []edit.Part) []entryList {
	if at := slices.IndexFunc(parts, headsAllChanges); at >= 0 {
		parts = parts[at+1:]
	}

	var found []entryList
	current := entryList{layout: layoutFlat}
	for _, part := range parts {
		if part.Title != "" {
			current = entryList{group: groupOfHeading(part.Title, part.Text), layout: layoutHeaded}
		}
		isUnderOtherHeading := current.layout == layoutHeaded && current.title == ""
		if !isItem(part) || isUnderOtherHeading {
			continue
		}

		list, item := current, part.Text
		if tag, rest, ok := cutGroupTag(item); ok && current.layout == layoutFlat {
			list = entryList{group: tag, layout: layoutTagged}
			item = rest
		}
		if len(found) == 0 || found[len(found)-1].line != list.line {
			found = append(found, list)
		}
		last := &found[len(found)-1]
		last.texts = append(last.texts, item)
	}
	return found
}

// headsAllChanges reports whether a part of a section is the heading of a list that has every change, of whatever kind.
func headsAllChanges(part edit.Part) bool { return sameTitle(part.Title, "All changes") }

// entryTag matches a tag that opens an entry, such as "[BUGFIX] " or "[FEATURE/ENHANCEMENT] ", and captures its first word.
var entryTag = lazyregexp.New(`^\[([A-Z]+)(?:/[A-Z]+)*\] +`)

// cutGroupTag splits an entry such as "[BUGFIX] Keep the order" into the group that its tag names, and its text.
// ok is false if it has no tag, or one that is not a known group's.
func cutGroupTag(item string) (tag group, rest string, ok bool) {
	match := entryTag.FindStringSubmatch(item)
	if match == nil || (grouping{groups: tagGroups}).groupTitled(match[1]) < 0 {
		return group{}, item, false
	}
	return group{title: match[1], line: "[" + match[1] + "]"}, item[len(match[0]):], true
}

// typesOfTitle lists the types of note that belong under one of a changelog's headings, given the heading's words in
// lower case. "Performance Improvements", for example, takes the commits of the type "perf".
func typesOfTitle(words []string) []string {
	// Each word ends in a space, so that "ci " matches only that whole word, while "perf" matches "performance" too.
	title := strings.Join(words, " ") + " "
	opensWith := func(start string) bool { return strings.HasPrefix(title, start) }
	hasWord := func(start string) bool { return strings.Contains(" "+title, " "+start) }
	isForDataSources := opensWith("new data source") || opensWith("new datasource")

	takes := map[string]bool{
		"perf":            opensWith("perf"),
		"revert":          opensWith("revert"),
		"chore":           hasWord("chore"),
		"build":           opensWith("build"),
		"ci":              opensWith("ci ") || opensWith("continuous integration"),
		"style":           title == "style " || title == "styles ",
		"test":            opensWith("test"),
		"refactor":        hasWord("refactor"),
		"new-resource":    opensWith("new resource"),
		"new-data-source": isForDataSources,
		"new-datasource":  isForDataSources,
	}
	maps.DeleteFunc(takes, func(_ string, isTaken bool) bool { return !isTaken })
	return slices.Sorted(maps.Keys(takes))
}

// groupOfHeading works out which notes belong under an existing heading of a changelog: those of some types, as "perf"
// commits under "Performance", or those of one kind, as bugs under "Fixed". title is the heading's words, and line the
// whole heading. It returns the zero group if the heading names no category of change, as a long one or one with code
// or digits does not.
func groupOfHeading(title, line string) group {
	const mostWords = 4
	words := text.Runs(strings.ToLower(title), unicode.IsLetter)
	isLong := len(words) > mostWords
	if isLong || title == newContributors || strings.ContainsAny(title, "`0123456789") {
		return group{}
	}

	found := group{title: title, line: line, types: typesOfTitle(words)}
	if len(found.types) > 0 {
		return found
	}

	kind, known := note.KindOfHeading(title)
	if !known {
		return group{}
	}
	// "Removed" takes the removals of every kind, and no kind as a whole.
	if !strings.EqualFold(title, removedTitle) {
		found.kinds = []note.Kind{kind}
	}
	return found
}
