package locate

import (
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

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

// pointsElsewhere matches the words "moved to", and a link or a web address that leads to releases or to a changelog.
// It does not match the address of a site about changelogs, which the opening of a new changelog often has.
var pointsElsewhere = regexp.MustCompile(
	`(?i)\bmoved to\b|(\]\(|\]: +|[^/]/)(releases|release[-_]?notes|changelogs?)([^\pL]|$)`)

// IsIndex reports whether a file that is named like a changelog only tells where the notes are. It has no section of a
// release or of unreleased changes, and points elsewhere.
func IsIndex(raw []byte) bool {
	content := textOf(raw)
	if len(versionsInHeadings(raw)) > 0 || strings.Contains(strings.ToLower(content), "unreleased") {
		return false
	}
	return pointsElsewhere.MatchString(content)
}
