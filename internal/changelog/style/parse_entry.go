package style

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
)

// linkForm is the references on each side of an entry's text. There is at most one of each of the three kinds.
// They are arrays so that two forms can be compared, and an unused place holds the zero reference.
type linkForm struct{ leading, trailing [3]reference }

// parsedEntry is a list item of a changelog, taken apart into its form and its words.
type parsedEntry struct {
	linkForm
	// scope is how the entry sets its scope apart, and empty if it has none.
	scope pattern
	// words are its first paragraph, without the links and the scope.
	words string
	// repository is the web address that its links begin with, if they tell.
	repository string
}

// anyReference matches a link to a pull request, a commit or an author. It captures each in a group of its own,
// in the order of the referenceKind constants.
const anyReference = `(?:(` + changelog.NumberLink + `)|(` + changelog.CommitLink + `)|(` + changelog.AuthorLink + `))`

var (
	// trailingReference matches the references that end an entry, such as " (#1, #2)." or " by @someone". It captures
	// what comes before (1), the opening bracket (2), the first link (3 to 5), the last of any further links (6 to 8),
	// the closing bracket (9) and a full stop (10).
	trailingReference = lazyregexp.New(`(\s+(?:in |by |- |PR:? )?)([(\[]?)` + anyReference +
		`(?:(?:,|,? and) ` + anyReference + `)*([)\]]?)(\.?)$`)
	// leadingReference matches a reference that opens an entry, such as "[#12] " or "0123abc: ". It captures the
	// opening bracket (1), the link (2 to 4), the closing bracket (5) and what follows (6).
	leadingReference = lazyregexp.New(`^([(\[]?)` + anyReference + `([)\]]?)(:? (?:[-–] )?)`)
	// scopePrefix matches a scope of one or two words that opens an entry, such as "queue: ", "**queue:** ",
	// "`queue` - " or "[queue] ". It captures the marks before, the scope, and the marks after.
	scopePrefix = lazyregexp.New("^(\\*\\*`?|`|\\[|)([\\w./-]+(?: [\\w./-]+)?)" +
		"(`?(?::\\*\\* |\\*\\*: |\\*\\* [-–—] |: )|` [-–—] |\\]:? )")

	// numberInLabel matches a link's label that ends in a number, such as "[GH-12]", and captures what is before that.
	numberInLabel = lazyregexp.New(`^(\[\D*)\d+\]`)
	// commitHash matches a short or a full hash, such as "0123abc".
	commitHash = lazyregexp.New(`\b[0-9a-f]{7,40}\b`)
	// linkToCommit matches the end of a Markdown link to a commit's page, such as "/commit/0123abc)".
	linkToCommit = lazyregexp.New(`/commits?/[0-9a-f]{7,40}\)$`)
	// atLogin matches "@someone" or "@updater[bot]", and captures the login.
	atLogin = lazyregexp.New(`@([\w-]+(?:\[bot\])?)`)
)

// parseEntry splits the first paragraph of an existing changelog entry into its scope prefix, its words and its links,
// so that new entries can copy its form. "**queue:** add retries (#7)", for example, has a bold scope, the words
// "add retries", and a trailing number in parentheses.
func parseEntry(item string) parsedEntry {
	firstParagraph := strings.Split(item, "\n")[:markdown.LeadLines(item)]
	entry := parsedEntry{words: strings.Join(firstParagraph, "\n")}

	trailing := entry.cutTrailingReferences()
	leading := entry.cutLeadingReferences(trailing)
	copy(entry.leading[:], leading)
	copy(entry.trailing[:], trailing)

	if match := scopePrefix.FindStringSubmatch(entry.words); match != nil {
		before := match[1]
		name := match[2]
		after := match[3]
		if isScope(before, name, after) {
			entry.scope = pattern(before + scopeSlot + after)
			entry.words = entry.words[len(match[0]):]
		}
	}
	return entry
}

// cutTrailingReferences removes links such as " (#12)" and " by @someone" from the end of an existing entry's words. It
// returns how they were written, from left to right, for new entries to copy. There is at most one form each for a pull
// request, a commit and an author.
func (e *parsedEntry) cutTrailingReferences() []reference {
	var forms []reference
	for {
		match := trailingReference.FindStringSubmatch(e.words)
		if match == nil {
			return forms
		}
		e.words = strings.TrimSuffix(e.words, match[0])

		form := reference{before: match[1], open: match[2], close: match[9], after: match[10]}
		form.kind, form.link = e.readLink(match[3:6])
		if endsInAuthor := match[8] != ""; endsInAuthor && form.kind == numberReference && form.open == "(" {
			_, form.author = e.readLink(match[6:9])
		}
		if form.bracketsPair() && !hasReferenceOfKind(forms, form.kind) {
			forms = slices.Insert(forms, 0, form)
		}
	}
}

// cutLeadingReferences removes links such as "[#12] " and "0123abc: " from the start of an existing entry's words. It
// returns how they were written, for new entries to copy. There is at most one form each for a pull request, a commit
// and an author, and none for what the entry also links at its end (trailing).
func (e *parsedEntry) cutLeadingReferences(trailing []reference) []reference {
	var forms []reference
	for {
		match := leadingReference.FindStringSubmatch(e.words)
		if match == nil {
			return forms
		}
		e.words = e.words[len(match[0]):]

		form := reference{open: match[1], close: match[5], after: match[6]}
		form.kind, form.link = e.readLink(match[2:5])
		if form.bracketsPair() && !hasReferenceOfKind(forms, form.kind) && !hasReferenceOfKind(trailing, form.kind) {
			forms = append(forms, form)
		}
	}
}

// isScope reports whether the prefix of a changelog entry names a scope, the part of the product that changed, as
// "**queue:** " does. before and after are the markup around the name. It is no scope if that markup is unbalanced, or
// if the name is a label such as "New Resource" or "Breaking".
func isScope(before, name, after string) bool {
	marks := before + after
	marksPair := strings.Count(marks, "`")%2 == 0 &&
		strings.Count(marks, "**")%2 == 0 &&
		strings.Contains(before, "[") == strings.Contains(after, "]")
	return marksPair && !strings.HasPrefix(name, "New ") && !saysBreaking.MatchString(name)
}

// hasReferenceOfKind reports whether any of the ways in which an entry writes its links is for the given kind of link:
// to a pull request, a commit or an author.
func hasReferenceOfKind(forms []reference, kind referenceKind) bool {
	return slices.ContainsFunc(forms, func(form reference) bool { return form.kind == kind })
}

// bracketsPair reports whether a link in an existing entry, such as "(#12)", has matching brackets around it, or none.
// A lone bracket belongs to the entry's text, as in "(see #12)", so that form must not be copied into new entries.
func (r reference) bracketsPair() bool {
	brackets := r.open + r.close
	return brackets == "" || brackets == "()" || brackets == "[]"
}

// readLink turns a link in an existing entry into a pattern for new entries, with placeholders (slots) for its number,
// hash or login. It returns what the link points to, and records the repository's address in e. captures are a regular
// expression's three groups for a pull request, a commit and an author, in the order of the referenceKind constants.
// Only one is not empty.
func (e *parsedEntry) readLink(captures []string) (referenceKind, pattern) {
	kind := referenceKind(slices.IndexFunc(captures, func(capture string) bool { return capture != "" }))
	link, repository := withRepositorySlot(captures[kind])
	e.repository = cmp.Or(e.repository, repository)

	// A short hash that happens to be all digits reads as a number, but links to a commit.
	if kind == numberReference && linkToCommit.MatchString(link) {
		kind = commitReference
	}
	switch kind {
	case numberReference:
		return kind, withNumberSlots(link)
	case commitReference:
		return kind, withHashSlots(link)
	default:
		login := atLogin.FindStringSubmatch(link)[1]
		return kind, pattern(strings.ReplaceAll(link, login, authorSlot))
	}
}

// withNumberSlots turns a link such as "[#12](…/pull/12)" into a pattern for new entries, by putting a placeholder
// (slot) wherever it has the pull request's number. That is taken to be the last number in the link.
func withNumberSlots(link string) pattern {
	numbers := text.Runs(link, unicode.IsDigit)
	ownNumber := regexp.MustCompile(`\b` + numbers[len(numbers)-1] + `\b`)
	link = ownNumber.ReplaceAllLiteralString(link, numberSlot)

	// A number that is left in the label is that of another issue, and must not be copied into new entries.
	return pattern(numberInLabel.ReplaceAllString(link, "${1}"+numberSlot+"]"))
}

// withHashSlots turns a link such as "[0123abc](…/commit/0123abc…)" into a pattern for new entries, by putting a
// placeholder (slot) in place of each commit hash. A hash of full length, or one that appears only in the link's
// address, gets the slot for the full hash. Any other gets the slot for the short one.
func withHashSlots(link string) pattern {
	const fullLength = 40
	return pattern(commitHash.ReplaceAllStringFunc(link, func(hash string) string {
		isOnlyInAddress := strings.Contains(link, "/"+hash+")") && !strings.Contains(link, hash+"]")
		if isOnlyInAddress || len(hash) == fullLength {
			return hashSlot
		}
		return shortHashSlot
	}))
}

// usedReferences returns the forms of the links that an entry has on one side of its text. They are stored in a fixed
// array so that they can be compared, and this drops its empty elements.
func usedReferences(side [3]reference) []reference {
	return lists.Filter(side[:], func(form reference) bool { return form.link != "" })
}

// has reports whether an entry in this form names a pull request, a commit or an author, on either side of its text.
func (f linkForm) has(kind referenceKind) bool {
	return hasReferenceOfKind(usedReferences(f.leading), kind) || hasReferenceOfKind(usedReferences(f.trailing), kind)
}
