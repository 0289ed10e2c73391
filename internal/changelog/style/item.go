package style

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// entryForm is how a list item is written.
type entryForm struct {
	bullet string
	// scope, unless empty, sets a note's scope apart in front of it, as in "**queue:** add retries".
	scope pattern
	// leading and trailing are the links on each side of the text.
	leading, trailing []reference
	// capital and fullStop make a sentence of a title.
	capital, fullStop bool
	// sorted orders the entries by their text.
	sorted bool
}

// referenceKind is what a link in an entry names.
type referenceKind int

const (
	// numberReference names a pull request or an issue.
	numberReference referenceKind = iota
	commitReference
	authorReference
)

// reference is how an entry names its pull requests, its commit or its authors.
// It is written as before, open, link, close and after, in that order.
type reference struct {
	kind referenceKind
	// before and after are outside the brackets open and close.
	before, open, close, after string
	link                       pattern
	// onlyWithoutPull says that a commit is named only where there was no pull request.
	onlyWithoutPull bool
}

var (
	// saysBreaking matches a text whose first word is "breaking", such as "**BREAKING:** …" or "⚠ Breaking changes".
	saysBreaking = regexp.MustCompile(`(?i)^\W*breaking`)
	// startsWithPlainWord matches a text whose first word is all lower-case letters: "add retries", but not "gRPC"
	// or "acme_queue", whose case matters.
	startsWithPlainWord = regexp.MustCompile(`^\p{Ll}+(\s|$)`)
	// lacksFullStop matches a text that ends in a letter, a digit, a backtick, a parenthesis or a quotation mark.
	lacksFullStop = regexp.MustCompile("[\\pL\\d`)\"]$")
)

const breakingMark = "**Breaking:** "

// item writes a note as a list item of a group. Its links go with its first paragraph, and the rest is indented under
// it. A break is marked, unless its group or its own words say so.
func (s Style) item(n note.Note, under group, r changelog.Release) string {
	lead, rest := s.wording(n)

	groupSaysBreaking := s.layout != layoutFlat && saysBreaking.MatchString(under.title)
	if n.Kind == note.Breaking && !groupSaysBreaking && !saysBreaking.MatchString(lead) {
		lead = breakingMark + lead
	}
	lead = s.writeReferences(s.entry.leading, n, r) + lead
	if s.layout == layoutTagged {
		lead = under.line + " " + lead
	}
	lead = strings.TrimSpace(strings.TrimRight(lead, " ") + s.writeReferences(s.entry.trailing, n, r))

	lines := rest
	if lead != "" {
		lines = append([]string{lead}, rest...)
	}
	return s.entry.bullet + " " + indent(2, strings.Join(lines, "\n")) + "\n"
}

// wording returns a note's first paragraph as the style words it, with its scope, capital and full stop, and the
// lines that follow. A note that is only the name of something new becomes "**New Resource:** `acme_queue`".
func (s Style) wording(n note.Note) (lead string, rest []string) {
	scope := ""
	if s.entry.scope != "" && n.Scope != "" {
		scope = s.entry.writeScope(n)
		n = n.Unscoped()
	}
	if thing := n.NewThing(); thing != "" {
		n.Text = "**New " + text.TitleCase(thing) + ":** " + text.Code(strings.Trim(n.Text, "`"))
	}

	whole := n.Markdown()
	lines := strings.Split(whole, "\n")
	leadLines := markdown.LeadLines(whole)
	lead = strings.Join(lines[:leadLines], "\n")
	if n.Source.IsPlain() {
		lead = s.entry.asSentence(lead)
	}
	return scope + lead, lines[leadLines:]
}

// writeScope writes a note's scope as it opens an entry, such as "**queue:** ". The scope is set as code where the
// style does that, and also for a schema entry if the style has no other mark in front of a scope.
func (f entryForm) writeScope(n note.Note) string {
	before, after, _ := strings.Cut(string(f.scope), scopeSlot)
	asCode := strings.HasSuffix(before, "`") || (n.Source == note.FromSchema && before == "")
	if asCode {
		return strings.TrimSuffix(before, "`") + text.Code(n.Scope) + strings.TrimPrefix(after, "`")
	}
	return before + note.Plain(n.Scope) + after
}

// asSentence gives a pull request's or a commit's title a capital and a full stop, where the style's entries have them.
func (f entryForm) asSentence(title string) string {
	if f.capital && startsWithPlainWord.MatchString(title) {
		title = text.Capitalised(title)
	}
	if f.fullStop && lacksFullStop.MatchString(title) {
		title += "."
	}
	return title
}

// indent puts spaces before each line of s, except the first and those that are empty.
func indent(spaces int, s string) string {
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", max(spaces, 0)) + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

// links writes a note's pull requests, commits and authors as they would follow its text, with a space before.
// A style that puts none after the text gives the default form, " ([#12](…))".
func (s Style) links(n note.Note, r changelog.Release) string {
	if len(s.entry.trailing) == 0 {
		return s.writeReferences(defaultReferences, n, r)
	}
	return s.writeReferences(s.entry.trailing, n, r)
}

// writeReferences writes a note's pull requests, commits or authors in each of some forms. Several of one kind read
// " by @a and @b", " (#1, #2)" or " in #1, #2". In any other form each is written by itself: " [GH-1] [GH-2]".
func (s Style) writeReferences(forms []reference, n note.Note, r changelog.Release) string {
	var out strings.Builder
	for _, form := range forms {
		links := s.linksInForm(form, n, r)
		if len(links) == 0 {
			continue
		}

		inParentheses := form.open == "(" && form.close == ")"
		if form.kind == authorReference {
			links = []string{text.List(links, "and")}
		} else if inParentheses || form.before == " in " {
			links = []string{strings.Join(links, ", ")}
		}
		for _, link := range links {
			out.WriteString(form.before + form.open + link + form.close + form.after)
		}
	}
	return out.String()
}

// linksInForm writes a link for each of a note's pull requests, commits or authors, whichever the form is for.
func (s Style) linksInForm(form reference, n note.Note, r changelog.Release) []string {
	var links []string
	switch form.kind {
	case numberReference:
		for _, number := range n.Numbers {
			links = append(links, s.fill(form.link, r, numberSlot, strconv.Itoa(number)))
		}
	case commitReference:
		// n.Commits is only set where there was no pull request, and n.Commit in either case.
		commits := n.Commits
		if !form.onlyWithoutPull && n.Commit != "" {
			commits = lists.Union(commits, n.Commit)
		}
		for _, hash := range commits {
			links = append(links, s.fill(form.link, r, hashSlot, hash, shortHashSlot, changelog.ShortHash(hash)))
		}
	case authorReference:
		for _, login := range n.Authors {
			links = append(links, s.fill(form.link, r, authorSlot, login))
		}
	}
	return links
}
