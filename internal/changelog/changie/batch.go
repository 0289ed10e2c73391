package changie

import (
	"cmp"
	"maps"
	"path"
	"regexp"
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

func lineEnds(n int) string { return strings.Repeat("\n", max(n, 0)) }

// Version is a release as templates are given it.
type Version struct {
	Version, VersionNoPrefix, PreviousVersion, Prerelease, Metadata string

	Major, Minor, Patch int
	Time                time.Time
	Changes             []Change
	Env                 map[string]string
}

func (c *Config) version(v *semver.Version) Version {
	return Version{
		Version: v.Original(), VersionNoPrefix: v.String(), Prerelease: v.Prerelease(), Metadata: v.Metadata(),
		Major: int(v.Major()), Minor: int(v.Minor()), Patch: int(v.Patch()), Env: c.env,
	}
}

// Batch is one release, as "changie batch" would be asked for it.
type Batch struct {
	// Version is spelt as the version files are. Previous is nil before the first.
	Version, Previous *semver.Version
	Time              time.Time
	Changes           []Change
	// Header and Footer are the contents of the files that Frame names.
	Header, Footer string
}

func (c *Config) data(b Batch) Version {
	v := c.version(b.Version)
	v.PreviousVersion, v.Time, v.Changes = cmp.Or(b.Previous, semver.MustParse("v0.0.0")).Original(), b.Time, c.sorted(b.Changes)
	return v
}

// PathOf is the path of the release's file.
func (c *Config) PathOf(b Batch) (string, error) {
	name, err := execute(c, "versionFileFormat", cmp.Or(c.VersionFileFormat, "{{.Version}}."+cmp.Or(c.VersionExt, "md")), c.data(b))
	return path.Join(c.VersionDir(), name), err
}

// sorted orders changes by component and kind, where those have headings, and then by time.
// Changes that have no component come before the first component's heading.
func (c *Config) sorted(changes []Change) []Change {
	kindAt := func(change Change) int {
		return slices.IndexFunc(c.Kinds, func(k Kind) bool { return k.Name() == change.Kind })
	}
	return slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int {
		byComponent, byKind := 0, 0
		if c.ComponentFormat != "" {
			byComponent = slices.Index(c.Components, a.Component) - slices.Index(c.Components, b.Component)
		}
		if c.KindFormat != "" {
			byKind = kindAt(a) - kindAt(b)
		}
		return cmp.Or(byComponent, byKind, a.Time.Compare(b.Time), strings.Compare(a.Filename, b.Filename))
	})
}

// page gathers the parts of a version's file, and keeps the first error.
type page struct {
	strings.Builder
	*Config
	err error
}

func add[Data Version | heading](p *page, setting, format string, before, after int, data Data) {
	if format != "" {
		part, err := execute(p.Config, setting, format, data)
		p.WriteString(lineEnds(before) + part + lineEnds(after))
		p.err = cmp.Or(p.err, err)
	}
}

// Render is the content of the release's file.
func (c *Config) Render(b Batch) (string, error) {
	p, v, n := &page{Config: c}, c.data(b), c.Newlines
	all := v.Changes
	// A header or a footer may need values that only a fragment has, such as its author.
	v.Changes = slices.DeleteFunc(slices.Clone(all), Change.isForeign)
	add(p, "versionFormat", c.VersionFormat, n.BeforeVersion, n.AfterVersion, v)
	add(p, "versionHeaderPath", b.Header, n.BeforeHeaderFile+1, n.AfterHeaderFile, v)
	add(p, "headerFormat", c.HeaderFormat, n.BeforeHeaderTemplate+1, n.AfterHeaderTemplate, v)
	p.addChanges(all)
	add(p, "footerFormat", c.FooterFormat, n.BeforeFooterTemplate+1, n.AfterFooterTemplate, v)
	add(p, "versionFooterPath", b.Footer, n.BeforeFooterFile+1, n.AfterFooterFile, v)
	return p.String() + lineEnds(n.EndOfVersion) + lineEnds(n.AfterReleaseNotes), p.err
}

// RenderChanges is the changes alone, under their headings.
func (c *Config) RenderChanges(changes []Change) (string, error) {
	p := &page{Config: c}
	p.addChanges(c.sorted(changes))
	return p.String(), p.err
}

// RenderChange is one change, without its headings.
func (c *Config) RenderChange(change Change) (string, error) {
	format := c.ChangeFormat
	// Without kindFormat, changie passes over the kinds' own formats too.
	if kind, _ := c.KindNamed(change.Kind); c.KindFormat != "" {
		format = cmp.Or(kind.ChangeFormat, format)
	}
	return c.entry(format, change)
}

func (p *page) addChanges(changes []Change) {
	n, component, kind := p.Newlines, "", Kind{}
	for _, change := range changes {
		if p.ComponentFormat != "" && change.Component != component {
			component, kind = change.Component, Kind{}
			add(p, "componentFormat", p.ComponentFormat, n.BeforeComponent+1, n.AfterComponent, heading{Component: component, Env: p.env})
		}
		if p.KindFormat != "" && change.Kind != kind.Name() {
			configured, _ := p.KindNamed(change.Kind)
			kind, kind.Label = configured, cmp.Or(configured.Label, change.Kind)
			add(p, "kindFormat", cmp.Or(kind.Format, p.KindFormat), n.BeforeKind+1, n.AfterKind, heading{Kind: kind.Label, Env: p.env})
		}
		entry, err := p.RenderChange(change)
		p.WriteString(lineEnds(n.BeforeChange+1) + entry + lineEnds(n.AfterChange))
		p.err = cmp.Or(p.err, err)
	}
}

const (
	// noValue is what a template prints for a value that is missing.
	noValue = "<no value>"
	// gap stands for a value that only a fragment would have. It is one character, so that no format can take it apart.
	gap = "\x00"
)

var bullet = regexp.MustCompile(`(?m)^ *[*+-] `)

// entry is a change in its format or, if that would show a gap such as "[#<no value>]", the change's bare entry.
func (c *Config) entry(format string, change Change) (string, error) {
	if change.isForeign() {
		change.Component, change.Custom = cmp.Or(change.Component, gap), maps.Collect(maps.All(change.Custom))
		asked, _ := c.choices(change.Kind)
		for _, custom := range asked {
			change.Custom[custom.Key] = cmp.Or(change.Custom[custom.Key], gap)
		}
	}
	entry, err := execute(c, "changeFormat", format, change)
	isWhole := err == nil && !strings.Contains(entry, noValue) && !strings.Contains(entry, gap)
	if change.isForeign() && isWhole && strings.Contains(format, ".Body") || !change.isForeign() && (isWhole || err != nil) {
		return entry, err
	}
	return cmp.Or(bullet.FindString(format), "- ") + change.Bare, nil
}
