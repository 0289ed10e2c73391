// Package locate finds where a repository keeps its release notes: the changelog, which may be one file or a series of
// them, and any folder of plain fragments. It goes by names and headings, so that it is cheap enough for every run.
package locate

import (
	"path"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Changelog is the path of a changelog from the repository's root. In a series, which has a file for each version or for
// each line, placeholders stand for the numbers, as in "changelogs/CHANGELOG-{major}.{minor}.md".
type Changelog string

// The placeholders.
const (
	wholeVersion = "{version}"
	majorVersion = "{major}"
	minorVersion = "{minor}"
)

// IsSeries reports whether the changelog is spread over several files.
func (c Changelog) IsSeries() bool {
	return c.HasFileForEachVersion() || strings.Contains(string(c), majorVersion)
}

// HasFileForEachVersion reports whether each file of the changelog holds one release.
func (c Changelog) HasFileForEachVersion() bool { return strings.Contains(string(c), wholeVersion) }

// FileFor returns the path of the file that holds a version, or is to hold it. Only a series needs the version.
func (c Changelog) FileFor(version *semver.Version) string {
	if !c.IsSeries() {
		return string(c)
	}
	return strings.NewReplacer(
		wholeVersion, version.String(),
		majorVersion, strconv.FormatUint(version.Major(), 10),
		minorVersion, strconv.FormatUint(version.Minor(), 10),
	).Replace(string(c))
}

// VersionOf returns the version that a file of a series is named after, which for a line is its first: 1.4.0 for
// "CHANGELOG-1.4.md". It returns nil for any other path.
func (c Changelog) VersionOf(file string) *semver.Version {
	if !c.IsSeries() {
		return nil
	}
	// The numbers are what is left of the path without the text before the first placeholder and after the last.
	before, _, _ := strings.Cut(string(c), "{")
	after := string(c)[strings.LastIndex(string(c), "}")+1:]
	numbers, hasPrefix := strings.CutPrefix(file, before)
	if !hasPrefix {
		return nil
	}

	version, err := semver.NewVersion(strings.TrimSuffix(numbers, after))
	if err != nil || c.FileFor(version) != file {
		return nil
	}
	return version
}

// Holds reports whether a path is the changelog, or one of its files.
func (c Changelog) Holds(file string) bool { return file == string(c) || c.VersionOf(file) != nil }

// Root returns the one path that covers the whole changelog: its file, or the folder of a series, such as "changelogs"
// for "changelogs/CHANGELOG-{major}.{minor}.md".
func (c Changelog) Root() string {
	if !c.IsSeries() {
		return string(c)
	}
	beforePlaceholder, _, _ := strings.Cut(string(c), "{")
	return path.Dir(beforePlaceholder)
}
