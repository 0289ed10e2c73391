package style

import (
	"regexp"
	"slices"
	"strings"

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

// Lists reports whether the style gives a note an entry. One that was written for the changelog always has one, and so
// has a break. A mere title has none if it is a chore, or of a kind that this changelog never lists.
func (s Style) Lists(n note.Note) bool {
	switch {
	case n.Kind == note.None && !n.IsChore():
		return false
	case !n.Source.IsPlain(), n.Kind == note.Breaking, s.Name == GitHub:
		return true
	case s.isCustom():
		return n.Kind != note.None
	case s.groupOfType(n) >= 0:
		return true
	case n.Kind == note.None, s.byCommitType:
		return false
	case n.Type == "fix":
		// A fix is one whatever it touches, even docs or a dependency.
		return true
	case n.Kind == note.Other && !note.IsUpkeep(n.Text):
		return true
	default:
		return !slices.Contains(s.unlisted, n.Kind)
	}
}

// groupOfType returns the index of the group that takes a note by its type, such as "perf", or -1.
// Entries from the schemas go by their kind alone.
func (g grouping) groupOfType(n note.Note) int {
	if n.Source == note.FromSchema {
		return -1
	}
	return slices.IndexFunc(g.groups, func(one group) bool { return slices.Contains(one.types, n.Type) })
}

// groupOfKind returns the index of the group that takes the notes of a kind, or -1.
func (g grouping) groupOfKind(kind note.Kind) int {
	return slices.IndexFunc(g.groups, func(one group) bool { return slices.Contains(one.kinds, kind) })
}

// placedNote is a note with the index of the group that it stands under.
type placedNote struct {
	note.Note
	group int
}

// place says where a note is listed. That is under one group, except for a breaking Conventional Commit in
// release-please's style: its footer stands under the breaking changes, and its subject under its own type.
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

// groupOf returns the index of the group that a note stands under. A removal goes under "Removed" if the style has
// that, and a break under its kind. Any other note goes by its labels, or else by its type, or else by its kind.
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
	return s.nearestGroupInUse(n)
}

// groupTitleOf returns the title of the group that a note stands under, such as "Bug Fixes". The github style goes by
// labels and has no groups, so it borrows the common ones. It also lists chores, which go with the other changes.
func (s Style) groupTitleOf(n note.Note) string {
	if s.Name == GitHub {
		s.grouping = headedBy("%s", commonGroups)
		if n.Kind == note.None {
			n.Kind = note.Other
		}
	}
	return s.groups[s.groupOf(n)].title
}

// nearestGroupInUse returns the index of the group for a note's kind or, if an established changelog does not use that
// heading, of the nearest one that it does use. Only a note that was written for the changelog brings in a new heading,
// since its author asked for it.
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
var ignoredInTitle = regexp.MustCompile(`[^\pL]+|s\b`)

// sameTitle reports whether two titles name the same group. It takes "Bug fixes" for "🐛 BUGFIXES", and "Enhancement"
// for "Enhancements".
func sameTitle(a, b string) bool {
	essence := func(title string) string { return ignoredInTitle.ReplaceAllString(strings.ToLower(title), "") }
	return essence(a) == essence(b)
}

// groupTitled returns the index of the group with a title, ignoring case, plurals and emoji, or -1.
func (g grouping) groupTitled(title string) int {
	return slices.IndexFunc(g.groups, func(one group) bool { return sameTitle(one.title, title) })
}

// rank returns the position of a heading within a section, or -1 for one that the style does not know. Headings that
// mean the same have one rank, so an existing "IMPROVEMENTS:" takes what would go under "ENHANCEMENTS:".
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
