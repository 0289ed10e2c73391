package versioning

import (
	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

const (
	// versionPattern captures a version such as 1.2.0 or 1.2.0-rc.1+build.
	versionPattern = `(\d+\.\d+\.\d+(?:-[0-9A-Za-z][0-9A-Za-z.-]*)?(?:\+[0-9A-Za-z.-]+)?)`
	// afterVersion matches what shows that a version is a release's name, and not part of a sentence:
	// a closing bracket, the end of the line, or the bracket, slash or dash before a date.
	afterVersion = `(?:\]|\s*$|\s+[(/–—-])`
)

// versionHeadings match a release's heading, and capture its version.
// A third-level heading, or one that starts with another word, needs more than a version in it to be a release.
var versionHeadings = []*lazyregexp.Regexp{
	// "## 1.2.0", "# Release [v1.2.0]", or an underlined "1.2.0", with anything after it
	lazyregexp.New(`^#{0,2}\s*(?i:version |release )?[\[*` + "`" + `]*[vV]?` + versionPattern),
	// "### 1.2.0 (2026-01-02)", but not "### 1.2.0 users"
	lazyregexp.New(`^###\s*\[?[vV]?` + versionPattern + afterVersion),
	// "## acme v1.2.0" or "## acme@1.2.0", but not "## Upgrading from 1.2.0"
	lazyregexp.New(`^##? +\S+(?: +[–—-])?[ /@_-]\[?[vV]?` + versionPattern + afterVersion),
	// "## 1.2"
	lazyregexp.New(`^##? +\[?[vV]?(\d+\.\d+)` + afterVersion),
}

// InHeading is the version that a release's heading in a changelog names: 1.2.0 for "## [1.2.0] - 2026-01-02".
// It is nil for any other heading.
func InHeading(text string) *semver.Version {
	for _, pattern := range versionHeadings {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		if version, err := semver.NewVersion(match[1]); err == nil {
			return version
		}
	}
	return nil
}

// LineName returns the first two numbers of a version, such as "1.4", by which a heading or a file may name its line.
// It returns "" for nil.
func LineName(version *semver.Version) string {
	if version == nil {
		return ""
	}
	return Line{Major: version.Major(), Minor: version.Minor()}.String()
}
