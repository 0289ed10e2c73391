// Package versioning reads tags and release branches, and finds the release that comes before another.
package versioning

import (
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Tag is a name that ends in a version: v4.1.0, 4.1.0-rc.1, sdk/v4.1.0 or v2026.01.0.
type Tag struct {
	Name string
	// Prefix is what comes before the version and its "v".
	Prefix  string
	Version *semver.Version
}

// tagPattern matches a name that ends in a version of three numbers. It captures the prefix with
// its separator, and the version without its "v": "sdk/" and "4.1.0-rc.1" in "sdk/v4.1.0-rc.1".
var tagPattern = lazyregexp.New(`^(|.*?[/_@-])v?(\d+\.\d+\.\d+(?:[-+][^/]*)?)$`)

// ParseTag reads a name such as "sdk/v4.1.0" or "4.1.0", and reports whether it ends in a version.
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

// ParseVersion reads a version or a tag that the user gave, as with --version. It also
// takes a full ref such as "refs/tags/v1.2.3".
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

// IsCalendar reports whether a version, which may be nil, begins with a year, as 2026.1.0 does.
func IsCalendar(version *semver.Version) bool {
	return version != nil && version.Major() >= 2000 && version.Major() <= 2099
}

// Number returns the version as the tag writes it, without the prefix and the "v": "2026.01.0" for sdk/v2026.01.0.
func (t Tag) Number() string { return strings.TrimPrefix(strings.TrimPrefix(t.Name, t.Prefix), "v") }

// Before reports whether t is a lower version than other. The zero Tag comes before all others.
func (t Tag) Before(other Tag) bool {
	return other.Exists() && (!t.Exists() || t.Version.LessThan(other.Version))
}

// Is reports whether both tags exist and name the same version, as v1.2.3 and 1.2.3 do.
func (t Tag) Is(other Tag) bool {
	return t.Exists() && other.Exists() && t.Version.Equal(other.Version)
}

// SharesLine reports whether both tags exist and have the same major and minor version, as v1.4.0 and v1.4.2 do.
func (t Tag) SharesLine(other Tag) bool {
	if !t.Exists() || !other.Exists() {
		return false
	}
	return t.Version.Major() == other.Version.Major() && t.Version.Minor() == other.Version.Minor()
}

// numberParts captures the three numbers of a version, and what follows: "1", "2", "3" and "-rc.1" in "1.2.3-rc.1".
var numberParts = lazyregexp.New(`^(\d+)\.(\d+)\.(\d+)(.*)$`)

// With returns the tag for another version, written as t is: with its prefix, its "v" or lack of one,
// and its leading zeros. So sdk/v2026.01.0 with 2026.2.0 gives sdk/v2026.02.0. The zero Tag gives a "v".
func (t Tag) With(version *semver.Version) Tag {
	parts := numberParts.FindStringSubmatch(version.String())
	numbers, suffix := parts[1:4], parts[4]

	letterV := "v"
	if model := numberParts.FindStringSubmatch(t.Number()); model != nil {
		letterV = strings.TrimSuffix(strings.TrimPrefix(t.Name, t.Prefix), t.Number())
		for i, modelNumber := range model[1:4] {
			numbers[i] = padLike(modelNumber, numbers[i])
		}
	}

	name := t.Prefix + letterV + strings.Join(numbers, ".") + suffix
	return Tag{Name: name, Prefix: t.Prefix, Version: version}
}

// padLike pads a number with zeros to the width of model, if model has a leading zero: "2" becomes "02" for the model
// "01", but stays "2" for "11". This keeps the style of calendar versions such as 2026.01.0.
func padLike(model, number string) string {
	if model[0] != '0' || len(number) >= len(model) {
		return number
	}
	return strings.Repeat("0", len(model)-len(number)) + number
}

// Next returns the version that follows t after a bump, written in the same style: v1.4.2 and a minor bump give v1.5.0.
// BumpNone counts as a patch, and before 1.0 a major bump counts as a minor one. Whatever the bump, v2.0.0-rc.1 gives
// v2.0.0, and the zero Tag gives v0.1.0.
func (t Tag) Next(bump Bump) Tag { return t.After(bump.From(t.Version)) }

// After is Next for a bump that is already adjusted for t, so that a major bump leads from v0.4.0 to v1.0.0.
func (t Tag) After(bump Bump) Tag {
	if !t.Exists() {
		return t.With(semver.New(0, 1, 0, "", ""))
	}
	if t.IsPrerelease() {
		return t.With(Core(t.Version))
	}
	return t.With(applyBump(t.Version, bump))
}

// IsOneStepAfter reports whether a single bump leads from previous to t, or to the release that t is a pre-release of.
// v1.4.1, v1.5.0 and v2.0.0-rc.1 are one step after v1.4.0, and v1.6.0 is not. It is false if either is the zero Tag.
func (t Tag) IsOneStepAfter(previous Tag) bool {
	if !previous.Exists() || !previous.Before(t) {
		return false
	}
	successor := previous.After(Step(previous.Version, t.Version))
	return successor.Version.Equal(Core(t.Version))
}

// Core returns a version without its pre-release and build parts: 2.0.0 for 2.0.0-rc.1+build.
func Core(version *semver.Version) *semver.Version {
	return semver.New(version.Major(), version.Minor(), version.Patch(), "", "")
}
