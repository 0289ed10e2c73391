// Package versioning reads tags and release branches, and finds the release that comes before another.
package versioning

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Tag is a name that ends in a version: v4.1.0, 4.1.0-rc.1, sdk/v4.1.0 or v2026.01.0.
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
	version, err := semver.NewVersion(match[2])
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

// IsCalendar reports whether the version begins with a year.
func IsCalendar(version *semver.Version) bool { return version != nil && version.Major()/100 == 20 }

// Number is the version as the tag spells it, without the prefix and the "v".
func (t Tag) Number() string { return strings.TrimPrefix(strings.TrimPrefix(t.Name, t.Prefix), "v") }

// Before reports whether t is a lower version than other. The zero Tag comes before all others.
func (t Tag) Before(other Tag) bool {
	return other.Exists() && (!t.Exists() || t.Version.LessThan(other.Version))
}

// Is reports whether both tags exist, and are one version.
func (t Tag) Is(other Tag) bool {
	return t.Exists() && other.Exists() && t.Version.Equal(other.Version)
}

// SharesLine reports whether both tags exist, and differ in no more than the patch.
func (t Tag) SharesLine(other Tag) bool {
	return t.Exists() && other.Exists() && t.Version.Major() == other.Version.Major() && t.Version.Minor() == other.Version.Minor()
}

var numberParts = regexp.MustCompile(`^(\d+)\.(\d+)\.(\d+)(.*)$`)

// With is another version, spelt as t is: with its prefix, its "v" and its leading zeros.
func (t Tag) With(version *semver.Version) Tag {
	parts, letter := numberParts.FindStringSubmatch(version.String()), "v"
	if own := numberParts.FindStringSubmatch(t.Number()); own != nil {
		letter = strings.TrimSuffix(strings.TrimPrefix(t.Name, t.Prefix), t.Number())
		for i := 1; i <= 3; i++ {
			if own[i][0] == '0' {
				parts[i] = strings.Repeat("0", max(len(own[i])-len(parts[i]), 0)) + parts[i]
			}
		}
	}
	return Tag{Name: t.Prefix + letter + strings.Join(parts[1:4], ".") + parts[4], Prefix: t.Prefix, Version: version}
}

// Next is the least version after t that allows a bump. Every release is at least a patch,
// a pre-release leads to its own release, and the zero Tag leads to v0.1.0.
func (t Tag) Next(bump Bump) Tag {
	if !t.Exists() {
		return t.With(semver.New(0, 1, 0, "", ""))
	}
	if t.IsPrerelease() {
		return t.With(Core(t.Version))
	}
	return t.With(bumped(t.Version, bump.From(t.Version)))
}

// Core is a version without its pre-release and build parts.
func Core(version *semver.Version) *semver.Version {
	return semver.New(version.Major(), version.Minor(), version.Patch(), "", "")
}
