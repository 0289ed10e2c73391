package mention

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// passage is a line of a note that names a subject, with the lines below it that name none. A field counts only for
// the subjects of its own passage, so this note has two passages, and does not tell of a size in acme_topic:
//
//	acme_queue: Remove size
//	acme_topic: Remove name
type passage struct {
	note note.Note
	// kinds are the kinds of subject that the whole note speaks of in words, such as "data source".
	kinds []schema.SubjectKind
	// spelling is the passage's words, for what counts in any spelling.
	spelling spelling
	// unlisted is how many places the passage counts without naming them: 12 for "and 12 more places".
	unlisted int

	// subjects, versions and fields are the names that begin with a subject, are an API version, and are taken for a field.
	subjects, versions, fields []name

	// subjectsByKey has the names that are a changed subject's alone: acme_queue.
	subjectsByKey map[nameKey][]name
	// joinedFields has the names that join a field to a changed subject: acme_queue.retry.max_count.
	joinedFields map[fieldKey][]name
	// bareFields has, by their last part, the names that may be a wanted field without its subject: retry.max_count.
	bareFields map[string][]name
	// additions is the set of the wanted additions that the passage spells, each as lettersOfAddition gives it.
	additions map[string]bool
	// messageWords is the set of the wanted key words of rules' messages that the passage holds.
	messageWords map[string]bool
}

// fieldKey finds a field by its subject and its own name.
type fieldKey struct {
	subject nameKey
	field   string
}

var (
	// markdownEscapes undoes what was put into names to keep Markdown and GitHub from interpreting them.
	markdownEscapes = strings.NewReplacer(`\_`, "_", "&#8203;", "", "\u200b", "")
	// addressOrAdvice matches a web address, or advice such as "; use name" to the end of its sentence, which it captures.
	// The names in either are not what the note announces.
	addressOrAdvice = lazyregexp.New("https?://[^\\s`]+|(?im:[,;.] +use\\b.*?(\\. |$))")
)

// withoutAddressesAndAdvice removes URLs, and advice such as "; use name", from a note's text, since the names in them
// are not what changed. "Remove size; use capacity" then tells of size alone.
func withoutAddressesAndAdvice(text string) string {
	const sentenceEnd = "$1" // The full stop after advice stays, to keep two sentences apart.
	return addressOrAdvice.ReplaceAllString(text, " "+sentenceEnd)
}

// passagesOf splits a note into passages, and parses each for matching with findings. A passage is a line that names a
// subject, with the lines below it that name none, so that a field counts only for the subject that it is listed under.
// URLs and advice such as "; use name" are removed first, since the names in them are not what changed. wanted holds the
// field names and new names that are worth indexing.
func (c *catalog) passagesOf(n note.Note, wanted wantedWords) []*passage {
	announced := withoutAddressesAndAdvice(markdownEscapes.Replace(n.Text))
	kinds := kindsIn(announced)

	return lists.Map(c.divideAtSubjects(announced), func(text string) *passage {
		p := &passage{note: n, kinds: kinds, spelling: spellingOf(text), unlisted: unlistedIn(text)}
		p.additions = wanted.additionsIn(p.spelling)
		p.messageWords = wanted.messageWordsIn(p.spelling)
		p.setNames(c.namesIn(text), wanted)
		return p
	})
}

// divideAtSubjects splits a note's text before each line that names a subject, so that a field on one subject's line is
// not attributed to another subject. The lines above the first such line are repeated in every piece, since
// "Remove name from:" applies to each subject in the list below it. A text that names no subject is one piece.
func (c *catalog) divideAtSubjects(text string) []string {
	var opening string
	var pieces []string
	for line := range strings.Lines(text) {
		switch {
		case slices.ContainsFunc(c.namesIn(line), name.hasSubject):
			pieces = append(pieces, opening+line)
		case len(pieces) == 0:
			opening += line
		default:
			pieces[len(pieces)-1] += line
		}
	}

	if len(pieces) == 0 {
		return []string{opening}
	}
	return pieces
}

// setNames stores the names found in a passage of a note, grouped by what each may refer to: a subject, an API version,
// a field joined to its subject (acme_queue.max_size), or a bare field (max_size). Matching a finding is then a map
// lookup, and not a scan of all the names.
func (p *passage) setNames(names []name, wanted wantedWords) {
	p.subjects = lists.Filter(names, name.hasSubject)
	p.versions = lists.Filter(names, name.isVersion)
	p.fields = lists.Filter(names, name.isField)

	// Only a subject that the release changed has a key.
	ofChangedSubjects := lists.Filter(p.subjects, func(n name) bool { return n.subjectKey != nameKey{} })
	alone := lists.Filter(ofChangedSubjects, name.isSubject)
	withField := lists.Reject(ofChangedSubjects, name.isSubject)
	p.subjectsByKey = lists.ByKey(alone, func(n name) nameKey { return n.subjectKey })
	p.joinedFields = lists.ByKey(withField, func(n name) fieldKey { return fieldKey{n.subjectKey, n.last()} })
	p.bareFields = lists.ByKey(lists.Filter(names, wanted.mayBeField), name.last)
}

// kindWords captures the words for a kind of Terraform subject, where they are prose and no prefix such as "resource/".
var kindWords = lazyregexp.New(`(?i)(?:^|[\s*])(ephemeral resource|list resource|data source|resource)s?(?:$|[^\w/-])`)

// kindsIn lists the kinds of Terraform subject that a note mentions in words: a data source for
// "Remove the acme_old data source". They tell apart a resource and a data source that have the same name.
func kindsIn(text string) []schema.SubjectKind {
	return lists.Map(kindWords.FindAllStringSubmatch(text, -1), func(match []string) schema.SubjectKind {
		return schema.SubjectKind(strings.ReplaceAll(strings.ToLower(match[1]), " ", "-"))
	})
}

// countOfUnlisted captures the number in "12 more places", "12 more inputs" and their like.
var countOfUnlisted = lazyregexp.New(`\b(\d+) (?:` + strings.Join(phrase.RestNouns(), "|") + `)`)

// unlistedIn adds up the places that a note counts without naming them: 12 for "acme_queue and 12 more places". relbot
// shortens its own entries like that, and such an entry has to count as covering all of those places.
func unlistedIn(text string) int {
	total := 0
	for _, match := range countOfUnlisted.FindAllStringSubmatch(text, -1) {
		// The match is all digits, and one that is too large gives the largest int.
		count, _ := strconv.Atoi(match[1])
		total += count
	}
	return total
}
