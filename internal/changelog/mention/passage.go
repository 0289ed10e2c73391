package mention

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// name is a word of a note, or several that are joined: resource/acme_queue.retry.max_count.
type name struct {
	parts  []string
	isCode bool
	// subjectParts is how many of the parts, from the first, are a subject's name.
	subjectParts int
	// calls is set where that is one of the release's subjects.
	calls calling
	// sentence counts the sentences before the name.
	sentence int
	// isAside says that it stands in brackets or in a clause that was added on, and isScope that a colon follows it.
	isAside, isScope bool
}

func (n name) last() string { return n.parts[len(n.parts)-1] }

func (n name) hasSubject() bool { return n.subjectParts > 0 }

func (n name) isSubject() bool { return n.subjectParts == len(n.parts) }

func (n name) isVersion() bool { return n.subjectParts == 0 && versionName.MatchString(n.last()) }

// isPlain reports whether the name could be any English word.
func (n name) isPlain() bool {
	return !n.isCode && !strings.Contains(n.last(), "_") && !lowerCamel.MatchString(n.last())
}

// isField reports whether the name can only be a field's.
func (n name) isField() bool {
	return !n.isSubject() && !n.isVersion() && (n.subjectParts > 0 || !n.isPlain())
}

var (
	namePattern = regexp.MustCompile(`[\pL\pN_-]*[\pL\pN_](?:[.:/]+[\pL\pN_-]*[\pL\pN_])*`)
	// tokens matches a sentence's end, or captures a name and the backticks that open it.
	tokens = regexp.MustCompile("[.;]\\**(?:\\s|$)|(\\B`+)?(" + namePattern.String() + ")")
	// asides matches what is in brackets, or captures a word after a comma and the rest of its clause.
	asides = regexp.MustCompile(` \([^()]*\)|, (\p{Ll}+) (?:[^.;\n]|[.;]\S)*`)
	// placing matches the opening of a sentence whose point comes after its first comma.
	placing     = regexp.MustCompile(`(?i)(?:^|[.;:\n])\W*(?:in|on|for) [^,]*$`)
	colon       = regexp.MustCompile("^[`*]*:")
	listIndex   = regexp.MustCompile(`\[[\d*]*\]|\.[\d*]+(\.\pL)`)
	versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)
	lowerCamel  = regexp.MustCompile(`^\p{Ll}.*\p{Lu}`)
	kindWords   = regexp.MustCompile(`(?i)(?:^|[\s*])(ephemeral resource|list resource|data source|resource)s?(?:$|[^\w/-])`)
	countOfRest = regexp.MustCompile(`\b(\d+) (?:` + strings.Join(phrase.RestNouns(), "|") + `)`)
	// unread matches what announces nothing: a web address, and advice up to the end of its sentence.
	unread  = regexp.MustCompile("https?://[^\\s`]+|(?im:[,;.] +use\\b.*?(\\. |$))")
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
	// subjects are those of the names that begin with a subject's, versions those of API versions, and fields those that can only be a field's.
	names, subjects, versions, fields []name
	// about indexes the names by what they may be saying, and spelt holds the additions that the words spell.
	about map[mention][]name
	spelt map[string]bool
	// kinds are those that the note speaks of in words, and count is how many places the passage says that it does not list.
	kinds []schema.SubjectKind
	count int
}

// passagesOf divides a note. The lines above its first subject belong to every passage.
func (c *changes) passagesOf(n note.Note) []*passage {
	read := unread.ReplaceAllString(escapes.Replace(n.Text), " $1")
	opening := &passage{}
	var passages []*passage
	current := opening
	for line := range strings.Lines(read) {
		if slices.ContainsFunc(c.namesIn(line), name.hasSubject) {
			current = &passage{text: opening.text}
			passages = append(passages, current)
		}
		current.text += line
	}
	if passages == nil {
		passages = []*passage{opening}
	}
	kinds := kindsIn(read)
	for _, p := range passages {
		p.note, p.kinds, p.names, p.spelling = n, kinds, c.namesIn(p.text), spellingOf(p.text)
		those := func(are func(name) bool) []name {
			return slices.DeleteFunc(slices.Clone(p.names), func(n name) bool { return !are(n) })
		}
		p.subjects, p.versions, p.fields = those(name.hasSubject), those(name.isVersion), those(name.isField)
		for _, match := range countOfRest.FindAllStringSubmatch(p.text, -1) {
			count, _ := strconv.Atoi(match[1])
			p.count += count
		}
	}
	return passages
}

func kindsIn(text string) (kinds []schema.SubjectKind) {
	for _, match := range kindWords.FindAllStringSubmatch(text, -1) {
		kinds = append(kinds, schema.SubjectKind(strings.ReplaceAll(strings.ToLower(match[1]), " ", "-")))
	}
	return kinds
}

func (c *changes) namesIn(text string) []name {
	var names []name
	sentence := 0
	text = listIndex.ReplaceAllString(text, "$1")
	apart := slices.DeleteFunc(asides.FindAllStringSubmatchIndex(text, -1), func(at []int) bool {
		return at[2] >= 0 && (slices.Contains([]string{"and", "or"}, text[at[2]:at[3]]) || placing.MatchString(lastClause(text[:at[0]])))
	})
	for _, token := range tokens.FindAllStringSubmatchIndex(text, -1) {
		start, end := token[4], token[5]
		if start < 0 {
			sentence++
			continue
		}
		n := name{parts: split(text[start:end]), isCode: token[2] >= 0, sentence: sentence, isScope: colon.MatchString(text[end:])}
		for len(apart) > 0 && apart[0][1] <= start {
			apart = apart[1:]
		}
		n.isAside = len(apart) > 0 && apart[0][0] <= start
		n.subjectParts, n.calls = c.subjectIn(n)
		names = append(names, n)
	}
	return names
}

// lastClause is enough of a text's end for placing to decide on: all since the last letter or digit before its last comma.
func lastClause(text string) string {
	comma := max(strings.LastIndexByte(text, ','), 0)
	isWordByte := func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return text[max(strings.LastIndexFunc(text[:comma], isWordByte), 0):]
}

// subjectIn finds the subject that a name begins with: one that changed, or else one that only looks like a subject.
func (c *changes) subjectIn(n name) (parts int, calls calling) {
	for end := len(n.parts); end > 0; end-- {
		if calls = c.callingIn(n.parts[:end]); calls != (calling{}) {
			return end, calls
		}
	}
	for i, part := range n.parts {
		prefix, _, joined := strings.Cut(part, "_")
		switch {
		case n.isAside, c.fieldNames[strings.ToLower(part)]:
			return 0, calling{}
		case joined && c.providers[prefix], i == 0 && strings.EqualFold(part, "provider") && (n.isScope || len(n.parts) > 1),
			n.isCode && unicode.IsUpper([]rune(part)[0]) && part != strings.ToUpper(part):
			return i + 1, calling{}
		}
	}
	return 0, calling{}
}
