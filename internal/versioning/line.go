package versioning

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Line is the versions that a release branch ships: 3.9.x, or 3.x.
type Line struct {
	Branch       string
	Major, Minor uint64
	// WholeMajor says that the line takes every minor version of Major.
	WholeMajor bool
}

var (
	namedLine = regexp.MustCompile(`(?i)(?:^|/)(?:releases?|rel|stable|maint|maintenance|support|hotfix)[/_-]v?(\d{1,4})(?:\.(\d+|x)(?:\.(?:\d+|x))?)?$`)
	bareLine  = regexp.MustCompile(`(?i)^v?(\d{1,4})\.(\d+|x)(?:\.x)?(?:[/_-](?:release|stable|maintenance))?$`)
)

// ParseLine recognises a release branch, such as release-3.9, release/v3.9, 3.9.x or release-3.x. It is nil for any other.
func ParseLine(branch string) *Line {
	match := namedLine.FindStringSubmatch(branch)
	// A topic branch such as renovate/v3.x names a dependency's version, not this project's.
	if bare := strings.TrimPrefix(branch, "origin/"); match == nil && !strings.Contains(bare, "/") {
		match = bareLine.FindStringSubmatch(bare)
	}
	// hotfix/123 is a ticket's number.
	if match == nil || match[2] == "" && !strings.Contains(strings.ToLower(branch), "release") {
		return nil
	}
	major, _ := strconv.ParseUint(match[1], 10, 64)
	minor, err := strconv.ParseUint(match[2], 10, 64)
	return &Line{Branch: branch, Major: major, Minor: minor, WholeMajor: err != nil}
}

// Holds reports whether a version is on the line.
func (l Line) Holds(version *semver.Version) bool {
	return version.Major() == l.Major && (l.WholeMajor || version.Minor() == l.Minor)
}

// First is the line's lowest release.
func (l Line) First() *semver.Version { return semver.New(l.Major, l.Minor, 0, "", "") }

// String is "3.9" or "3.x".
func (l Line) String() string {
	if l.WholeMajor {
		return fmt.Sprintf("%d.x", l.Major)
	}
	return fmt.Sprintf("%d.%d", l.Major, l.Minor)
}
