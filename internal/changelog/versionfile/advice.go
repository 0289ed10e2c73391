package versionfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// placesShown is how many of the places that may hold the version get an entry of their own in an error.
const placesShown = 10

// ambiguityError returns the error for a file in which it is unclear which version number is the project's own. For each
// of the candidates, it shows an entry for the config's release.versionFiles that would select it, for the user to copy.
// mentions are all the version numbers in the file.
func (v Versions) ambiguityError(name, content string, mentions, candidates []mention) error {
	lines := []string{fmt.Sprintf("%s: it is not clear whether the version on %s is the project's own, "+
		"so no file was changed. Put the right entry into release.versionFiles:", name, describeLines(candidates))}
	configEntry := func(setting string) string { return "  - {path: " + quoteYAML(name) + ", " + setting + "}" }

	for _, m := range candidates[:min(len(candidates), placesShown)] {
		setting, found := v.settingThatPicks(m, mentions, content)
		if found {
			lines = append(lines, fmt.Sprintf("%s  # line %d", configEntry(setting), m.line))
		} else {
			const noSetting = "  # Nothing near line %d tells it from another. Put a comment above it, and run this again."
			lines = append(lines, fmt.Sprintf(noSetting, m.line))
		}
	}
	if len(candidates) > 1 {
		lines = append(lines, configEntry("pattern: '(.+)'")+"  # all of them")
	}
	return errors.New(strings.Join(lines, "\n"))
}

// settingThatPicks returns a setting for release.versionFiles that selects one occurrence of a version in a file (m),
// and none of the other mentions. It is suggested to the user in an error. It is "keys: [image.tag]" if no other version
// is under that key, or else a pattern. found is false if neither can single it out.
func (v Versions) settingThatPicks(m mention, mentions []mention, content string) (setting string, found bool) {
	underSameKey := lists.Count(mentions, func(other mention) bool { return other.key == m.key })
	if m.key != "" && underSameKey == 1 {
		return "keys: [" + quoteYAML(m.key) + "]", true
	}
	if pattern, ok := v.patternThatPicks(m, content); ok {
		return "pattern: " + quoteYAML(pattern), true
	}
	return "", false
}

// describeLines lists the lines on which some version numbers occur, for an error message: "line 3", or "lines 3 and 7".
func describeLines(mentions []mention) string {
	return Lines(lists.Distinct(mentions, func(m mention) int { return m.line }))
}

// Lines writes some line numbers for a message: "line 3", or "lines 3 and 7".
func Lines(numbers []int) string {
	if len(numbers) == 1 {
		return "line " + strconv.Itoa(numbers[0])
	}
	return "lines " + text.Some(lists.Distinct(numbers, strconv.Itoa), placesShown)
}

// needsNoQuotes matches a plain name or path, such as "image.tag" or "chart/values.yaml".
var needsNoQuotes = lazyregexp.New(`^[A-Za-z][\w./-]*$`)

// quoteYAML writes a text as a YAML value that can stand between braces, in single quotes if it needs them.
func quoteYAML(s string) string {
	if needsNoQuotes.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

// patternThatPicks builds a regular expression whose group captures one occurrence of a version in a file (m), and no
// other, to suggest for release.versionFiles. The pattern matches the text before the version on its line. While that is
// ambiguous, it adds one more line from above, such as a TOML table's heading, and gives up after five lines.
func (v Versions) patternThatPicks(m mention, content string) (pattern string, found bool) {
	const mostLines = 5

	// The rest of the word is kept out of the group, or "1.5.0-rc.1.tgz" would be read as one version.
	restOfWord := content[m.end():]
	if space := strings.IndexAny(restOfWord, " \t\n"); space >= 0 {
		restOfWord = restOfWord[:space]
	}
	group := `(\d\S*)`
	if restOfWord != "" {
		group = `(\d\S*?)` + loosePattern(restOfWord)
	}

	start := lineStart(content, m.start)
	for range mostLines {
		before := strings.TrimLeft(content[start:m.start], " \t\n")
		pattern = `^\s*` + loosePattern(before) + group
		captured := v.mentionsCapturedBy(pattern, content)
		if len(captured) == 1 && captured[0].start == m.start {
			return pattern, true
		}
		start = lineStart(content, max(start-1, 0))
	}
	return "", false
}

// lineStart is the offset at which the line that holds another offset begins.
func lineStart(content string, offset int) int {
	return strings.LastIndexByte(content[:offset], '\n') + 1
}

var spaces = lazyregexp.New(`\s+`)

// loosePattern converts a literal text to a regular expression that still matches when the text's spacing or version
// numbers change: `acme\s+\S+?` for "acme 1.4.0". A pattern that is suggested for the config has to keep working in
// later releases. Bytes that are not UTF-8, which no pattern may hold, become wildcards too.
func loosePattern(literal string) string {
	// The wildcard is a byte that QuoteMeta leaves alone.
	const wildcard = "\x00"
	withWildcards := replaceMentions(literal, Versions{}.mentionsIn(literal), func(int) string { return wildcard })
	withWildcards = strings.ToValidUTF8(withWildcards, wildcard)

	pattern := strings.ReplaceAll(regexp.QuoteMeta(withWildcards), wildcard, `\S+?`)
	return spaces.ReplaceAllLiteralString(pattern, `\s+`)
}
