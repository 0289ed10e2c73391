// Package style lays a release out as Markdown, in a changelog's own form or a built-in one, and puts it into the file.
package style

import (
	"slices"
	"strings"
	"text/template"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Style is a way to lay out a release.
type Style struct {
	// Name is that of a built-in style, and empty for one that was learnt from a changelog.
	Name config.ChangelogStyle
	// Template or Changie, unless nil, lays the release out in place of the rest. Template wins if both are set.
	Template *template.Template
	Changie  *Changie
	// Categories is .github/release.yml.
	Categories Categories
	// WithoutReport leaves the schema report out of the github style.
	WithoutReport bool
	// InSeries says that the file that is written is one of several, and so needs no title of its own.
	InSeries bool

	// chloggen, unless nil, lays the release out as that tool does, unless there is a template.
	chloggen *chloggenLayout
	frame
	grouping
	entry entryForm
	gaps  gaps
}

// frame is what stands around a release's entries.
type frame struct {
	// head is the heading with the lines that go with it, and foot a line that closes the section.
	head, foot pattern
	// levels is nil unless patch releases have a smaller heading than the others.
	levels *headingLevels
	// shortensFirstOfLine says that the heading of 1.2.0 has only "1.2".
	shortensFirstOfLine bool
	// unreleasedHead heads the changes that are not released yet.
	unreleasedHead string
	date           dateForm
	// linkLabel and linkTarget define the link of a heading such as "[1.2.0]", on a line "[label]: target".
	// They are empty where a file defines none.
	linkLabel, linkTarget pattern
	// repository and lastTag are the web address and the newest tag that the file's links name.
	// They serve for a release that lacks its own.
	repository, lastTag string
	// kubernetesHeading and contributorsHeading head the lists of supported Kubernetes versions and of first-time
	// contributors. They are empty where the style has no such list.
	kubernetesHeading, contributorsHeading string
}

// headingLevels has the marks, such as "###" and "##", that open the heading of a patch release and of any other.
type headingLevels struct{ patch, other string }

// gaps counts the blank lines between the parts of a section.
type gaps struct{ belowHead, betweenGroups, belowGroupHeading, betweenItems int }

// blankLines returns n empty lines, to put after text that ends in a newline.
func blankLines(n int) string { return strings.Repeat("\n", n) }

// isCustom reports whether the user's template or another tool's formats lay the release out.
func (s Style) isCustom() bool { return s.Template != nil || s.Changie != nil || s.chloggen != nil }

// usesChangie reports whether changie's formats lay the release out, which they do unless there is a template.
func (s Style) usesChangie() bool { return s.Changie != nil && s.Template == nil }

// FollowsGitHub reports whether the sections are like those that GitHub generates, so that .github/release.yml applies.
// A list of new contributors or a "Full Changelog" line shows that.
func (s Style) FollowsGitHub() bool {
	return s.Name == GitHub || s.contributorsHeading != "" || strings.HasPrefix(string(s.foot), fullChangelog)
}

// headingMarks matches the "#" signs that open a Markdown heading, on any line.
var headingMarks = lazyregexp.New(`(?m)^#+`)

// heading returns a release's heading, such as "## 1.2.0 (2026-01-31)", with any lines that the style always puts next
// to it, such as a date. A release without a version gets the Unreleased heading. Some changelogs give patch releases a
// smaller heading, and s.levels then has the "#" signs for each case.
func (s Style) heading(r changelog.Release) string {
	if r.Version == "" {
		return s.unreleasedHead
	}
	head := s.head
	if version := r.SemVer(); s.shortensFirstOfLine && version.Patch() == 0 && version.Prerelease() == "" {
		head = pattern(strings.Replace(string(head), versionSlot, lineSlot, 1))
	}
	heading := s.fillSlots(head, r)
	if s.levels == nil {
		return heading
	}

	marks := s.levels.other
	if r.SemVer().Patch() > 0 {
		marks = s.levels.patch
	}
	return headingMarks.ReplaceAllString(heading, marks)
}

// HeadLines serves to renumber a section that was prepared as the version old, and is now to be the release r. It maps
// each line that the style puts at the top of a section, as written for old, to the same line for r. Beside the
// heading, that may be a line such as "Image: acme/queue:1.3.0".
func (s Style) HeadLines(old versioning.Tag, r changelog.Release) map[string]string {
	newLines := strings.Split(s.heading(r), "\n")
	r.Version = old.Number()
	r.Tag = old.Name

	replacements := map[string]string{}
	for i, line := range strings.Split(s.heading(r), "\n") {
		replacements[line] = newLines[i]
	}
	return replacements
}

// anchorAbove matches an HTML anchor on the line above a heading, such as `<a name="v1.2.0"></a>`.
var anchorAbove = lazyregexp.New(`^<a .*\n+`)

// Render returns a release as Markdown that stands by itself, outside a changelog. In the github style that is a
// release's description, which has no heading.
func (s Style) Render(r changelog.Release) (string, error) {
	switch {
	case s.Template != nil:
		return s.executeTemplate(r)
	case s.Changie != nil:
		out, err := s.previewVersionFile(r)
		return strings.Trim(out, "\n") + "\n", err
	case s.chloggen != nil:
		out, err := s.chloggen.render(r, s)
		return strings.Trim(out, "\n") + "\n", err
	case s.Name == GitHub:
		return s.gitHubBody(r, "##"), nil
	}

	// An anchor is only for links into the file.
	heading := anchorAbove.ReplaceAllString(s.heading(r), "")
	out := heading + "\n" + s.withBlankLinesAbove(s.groupedBody(r))
	if label, target := s.linkDefinition(r); target != "" {
		out += "\n[" + label + "]: " + target + "\n"
	}
	return out, nil
}

// withBlankLinesAbove returns a section's body with the blank lines that part it from the heading. An empty body gets none.
func (s Style) withBlankLinesAbove(body string) string {
	if body == "" {
		return ""
	}
	return blankLines(s.gaps.belowHead) + body
}

// paragraphs joins texts that end in a newline, with a blank line between those that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), "\n")
}

// groupedBody returns what follows a release's heading in every style but github: the supported Kubernetes versions,
// the entries by group, the first-time contributors and the closing line, as far as the style has those.
func (s Style) groupedBody(r changelog.Release) string {
	var blocks []string
	if s.kubernetesHeading != "" && len(r.Kubernetes) > 0 {
		var versions strings.Builder
		for _, version := range r.Kubernetes {
			versions.WriteString(s.entry.bullet + " " + version + "\n")
		}
		blocks = append(blocks, s.headedList(s.kubernetesHeading, []string{versions.String()}))
	}
	blocks = append(blocks, s.entryLists(r)...)
	body := strings.Join(blocks, blankLines(s.gaps.betweenGroups))

	foot := ""
	if s.foot != "" && r.Version != "" {
		foot = s.fillSlots(s.foot, r) + "\n"
	}
	return paragraphs(body, s.contributorList(r, s.contributorsHeading), foot)
}

// entryLists renders a release's notes as Markdown lists: one for each group that has notes, under a heading such as
// "### Bug Fixes". A style without such headings gets a single list, in the order of the groups.
func (s Style) entryLists(r changelog.Release) []string {
	itemsByGroup := make([][]string, len(s.groups))
	for _, n := range s.foldAndSort(r.Notes) {
		for _, entry := range s.place(n) {
			item := s.item(entry.Note, s.groups[entry.group], r)
			itemsByGroup[entry.group] = append(itemsByGroup[entry.group], item)
		}
	}

	if s.layout != layoutHeaded {
		items := slices.Concat(itemsByGroup...)
		if len(items) == 0 {
			return nil
		}
		if s.flatHeading != "" {
			return []string{s.headedList(s.flatHeading, items)}
		}
		return []string{strings.Join(items, blankLines(s.gaps.betweenItems))}
	}

	var blocks []string
	for i, items := range itemsByGroup {
		if len(items) > 0 {
			blocks = append(blocks, s.headedList(s.groups[i].line, items))
		}
	}
	return blocks
}

// headedList puts list items under a heading, with the style's blank lines.
func (s Style) headedList(heading string, items []string) string {
	return heading + "\n" + blankLines(s.gaps.belowGroupHeading) + strings.Join(items, blankLines(s.gaps.betweenItems))
}

// foldAndSort prepares a release's notes for listing. It merges duplicate notes into one and, unless the style lists
// each update, merges three or more dependency updates into one. It sorts the notes alphabetically if the style's
// entries are sorted.
func (s Style) foldAndSort(notes []note.Note) []note.Note {
	if s.listsEachUpdate {
		notes = changelog.FoldRepeats(notes)
	} else {
		notes = changelog.Fold(notes)
	}

	if s.entry.sorted {
		sortKey := func(n note.Note) string { return changelog.BareText(n.Scope + n.Unscoped().Text) }
		slices.SortStableFunc(notes, func(a, b note.Note) int { return strings.Compare(sortKey(a), sortKey(b)) })
	}
	return notes
}

// isKubernetesHeading reports whether a heading in a changelog is the one above the list of supported Kubernetes
// versions.
func isKubernetesHeading(title string) bool {
	return strings.EqualFold(title, k8sversions.SupportedHeading)
}
