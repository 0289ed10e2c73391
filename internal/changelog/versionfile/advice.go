package versionfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// placesShown is how many of the places that may hold the version get an entry of their own in an error.
const placesShown = 10

// ambiguity is the error for a file in which any of the candidates may be the project's own version.
// It shows the entry of release.versionFiles that picks each. mentions are all of the file's.
func (v Versions) ambiguity(name, content string, mentions, candidates []mention) error {
	lines := []string{fmt.Sprintf("%s: it is not clear whether the version on %s is the project's own, so no file was changed. Put the right entry into release.versionFiles:", name, linesOf(candidates))}
	entry := func(setting string) string { return "{path: " + quoted(name) + ", " + setting + "}" }

	for _, m := range candidates[:min(len(candidates), placesShown)] {
		sharingKey := filter(mentions, func(other mention) bool { return other.key == m.key })
		if m.key != "" && len(sharingKey) == 1 {
			lines = append(lines, fmt.Sprintf("  - %s  # line %d", entry("keys: ["+quoted(m.key)+"]"), m.line))
		} else if pattern, found := v.patternFor(m, content); found {
			lines = append(lines, fmt.Sprintf("  - %s  # line %d", entry("pattern: "+quoted(pattern)), m.line))
		} else {
			lines = append(lines, fmt.Sprintf("  # Nothing near line %d tells it from another. Put a comment above it, and run this again.", m.line))
		}
	}
	if len(candidates) > 1 {
		lines = append(lines, "  - "+entry("pattern: '(.+)'")+"  # all of them")
	}
	return errors.New(strings.Join(lines, "\n"))
}

// linesOf words where some mentions are: "line 3", or "lines 3 and 7".
func linesOf(mentions []mention) string {
	return Lines(lists.Distinct(mentions, func(m mention) int { return m.line }))
}

// Lines words some line numbers: "line 3", or "lines 3 and 7".
func Lines(numbers []int) string {
	if len(numbers) == 1 {
		return "line " + strconv.Itoa(numbers[0])
	}
	return "lines " + text.Some(lists.Distinct(numbers, strconv.Itoa), placesShown)
}

var needsNoQuotes = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

// quoted is a text as YAML reads it between braces.
func quoted(s string) string {
	if needsNoQuotes.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

// patternFor is a pattern that finds a mention by what stands before it on its line.
// If that also fits another, it takes in the lines above, such as a table's heading.
func (v Versions) patternFor(m mention, content string) (pattern string, found bool) {
	const mostLines = 5

	// What follows is kept out of the group, or "1.5.0-rc.1.tgz" would be read as one version.
	ending := content[m.end():]
	if space := strings.IndexAny(ending, " \t\n"); space >= 0 {
		ending = ending[:space]
	}
	group := `(\d\S*)`
	if ending != "" {
		group = `(\d\S*?)` + loosely(ending)
	}

	start := m.start + 1
	for range mostLines {
		start = strings.LastIndexByte(content[:max(start-1, 0)], '\n') + 1
		pattern = `^\s*` + loosely(strings.TrimLeft(content[start:m.start], " \t\n")) + group
		matched := v.matchedBy(pattern, content)
		if len(matched) == 1 && matched[0].start == m.start {
			return pattern, true
		}
	}
	return "", false
}

var spaces = regexp.MustCompile(`\s+`)

// loosely is a pattern for a text that still matches when its spacing or its versions change.
func loosely(literal string) string {
	const gap = "\x00"
	withGaps := replaced(literal, Versions{}.mentionsIn(literal), func(int) string { return gap })
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(withGaps, gap))
	return spaces.ReplaceAllLiteralString(strings.ReplaceAll(pattern, gap, `\S+?`), `\s+`)
}
