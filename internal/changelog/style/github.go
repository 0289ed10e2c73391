package style

import (
	"errors"
	"slices"
	"strconv"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/report"
)

// CategoryFiles lists the names of GitHub's configuration for release notes.
func CategoryFiles() []string { return []string{".github/release.yml", ".github/release.yaml"} }

// Categories is the part "changelog" of .github/release.yml.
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

// ParseCategories reads .github/release.yml.
func ParseCategories(file note.File) (Categories, error) {
	var config struct {
		Changelog Categories `yaml:"changelog"`
	}
	if err := document.UnmarshalYAML(file.Path, file.Data, &config); err != nil {
		return Categories{}, err
	}
	if slices.ContainsFunc(config.Changelog.List, func(c category) bool { return c.Title == "" || len(c.Labels) == 0 }) {
		return Categories{}, errors.New(file.Path + ": each category needs a title and labels")
	}
	return config.Changelog, nil
}

func (e exclusion) holds(n note.Note) bool {
	return changelog.Overlap(e.Labels, n.Labels) || changelog.Overlap(e.Authors, n.Authors)
}

// Excludes reports whether the configuration leaves a note out. It never does a break.
func (c Categories) Excludes(n note.Note) bool {
	if n.Kind == note.Breaking {
		return false
	}
	return c.Exclude.holds(n) || c.indexOf(n) < 0 && slices.ContainsFunc(c.List, func(one category) bool { return one.takes(n) })
}

// NeedsLabels reports whether the configuration depends on labels, which git does not hold.
func (c Categories) NeedsLabels() bool { return len(c.Exclude.Labels)+len(c.List) > 0 }

func (c category) takes(n note.Note) bool {
	return slices.Contains(c.Labels, "*") || changelog.Overlap(c.Labels, n.Labels)
}

func (c Categories) indexOf(n note.Note) int {
	return slices.IndexFunc(c.List, func(one category) bool { return one.takes(n) && !one.Exclude.holds(n) })
}

const (
	whatsChanged    = "What's Changed"
	uncategorised   = "Other Changes"
	newContributors = "New Contributors"
	fullChangelog   = "**Full Changelog**: "
)

// gitHubBody follows the notes that GitHub generates. level is the mark of its top headings.
func (s Style) gitHubBody(r changelog.Release, level string) string {
	parts := []string{s.schemaReport(r)}
	if changes := s.changes(r, level+"#"); changes != "" {
		parts = append(parts, level+" "+whatsChanged+"\n", changes)
	}
	parts = append(parts, s.welcome(r, level+" "+newContributors))
	if url := r.CompareURL(); url != "" {
		parts = append(parts, fullChangelog+url+"\n")
	}
	return paragraphs(parts...)
}

// welcome lists the first-time contributors under a heading, unless that is "".
func (s Style) welcome(r changelog.Release, heading string) string {
	var items []string
	for _, c := range r.NewContributors {
		items = append(items, s.entry.bullet+" @"+c.Login+" made their first contribution in "+s.fill(pullSlot, r, numberSlot, strconv.Itoa(c.Number))+"\n")
	}
	if heading == "" || len(items) == 0 {
		return ""
	}
	return s.list(heading, items)
}

func (s Style) schemaReport(r changelog.Release) string {
	if r.Report == nil || s.WithoutReport {
		return ""
	}
	return report.Markdown(*r.Report, report.MarkdownOptions{Published: true})
}

func (s Style) changes(r changelog.Release, level string) string {
	// The notes that no category takes come last.
	sorted := make([][]note.Note, len(s.Categories.List)+1)
	for _, n := range r.Notes {
		if n.Source != note.FromSchema {
			i := (s.Categories.indexOf(n) + len(sorted)) % len(sorted)
			sorted[i] = append(sorted[i], n)
		}
	}
	var parts []string
	for i, notes := range sorted {
		items := ""
		for _, n := range changelog.Fold(notes) {
			items += s.item(n, group{}, r)
		}
		switch {
		case items == "":
		case i < len(s.Categories.List):
			parts = append(parts, level+" "+note.Plain(s.Categories.List[i].Title)+"\n")
		case len(parts) > 0:
			parts = append(parts, level+" "+uncategorised+"\n")
		}
		if items != "" {
			parts = append(parts, items)
		}
	}
	return paragraphs(parts...)
}

func (s Style) gitHubRank(title string) int {
	if changelog.IsReportHeading(title) {
		return 0
	}
	titles := []string{"", whatsChanged}
	for _, c := range s.Categories.List {
		titles = append(titles, note.Plain(c.Title))
	}
	return slices.Index(append(titles, uncategorised, newContributors), title)
}
