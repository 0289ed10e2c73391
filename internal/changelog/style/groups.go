package style

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// layout is how a form shows an entry's group.
type layout int

const (
	headed layout = iota
	tagged
	flat
)

// grouping says which notes a form lists, and where.
type grouping struct {
	layout layout
	// format makes a heading of a title.
	format string
	// groups are in the order of a section. Every kind has one.
	groups []group
	// settled says that the file has releases enough to show what it does not list.
	settled bool
	// unlisted are the kinds of title that it leaves out. Other stands for upkeep.
	unlisted []note.Kind
	// listsEachUpdate keeps updates of different dependencies apart.
	listsEachUpdate bool
	// byType says that release-please's sections decide: a title needs one of their types, and a break is also listed under its own.
	byType bool
}

// group is a heading, and the kinds and the types of note that stand under it.
type group struct {
	title, line string
	kinds       []note.Kind
	types       []string
	// usual says that the newest sections have the group.
	usual bool
}

// Lists reports whether the style gives a note an entry. One that was written for the changelog always has one, and so has a break.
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
	case n.Kind == note.None, s.byType:
		return false
	}
	// A fix or a feature is one whatever it touches.
	return n.Type == "fix" || !slices.Contains(s.unlisted, n.Kind) || n.Kind == note.Other && !note.IsUpkeep(n.Text)
}

func (g grouping) groupOfType(n note.Note) int {
	if n.Source == note.FromSchema {
		return -1
	}
	return slices.IndexFunc(g.groups, func(one group) bool { return slices.Contains(one.types, n.Type) })
}

// placed is a note under a group.
type placed struct {
	note.Note
	group int
}

func (s Style) place(n note.Note) []placed {
	byType := s.groupOfType(n)
	if !s.byType || n.Kind != note.Breaking || n.Source != note.FromConventional || byType < 0 {
		return []placed{{n, s.groupOf(n)}}
	}
	asBreak, asChange := n, n
	asBreak.Commit, asChange.Kind, asChange.Text = "", note.Other, n.FirstLine()
	if _, footer, ok := strings.Cut(n.Text, "\n\n"); ok {
		asBreak.Text = footer
	}
	return []placed{{asBreak, s.groupOf(n)}, {asChange, byType}}
}

func (s Style) groupOf(n note.Note) int {
	ofKind := func(kind note.Kind) int {
		return slices.IndexFunc(s.groups, func(g group) bool { return slices.Contains(g.kinds, kind) })
	}
	own, byType := ofKind(n.Kind), s.groupOfType(n)
	removals := slices.IndexFunc(s.groups, func(g group) bool { return strings.EqualFold(g.title, removed) })
	switch byLabel := s.groupOfLabels(n); {
	case removals >= 0 && n.IsRemoval():
		return removals
	case n.Kind == note.Breaking:
		return own
	case byLabel >= 0:
		return byLabel
	case byType >= 0 && (s.byType || n.Kind != note.Dependency || !s.groups[own].usual):
		return byType
	case s.groups[own].usual, !s.settled, !n.Source.IsPlain() && n.Source != note.FromSchema:
		return own
	case n.Type == "fix":
		return ofKind(note.Bug)
	}
	// A heading that the file does not use is for those who asked for it in a fragment.
	for _, kind := range n.Kind.Near() {
		if near := ofKind(kind); s.groups[near].usual {
			return near
		}
	}
	return own
}

// groupOfLabels is the group that .github/release.yml gives a note, if the form has it.
func (s Style) groupOfLabels(n note.Note) int {
	at := s.Categories.indexOf(n)
	if at < 0 || len(n.Labels) == 0 {
		return -1
	}
	return s.groupTitled(s.Categories.List[at].Title)
}

var notInTitle = regexp.MustCompile(`[^\pL]+|s\b`)

// sameTitle takes "Bug fixes" for "🐛 BUGFIXES", and "Enhancement" for "Enhancements".
func sameTitle(a, b string) bool {
	return notInTitle.ReplaceAllString(strings.ToLower(a), "") == notInTitle.ReplaceAllString(strings.ToLower(b), "")
}

func (g grouping) groupTitled(title string) int {
	return slices.IndexFunc(g.groups, func(one group) bool { return sameTitle(one.title, title) })
}

// rank orders headings, and lets an existing "IMPROVEMENTS:" take what would go under "ENHANCEMENTS:".
func (s Style) rank(title string) int {
	if s.Name == GitHub {
		return s.gitHubRank(title)
	}
	switch kind, known := note.KindOfHeading(title); {
	case isKubernetesHeading(title):
		return 0
	case title == newContributors:
		return 1 + len(s.groups)
	case s.groupTitled(title) >= 0:
		return 1 + s.groupTitled(title)
	case known:
		return 1 + s.groupOf(note.Note{Kind: kind})
	}
	return -1
}
