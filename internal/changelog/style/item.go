package style

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// entryForm is how a list item is written.
type entryForm struct {
	// bullet has the item's indentation in front.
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
	// author, unless empty, names each author after the links and inside the same brackets, as in "(#12, @someone)".
	author pattern
	// onlyWithoutPull says that a commit is named only where there was no pull request.
	onlyWithoutPull bool
}

var (
	// saysBreaking matches a text whose first word is "breaking", such as "**BREAKING:** …" or "⚠ Breaking changes".
	// An emoji's short code, such as ":warning:", is no word.
	saysBreaking = lazyregexp.New(`(?i)^(\W|:\w+:)*breaking`)
	// startsWithPlainWord matches a text whose first word is all lower-case letters: "add retries", but not "gRPC"
	// or "acme_queue", whose case matters.
	startsWithPlainWord = lazyregexp.New(`^\p{Ll}+(\s|$)`)
	// lacksFullStop matches a text that ends in a letter, a digit, a backtick, a parenthesis or a quotation mark.
	lacksFullStop = lazyregexp.New("[\\pL\\d`)\"]$")
)

const breakingMark = "**Breaking:** "

// item renders a note as one Markdown list item, to be listed under the given group. Links to its pull request, commit
// and authors go around its first paragraph, and any further lines are indented below. A breaking change is prefixed
// with "**Breaking:**", unless the group's heading or the note's text says so.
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
	lead = strings.TrimSpace(strings.TrimRight(lead, " ") + s.writeReferences(s.entry.trailingFor(n), n, r))

	lines := rest
	if lead != "" {
		lines = append([]string{lead}, rest...)
	}
	return s.entry.bullet + " " + indent(len(s.entry.bullet)+1, strings.Join(lines, "\n")) + "\n"
}

// trailingFor returns the forms of the links that follow a note's text in its entry, such as " (#12)". They are
// normally those of the changelog's style. But a fragment that the release deletes may have had its pull request's
// number only in its file name, so its entry gets that link even in a style that has none.
func (f entryForm) trailingFor(n note.Note) []reference {
	if n.Consumed && !hasReferenceOfKind(slices.Concat(f.leading, f.trailing), numberReference) {
		return slices.Concat(f.trailing, []reference{numberInParentheses})
	}
	return f.trailing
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

// writeScope renders a note's scope, the part of the product that it is about, as the prefix of its entry:
// "**queue:** ", for example. The scope is put in backticks if the style's scopes are. So is that of a note about a
// schema change, which is an identifier, unless the style puts other markup before it.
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

// links renders the links to a note's pull requests, commits and authors, with a leading space, for a user's template
// or a changie format to append to the note's text. A style that has no links after the text gives the default form,
// " ([#12](…))".
func (s Style) links(n note.Note, r changelog.Release) string {
	if len(s.entry.trailing) == 0 {
		return s.writeReferences(defaultReferences, n, r)
	}
	return s.writeReferences(s.entry.trailing, n, r)
}

// writeReferences renders the links from an entry to its note's pull requests, commits and authors. Each of forms says
// how the style writes one of those three. Several links are joined where the form allows it, as in " by @a and @b",
// " (#1, #2)" and " in #1, #2". Otherwise the form is repeated: " [GH-1] [GH-2]".
func (s Style) writeReferences(forms []reference, n note.Note, r changelog.Release) string {
	var out strings.Builder
	for _, form := range forms {
		links := s.linksInForm(form, n, r)
		if len(links) == 0 {
			continue
		}

		if form.author != "" {
			links = append(links, s.linksInForm(reference{kind: authorReference, link: form.author}, n, r)...)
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

// linksInForm returns a link, such as "[#12](…/pull/12)", for each of a note's pull requests, commits or authors. form
// says which of the three are wanted, and has the pattern that each number, hash or login is put into.
func (s Style) linksInForm(form reference, n note.Note, r changelog.Release) []string {
	var links []string
	switch form.kind {
	case numberReference:
		for _, number := range n.Numbers {
			links = append(links, s.fillSlots(form.link, r, numberSlot, strconv.Itoa(number)))
		}
	case commitReference:
		// n.Commits is only set where there was no pull request, and n.Commit in either case.
		commits := n.Commits
		if !form.onlyWithoutPull && n.Commit != "" {
			commits = lists.Union(commits, n.Commit)
		}
		for _, hash := range commits {
			links = append(links, s.fillSlots(form.link, r, hashSlot, hash, shortHashSlot, changelog.ShortHash(hash)))
		}
	case authorReference:
		for _, login := range n.Authors {
			links = append(links, s.fillSlots(form.link, r, authorSlot, login))
		}
	}
	return links
}
