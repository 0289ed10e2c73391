package style

import (
	"math"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

const (
	// usualSections is how many of the newest sections show a file's habits. A rare heading is looked for in knownSections.
	usualSections, knownSections = 10, 40
	// settledSections is how many it takes to show what a file does not do.
	settledSections = 4
	// fading is a section's weight against the next newer one's. At this rate, the two newest outvote all the rest.
	fading = 0.7
)

// sample is a section to learn from.
type sample struct {
	edit.Section
	parts  []edit.Part
	lists  []list
	weight float64
}

// Learn takes the form of a changelog from its newest sections. base gives what they do not show.
// A section for which isDraft holds counts only where there is no other, so that a run does not learn from the one before it.
func Learn(file *edit.File, base Style, isDraft func(edit.Section) bool) Style {
	all := file.Sections()
	if strings.Contains(strings.ToLower(file.Text()), "keepachangelog.com") {
		base, _ = Named(KeepAChangelog)
	}
	sections := slices.DeleteFunc(slices.Clone(all), func(s edit.Section) bool { return s.Unreleased || isDraft(s) })
	if len(sections) == 0 {
		sections = slices.Clone(all)
	}
	if edit.IsOldestFirst(sections) {
		slices.Reverse(sections)
	}
	var samples []sample
	for age, section := range sections[:min(len(sections), knownSections)] {
		parts := section.Parts()
		samples = append(samples, sample{section, parts, listsOf(parts), math.Pow(fading, float64(age))})
	}
	s := base
	if at := slices.IndexFunc(samples, sample.hasEntries); at >= 0 && samples[at].isGitHubs() {
		s, _ = Named(GitHub)
	} else if at >= 0 {
		s = learnBody(slices.DeleteFunc(slices.Clone(samples), func(one sample) bool { return !one.hasEntries() }), base)
	}
	s.learnFrame(file, all, samples)
	return s
}

func (s sample) hasEntries() bool {
	return slices.ContainsFunc(s.parts, func(p edit.Part) bool { return p.Bullet != "" }) || s.isGitHubs()
}

func (s sample) isGitHubs() bool {
	return slices.ContainsFunc(s.parts, func(p edit.Part) bool { return p.Title == whatsChanged || changelog.IsReportHeading(p.Title) })
}

func usual(samples []sample) []sample { return samples[:min(len(samples), usualSections)] }

// tally weighs the ways in which sections do one thing.
type tally[T comparable] struct {
	ways    []T
	weights map[T]float64
}

// add gives a section's vote, in equal shares, to the ways that it shows.
func (t *tally[T]) add(weight float64, ways ...T) {
	if t.weights == nil {
		t.weights = map[T]float64{}
	}
	for _, way := range ways {
		if _, known := t.weights[way]; !known {
			t.ways = append(t.ways, way)
		}
		t.weights[way] += weight / float64(len(ways))
	}
}

// winner is the way with the most weight, the newest of equals, or otherwise if there was no vote.
func (t *tally[T]) winner(otherwise T) T {
	for i, way := range t.ways {
		if i == 0 || t.weights[way] > t.weights[otherwise] {
			otherwise = way
		}
	}
	return otherwise
}

// poll asks each of the newest sections for the ways that it shows.
func poll[T comparable](samples []sample, ways func(sample) []T) *tally[T] {
	t := &tally[T]{}
	for _, one := range usual(samples) {
		t.add(one.weight, ways(one)...)
	}
	return t
}

// vote is the winner of a poll.
func vote[T comparable](samples []sample, otherwise T, ways func(sample) []T) T {
	return poll(samples, ways).winner(otherwise)
}

// learnBody learns from sections that have entries.
func learnBody(samples []sample, base Style) Style {
	for _, one := range usual(samples) {
		for i := range one.lists {
			one.lists[i].parse()
		}
	}
	s := learnGrouping(samples, base)
	s.learnEntries(samples)
	// gap votes on the blank lines above the parts that follow a part of some sort.
	gap := func(otherwise int, applies func(before, part edit.Part) bool) int {
		return min(2, vote(samples, otherwise, func(one sample) (gaps []int) {
			for i := 1; i < len(one.parts); i++ {
				if applies(one.parts[i-1], one.parts[i]) {
					gaps = append(gaps, one.parts[i].Gap)
				}
			}
			return gaps
		}))
	}
	s.gaps.group = gap(1, func(before, part edit.Part) bool { return before.Bullet != "" && s.groupTitled(part.Title) >= 0 })
	s.gaps.list = gap(1, func(before, part edit.Part) bool { return s.groupTitled(before.Title) >= 0 && part.Bullet != "" })
	s.gaps.item = gap(0, func(before, part edit.Part) bool { return before.Bullet != "" && part.Bullet != "" })
	return s
}
