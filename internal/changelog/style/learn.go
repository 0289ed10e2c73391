package style

import (
	"math"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

const (
	// recentSections is how many of the newest sections show a changelog's habits.
	recentSections = 10
	// sampledSections is how many are searched for a rare heading.
	sampledSections = 40
	// sectionsToEstablish is how many it takes to show what a changelog does not do.
	sectionsToEstablish = 4
	// weightDecay is a section's weight against the next newer one's. At this rate, the two newest outvote all the rest.
	weightDecay = 0.7
	// maxBlankLines is the most blank lines that a learnt style puts between two parts of a section.
	maxBlankLines = 2
)

// sample is a section of a changelog to learn from.
type sample struct {
	edit.Section
	parts []edit.Part
	lists []entryList
	// weight is what the section's vote counts. It is 1 for the newest.
	weight float64
}

// Learn works out the style of a changelog from its newest sections, so that a new section looks like them. base
// supplies whatever they do not show. isDraft identifies sections that relbot may have written for the coming release.
// They are used only if there are no others, so that a run does not learn from the output of the run before it.
func Learn(file *edit.File, base Style, isDraft func(edit.Section) bool) Style {
	if strings.Contains(strings.ToLower(file.Text()), "keepachangelog.com") {
		base, _ = Named(KeepAChangelog)
	}
	sections := file.Sections()
	samples := samplesOf(sections, isDraft)

	var learnt Style
	withEntries := lists.Filter(samples, sample.hasEntries)
	switch {
	case len(withEntries) == 0:
		learnt = base
	case withEntries[0].isInGitHubStyle():
		learnt, _ = Named(GitHub)
	default:
		learnt = learnBody(withEntries, base)
	}
	learnt.learnHeadingAndClosing(file, sections, samples)
	return learnt
}

// samplesOf picks the sections to learn a style from, newest first, and gives the newer ones more weight.
// Unreleased sections and drafts are only taken if there is nothing else.
func samplesOf(all []edit.Section, isDraft func(edit.Section) bool) []sample {
	sections := lists.Reject(all, func(section edit.Section) bool { return section.Unreleased || isDraft(section) })
	if len(sections) == 0 {
		sections = slices.Clone(all)
	}
	if edit.IsOldestFirst(sections) {
		slices.Reverse(sections)
	}

	var samples []sample
	for age, section := range sections[:min(len(sections), sampledSections)] {
		parts := section.Parts()
		weight := math.Pow(weightDecay, float64(age))
		samples = append(samples, sample{Section: section, parts: parts, lists: entryListsOf(parts), weight: weight})
	}
	return samples
}

// hasEntries reports whether a section has anything to learn the style of entries from: a list item, or the headings of
// the github style.
func (s sample) hasEntries() bool {
	return slices.ContainsFunc(s.parts, isItem) || s.isInGitHubStyle()
}

// isItem reports whether a part of a changelog's section is a list item, and not a heading or a paragraph.
func isItem(part edit.Part) bool { return part.Bullet != "" }

// isInGitHubStyle reports whether a section has GitHub's "What's Changed" heading, or the schema report that only the
// github style writes.
func (s sample) isInGitHubStyle() bool {
	return slices.ContainsFunc(s.parts, func(part edit.Part) bool {
		return part.Title == whatsChanged || changelog.IsReportHeading(part.Title)
	})
}

// recent returns the first few of a changelog's sampled sections, which are ordered newest first. Most points of style
// are learnt only from those, since a project's style changes over time.
func recent(samples []sample) []sample { return samples[:min(len(samples), recentSections)] }

// learnBody returns the style in which a changelog groups, words and spaces its entries. samples are its sections that
// have entries, newest first, and base is the built-in style that the repository's other files suggest.
func learnBody(samples []sample, base Style) Style {
	for _, section := range recent(samples) {
		for i, list := range section.lists {
			section.lists[i].entries = lists.Map(list.texts, parseEntry)
		}
	}

	s := learnGrouping(samples, base)
	s.learnEntries(samples)

	isGroupHeading := func(part edit.Part) bool { return s.groupTitled(part.Title) >= 0 || headsAllChanges(part) }
	s.gaps.betweenGroups = learnBlankLines(samples, 1, isItem, isGroupHeading)
	s.gaps.belowGroupHeading = learnBlankLines(samples, 1, isGroupHeading, isItem)
	s.gaps.betweenItems = learnBlankLines(samples, 0, isItem, isItem)
	return s
}

// learnBlankLines returns the number of blank lines that a changelog's recent sections usually have between two
// adjacent parts, such as a heading (isAbove) and a list item (isBelow), so that a new section is spaced alike. It
// returns fallback if they have no such pair.
func learnBlankLines(samples []sample, fallback int, isAbove, isBelow func(edit.Part) bool) int {
	gap := vote(samples, fallback, func(section sample) (gaps []int) {
		for i := 1; i < len(section.parts); i++ {
			if isAbove(section.parts[i-1]) && isBelow(section.parts[i]) {
				gaps = append(gaps, section.parts[i].Gap)
			}
		}
		return gaps
	})
	return min(gap, maxBlankLines)
}
