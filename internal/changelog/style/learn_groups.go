package style

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// list is the entries of one group of a section, or those that stand under none.
type list struct {
	group
	layout layout
	texts  []string
	// entries are the texts taken apart. That is slow, so only the newest sections have them.
	entries []parsedEntry
}

func (l *list) parse() {
	for _, entry := range l.texts {
		l.entries = append(l.entries, parseEntry(entry))
	}
}

func (l list) format() string {
	return strings.Replace(strings.ReplaceAll(l.line, "%", "%%"), l.title, "%s", 1)
}

var entryTag = regexp.MustCompile(`^(\[([A-Z]+)(?:/[A-Z]+)*\]) +`)

// listsOf divides a section's entries by group. Those under a heading that names no group, such as a feature's own, are passed over.
func listsOf(parts []edit.Part) (lists []list) {
	current := list{layout: flat}
	for _, part := range parts {
		if part.Title != "" {
			current = list{group: groupNamed(part.Title, part.Text)}
		}
		into := current
		if tag := entryTag.FindStringSubmatch(part.Text); tag != nil && current.layout == flat && (grouping{groups: tagGroups}).groupTitled(tag[2]) >= 0 {
			into, part.Text = list{group: group{title: tag[2], line: "[" + tag[2] + "]"}, layout: tagged}, part.Text[len(tag[0]):]
		}
		if part.Bullet == "" || into.layout == headed && into.title == "" {
			continue
		}
		if len(lists) == 0 || lists[len(lists)-1].line != into.line {
			lists = append(lists, into)
		}
		lists[len(lists)-1].texts = append(lists[len(lists)-1].texts, part.Text)
	}
	return lists
}

// typeTitles match the titles of the groups that take a note by its type.
var typeTitles = map[string]*regexp.Regexp{
	"perf": regexp.MustCompile(`(?i)^\W*perf`), "revert": regexp.MustCompile(`(?i)^\W*revert`), "chore": regexp.MustCompile(`(?i)\bchores?\b`),
	"build": regexp.MustCompile(`(?i)^\W*build`), "ci": regexp.MustCompile(`(?i)^\W*(ci|continuous integration)\b`), "style": regexp.MustCompile(`(?i)^\W*styles?\W*$`),
	"test": regexp.MustCompile(`(?i)^\W*test`), "refactor": regexp.MustCompile(`(?i)\brefactor`),
	"new-resource": regexp.MustCompile(`(?i)^\W*new resource`), "new-data-source": newDataSources, "new-datasource": newDataSources,
}

var newDataSources = regexp.MustCompile(`(?i)^\W*new data ?source`)

// groupNamed is the group that a heading stands for, or the zero group.
func groupNamed(title, line string) group {
	const longestTitle = 4
	if len(words.FindAllString(title, -1)) > longestTitle || title == newContributors || strings.ContainsAny(title, "`0123456789") {
		return group{}
	}
	g := group{title: title, line: line}
	for noteType, pattern := range typeTitles {
		if pattern.MatchString(title) {
			g.types = append(g.types, noteType)
		}
	}
	if kind, known := note.KindOfHeading(title); known && len(g.types) == 0 && !strings.EqualFold(title, removed) {
		g.kinds = []note.Kind{kind}
	} else if !known && len(g.types) == 0 {
		return group{}
	}
	return g
}

// learnGrouping is the built-in style that is nearest to the sections, with their groups in place of its own.
func learnGrouping(samples []sample, base Style) Style {
	g := grouping{settled: len(samples) >= settledSections}
	// A section with groups may have a list before them, but that does not make it flat.
	g.layout = vote(samples, flat, func(one sample) []layout {
		least := flat
		for _, l := range one.lists {
			least = min(least, l.layout)
		}
		return []layout{least}
	})
	g.format = vote(samples, "### %s", func(one sample) (formats []string) {
		for _, l := range one.lists {
			if l.layout == g.layout && l.layout != flat {
				formats = append(formats, l.format())
			}
		}
		return formats
	})
	g.learnGroups(samples)
	s, vocabulary := g.nearest(base)
	g.borrow(vocabulary)
	g.learnOmissions(samples)
	s.Name, s.grouping = "", g
	for _, one := range usual(samples) {
		for _, part := range one.parts {
			if isKubernetesHeading(part.Title) {
				s.kubernetes = part.Text
			} else if part.Title == newContributors {
				s.contributors = part.Text
			}
		}
	}
	return s
}

// learnGroups takes the groups' order from the newest sections that have them. Where several mean one kind, the most used takes it.
func (g *grouping) learnGroups(samples []sample) {
	byKind := map[note.Kind]*tally[string]{}
	for age, one := range samples {
		var previous []string
		lists := slices.DeleteFunc(slices.Clone(one.lists), func(l list) bool { return l.layout == flat || l.format() != g.format })
		for i, l := range lists {
			if g.groupTitled(l.title) < 0 {
				l.usual = age < usualSections
				g.groups = slices.Insert(g.groups, g.placeBetween(previous, lists[i+1:], l.group), l.group)
			}
			previous = append(previous, l.title)
			for _, kind := range l.kinds {
				if byKind[kind] == nil {
					byKind[kind] = &tally[string]{}
				}
				byKind[kind].add(one.weight, g.groups[g.groupTitled(l.title)].title)
			}
		}
	}
	for i, one := range g.groups {
		if len(one.kinds) > 0 && byKind[one.kinds[0]].winner("") != one.title {
			g.groups[i].kinds = nil
		}
	}
}

// placeBetween is the index for a new group: after those that came before it in its section, before those that followed, and otherwise by importance.
func (g grouping) placeBetween(previous []string, following []list, added group) int {
	first, last := 0, len(g.groups)
	for _, title := range previous {
		first = max(first, g.groupTitled(title)+1)
	}
	for _, l := range following {
		if at := g.groupTitled(l.title); at >= first {
			last = min(last, at)
		}
	}
	importance := func(one group) int { return slices.Concat(one.kinds, []note.Kind{note.None})[0].Rank() }
	for first < last && importance(g.groups[first]) <= importance(added) {
		first++
	}
	return first
}

// nearest is the built-in style whose words the groups have, and the vocabulary that goes with them.
func (g grouping) nearest(base Style) (Style, []group) {
	has := func(titles ...string) bool {
		return slices.ContainsFunc(titles, func(title string) bool { return g.groupTitled(title) >= 0 })
	}
	name, vocabulary := KeepAChangelog, commonGroups
	switch {
	case g.layout == tagged:
		vocabulary = tagGroups
	case has("Added", "Changed", "Fixed", "Deprecated", removed) && !has("Features", "Bug Fixes"):
		vocabulary = keepAChangelogGroups
	case g.format == "%s:" && g.isInCapitals():
		name, vocabulary = HashiCorp, hashiCorpGroups
	case has("Major changes"), (has("Important") || base.Name == Pulumi && !has("Features")) && has("Improvements", "Bug fixes"):
		name, vocabulary = Pulumi, pulumiGroups
	}
	s, _ := Named(name)
	return s, vocabulary
}

// borrow gives each kind that has no group the vocabulary's.
func (g *grouping) borrow(vocabulary []group) {
	spell := g.spelling()
	for i, one := range vocabulary {
		kinds := slices.DeleteFunc(slices.Clone(one.kinds), func(kind note.Kind) bool {
			return slices.ContainsFunc(g.groups, func(own group) bool { return slices.Contains(own.kinds, kind) })
		})
		// A file that calls its fixes otherwise still wants a hotfix among them.
		at := g.groupTitled(one.title)
		if at < 0 && len(one.kinds) > 0 && one.kinds[0] != note.Breaking {
			at = slices.IndexFunc(g.groups, func(own group) bool { return slices.Contains(own.kinds, one.kinds[0]) })
		}
		if at >= 0 {
			g.groups[at].kinds = slices.Concat(g.groups[at].kinds, kinds)
		} else if len(kinds) > 0 || len(one.kinds) == 0 {
			added := group{title: spell(one.title), kinds: kinds}
			added.line = fmt.Sprintf(g.format, added.title)
			g.groups = slices.Insert(g.groups, g.placeAfter(vocabulary[:i]), added)
		}
	}
}

// placeAfter is the index past the last group that means what one of the earlier ones does.
func (g grouping) placeAfter(earlier []group) int {
	for at, own := range slices.Backward(g.groups) {
		if slices.ContainsFunc(earlier, func(one group) bool {
			return sameTitle(one.title, own.title) || len(own.kinds) > 0 && slices.Contains(one.kinds, own.kinds[0])
		}) {
			return at + 1
		}
	}
	return 0
}

func (g grouping) isInCapitals() bool {
	return !slices.ContainsFunc(g.groups, func(one group) bool { return one.title != strings.ToUpper(one.title) })
}

var secondWordInLowerCase = regexp.MustCompile(`\pL \p{Ll}`)

// spelling writes a title with the capitals that the groups have.
func (g grouping) spelling() func(string) string {
	switch {
	case len(g.groups) > 0 && g.isInCapitals():
		return strings.ToUpper
	case slices.ContainsFunc(g.groups, func(one group) bool { return secondWordInLowerCase.MatchString(one.title) }):
		return func(title string) string { return text.Capitalised(strings.ToLower(title)) }
	}
	return func(title string) string { return title }
}

// learnOmissions finds which of docs, updates and upkeep the newest sections never list.
func (g *grouping) learnOmissions(samples []sample) {
	const run = 3
	listed := map[note.Kind]bool{}
	for _, one := range usual(samples) {
		updates := 0
		for _, l := range one.lists {
			for _, entry := range l.entries {
				kind := note.Guess(entry.words, note.None)
				if kind == note.Dependency {
					updates++
				}
				// What stands among the fixes and features is there as one of those.
				if !slices.Contains(l.kinds, note.Bug) && !slices.Contains(l.kinds, note.Feature) {
					listed[kind] = true
				}
			}
			for _, kind := range l.kinds {
				listed[kind] = true
			}
		}
		g.listsEachUpdate = g.listsEachUpdate || updates >= run
	}
	if g.settled {
		g.unlisted = slices.DeleteFunc([]note.Kind{note.Docs, note.Dependency, note.Other}, func(kind note.Kind) bool { return listed[kind] })
	}
}
