package style

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
)

// learnGrouping learns how a changelog groups its entries: under headings such as "### Bug Fixes", by tags such as
// "[BUGFIX]", or not at all (flat). It returns the most similar built-in style, with the changelog's groups in place of
// its own. Groups are added for the kinds of note that the changelog has not listed so far, so that every note has one.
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
	learnt.flatHeading = vote(samples, "", sample.flatHeading)
	learnt.learnGroups(samples)

	name, vocabulary := learnt.nearestBuiltIn(base)
	learnt.addMissingGroups(vocabulary)
	learnt.learnOmissions(samples)

	s, _ := Named(name)
	s.Name = "" // Only a built-in style has a name.
	s.grouping = learnt
	s.learnExtraHeadings(samples)
	return s
}

// layout returns how a section groups its entries: under headings, by tags such as "[BUGFIX]", or not at all (flat). A
// section may have a plain list above its headed ones, so headings win over tags, and tags over flat. The constants are
// in that order.
func (s sample) layout() layout {
	richest := layoutFlat
	for _, list := range s.lists {
		richest = min(richest, list.layout)
	}
	return richest
}

// flatHeading returns the heading under which a section lists all its changes without groups, such as "### All
// changes", or "" if it has none. The result is a list of one, which is the form that vote needs to find the commonest
// among the sections.
func (s sample) flatHeading() []string {
	if at := slices.IndexFunc(s.parts, headsAllChanges); at >= 0 {
		return []string{s.parts[at].Text}
	}
	return []string{""}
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

// learnGroups fills g with the groups, such as "Bug Fixes", that a changelog's sampled sections have. Newer sections
// decide their order. If several titles stand for one kind of note, as "Improvements" and "Enhancements" do, only the
// most used one keeps that kind, so that new entries go under it.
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

// indexBetween returns the index in g.groups at which to insert a group that was found in one of the changelog's
// sections. above and below are the lists around it in that section, and it keeps that order with those that g has.
// Where that leaves a choice, the more important kind of note comes first.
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

// kindRank returns a sort key that puts a changelog's groups in order of importance, with breaking changes first. A
// group that is for no kind of note, such as "Chores", comes last.
func (g group) kindRank() int {
	if len(g.kinds) == 0 {
		return note.None.Rank()
	}
	return g.kinds[0].Rank()
}

// nearestBuiltIn guesses from the titles of a changelog's groups which built-in style it most resembles. It also
// returns a matching set of groups (vocabulary), from which to take those that the changelog lacks: a file with "Added"
// should get "Fixed", not "BUG FIXES". base is the style that the repository's other files suggest.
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

// addMissingGroups makes sure that every kind of note has a group to be listed under, even one that the changelog has
// never listed. vocabulary is a complete set of groups, such as a built-in style's. A kind without a group joins the
// changelog's equivalent of its group in vocabulary. If there is none, that group is added.
func (g *grouping) addMissingGroups(vocabulary []group) {
	capitalise := g.capitalisation()
	for i, model := range vocabulary {
		missing := lists.Filter(model.kinds, func(kind note.Kind) bool { return g.groupOfKind(kind) < 0 })

		at := g.groupTitled(model.title)
		// The equivalent may have another title: hotfixes join the bugs, whether under "Bug Fixes" or "Fixed".
		// Other kinds must not join the breaking changes in that way, since they would look breaking.
		if at < 0 && len(model.kinds) > 0 && model.kinds[0] != note.Breaking {
			at = g.groupOfKind(model.kinds[0])
		}

		if at >= 0 {
			g.groups[at].kinds = slices.Concat(g.groups[at].kinds, missing)
		} else if len(missing) > 0 || len(model.kinds) == 0 {
			// A group without kinds is "Removed", which lists the removals of every kind.
			title := capitalise(model.title)
			added := group{title: title, line: fmt.Sprintf(g.format, title), kinds: missing}
			g.groups = slices.Insert(g.groups, g.indexAfter(vocabulary[:i]), added)
		}
	}
}

// indexAfter returns the index in g.groups at which to insert a group that is borrowed from a built-in style, so that
// it keeps that style's order. earlier are the groups that precede it there. The index is just past the last of g's
// groups that has the title or the kind of one of them, or 0 if none has.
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
var laterWordInLowerCase = lazyregexp.New(`\pL \p{Ll}`)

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

// learnOmissions finds which optional kinds of change (docs, dependency updates, and upkeep such as tests) a
// changelog's recent sections never list, so that new sections leave them out too. That needs enough releases to judge
// by (established). It also records whether a section lists several dependency updates separately, in which case new
// ones are not merged into one entry.
func (g *grouping) learnOmissions(samples []sample) {
	const severalUpdates = 3

	listed := map[note.Kind]bool{}
	for _, section := range recent(samples) {
		updates := 0
		for _, list := range section.lists {
			for _, kind := range list.kinds {
				listed[kind] = true
			}

			// An entry such as "Fix the docs" under "Bug Fixes" does not show that the changelog lists docs changes.
			isFixesOrFeatures := slices.Contains(list.kinds, note.Bug) || slices.Contains(list.kinds, note.Feature)
			for _, entry := range list.entries {
				kind := note.GuessKind(entry.words, note.None)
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
