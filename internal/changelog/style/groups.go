package style

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// layout is how a style shows an entry's group. The layouts that show more come first.
type layout int

const (
	// layoutHeaded puts the entries under a heading such as "### Bug Fixes".
	layoutHeaded layout = iota
	// layoutTagged opens each entry with a tag such as "[BUGFIX]".
	layoutTagged
	// layoutFlat has one list, and does not show the groups.
	layoutFlat
)

// grouping says which notes a style lists, and where.
type grouping struct {
	layout layout
	// format makes a heading or a tag of a group's title: "### %s", say.
	format string
	// flatHeading, unless empty, stands above the one list of a flat layout, as "### All Changes" does.
	flatHeading string
	// groups are in the order of a section. Every kind of note has one.
	groups []group
	// established says that the changelog has enough releases to show what it does not list.
	established bool
	// unlisted are the kinds for which it leaves out a pull request's title. Other stands for upkeep, such as tests.
	unlisted []note.Kind
	// listsEachUpdate keeps updates of different dependencies apart.
	listsEachUpdate bool
	// byCommitType says that release-please's sections decide: a title needs one of their commit types, and a break is
	// also listed under its own type.
	byCommitType bool
}

// group is a heading, and the kinds and the types of note that stand under it.
type group struct {
	// title is the heading's words, and line the whole heading or tag: "Bug Fixes" and "### Bug Fixes".
	title, line string
	kinds       []note.Kind
	types       []string
	// inUse says that the changelog's newest sections have the group.
	inUse bool
}

// Lists reports whether a note gets an entry in a changelog of this style. Breaking changes and notes that were written
// for the changelog do, unless the author declared that no note is needed. The title of a pull request or a commit is
// left out if it is a chore, or of a kind that this changelog never lists, such as docs.
func (s Style) Lists(n note.Note) bool {
	isTitle := n.Source.IsPlain()
	isChore := n.IsChore()
	switch {
	case n.Kind == note.None && !isChore:
		// The author has declared that the change needs no note.
		return false
	case !isTitle, n.Kind == note.Breaking, s.Name == GitHub:
		// The github style lists every pull request, as GitHub does.
		return true
	case s.isCustom():
		// A template or changie's formats are given everything but chores.
		return n.Kind != note.None
	case s.groupOfType(n) >= 0:
		// The changelog has a heading for this commit type, such as "Chores".
		return true
	case n.Kind == note.None, s.byCommitType:
		// It is a chore without such a heading, or release-please's configuration has no section for its type.
		return false
	case n.Type == "fix":
		// A "fix:" commit is listed even if it only touches docs or a dependency.
		return true
	case n.Kind == note.Other && !n.IsUpkeep():
		// A title of no clear kind may matter to users, unless it is about upkeep such as tests or CI.
		return true
	default:
		return !slices.Contains(s.unlisted, n.Kind)
	}
}

// groupOfType returns the index of the group whose heading is for a note's type, as "Performance Improvements" is for
// the commit type "perf". It returns -1 if there is none, and for a note that was generated from a schema change, since
// those are grouped by kind only.
func (g grouping) groupOfType(n note.Note) int {
	if n.Source == note.FromSchema {
		return -1
	}
	return slices.IndexFunc(g.groups, func(one group) bool { return slices.Contains(one.types, n.Type) })
}

// groupOfKind returns the index of the group that lists the notes of a kind, as "Bug Fixes" lists note.Bug, or -1 if
// there is none.
func (g grouping) groupOfKind(kind note.Kind) int {
	return slices.IndexFunc(g.groups, func(one group) bool { return slices.Contains(one.kinds, kind) })
}

// placedNote is a note with the index of the group that it stands under.
type placedNote struct {
	note.Note
	group int
}

// place returns the groups that a note is listed under, each with the note as it is worded there. That is usually one
// group. release-please lists a breaking Conventional Commit twice, and so does a style that follows it: the commit's
// "BREAKING CHANGE" footer goes under the breaking changes, and its subject under its type, such as "Features".
func (s Style) place(n note.Note) []placedNote {
	ofType := s.groupOfType(n)
	isListedTwice := s.byCommitType && n.Kind == note.Breaking && n.Source == note.FromConventional && ofType >= 0
	if !isListedTwice {
		return []placedNote{{n, s.groupOf(n)}}
	}

	asBreak := n
	asBreak.Commit = ""
	if _, footer, ok := strings.Cut(n.Text, "\n\n"); ok {
		asBreak.Text = footer
	}

	asChange := n
	asChange.Kind = note.Other
	asChange.Text = n.FirstLine()
	return []placedNote{{asBreak, s.groupOf(n)}, {asChange, ofType}}
}

// groupOf returns the index of the group, such as "Bug Fixes", that a note is listed under. The first of these rules
// that applies decides: a removal goes under "Removed" if the style has that heading; a breaking change goes with the
// breaking changes; then the pull request's labels count, then the note's type, such as "perf", and last its kind.
func (s Style) groupOf(n note.Note) int {
	removals := slices.IndexFunc(s.groups, func(one group) bool { return strings.EqualFold(one.title, removedTitle) })
	if removals >= 0 && n.IsRemoval() {
		return removals
	}
	ofKind := s.groupOfKind(n.Kind)
	if n.Kind == note.Breaking {
		return ofKind
	}
	if ofLabels := s.groupOfLabels(n); ofLabels >= 0 {
		return ofLabels
	}

	if ofType := s.groupOfType(n); ofType >= 0 {
		// "chore(deps): bump x" goes under "Dependencies" and not under "Chores", where the changelog has both.
		prefersKind := !s.byCommitType && n.Kind == note.Dependency && s.groups[ofKind].inUse
		if !prefersKind {
			return ofType
		}
	}

	// Keep a Changelog lists enhancements under "Changed", which is no place for "Added the field x".
	if n.IsAddition() && sameTitle(s.groups[ofKind].title, changedTitle) {
		n.Kind = note.Feature
	}
	return s.nearestGroupInUse(n)
}

// groupTitleOf returns the title of the group that a note is listed under, such as "Bug Fixes". It serves as the note's
// changie kind where changie's configuration lists no kinds. The github style has no groups of its own, so common
// titles are used for it, and its chores (note.None) go under "Other Changes".
func (s Style) groupTitleOf(n note.Note) string {
	if s.Name == GitHub {
		s.grouping = headedBy("%s", commonGroups)
		if n.Kind == note.None {
			n.Kind = note.Other
		}
	}
	return s.groups[s.groupOf(n)].title
}

// nearestGroupInUse returns the index of the group to list a note under by its kind, without adding a heading that the
// changelog does not normally have. If the changelog has enough releases to judge by (established), and its recent ones
// lack the heading for that kind, the closest kind whose heading they do have is used. A note that someone wrote for
// the changelog always gets its own kind's heading, since its author chose that kind.
func (g grouping) nearestGroupInUse(n note.Note) int {
	own := g.groupOfKind(n.Kind)
	wasWrittenForChangelog := !n.Source.IsPlain() && n.Source != note.FromSchema
	if g.groups[own].inUse || !g.established || wasWrittenForChangelog {
		return own
	}

	if n.Type == "fix" {
		return g.groupOfKind(note.Bug)
	}
	for _, kind := range n.Kind.Near() {
		if near := g.groupOfKind(kind); g.groups[near].inUse {
			return near
		}
	}
	return own
}

// groupOfLabels returns the index of the group that .github/release.yml gives a note for its labels. It is -1 if the
// note has no such category, or the style has no group with that title.
func (s Style) groupOfLabels(n note.Note) int {
	at := s.Categories.indexOf(n)
	if at < 0 || len(n.Labels) == 0 {
		return -1
	}
	return s.groupTitled(s.Categories.List[at].Title)
}

// ignoredInTitle matches what does not tell two titles apart: anything but letters, and an "s" that ends a word.
var ignoredInTitle = lazyregexp.New(`[^\pL]+|s\b`)

// sameTitle reports whether two titles name the same group. It takes "Bug fixes" for "🐛 BUGFIXES", and "Enhancement"
// for "Enhancements".
func sameTitle(a, b string) bool {
	essence := func(title string) string { return ignoredInTitle.ReplaceAllString(strings.ToLower(title), "") }
	return essence(a) == essence(b)
}

// groupTitled returns the index of the changelog group, such as "Bug Fixes", that has the given title, or -1 if there
// is none. Case, plurals and emoji are ignored.
func (g grouping) groupTitled(title string) int {
	return slices.IndexFunc(g.groups, func(one group) bool { return sameTitle(one.title, title) })
}

// rank returns the position of a heading in the style's order of headings, or -1 for one that the style does not know.
// It is used to merge new entries into an existing section. Headings that mean the same have the same rank, so entries
// for "ENHANCEMENTS:" are added under an existing "IMPROVEMENTS:".
func (s Style) rank(title string) int {
	if s.Name == GitHub {
		return s.gitHubRank(title)
	}

	// The supported Kubernetes versions come before the groups, and the contributors after them.
	const firstGroup = 1
	if isKubernetesHeading(title) {
		return 0
	}
	if title == newContributors {
		return firstGroup + len(s.groups)
	}
	if at := s.groupTitled(title); at >= 0 {
		return firstGroup + at
	}
	if kind, known := note.KindOfHeading(title); known {
		return firstGroup + s.groupOf(note.Note{Kind: kind})
	}
	return -1
}
