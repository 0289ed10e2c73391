package style

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/report"
)

// CategoryFiles lists the names of GitHub's configuration for release notes.
func CategoryFiles() []string { return []string{".github/release.yml", ".github/release.yaml"} }

// Categories is the part "changelog" of .github/release.yml, which sorts pull requests under headings by their labels.
type Categories struct {
	Exclude exclusion  `yaml:"exclude"`
	List    []category `yaml:"categories"`
}

type category struct {
	Title   string    `yaml:"title"`
	Labels  []string  `yaml:"labels"`
	Exclude exclusion `yaml:"exclude"`
}

type exclusion struct {
	Labels  []string `yaml:"labels"`
	Authors []string `yaml:"authors"`
}

// ParseCategories parses .github/release.yml, in which GitHub's generated release notes are configured: which labels go
// under which heading, and which pull requests are left out.
func ParseCategories(file note.File) (Categories, error) {
	var parsed struct {
		Changelog Categories `yaml:"changelog"`
	}
	if err := document.UnmarshalYAML(file.Path, file.Data, &parsed); err != nil {
		return Categories{}, err
	}
	for _, one := range parsed.Changelog.List {
		if one.Title == "" || len(one.Labels) == 0 {
			return Categories{}, errors.New(file.Path + ": each category needs a title and labels")
		}
	}
	return parsed.Changelog, nil
}

// matches reports whether a note has one of the labels or authors that .github/release.yml excludes.
func (e exclusion) matches(n note.Note) bool {
	return changelog.Overlap(e.Labels, n.Labels) || changelog.Overlap(e.Authors, n.Authors)
}

// Excludes reports whether .github/release.yml leaves a note out: at the top level, or in every category that its
// labels would put it in. A breaking change is never left out.
func (c Categories) Excludes(n note.Note) bool {
	if n.Kind == note.Breaking {
		return false
	}
	if c.Exclude.matches(n) {
		return true
	}
	hasLabelOfCategory := slices.ContainsFunc(c.List, func(one category) bool { return one.matchesLabels(n) })
	return hasLabelOfCategory && c.indexOf(n) < 0
}

// NeedsLabels reports whether .github/release.yml sorts or excludes changes by pull request labels. Labels are not
// stored in git, so the caller then warns if it has no GitHub token to read them with.
func (c Categories) NeedsLabels() bool { return len(c.Exclude.Labels) > 0 || len(c.List) > 0 }

// matchesLabels reports whether a note's pull request has one of the labels of a category in .github/release.yml. The
// label "*" matches every note.
func (c category) matchesLabels(n note.Note) bool {
	return slices.Contains(c.Labels, "*") || changelog.Overlap(c.Labels, n.Labels)
}

// indexOf returns the index of the category in .github/release.yml that a note is listed under: the first that has one
// of the note's labels and does not exclude it. It returns -1 if there is none.
func (c Categories) indexOf(n note.Note) int {
	return slices.IndexFunc(c.List, func(one category) bool { return one.matchesLabels(n) && !one.Exclude.matches(n) })
}

// These are the words of the release notes that GitHub generates.
const (
	whatsChanged    = "What's Changed"
	uncategorised   = "Other Changes"
	newContributors = "New Contributors"
	fullChangelog   = "**Full Changelog**: "
)

// gitHubBody renders a release like the notes that GitHub generates: "What's Changed", "New Contributors" and a
// "Full Changelog" link, with the report of the schema changes above them. marks is the "#" signs of those headings,
// such as "##".
func (s Style) gitHubBody(r changelog.Release, marks string) string {
	parts := []string{s.schemaReport(r)}
	if changes := s.changesByCategory(r, marks+"#"); changes != "" {
		parts = append(parts, marks+" "+whatsChanged+"\n", changes)
	}
	parts = append(parts, s.contributorList(r, marks+" "+newContributors))
	if address := r.CompareURL(); address != "" {
		parts = append(parts, fullChangelog+address+"\n")
	}
	return paragraphs(parts...)
}

// contributorList lists a release's first-time contributors under a heading. It is "" if there are none, or if the
// heading is empty because the style has no such list.
func (s Style) contributorList(r changelog.Release, heading string) string {
	if heading == "" || len(r.NewContributors) == 0 {
		return ""
	}
	items := lists.Map(r.NewContributors, func(c changelog.Contributor) string {
		pull := s.fillSlots(pullSlot, r, numberSlot, strconv.Itoa(c.Number))
		return s.entry.bullet + " @" + c.Login + " made their first contribution in " + pull + "\n"
	})
	return s.headedList(heading, items)
}

// schemaReport returns the report of a release's schema changes as Markdown, or "" if it has none or the style omits it.
func (s Style) schemaReport(r changelog.Release) string {
	if r.Verdict == nil || s.WithoutReport {
		return ""
	}
	return report.Markdown(*r.Verdict, report.MarkdownOptions{Published: true})
}

// changesByCategory lists a release's notes under the categories of .github/release.yml, whose headings open with
// marks. The notes that no category takes come last. Those from the schemas are left to the schema report.
func (s Style) changesByCategory(r changelog.Release, marks string) string {
	written := lists.Reject(r.Notes, func(n note.Note) bool { return n.Source == note.FromSchema })
	byCategory := lists.ByKey(written, s.Categories.indexOf)
	itemsOf := func(index int) string {
		var items strings.Builder
		for _, n := range changelog.Fold(byCategory[index]) {
			items.WriteString(s.item(n, group{}, r))
		}
		return items.String()
	}

	var parts []string
	for i, one := range s.Categories.List {
		if items := itemsOf(i); items != "" {
			parts = append(parts, marks+" "+note.Plain(one.Title)+"\n", items)
		}
	}

	const noCategory = -1
	rest := itemsOf(noCategory)
	if rest != "" && len(parts) > 0 {
		parts = append(parts, marks+" "+uncategorised+"\n")
	}
	return paragraphs(append(parts, rest)...)
}

// gitHubRank returns the position of a heading in a section of the github style, so that a heading that is added to an
// existing section goes in the right order. The schema report comes first, at 0. An unknown heading gives -1.
func (s Style) gitHubRank(title string) int {
	if changelog.IsReportHeading(title) {
		return 0
	}
	const placeholderForReport = ""
	titles := []string{placeholderForReport, whatsChanged}
	for _, one := range s.Categories.List {
		titles = append(titles, note.Plain(one.Title))
	}
	titles = append(titles, uncategorised, newContributors)
	return slices.Index(titles, title)
}
