package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Rank gives a heading's position among a style's headings, or -1. Headings of one rank mean the same.
type Rank func(title string) int

// group is a heading and the blocks under it. The first group of a section has no heading.
type group struct {
	heading *block
	// parent is the title of the larger heading that it stands under, such as a component's, or "".
	title, parent string
	blocks        []block
}

func groupsOf(lines []line) []group {
	groups := []group{{}}
	top, topLevel := "", 0
	for _, b := range blocksOf(lines) {
		if b.kind == heading {
			g := group{heading: &b, title: b.title(lines)}
			if level := b.level(lines); topLevel > 0 && level > topLevel {
				g.parent = top
			} else {
				top, topLevel = g.title, level
			}
			groups = append(groups, g)
		} else {
			last := &groups[len(groups)-1]
			last.blocks = append(last.blocks, b)
		}
	}
	return groups
}

// insertion is lines to put at an index of a section's body.
type insertion struct {
	at    int
	texts []string
	// inList says that the lines go on with the list above them.
	inList bool
	// headed says that they open with a heading.
	headed bool
}

// Merge adds to an open section whatever it lacks of body, each item under its heading.
func (f *File) Merge(version *semver.Version, body string, rank Rank) {
	f.merge(version, body, rank, false)
}

// Add is Merge for list items that the section is known to lack, although it may have their words under another heading.
func (f *File) Add(version *semver.Version, body string, rank Rank) {
	f.merge(version, body, rank, true)
}

func (f *File) merge(version *semver.Version, body string, rank Rank, itemsAreNew bool) {
	section, ok := f.Section(version)
	if !ok {
		return
	}
	m := merger{old: f.lines[section.bodyStart:section.end], added: splitLines(body), rank: rank, present: map[string]bool{}}
	m.groups = groupsOf(m.old)
	for _, b := range blocksOf(m.old) {
		if b.kind != item || !itemsAreNew {
			m.present[b.content(m.old)] = true
		}
	}
	var insertions []insertion
	for _, g := range groupsOf(m.added) {
		if in := m.place(g); len(in.texts) > 0 {
			insertions = append(insertions, in)
		}
	}
	// At one index, the end of a list goes before any new heading.
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.order() - b.order() })
	for _, in := range slices.Backward(insertions) {
		if in.inList {
			f.insert(section.bodyStart+in.at, in.texts)
		} else {
			f.insertApart(section.bodyStart+in.at, in.texts)
		}
	}
}

func (in insertion) order() int {
	switch {
	case in.inList:
		return 3 * in.at
	case in.headed:
		return 3*in.at + 2
	}
	return 3*in.at + 1
}

type merger struct {
	old, added []line
	groups     []group
	present    map[string]bool
	rank       Rank
}

func (m merger) place(g group) insertion {
	home, found := m.match(g)
	missing := slices.DeleteFunc(slices.Clone(g.blocks), func(b block) bool {
		// Under a new heading, a tag such as </details> is needed again.
		return m.present[b.content(m.added)] && (found || !strings.HasPrefix(m.added[b.start].text, "</"))
	})
	switch {
	case len(missing) == 0 && (found || len(g.blocks) > 0):
		return insertion{}
	case !found:
		return insertion{at: m.placeOfHeading(g), texts: m.texts(append([]block{*g.heading}, missing...), ""), headed: true}
	}
	if missing[0].kind == item {
		for _, b := range slices.Backward(home.blocks) {
			if b.kind == item {
				return insertion{at: b.end, texts: m.texts(missing, b.bullet(m.old)), inList: true}
			}
		}
	}
	return insertion{at: m.endOf(home), texts: m.texts(missing, "")}
}

func (m merger) match(g group) (group, bool) {
	if g.heading == nil {
		return m.groups[0], true
	}
	for _, same := range []func(group) bool{
		func(old group) bool { return strings.EqualFold(old.title, g.title) },
		func(old group) bool { return m.rank(g.title) >= 0 && m.rank(old.title) == m.rank(g.title) },
	} {
		if i := slices.IndexFunc(m.groups[1:], func(old group) bool {
			return same(old) && (old.parent == "" || g.parent == "" || strings.EqualFold(old.parent, g.parent))
		}); i >= 0 {
			return m.groups[1+i], true
		}
	}
	return group{}, false
}

func (m merger) placeOfHeading(g group) int {
	// among is the groups that it may follow.
	among := m.groups
	if g.parent != "" {
		among = slices.DeleteFunc(slices.Clone(among), func(old group) bool { return !strings.EqualFold(cmp.Or(old.parent, old.title), g.parent) })
	}
	if len(among) == 0 {
		return m.placeOfHeading(group{title: g.parent})
	}
	rank := m.rank(g.title)
	for i, old := range among[1:] {
		if rank >= 0 && m.rank(old.title) > rank && (old.parent == "") == (g.parent == "") {
			return m.endOf(among[i])
		}
	}
	return m.endOf(among[len(among)-1])
}

// endOf is the index past a group, or past all of it but a link that closes the section.
func (m merger) endOf(g group) int {
	for _, b := range slices.Backward(g.blocks) {
		if !strings.HasPrefix(m.old[b.start].text, "**Full Changelog**") {
			return b.end
		}
	}
	if g.heading != nil {
		return g.heading.end
	}
	return 0
}

// texts is the lines of new blocks, spaced as they were given. They take the bullet, unless that is "".
func (m merger) texts(blocks []block, bullet string) []string {
	var texts []string
	for i, b := range blocks {
		if i > 0 && (m.added[b.start-1].blank() || blocks[i-1].kind == heading && m.added[blocks[i-1].end].blank()) {
			texts = append(texts, "")
		}
		first := len(texts)
		texts = append(texts, textsOf(m.added[b.start:b.end])...)
		if b.kind == item && bullet != "" {
			texts[first] = strings.TrimSpace(bullet) + strings.TrimPrefix(texts[first], b.bullet(m.added))
		}
	}
	return texts
}
