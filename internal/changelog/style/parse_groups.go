package style

import (
	"regexp"
	"slices"
	"strings"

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
var entryTag = regexp.MustCompile(`^\[([A-Z]+)(?:/[A-Z]+)*\] +`)

// cutGroupTag splits an entry such as "[BUGFIX] Keep the order" into the group that its tag names, and its text.
// ok is false if it has no tag, or one that is not a known group's.
func cutGroupTag(item string) (tag group, rest string, ok bool) {
	match := entryTag.FindStringSubmatch(item)
	if match == nil || (grouping{groups: tagGroups}).groupTitled(match[1]) < 0 {
		return group{}, item, false
	}
	return group{title: match[1], line: "[" + match[1] + "]"}, item[len(match[0]):], true
}

// typeTitles match, for a type of note, the title of a group that takes the notes of that type.
// "Performance Improvements", for example, takes the commits of the type "perf".
var typeTitles = map[string]*regexp.Regexp{
	"perf":            regexp.MustCompile(`(?i)^\W*perf`),
	"revert":          regexp.MustCompile(`(?i)^\W*revert`),
	"chore":           regexp.MustCompile(`(?i)\bchores?\b`),
	"build":           regexp.MustCompile(`(?i)^\W*build`),
	"ci":              regexp.MustCompile(`(?i)^\W*(ci|continuous integration)\b`),
	"style":           regexp.MustCompile(`(?i)^\W*styles?\W*$`),
	"test":            regexp.MustCompile(`(?i)^\W*test`),
	"refactor":        regexp.MustCompile(`(?i)\brefactor`),
	"new-resource":    regexp.MustCompile(`(?i)^\W*new resource`),
	"new-data-source": newDataSources,
	"new-datasource":  newDataSources,
}

// newDataSources matches a title such as "New Data Sources" or "NEW DATASOURCES".
var newDataSources = regexp.MustCompile(`(?i)^\W*new data ?source`)

// groupOfHeading works out which notes belong under an existing heading of a changelog: those of some types, as "perf"
// commits under "Performance", or those of one kind, as bugs under "Fixed". title is the heading's words, and line the
// whole heading. It returns the zero group if the heading names no category of change, as a long one or one with code
// or digits does not.
func groupOfHeading(title, line string) group {
	const mostWords = 4
	isLong := len(word.FindAllString(title, -1)) > mostWords
	if isLong || title == newContributors || strings.ContainsAny(title, "`0123456789") {
		return group{}
	}

	found := group{title: title, line: line}
	for noteType, titles := range typeTitles {
		if titles.MatchString(title) {
			found.types = append(found.types, noteType)
		}
	}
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
