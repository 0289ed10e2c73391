package locate

import (
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// textOf decodes a file. One that is not text reads as empty, since whoever opens it as a changelog reports that.
func textOf(raw []byte) string {
	content, _ := source.Text(raw)
	return string(content)
}

// versionsInHeadings lists the versions that a file's headings name. It does not parse the file, so a line in a code
// sample may count too.
func versionsInHeadings(raw []byte) []*semver.Version {
	var versions []*semver.Version
	lines := strings.Split(textOf(raw), "\n")
	for i, line := range lines {
		isUnderlined := i+1 < len(lines) && (strings.HasPrefix(lines[i+1], "==") || strings.HasPrefix(lines[i+1], "--"))
		if !strings.HasPrefix(line, "#") && !isUnderlined {
			continue
		}
		if version := versioning.InHeading(strings.TrimSpace(line)); version != nil {
			versions = append(versions, version)
		}
	}
	return versions
}

// listsChanges reports whether a file has a heading such as "Bug fixes" or "What's changed". That tells release notes
// from a schedule or an announcement, which may also be named "releases".
func listsChanges(raw []byte) bool {
	for line := range strings.Lines(strings.ToLower(textOf(raw))) {
		if strings.HasPrefix(line, "#") && (strings.Contains(line, "fix") || strings.Contains(line, "change")) {
			return true
		}
	}
	return false
}

// hasEntriesOrUnreleased reports whether people write notes in a changelog file: it has an Unreleased heading, or a
// list item that is an entry. An item that is little more than a link, such as "- [v1.2](1.2.md) (latest)", belongs to
// an index, and is no entry.
func hasEntriesOrUnreleased(raw []byte) bool {
	const mostWordsAfterLink = 2

	for line := range strings.Lines(strings.ToLower(textOf(raw))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") && strings.Contains(line, "unreleased") {
			return true
		}

		item := strings.TrimLeft(line, "-*+")
		isListItem := item != line && strings.HasPrefix(item, " ")
		if !isListItem {
			continue
		}

		opensWithLink := strings.HasPrefix(strings.TrimSpace(item), "[")
		afterLink := item[strings.LastIndexAny(item, ")]")+1:]
		wordsAfterLink := text.Runs(afterLink, unicode.IsLetter)
		if !opensWithLink || len(wordsAfterLink) > mostWordsAfterLink {
			return true
		}
	}
	return false
}

// pointsElsewhere matches what sends a reader on: words such as "moved to", the inclusion of another file, and a link to
// a Markdown file, to releases or to a changelog. It does not match the address of a site about changelogs, which the
// opening of a new changelog often has.
var pointsElsewhere = lazyregexp.New(`(?i)\bmoved to\b|\bsee <?https?:|\{%-? *include|\{include\}|--8<--|\.md\)|` +
	`(\]\(|\]: +|[^/]/)(releases|release[-_]?notes|changelogs?)([^\pL]|$)`)

// IsIndex reports whether a file that is named like a changelog only tells where the notes are, so that no release
// should be written into it. Such a file has no entries, and points elsewhere, as "Moved to the releases page" does. A
// heading with a version is allowed only as a link to another file, such as "## [1.2](changelogs/1.2.md)".
func IsIndex(raw []byte) bool {
	if hasEntriesOrUnreleased(raw) {
		return false
	}
	content := textOf(raw)
	isLinkToFile := func(line string) bool { return strings.Contains(line, ".md)") }
	withoutLinks := strings.Join(lists.Reject(strings.Split(content, "\n"), isLinkToFile), "\n")
	hasOwnReleases := len(versionsInHeadings([]byte(withoutLinks))) > 0
	return !hasOwnReleases && pointsElsewhere.MatchString(content)
}
