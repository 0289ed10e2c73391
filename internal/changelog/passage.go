package changelog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// name is a word of a note, or several that are joined: resource/acme_queue.retry.max_count.
type name struct {
	parts  []string
	isCode bool
	// subjectParts is how many of the parts, from the first, are a subject's name.
	subjectParts int
	// inScope says that the name stands before its line's first colon, and sentence counts the sentences before it.
	inScope  bool
	sentence int
}

func (n name) last() string { return n.parts[len(n.parts)-1] }

func (n name) isSubject() bool { return n.subjectParts == len(n.parts) }

func (n name) isVersion() bool { return n.subjectParts == 0 && versionName.MatchString(n.last()) }

// isPlain reports whether the name could be any English word.
func (n name) isPlain() bool {
	return !n.isCode && !strings.Contains(n.last(), "_") && !lowerCamel.MatchString(n.last())
}

// isField reports whether the name can be a field's, or is a word for one.
func (n name) isField() bool {
	return !n.isSubject() && !n.isVersion() && (n.subjectParts > 0 || !n.isPlain() || fieldWord.MatchString(n.last()))
}

var (
	namePattern = regexp.MustCompile(`[\pL\pN_-]*[\pL\pN_](?:[.:/]+[\pL\pN_-]*[\pL\pN_])*`)
	tokens      = regexp.MustCompile("`+|[.;:]\\**(?:\\s|$)|" + namePattern.String())
	listIndex   = regexp.MustCompile(`\[[\d*]*\]|\.[\d*]+(\.\pL)`)
	versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)
	lowerCamel  = regexp.MustCompile(`^\p{Ll}.*\p{Lu}`)
	fieldWord   = regexp.MustCompile(`(?i)^(argument|attribute|block|field|input|output|method|option|parameter|property|propertie)s?$`)
	kindWords   = regexp.MustCompile(`(?i)(?:^|[\s*])(ephemeral resource|list resource|data source|resource)s?(?:$|[^\w/-])`)
	countOfRest = regexp.MustCompile(`\b(\d+) (?:` + morePlace + `|` + moreInput + `)`)
	// unread matches what announces nothing: code samples, addresses, and advice up to the end of its sentence.
	unread  = regexp.MustCompile("(?ms:^ *```.*?^ *```)|https?://[^\\s`]+|(?im:[,;.] +use\\b.*?(\\. |$))")
	escapes = strings.NewReplacer(`\_`, "_", "&#8203;", "", "\u200b", "")
)

// partsOf splits a schema's name as a note's are split. Of one with spaces or signs in it, the end counts.
func partsOf(s string) []string {
	words := namePattern.FindAllString(listIndex.ReplaceAllString(s, "$1"), -1)
	if len(words) == 0 {
		return nil
	}
	return split(words[len(words)-1])
}

func split(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == '.' || r == ':' || r == '/' })
}

// passage is a line that names a subject, with the lines below it that name none.
type passage struct {
	note     note.Note
	text     string
	spelling spelling
	// subjects are those of the names that begin with a subject's.
	names, subjects []name
	// kinds are those that the text or its heading speaks of in words, and count is its count of the places that it does not list.
	kinds []schema.SubjectKind
	count int
}

// passagesOf divides a note. The lines above its first subject belong to every passage.
func (c *changes) passagesOf(n note.Note) []*passage {
	opening := &passage{note: n}
	var passages []*passage
	current, isHeading := opening, true
	for line := range strings.Lines(unread.ReplaceAllString(escapes.Replace(n.Text), " $1")) {
		if slices.ContainsFunc(c.namesIn(line), func(n name) bool { return n.subjectParts > 0 }) {
			current, isHeading = &passage{note: n, text: opening.text, kinds: opening.kinds}, false
			passages = append(passages, current)
		}
		current.text += line
		isHeading = isHeading || strings.TrimSpace(line) == ""
		if kinds := kindsIn(line); kinds != nil && isHeading {
			opening.kinds = kinds
		} else if kinds != nil {
			current.kinds = kinds
		}
	}
	if passages == nil {
		passages = []*passage{opening}
	}
	for _, p := range passages {
		p.names, p.spelling = c.namesIn(p.text), spellingOf(p.text)
		p.subjects = slices.DeleteFunc(slices.Clone(p.names), func(n name) bool { return n.subjectParts == 0 })
		for _, match := range countOfRest.FindAllStringSubmatch(p.text, -1) {
			count, _ := strconv.Atoi(match[1])
			p.count += count
		}
	}
	return passages
}

func kindsIn(line string) (kinds []schema.SubjectKind) {
	for _, match := range kindWords.FindAllStringSubmatch(line, -1) {
		kinds = append(kinds, schema.SubjectKind(strings.ReplaceAll(strings.ToLower(match[1]), " ", "-")))
	}
	return kinds
}

func (c *changes) namesIn(text string) []name {
	var names []name
	sentence := 0
	for line := range strings.Lines(listIndex.ReplaceAllString(text, "$1")) {
		start, fence, opening := len(names), "", true
		for _, token := range tokens.FindAllString(line, -1) {
			switch mark := token[0]; {
			case mark == '`' && fence == "":
				fence = token
			case token == fence:
				fence = ""
			case !strings.ContainsRune("`.;:", rune(mark)):
				n := name{parts: split(token), isCode: fence != "", sentence: sentence}
				n.subjectParts = c.subjectParts(n)
				names, opening = append(names, n), opening && !n.isField()
			case fence != "":
			case mark == ':':
				for i := start; opening && i < len(names); i++ {
					names[i].inScope = true
				}
				opening = false
			default:
				sentence, opening = sentence+1, false
			}
		}
	}
	return names
}

// subjectParts finds the subject that a name begins with: one that changed, or else one that only looks like a subject.
func (c *changes) subjectParts(n name) int {
	for end := len(n.parts); end > 0; end-- {
		if slices.ContainsFunc(c.subjectsByWord[singular(n.parts[end-1])], func(s subject) bool { return s.isNamedBy(n.parts[:end]) }) {
			return end
		}
	}
	for i, part := range n.parts {
		prefix, _, joined := strings.Cut(part, "_")
		switch {
		case c.fieldNames[part]:
			return 0
		case joined && c.providers[prefix], i == 0 && strings.EqualFold(part, "provider"), n.isCode && unicode.IsUpper([]rune(part)[0]) && part != strings.ToUpper(part):
			return i + 1
		}
	}
	return 0
}
