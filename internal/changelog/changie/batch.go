package changie

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

// newlines counts the line ends that changie puts around each part.
type newlines struct {
	BeforeChangelogVersion int `yaml:"beforeChangelogVersion"`
	AfterChangelogVersion  int `yaml:"afterChangelogVersion"`
	AfterChangelogHeader   int `yaml:"afterChangelogHeader"`
	BeforeVersion          int `yaml:"beforeVersion"`
	AfterVersion           int `yaml:"afterVersion"`
	BeforeHeaderFile       int `yaml:"beforeHeaderFile"`
	AfterHeaderFile        int `yaml:"afterHeaderFile"`
	BeforeHeaderTemplate   int `yaml:"beforeHeaderTemplate"`
	AfterHeaderTemplate    int `yaml:"afterHeaderTemplate"`
	BeforeComponent        int `yaml:"beforeComponent"`
	AfterComponent         int `yaml:"afterComponent"`
	BeforeKind             int `yaml:"beforeKind"`
	AfterKind              int `yaml:"afterKind"`
	BeforeChange           int `yaml:"beforeChange"`
	AfterChange            int `yaml:"afterChange"`
	BeforeFooterTemplate   int `yaml:"beforeFooterTemplate"`
	AfterFooterTemplate    int `yaml:"afterFooter"`
	BeforeFooterFile       int `yaml:"beforeFooterFile"`
	AfterFooterFile        int `yaml:"afterFooterFile"`
	EndOfVersion           int `yaml:"endOfVersion"`
	AfterReleaseNotes      int `yaml:"afterReleaseNotes"`
}

// lineEnds is a run of n line ends. A count below zero, which a configuration may give, makes none.
func lineEnds(n int) string { return strings.Repeat("\n", max(n, 0)) }

// Version is a release as templates are given it.
type Version struct {
	Version, VersionNoPrefix, PreviousVersion, Prerelease, Metadata string

	Major, Minor, Patch int
	Time                time.Time
	Changes             []Change
	Env                 map[string]string
}

// versionData returns the data that changie's templates receive for a version number, such as .Major and .Prerelease.
// The release's time and changes are left unset.
func (c *Config) versionData(v *semver.Version) Version {
	return Version{
		Version:         v.Original(),
		VersionNoPrefix: v.String(),
		Prerelease:      v.Prerelease(),
		Metadata:        v.Metadata(),
		Major:           int(v.Major()),
		Minor:           int(v.Minor()),
		Patch:           int(v.Patch()),
		Env:             c.env,
	}
}

// Batch is one release, as "changie batch" would be asked for it.
type Batch struct {
	// Version is spelt as the version files are. Previous is nil before the first.
	Version, Previous *semver.Version
	Time              time.Time
	Changes           []Change
	// Header and Footer are the contents of the files that HeaderAndFooterPaths names.
	Header, Footer string
}

// releaseData returns the data that changie's templates receive when a release's file is rendered. As in changie, the
// previous version of a first release is v0.0.0.
func (c *Config) releaseData(b Batch) Version {
	release := c.versionData(b.Version)
	release.Time = b.Time
	release.Changes = c.sortedChanges(b.Changes)
	release.PreviousVersion = "v0.0.0"
	if b.Previous != nil {
		release.PreviousVersion = b.Previous.Original()
	}
	return release
}

// PathOf is the path of the file that "changie batch" would write for a release, such as ".changes/v1.2.0.md".
func (c *Config) PathOf(b Batch) (string, error) {
	format := c.VersionFileFormat
	if format == "" {
		format = "{{.Version}}." + cmp.Or(c.VersionExt, "md")
	}
	name, err := execute(c, "versionFileFormat", format, c.releaseData(b))
	return path.Join(c.VersionDir(), name), err
}

// sortedChanges returns the changes in the order in which changie lists them: by component, then by kind, each in the
// configured order, and then by time. Component and kind count only if the configuration has a format for their
// headings. Changes without a configured component sort first, so that they do not fall under another's heading.
func (c *Config) sortedChanges(changes []Change) []Change {
	componentIndex := func(change Change) int { return slices.Index(c.Components, change.Component) }
	kindIndex := func(change Change) int {
		return slices.IndexFunc(c.Kinds, func(k Kind) bool { return k.Name() == change.Kind })
	}

	return slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int {
		var byComponent, byKind int
		if c.ComponentFormat != "" {
			byComponent = cmp.Compare(componentIndex(a), componentIndex(b))
		}
		if c.KindFormat != "" {
			byKind = cmp.Compare(kindIndex(a), kindIndex(b))
		}
		return cmp.Or(byComponent, byKind, a.Time.Compare(b.Time), strings.Compare(a.Filename, b.Filename))
	})
}
