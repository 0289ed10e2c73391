package versioning

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Line is the versions that a release branch ships: 3.9.x, or 3.x.
type Line struct {
	Branch       string
	Major, Minor uint64
	// WholeMajor says that the line takes every minor version of Major.
	WholeMajor bool
}

// Both patterns capture the major version, and then the minor version or "x" if there is one.
var (
	// keywordBranch matches a branch name that ends in a word such as "release" and a
	// version: release-3.9, origin/releases/v3.9.x, hotfix/3.9.2 or support/3.x.
	keywordBranch = lazyregexp.New(
		`(?i)(?:^|/)(?:releases?|rel|stable|maint|maintenance|support|hotfix)[/_-]v?(\d{1,4})(?:\.(\d+|x)(?:\.(?:\d+|x))?)?$`)
	// versionBranch matches a branch name that begins with a version: v3.9, 3.9.x, 3.x or 3.9-stable.
	versionBranch = lazyregexp.New(`(?i)^v?(\d{1,4})\.(\d+|x)(?:\.x)?(?:[/_-](?:release|stable|maintenance))?$`)
)

// ParseLine returns the versions that a release branch ships, going by a name such as
// release-3.9, release/v3.9, 3.9.x or release-3.x. It returns nil for any other branch.
func ParseLine(branch string) *Line {
	match := keywordBranch.FindStringSubmatch(branch)
	localName := strings.TrimPrefix(branch, "origin/")
	// A topic branch such as renovate/v3.x names a dependency's version, not this project's.
	if match == nil && !strings.Contains(localName, "/") {
		match = versionBranch.FindStringSubmatch(localName)
	}
	if match == nil {
		return nil
	}

	// A lone number is a version in release-3, but a ticket's number in hotfix/123.
	isLoneNumber := match[2] == ""
	if isLoneNumber && !strings.Contains(strings.ToLower(branch), "release") {
		return nil
	}

	major, _ := strconv.ParseUint(match[1], 10, 64)
	minor, err := strconv.ParseUint(match[2], 10, 64)
	hasMinor := err == nil
	return &Line{Branch: branch, Major: major, Minor: minor, WholeMajor: !hasMinor}
}

// Holds reports whether a version is on the line, as 3.9.2 is on both 3.9 and 3.x.
func (l Line) Holds(version *semver.Version) bool {
	return version.Major() == l.Major && (l.WholeMajor || version.Minor() == l.Minor)
}

// First returns the lowest version that the line can release: 3.9.0 for 3.9, and 3.0.0 for 3.x.
func (l Line) First() *semver.Version { return semver.New(l.Major, l.Minor, 0, "", "") }

// String names the line: "3.9", or "3.x" for a whole major version.
func (l Line) String() string {
	if l.WholeMajor {
		return fmt.Sprintf("%d.x", l.Major)
	}
	return fmt.Sprintf("%d.%d", l.Major, l.Minor)
}
