package style

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/changelog"
)

// linking is the references on each side of an entry's text. There is at most one of each kind.
type linking struct{ leading, trailing [3]reference }

// parsedEntry is a list item, taken apart into its form and its words.
type parsedEntry struct {
	linking
	scope             pattern
	words, repository string
}

const anyReference = `(?:(` + changelog.NumberLink + `)|(` + changelog.CommitLink + `)|(` + changelog.AuthorLink + `))`

var (
	trailingReference = regexp.MustCompile(`(\s+(?:in |by |- |PR:? )?)([(\[]?)` + anyReference + `(?:(?:,|,? and) ` + anyReference + `)*([)\]]?)(\.?)$`)
	leadingReference  = regexp.MustCompile(`^([(\[]?)` + anyReference + `([)\]]?)(:? (?:[-–] )?)`)
	scopeForm         = regexp.MustCompile("^(\\*\\*`?|`|\\[|)([\\w./-]+(?: [\\w./-]+)?)(`?(?::\\*\\* |\\*\\*: |\\*\\* [-–—] |: )|` [-–—] |\\]:? )")
	digits            = regexp.MustCompile(`\d+`)
	labelNumber       = regexp.MustCompile(`^(\[\D*)\d+\]`)
	hashes            = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)
	commitPage        = regexp.MustCompile(`/commits?/[0-9a-f]{7,40}\)$`)
	login             = regexp.MustCompile(`@([\w-]+(?:\[bot\])?)`)
)

func parseEntry(text string) parsedEntry {
	e := parsedEntry{words: strings.Join(strings.Split(text, "\n")[:markdown.LeadLines(text)], "\n")}
	var leading, trailing []reference
	for match := trailingReference.FindStringSubmatch(e.words); match != nil; match = trailingReference.FindStringSubmatch(e.words) {
		found := e.reference(match[3:6], reference{before: match[1], open: match[2], close: match[9], after: match[10]})
		if e.words = strings.TrimSuffix(e.words, match[0]); found.isWhole() && !slices.ContainsFunc(trailing, found.sameKind) {
			trailing = slices.Insert(trailing, 0, found)
		}
	}
	for match := leadingReference.FindStringSubmatch(e.words); match != nil; match = leadingReference.FindStringSubmatch(e.words) {
		found := e.reference(match[2:5], reference{open: match[1], close: match[5], after: match[6]})
		if e.words = e.words[len(match[0]):]; found.isWhole() && !slices.ContainsFunc(slices.Concat(leading, trailing), found.sameKind) {
			leading = append(leading, found)
		}
	}
	copy(e.leading[:], leading)
	copy(e.trailing[:], trailing)
	if match := scopeForm.FindStringSubmatch(e.words); match != nil && isScope(match[1], match[2], match[3]) {
		e.scope, e.words = pattern(match[1]+scopeSlot+match[3]), e.words[len(match[0]):]
	}
	return e
}

// isScope tells a scope from a label such as "**New Resource:**", and from marks that do not pair.
func isScope(before, name, after string) bool {
	paired := strings.Count(before+after, "`")%2+strings.Count(before+after, "**")%2 == 0 && strings.Contains(before, "[") == strings.Contains(after, "]")
	return paired && !strings.HasPrefix(name, "New ") && !saysBreaking.MatchString(name)
}

func (r reference) sameKind(other reference) bool { return r.kind == other.kind }

func (r reference) isWhole() bool {
	return r.open+r.close == "" || r.open+r.close == "()" || r.open+r.close == "[]"
}

// reference gives a form the link of an example, which is at the index of its kind.
func (e *parsedEntry) reference(examples []string, form reference) reference {
	form.kind = referenceKind(slices.IndexFunc(examples, func(example string) bool { return example != "" }))
	link, repository := withoutRepository(examples[form.kind])
	// A short hash that happens to be all digits reads as a number, but links to a commit.
	if form.kind == numberReference && commitPage.MatchString(link) {
		form.kind = commitReference
	}
	e.repository = cmp.Or(e.repository, repository)
	switch form.kind {
	case numberReference:
		all := digits.FindAllString(link, -1)
		link = regexp.MustCompile(`\b`+all[len(all)-1]+`\b`).ReplaceAllLiteralString(link, numberSlot)
		// A number that is left is that of another issue.
		link = labelNumber.ReplaceAllString(link, "${1}"+numberSlot+"]")
	case commitReference:
		link = hashes.ReplaceAllStringFunc(link, func(hash string) string {
			if strings.Contains(link, "/"+hash+")") && !strings.Contains(link, hash+"]") || len(hash) == 40 {
				return hashSlot
			}
			return shortSlot
		})
	case authorReference:
		link = strings.ReplaceAll(link, login.FindStringSubmatch(link)[1], authorSlot)
	}
	form.link = pattern(link)
	return form
}

func present(references [3]reference) []reference {
	return slices.DeleteFunc(references[:], func(r reference) bool { return r.link == "" })
}

// eachEntry makes a vote on entries of one on sections. way says how an entry does it, and whether it shows that at all.
func eachEntry[T comparable](way func(parsedEntry) (T, bool)) func(sample) []T {
	return func(one sample) (ways []T) {
		for _, l := range one.lists {
			for _, entry := range l.entries {
				if found, shown := way(entry); shown {
					ways = append(ways, found)
				}
			}
		}
		return ways
	}
}

func (s *Style) learnEntries(samples []sample) {
	s.entry.bullet = vote(samples, s.entry.bullet, func(one sample) (bullets []string) {
		for _, part := range one.parts {
			if part.Bullet != "" {
				bullets = append(bullets, strings.TrimSpace(part.Bullet))
			}
		}
		return bullets
	})
	s.entry.scope = vote(samples, "", eachEntry(func(e parsedEntry) (pattern, bool) { return e.scope, e.scope != "" }))
	s.repository = vote(samples, "", eachEntry(func(e parsedEntry) (string, bool) { return e.repository, e.repository != "" }))
	s.learnLinks(samples)
	if !s.settled {
		return
	}
	// Titles stay as they are unless nearly all entries agree.
	nearlyAll := func(ways func(sample) []bool) bool {
		t := poll(samples, ways)
		return t.weights[true] > 4*t.weights[false]
	}
	s.entry.capital = nearlyAll(eachEntry(func(e parsedEntry) (bool, bool) {
		first, _ := utf8.DecodeRuneInString(e.words)
		return unicode.IsUpper(first), unicode.IsLetter(first)
	}))
	s.entry.fullStop = nearlyAll(eachEntry(func(e parsedEntry) (bool, bool) { return strings.HasSuffix(e.words, "."), true }))
	s.entry.sorted = nearlyAll(func(one sample) (sorted []bool) {
		const telling = 4
		for _, l := range one.lists {
			var keys []string
			for _, entry := range l.texts {
				keys = append(keys, changelog.BareText(entry))
			}
			if len(keys) >= telling {
				sorted = append(sorted, slices.IsSorted(keys))
			}
		}
		return sorted
	})
}

// learnLinks takes the references of the entries that name a pull request or, where few do, of those that name anything.
func (s *Style) learnLinks(samples []sample) {
	names := func(l linking, kind referenceKind) bool {
		return slices.ContainsFunc(slices.Concat(present(l.leading), present(l.trailing)), reference{kind: kind}.sameKind)
	}
	numbered := poll(samples, eachEntry(func(e parsedEntry) (bool, bool) { return names(e.linking, numberReference), true }))
	isHabit := 4*numbered.weights[true] >= numbered.weights[false]
	won := vote(samples, linking{}, eachEntry(func(e parsedEntry) (linking, bool) { return e.linking, !isHabit || names(e.linking, numberReference) }))
	if won == (linking{}) && !s.settled {
		return
	}
	s.entry.leading, s.entry.trailing = present(won.leading), present(won.trailing)
	if isHabit && !names(won, commitReference) && !s.settled {
		s.entry.trailing = append(s.entry.trailing, commitInBrackets)
	}
}
