// Package style lays a release out as Markdown, and puts it into a CHANGELOG.md.
package style

import (
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/text"
)

// The built-in styles.
const (
	HashiCorp      config.ChangelogStyle = "hashicorp"
	Pulumi         config.ChangelogStyle = "pulumi"
	KeepAChangelog config.ChangelogStyle = "keepachangelog"
	GitHub         config.ChangelogStyle = "github"
)

// Style is a way to lay out a release.
type Style struct {
	Name config.ChangelogStyle
	// Template, unless nil, takes the place of the built-in layout.
	Template *template.Template
	// Categories is .github/release.yml, for the github style.
	Categories Categories
	// WithoutReport leaves the schema report out of the github style.
	WithoutReport bool

	dateLayout, headingFormat, marker string
	groups                            []group
}

// group is a heading and the kinds of note that stand under it.
type group struct {
	title string
	kinds []note.Kind
}

func under(title string, kinds ...note.Kind) group { return group{title, kinds} }

const (
	shortDate = "Jan 2, 2006"
	longDate  = "January 2, 2006"
	removed   = "Removed"
)

var keepAChangelogGroups = []group{
	under("Added", note.Feature),
	under("Changed", note.Breaking, note.Notice, note.Enhancement, note.Docs, note.Dependency, note.Other),
	under("Deprecated", note.Deprecation),
	under(removed),
	under("Fixed", note.Bug, note.Hotfix),
	under("Security", note.Security),
}

var builtIn = map[config.ChangelogStyle]Style{
	HashiCorp: {dateLayout: shortDate, headingFormat: "%s:", marker: "*", groups: []group{
		under("BREAKING CHANGES", note.Breaking),
		under("SECURITY", note.Security),
		under("NOTES", note.Notice),
		under("FEATURES", note.Feature),
		under("ENHANCEMENTS", note.Enhancement),
		under("DEPRECATIONS", note.Deprecation),
		under("BUG FIXES", note.Bug),
		under("HOTFIX", note.Hotfix),
		under("DOCS", note.Docs),
		under("DEPENDENCIES", note.Dependency),
		under("OTHER CHANGES", note.Other),
	}},
	Pulumi: {dateLayout: longDate, headingFormat: "### %s", marker: "-", groups: []group{
		under("Important", note.Breaking, note.Security, note.Notice, note.Deprecation),
		under("Major changes", note.Feature),
		under("Improvements", note.Enhancement),
		under("Bug fixes", note.Bug, note.Hotfix),
		under("Other changes", note.Docs, note.Dependency, note.Other),
	}},
	KeepAChangelog: {dateLayout: time.DateOnly, headingFormat: "### %s", marker: "-", groups: keepAChangelogGroups},
	GitHub:         {dateLayout: time.DateOnly, marker: "*"},
}

// Named is a built-in style.
func Named(name config.ChangelogStyle) (Style, error) {
	s, ok := builtIn[name]
	if !ok {
		return Style{}, fmt.Errorf("unknown style %q; the styles are %s", name, text.List(name.Choices(), "and"))
	}
	s.Name = name
	return s, nil
}

func (s Style) date(r changelog.Release) string {
	day, _ := time.Parse(time.DateOnly, r.Date)
	return day.Format(s.dateLayout)
}

func (s Style) heading(r changelog.Release) string {
	switch {
	case s.Name == KeepAChangelog && r.Version == "":
		return "## [Unreleased]"
	case s.Name == KeepAChangelog:
		return "## [" + r.Version + "] - " + s.date(r)
	case r.Version == "":
		return "## Unreleased"
	}
	return "## " + r.Version + " (" + s.date(r) + ")"
}

// Render is the release by itself. In the github style that is a release's description, which has no heading.
func (s Style) Render(r changelog.Release) (string, error) {
	switch {
	case s.Template != nil:
		return s.execute(r)
	case s.Name == GitHub:
		return s.gitHubBody(r, "##"), nil
	}
	parts := []string{s.heading(r) + "\n", s.groupedBody(r)}
	if url := r.CompareURL(); s.Name == KeepAChangelog && url != "" {
		parts = append(parts, "["+linkLabel(r)+"]: "+url+"\n")
	}
	return paragraphs(parts...), nil
}

// paragraphs joins texts that end in a newline, with a blank line between those that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

func (s Style) groupedBody(r changelog.Release) string {
	var parts []string
	if s.Name == Pulumi && len(r.Kubernetes) > 0 {
		parts = append(parts, "### "+k8sversions.SupportedHeading+"\n", "- "+strings.Join(r.Kubernetes, "\n- ")+"\n")
	}
	items := make([]string, len(s.groups))
	for _, n := range changelog.Fold(r.Notes) {
		items[s.groupOf(n)] += s.item(n, r.Repository)
	}
	for i, g := range s.groups {
		if items[i] != "" {
			parts = append(parts, fmt.Sprintf(s.headingFormat, g.title)+"\n", items[i])
		}
	}
	return paragraphs(parts...)
}

func (s Style) groupOf(n note.Note) int {
	if i := slices.IndexFunc(s.groups, func(g group) bool { return g.title == removed }); i >= 0 && isRemoval(n) {
		return i
	}
	return slices.IndexFunc(s.groups, func(g group) bool { return slices.Contains(g.kinds, n.Kind) })
}

func isRemoval(n note.Note) bool {
	return strings.HasSuffix(strings.ToLower(n.Type), "removed") || n.Kind == note.Breaking && removalWording.MatchString(n.Text)
}

// rank orders headings, and lets an existing "IMPROVEMENTS:" take what would go under "ENHANCEMENTS:".
func (s Style) rank(title string) int {
	if s.Name == GitHub {
		return s.gitHubRank(title)
	}
	if strings.EqualFold(title, k8sversions.SupportedHeading) {
		return 0
	}
	i := slices.IndexFunc(s.groups, func(g group) bool { return strings.EqualFold(g.title, title) })
	if kind, ok := note.KindOfHeading(title); ok && i < 0 {
		i = s.groupOf(note.Note{Kind: kind})
	}
	if i < 0 {
		return -1
	}
	return 1 + i
}
