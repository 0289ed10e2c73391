package style

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
)

// learnGrouping returns the built-in style that is nearest to a changelog's sections, with their groups in place of
// its own. A kind of note for which they show no group gets one that fits in with theirs.
func learnGrouping(samples []sample, base Style) Style {
	learnt := grouping{established: len(samples) >= sectionsToEstablish}
	learnt.layout = vote(samples, layoutFlat, func(section sample) []layout { return []layout{section.layout()} })
	learnt.format = vote(samples, "### %s", func(section sample) (formats []string) {
		for _, list := range section.lists {
			if list.layout == learnt.layout && list.layout != layoutFlat {
				formats = append(formats, list.format())
			}
		}
		return formats
	})
	learnt.learnGroups(samples)

	name, vocabulary := learnt.nearestBuiltIn(base)
	learnt.addMissingGroups(vocabulary)
	learnt.learnOmissions(samples)

	s, _ := Named(name)
	s.Name = ""
	s.grouping = learnt
	s.learnExtraHeadings(samples)
	return s
}

// layout returns how a section shows its groups. One with groups may have a plain list before them, but that does not
// make it flat, so the layout that shows most wins.
func (s sample) layout() layout {
	richest := layoutFlat
	for _, list := range s.lists {
		richest = min(richest, list.layout)
	}
	return richest
}

// learnExtraHeadings notes the headings under which a changelog's recent sections list the supported Kubernetes
// versions and the first-time contributors, so that new sections get those lists too.
func (f *frame) learnExtraHeadings(samples []sample) {
	for _, section := range recent(samples) {
		for _, part := range section.parts {
			if isKubernetesHeading(part.Title) {
				f.kubernetesHeading = part.Text
			} else if part.Title == newContributors {
				f.contributorsHeading = part.Text
			}
		}
	}
}

// learnGroups collects the groups of a changelog's sections, in the order of the newest sections that have them.
// Where several mean one kind of note, as "Improvements" and "Enhancements" do, the most used one takes that kind.
func (g *grouping) learnGroups(samples []sample) {
	titlesByKind := map[note.Kind]*tally[string]{}
	for age, section := range samples {
		grouped := lists.Filter(section.lists, func(list entryList) bool {
			return list.layout != layoutFlat && list.format() == g.format
		})
		for i, list := range grouped {
			if g.groupTitled(list.title) < 0 {
				added := list.group
				added.inUse = age < recentSections
				g.groups = slices.Insert(g.groups, g.indexBetween(grouped[:i], grouped[i+1:], added), added)
			}
			for _, kind := range list.kinds {
				if titlesByKind[kind] == nil {
					titlesByKind[kind] = &tally[string]{}
				}
				titlesByKind[kind].add(section.weight, g.groups[g.groupTitled(list.title)].title)
			}
		}
	}

	for i, one := range g.groups {
		if len(one.kinds) > 0 && titlesByKind[one.kinds[0]].winner("") != one.title {
			g.groups[i].kinds = nil
		}
	}
}

// indexBetween returns the index at which to insert a group that an older section shows: after the groups that stand
// above it there, and before those below it. Within those bounds, the more important kinds come first.
func (g grouping) indexBetween(above, below []entryList, added group) int {
	first := 0
	for _, list := range above {
		first = max(first, g.groupTitled(list.title)+1)
	}
	last := len(g.groups)
	for _, list := range below {
		if at := g.groupTitled(list.title); at >= first {
			last = min(last, at)
		}
	}

	at := first
	for at < last && g.groups[at].kindRank() <= added.kindRank() {
		at++
	}
	return at
}

// kindRank is lower for a group of a more important kind of note. A group that takes no kind comes last.
func (g group) kindRank() int {
	if len(g.kinds) == 0 {
		return note.None.Rank()
	}
	return g.kinds[0].Rank()
}

// nearestBuiltIn tells from the titles of a changelog's groups which built-in style it is nearest to, and from which
// vocabulary to take the groups that it lacks. base is the style that the repository's other files suggest.
func (g grouping) nearestBuiltIn(base Style) (name config.ChangelogStyle, vocabulary []group) {
	hasAny := func(titles ...string) bool {
		return slices.ContainsFunc(titles, func(title string) bool { return g.groupTitled(title) >= 0 })
	}
	mayBePulumi := hasAny("Important") || (base.Name == Pulumi && !hasAny("Features"))

	switch {
	case g.layout == layoutTagged:
		return KeepAChangelog, tagGroups
	case hasAny("Added", "Changed", "Fixed", "Deprecated", removedTitle) && !hasAny("Features", "Bug Fixes"):
		return KeepAChangelog, keepAChangelogGroups
	case g.format == "%s:" && g.isInCapitals():
		return HashiCorp, hashiCorpGroups
	case hasAny("Major changes"), mayBePulumi && hasAny("Improvements", "Bug fixes"):
		return Pulumi, pulumiGroups
	default:
		return KeepAChangelog, commonGroups
	}
}

// addMissingGroups makes sure that every kind of note has a group. A kind without one goes where a vocabulary puts it:
// into the changelog's own group of that meaning if there is one, and otherwise into a new group.
func (g *grouping) addMissingGroups(vocabulary []group) {
	capitalise := g.capitalisation()
	for i, model := range vocabulary {
		missing := lists.Filter(model.kinds, func(kind note.Kind) bool { return g.groupOfKind(kind) < 0 })

		at := g.groupTitled(model.title)
		// A changelog that has another title for its fixes still wants a hotfix among them.
		// A group for breaks alone is not given other kinds in that way.
		if at < 0 && len(model.kinds) > 0 && model.kinds[0] != note.Breaking {
			at = g.groupOfKind(model.kinds[0])
		}

		if at >= 0 {
			g.groups[at].kinds = slices.Concat(g.groups[at].kinds, missing)
		} else if len(missing) > 0 || len(model.kinds) == 0 {
			title := capitalise(model.title)
			added := group{title: title, line: fmt.Sprintf(g.format, title), kinds: missing}
			g.groups = slices.Insert(g.groups, g.indexAfter(vocabulary[:i]), added)
		}
	}
}

// indexAfter returns the index just past the last group that has the title or the kind of one of a vocabulary's
// earlier groups, or 0. A group that is inserted there keeps the vocabulary's order.
func (g grouping) indexAfter(earlier []group) int {
	for at, own := range slices.Backward(g.groups) {
		meansTheSame := func(model group) bool {
			return sameTitle(model.title, own.title) || (len(own.kinds) > 0 && slices.Contains(model.kinds, own.kinds[0]))
		}
		if slices.ContainsFunc(earlier, meansTheSame) {
			return at + 1
		}
	}
	return 0
}

// isInCapitals reports whether every group's title is in upper case, as in "BUG FIXES".
func (g grouping) isInCapitals() bool {
	return lists.All(g.groups, func(one group) bool { return one.title == strings.ToUpper(one.title) })
}

// laterWordInLowerCase matches a title in which a word after the first begins in lower case, such as "Bug fixes".
var laterWordInLowerCase = regexp.MustCompile(`\pL \p{Ll}`)

// capitalisation returns a function that gives a new group's title the capitals of the existing ones:
// "BUG FIXES", "Bug fixes", or else the title as it is.
func (g grouping) capitalisation() func(title string) string {
	switch {
	case len(g.groups) > 0 && g.isInCapitals():
		return strings.ToUpper
	case slices.ContainsFunc(g.groups, func(one group) bool { return laterWordInLowerCase.MatchString(one.title) }):
		return func(title string) string { return text.Capitalised(strings.ToLower(title)) }
	default:
		return func(title string) string { return title }
	}
}

// learnOmissions finds which of docs, dependency updates and upkeep a changelog's recent sections never list, so that
// new sections leave them out too. It also notes whether a section lists several updates one by one.
func (g *grouping) learnOmissions(samples []sample) {
	const severalUpdates = 3

	listed := map[note.Kind]bool{}
	for _, section := range recent(samples) {
		updates := 0
		for _, list := range section.lists {
			for _, kind := range list.kinds {
				listed[kind] = true
			}

			// What stands among the fixes and features is there as one of those, whatever it is about.
			isFixesOrFeatures := slices.Contains(list.kinds, note.Bug) || slices.Contains(list.kinds, note.Feature)
			for _, entry := range list.entries {
				kind := note.Guess(entry.words, note.None)
				if kind == note.Dependency {
					updates++
				}
				if !isFixesOrFeatures {
					listed[kind] = true
				}
			}
		}
		if updates >= severalUpdates {
			g.listsEachUpdate = true
		}
	}

	if g.established {
		optional := []note.Kind{note.Docs, note.Dependency, note.Other}
		g.unlisted = lists.Reject(optional, func(kind note.Kind) bool { return listed[kind] })
	}
}
