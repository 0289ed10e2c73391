package policy

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Tag is a name that ends in a version: v4.1.0, 4.1.0-rc.1 or sdk/v4.1.0.
type Tag struct {
	Name string
	// Prefix is what comes before the version and its "v".
	Prefix  string
	Version *semver.Version
}

var tagPattern = regexp.MustCompile(`^(|.*?[/_@-])v?(\d+\.\d+\.\d+(?:[-+][^/]*)?)$`)

// ParseTag reads a tag or a version.
func ParseTag(name string) (Tag, bool) {
	match := tagPattern.FindStringSubmatch(name)
	if match == nil {
		return Tag{}, false
	}
	version, err := semver.StrictNewVersion(match[2])
	if err != nil {
		return Tag{}, false
	}
	return Tag{Name: name, Prefix: match[1], Version: version}, true
}

// ParseVersion reads the value of --version.
func ParseVersion(value string) (Tag, error) {
	tag, ok := ParseTag(strings.TrimPrefix(value, "refs/tags/"))
	if !ok {
		return Tag{}, fmt.Errorf("%q is not a version such as v1.2.3 or v2.0.0-rc.1", value)
	}
	return tag, nil
}

// Exists reports whether t is a tag, and not the zero Tag.
func (t Tag) Exists() bool { return t.Version != nil }

// IsPrerelease reports whether the version has a part such as "-rc.1".
func (t Tag) IsPrerelease() bool { return t.Version.Prerelease() != "" }

// With is another version, spelt as t is.
func (t Tag) With(version *semver.Version) Tag {
	letter := "v"
	if t.Exists() && t.Name[len(t.Prefix)] != 'v' {
		letter = ""
	}
	return Tag{Name: t.Prefix + letter + version.String(), Prefix: t.Prefix, Version: version}
}

// Next is the least version after t that allows a bump. Every release is at least a patch,
// a pre-release leads to its own release, and the zero Tag leads to v0.1.0.
func (t Tag) Next(bump Bump) Tag {
	if !t.Exists() {
		return t.With(semver.New(0, 1, 0, "", ""))
	}
	if t.IsPrerelease() {
		return t.With(core(t.Version))
	}
	return t.With(bumped(t.Version, bump.From(t.Version)))
}

func bumped(version *semver.Version, bump Bump) *semver.Version {
	switch bump {
	case BumpMajor:
		return new(version.IncMajor())
	case BumpMinor:
		return new(version.IncMinor())
	}
	return new(version.IncPatch())
}

// From is the bump as it applies after a version: before 1.0, a break needs only a minor.
func (b Bump) From(version *semver.Version) Bump {
	if b == BumpMajor && version != nil && version.Major() == 0 {
		return BumpMinor
	}
	return b
}

// Step is the bump that was made between two versions. A pre-release promises
// nothing, so the step from one counts as major.
func Step(from, to *semver.Version) Bump {
	switch {
	case !to.GreaterThan(from):
		return BumpNone
	case from.Prerelease() != "", to.Major() != from.Major():
		return BumpMajor
	case to.Minor() != from.Minor():
		return BumpMinor
	}
	return BumpPatch
}

// core is a version without its pre-release and build parts.
func core(version *semver.Version) *semver.Version {
	return semver.New(version.Major(), version.Minor(), version.Patch(), "", "")
}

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
