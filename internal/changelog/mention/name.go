package mention

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// name is one word of a note, or several that are joined by dots, colons or slashes: resource/acme_queue.retry.max_count.
// Every word is read as a name, since any may turn out to be a subject's or a field's.
type name struct {
	// parts are the joined words. There is at least one.
	parts []string
	// subjectParts is how many of the parts, from the first, name a subject. It is 2 in the example above.
	subjectParts int
	// subjectKey leads to that subject in the catalog. It is zero if the name only looks like a subject's.
	subjectKey nameKey

	// sentence is the number of sentences before the name.
	sentence int
	// isCode says that the name opens a code span.
	isCode bool
	// isAside says that it stands in an aside, as asidesIn finds them.
	isAside bool
	// isScope says that a colon follows it, as in "provider: Remove region".
	isScope bool
}

// last returns the last part of a dotted name from a note: "max_count" for acme_queue.retry.max_count.
func (n name) last() string { return lists.Last(n.parts) }

// hasSubject reports whether the name begins with a subject, as acme_queue and acme_queue.retry do.
func (n name) hasSubject() bool { return n.subjectParts > 0 }

// isSubject reports whether a name in a note is just a subject, such as acme_queue, with no field's path after it.
func (n name) isSubject() bool { return n.subjectParts == len(n.parts) }

var apiVersion = lazyregexp.New(`^v\d+((alpha|beta)\d+)?$`)

// isVersion reports whether the name is a Kubernetes API version, such as v1 or batch/v1beta1.
func (n name) isVersion() bool { return !n.hasSubject() && apiVersion.MatchString(n.last()) }

var lowerCamelCase = lazyregexp.New(`^\p{Ll}.*\p{Lu}`)

// isPlain reports whether a name in a note could be an ordinary English word: it is not in a code span, and not spelt
// like max_size or maxSize. Such a word is weak evidence that the note means a field.
func (n name) isPlain() bool {
	return !n.isCode && !strings.Contains(n.last(), "_") && !lowerCamelCase.MatchString(n.last())
}

// isField reports whether a name in a note appears to refer to a field, whether or not such a field has changed. It does
// if a path follows a subject, as in acme_queue.retry, or if it looks like code and is neither a subject nor an API
// version. A note that mentions a field is not taken to announce a change to the whole subject.
func (n name) isField() bool {
	if n.isSubject() || n.isVersion() {
		return false
	}
	return n.hasSubject() || !n.isPlain()
}

var (
	// namePattern matches a name: words of letters, digits, "_" and "-", which dots, colons or slashes may join.
	namePattern = lazyregexp.New(`[\pL\pN_-]*[\pL\pN_](?:[.:/]+[\pL\pN_-]*[\pL\pN_])*`)
	// nameOrSentenceEnd matches the end of a sentence, or else captures the backticks that open a name, and the name.
	nameOrSentenceEnd = lazyregexp.New("[.;]\\**(?:\\s|$)|(\\B`+)?(" + namePattern.String() + ")")
	// listIndex matches [0], [*] and the .0 of retry.0.count. It captures what follows the last, so that this can be put back.
	listIndex = lazyregexp.New(`\[[\d*]*\]|\.[\d*]+(\.\pL)`)
)

// namesIn splits a note's text into names, for matching with findings. Every word is a name, and so is a joined one such
// as acme_queue.retry.max_count. Each records its context: its sentence, whether it is in a code span or a side remark,
// whether a colon follows it, and which subject it starts with, if any.
func (c *catalog) namesIn(text string) []name {
	text = withoutListIndexes(text)
	asides := asidesIn(text)

	var names []name
	sentence := 0
	for _, match := range nameOrSentenceEnd.FindAllStringSubmatchIndex(text, -1) {
		backticks, word := submatch(match, 1), submatch(match, 2)
		if !word.exists() { // The match is the end of a sentence.
			sentence++
			continue
		}

		// Names and asides are both in the order of the text, so an aside that has ended is not needed again.
		for len(asides) > 0 && asides[0].end <= word.start {
			asides = asides[1:]
		}

		n := name{
			parts:    splitName(word.in(text)),
			sentence: sentence,
			isCode:   backticks.exists(),
			isAside:  len(asides) > 0 && asides[0].start <= word.start,
			isScope:  strings.HasPrefix(strings.TrimLeft(text[word.end:], "`*"), ":"), // A code span or bold type may close first.
		}
		n.subjectParts, n.subjectKey = c.subjectOpening(n)
		names = append(names, n)
	}
	return names
}

// subjectOpening finds the subject that a name in a note starts with, such as the acme_queue of acme_queue.retry. It
// returns how many of the name's parts the subject takes (0 for none), and the subject's index key. It prefers the
// longest match with a subject that the release changed.
//
// Any other subject is only guessed from its spelling, and has the zero key. It has to be recognised too, because
// "acme_other: Remove max_size" must not be taken to announce a change to the max_size of acme_queue.
func (c *catalog) subjectOpening(n name) (parts int, key nameKey) {
	for end := len(n.parts); end > 0; end-- {
		if key, found := c.lookUp(n.parts[:end]); found {
			return end, key
		}
	}

	// A side remark, such as text in brackets, does not change which subject a note is about, so nothing is guessed there.
	if n.isAside {
		return 0, nameKey{}
	}
	for i, part := range n.parts {
		if c.fieldNames[strings.ToLower(part)] {
			break // This part is a changed field, and a subject cannot follow a field.
		}
		if c.looksLikeSubject(n, i) {
			return i + 1, nameKey{}
		}
	}
	return 0, nameKey{}
}

// looksLikeSubject guesses whether n.parts[at], a word in a note, names a subject that the release did not change, so
// that a note about that subject is not matched with another's findings. It accepts a word with the provider's prefix
// (acme_other), a capitalised word in a code span (`Queue`), and the "provider" of "provider: …" or provider.region.
func (c *catalog) looksLikeSubject(n name, at int) bool {
	part := n.parts[at]

	prefix, _, hasPrefix := strings.Cut(part, "_")
	if hasPrefix && c.providers[prefix] {
		return true
	}

	// In "The provider no longer accepts max_size", the provider acts and is not what changed.
	opensWithProvider := at == 0 && strings.EqualFold(part, providerWord)
	if opensWithProvider && (n.isScope || len(n.parts) > 1) {
		return true
	}

	// A word that is all capitals is more likely a value, or an environment variable.
	initial, _ := utf8.DecodeRuneInString(part)
	return n.isCode && unicode.IsUpper(initial) && part != strings.ToUpper(part)
}

// partsOf splits a subject's name or a field's path in the way that names in notes are split, so that the two can be
// compared. It splits at every dot, colon and slash, even inside one field's name: "app.kubernetes.io/name" has four
// parts. If spaces or other signs break the text into several names, only the last is used.
func partsOf(written string) []string {
	names := namePattern.FindAllString(withoutListIndexes(written), -1)
	if len(names) == 0 {
		return nil
	}
	return splitName(lists.Last(names))
}

// splitName divides a name at its dots, colons and slashes.
func splitName(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == '.' || r == ':' || r == '/' })
}

// withoutListIndexes turns retry[0].count and retry.0.count into retry.count, since a finding's path has no indexes.
func withoutListIndexes(text string) string { return listIndex.ReplaceAllString(text, "$1") }
