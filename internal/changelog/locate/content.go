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

// listsChanges reports whether a file has a heading such as "Bug fixes" or "What's changed", as release notes do.
func listsChanges(raw []byte) bool {
	for line := range strings.Lines(strings.ToLower(textOf(raw))) {
		if strings.HasPrefix(line, "#") && (strings.Contains(line, "fix") || strings.Contains(line, "change")) {
			return true
		}
	}
	return false
}

// isInUse reports whether a file has an entry of its own, or a heading for unreleased ones. A list item that is little
// more than a link is no entry.
func isInUse(raw []byte) bool {
	const mostWordsAfterLink = 2

	for line := range strings.Lines(strings.ToLower(textOf(raw))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") && strings.Contains(line, "unreleased") {
			return true
		}

		item := strings.TrimLeft(line, "-*+")
		if item == line || !strings.HasPrefix(item, " ") {
			continue
		}
		afterLink := item[strings.LastIndexAny(item, ")]")+1:]
		if !strings.HasPrefix(strings.TrimSpace(item), "[") || len(text.Runs(afterLink, unicode.IsLetter)) > mostWordsAfterLink {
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

// IsIndex reports whether a file that is named like a changelog only tells where the notes are. It has no entries, points
// elsewhere, and has no release's heading but those that are links to other files.
func IsIndex(raw []byte) bool {
	if isInUse(raw) {
		return false
	}
	content := textOf(raw)
	isLinkToFile := func(line string) bool { return strings.Contains(line, ".md)") }
	withoutLinks := strings.Join(lists.Reject(strings.Split(content, "\n"), isLinkToFile), "\n")
	return len(versionsInHeadings([]byte(withoutLinks))) == 0 && pointsElsewhere.MatchString(content)
}
