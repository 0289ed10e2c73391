// Package style lays a release out as Markdown, in a changelog's own form or a built-in one, and puts it into the file.
package style

import (
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

// Style is a way to lay out a release.
type Style struct {
	// Name is that of a built-in style, and empty for a form that was learnt.
	Name config.ChangelogStyle
	// Template or Changie, unless nil, takes the place of the form.
	Template *template.Template
	Changie  *Changie
	// Categories is .github/release.yml.
	Categories Categories
	// WithoutReport leaves the schema report out of the github style.
	WithoutReport bool

	frame
	grouping
	entry entryForm
	gaps  gaps
}

// frame is what stands around a release's entries.
type frame struct {
	// head is the heading with the lines that go with it, and foot a line that closes the section.
	head, foot pattern
	// levels, unless nil, has the heading's marks by whether the release is a patch.
	levels map[bool]string
	// pending heads the changes that are not released yet.
	pending string
	date    dateForm
	// label and target define the link of a heading such as "[1.2.0]". They are empty where a file defines none.
	label, target pattern
	// repository and lastTag are the file's own, for a release that lacks them.
	repository, lastTag string
	// kubernetes and contributors head those lists, where the form has them.
	kubernetes, contributors string
}

// gaps counts the blank lines above a section's first part, a later group, a group's first item, and a later item.
type gaps struct{ first, group, list, item int }

func blankLines(n int) string { return strings.Repeat("\n", n) }

func (s Style) isCustom() bool { return s.Template != nil || s.Changie != nil }

// FollowsGitHub reports whether the sections are like those that GitHub generates, so that .github/release.yml applies.
func (s Style) FollowsGitHub() bool {
	return s.Name == GitHub || s.contributors != "" || strings.HasPrefix(string(s.foot), fullChangelog)
}

func (s Style) heading(r changelog.Release) string {
	if r.Version == "" {
		return s.pending
	}
	if s.levels != nil {
		return level.ReplaceAllString(s.fill(s.head, r), s.levels[r.SemVer().Patch() > 0])
	}
	return s.fill(s.head, r)
}

var anchorAbove = regexp.MustCompile(`^<a .*\n+`)

// Render is the release by itself. In the github style that is a release's description, which has no heading.
func (s Style) Render(r changelog.Release) (string, error) {
	switch {
	case s.Template != nil:
		return s.execute(r)
	case s.Changie != nil:
		out, err := s.asBatched(r)
		return strings.Trim(out, "\n") + "\n", err
	case s.Name == GitHub:
		return s.gitHubBody(r, "##"), nil
	}
	// An anchor is for links into the file.
	out := anchorAbove.ReplaceAllString(s.heading(r), "") + "\n" + s.spaced(s.groupedBody(r))
	if label, target := s.definition(r); target != "" {
		out += "\n[" + label + "]: " + target + "\n"
	}
	return out, nil
}

// spaced is a section's body with the blank lines that part it from the heading.
func (s Style) spaced(body string) string {
	if body == "" {
		return ""
	}
	return blankLines(s.gaps.first) + body
}

// paragraphs joins texts that end in a newline, with a blank line between those that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

func (s Style) groupedBody(r changelog.Release) string {
	items := make([][]string, len(s.groups))
	for _, n := range s.ordered(r.Notes) {
		for _, placed := range s.place(n) {
			items[placed.group] = append(items[placed.group], s.item(placed.Note, s.groups[placed.group], r))
		}
	}
	var parts []string
	if s.kubernetes != "" && len(r.Kubernetes) > 0 {
		parts = append(parts, s.list(s.kubernetes, []string{s.entry.bullet + " " + strings.Join(r.Kubernetes, "\n"+s.entry.bullet+" ") + "\n"}))
	}
	if s.layout != headed {
		items = [][]string{slices.Concat(items...)}
	}
	for i := range items {
		switch {
		case len(items[i]) == 0:
		case s.layout == headed:
			parts = append(parts, s.list(s.groups[i].line, items[i]))
		default:
			parts = append(parts, strings.Join(items[i], blankLines(s.gaps.item)))
		}
	}
	body, foot := strings.Join(parts, blankLines(s.gaps.group)), ""
	if s.foot != "" && r.Version != "" {
		foot = s.fill(s.foot, r) + "\n"
	}
	return paragraphs(body, s.welcome(r, s.contributors), foot)
}

func (s Style) list(heading string, items []string) string {
	return heading + "\n" + blankLines(s.gaps.list) + strings.Join(items, blankLines(s.gaps.item))
}

// ordered folds the notes, and sorts them if the form does.
func (s Style) ordered(notes []note.Note) []note.Note {
	if s.listsEachUpdate {
		notes = changelog.FoldRepeats(notes)
	} else {
		notes = changelog.Fold(notes)
	}
	if s.entry.sorted {
		slices.SortStableFunc(notes, func(a, b note.Note) int {
			return strings.Compare(changelog.BareText(a.Scope+a.Unscoped().Text), changelog.BareText(b.Scope+b.Unscoped().Text))
		})
	}
	return notes
}

func isKubernetesHeading(title string) bool {
	return strings.EqualFold(title, k8sversions.SupportedHeading)
}
