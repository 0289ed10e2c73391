package style

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// entryForm is how a list item is written.
type entryForm struct {
	bullet string
	// scope, unless empty, sets a note's scope apart in front of it.
	scope pattern
	// leading and trailing are the links on each side of the text.
	leading, trailing []reference
	// capital and fullStop make a sentence of a title. sorted orders the entries by their text.
	capital, fullStop, sorted bool
}

type referenceKind int

const (
	numberReference referenceKind = iota
	commitReference
	authorReference
)

// reference is how an entry names its pull requests, its commit or its authors.
type reference struct {
	kind referenceKind
	// before and after are outside the brackets open and close.
	before, open, close, after string
	link                       pattern
	// standsIn says that a commit is named only where there was no pull request.
	standsIn bool
}

var (
	saysBreaking = regexp.MustCompile(`(?i)^\W*breaking`)
	plainWord    = regexp.MustCompile(`^\p{Ll}+(\s|$)`)
	endsInWord   = regexp.MustCompile("[\\pL\\d`)\"]$")
)

// item is a note as a list item of a group. Its links go with its first paragraph, and the rest is indented under it.
func (s Style) item(n note.Note, under group, r changelog.Release) string {
	lead, rest := s.wording(n)
	groupSaysSo := s.layout != flat && saysBreaking.MatchString(under.title)
	if n.Kind == note.Breaking && !groupSaysSo && !saysBreaking.MatchString(lead) {
		lead = breakingMark + lead
	}
	lead = s.references(s.entry.leading, n, r) + lead
	if s.layout == tagged {
		lead = under.line + " " + lead
	}
	if lead = strings.TrimSpace(strings.TrimRight(lead, " ") + s.references(s.entry.trailing, n, r)); lead != "" {
		rest = append([]string{lead}, rest...)
	}
	return s.entry.bullet + " " + indent(2, strings.Join(rest, "\n")) + "\n"
}

const breakingMark = "**Breaking:** "

// wording is a note's first paragraph in the form's manner, and the lines after it.
func (s Style) wording(n note.Note) (lead string, rest []string) {
	scope := ""
	if s.entry.scope != "" && n.Scope != "" {
		name := note.Plain(n.Scope)
		before, after, _ := strings.Cut(string(s.entry.scope), scopeSlot)
		if inCode := strings.HasSuffix(before, "`"); inCode || n.Source == note.FromSchema && before == "" {
			before, after, name = strings.TrimSuffix(before, "`"), strings.TrimPrefix(after, "`"), text.Code(n.Scope)
		}
		scope, n = before+name+after, n.Unscoped()
	}
	if thing := n.NewThing(); thing != "" {
		n.Text = "**New " + text.TitleCase(thing) + ":** " + text.Code(strings.Trim(n.Text, "`"))
	}
	source := n.Markdown()
	lines, count := strings.Split(source, "\n"), markdown.LeadLines(source)
	if lead = strings.Join(lines[:count], "\n"); n.Source.IsPlain() {
		if s.entry.capital && plainWord.MatchString(lead) {
			lead = text.Capitalised(lead)
		}
		if s.entry.fullStop && endsInWord.MatchString(lead) {
			lead += "."
		}
	}
	return scope + lead, lines[count:]
}

// indent puts spaces before each line that is not the first, or blank.
func indent(spaces int, s string) string {
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", max(spaces, 0)) + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

// links is all of a note's references as they would follow its text, with a space before.
func (s Style) links(n note.Note, r changelog.Release) string {
	if len(s.entry.trailing) == 0 {
		return s.references(usualReferences, n, r)
	}
	return s.references(s.entry.trailing, n, r)
}

func (s Style) references(forms []reference, n note.Note, r changelog.Release) (out string) {
	for _, form := range forms {
		links := s.targets(form, n, r)
		switch {
		case len(links) == 0:
			continue
		case form.kind == authorReference:
			links = []string{text.List(links, "and")}
		case form.open == "(" && form.close == ")", form.before == " in ":
			links = []string{strings.Join(links, ", ")}
		}
		for _, link := range links {
			out += form.before + form.open + link + form.close + form.after
		}
	}
	return out
}

func (s Style) targets(form reference, n note.Note, r changelog.Release) (links []string) {
	switch form.kind {
	case numberReference:
		for _, number := range n.Numbers {
			links = append(links, s.fill(form.link, r, numberSlot, strconv.Itoa(number)))
		}
	case commitReference:
		commits := n.Commits
		if !form.standsIn && n.Commit != "" && !slices.Contains(commits, n.Commit) {
			commits = append(slices.Clip(commits), n.Commit)
		}
		for _, hash := range commits {
			links = append(links, s.fill(form.link, r, hashSlot, hash, shortSlot, changelog.ShortHash(hash)))
		}
	case authorReference:
		for _, login := range n.Authors {
			links = append(links, s.fill(form.link, r, authorSlot, login))
		}
	}
	return links
}
