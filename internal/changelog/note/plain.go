package note

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
)

// PlainFolder holds fragments that are nothing but their note, such as changelogs/unreleased/123-octocat. No tool defines
// them, so what else there is to know is in a file's path.
type PlainFolder struct {
	Dir string
	// Examples are the paths of files that it holds, or held until lately. They show how new ones are named.
	Examples []string
}

// plainForm describes fragments of plain text. A release moves their text straight into a changelog, and deletes them.
// IsWrittenTo recognises the files that receive the text, which for this form are the changelogs themselves.
func (r Reader) plainForm() Form {
	return Form{
		Source:      FromFragment,
		Dir:         r.Plain.Dir,
		Consumed:    true,
		IsWrittenTo: r.isChangelog,
		Language:    "text",
		Holds:       r.isPlainFragment,
		types:       r.plainTypes,
		decode:      r.plainRecords,
		encode:      r.newPlainFragment,
	}
}

// plainRecords parses a fragment that is plain text, with one record for each note in it. The pull request and the
// author come from the file's name, as in "123-octocat". The type comes from a heading in the file, or else from its
// path.
func (r Reader) plainRecords(file, content string) ([]record, []Problem) {
	name := r.parsePlainName(file)
	return lists.Map(plainPartsOf(content), func(part plainPart) record {
		n := r.plainNote(withoutBulletOrPadding(part.text), cmp.Or(part.Type, name.Type))
		n.Numbers = numbersIn(file)
		if name.author != "" {
			n.Authors = []string{name.author}
		}
		return record{Note: n}
	}), nil
}

// plainNote makes a note of the text of a plain fragment, and works out its kind. given is the type that the file's
// path or a heading names, and may be the zero Type. The first of these decides: a text such as "NONE", a mark of a
// break, the given type, a Conventional Commit prefix such as "fix:", and a guess from the wording.
func (r Reader) plainNote(body string, given Type) Note {
	subject, rest, _ := strings.Cut(body, "\n")
	conventional, isConventional := r.Conventional(subject, rest)
	guessed := GuessKind(body, Other)

	switch {
	case saysNone.MatchString(body):
		return New(None, FromFragment, body)
	case guessed == Breaking || (isConventional && conventional.IsBreaking()):
		return New(Breaking, FromFragment, body)
	case given.Kind != "":
		n := New(given.Kind, FromFragment, body)
		n.Type = given.Name
		return n
	case isConventional && conventional.Kind != None:
		n := New(conventional.Kind, FromFragment, body)
		n.Bump = conventional.Bump
		return n
	default:
		return Guessed(guessed, FromFragment, body)
	}
}

// plainPart is the text of one note in a plain fragment, with the type of any heading above it.
type plainPart struct {
	Type
	text string
}

// plainPartsOf divides a plain-text fragment into its notes, and drops its HTML comments. If the file is nothing but
// list items, with or without headings such as "### Fixed" above them, each item is a note. Otherwise the whole text is
// one.
func plainPartsOf(content string) []plainPart {
	lines := splitLines(content)
	var parts []plainPart
	var heading Type
	isList := true

	for _, block := range markdown.Blocks(lines) {
		text := strings.Join(lines[block.Start:block.End], "\n")
		named, namesType := typeOfHeading(lines[block.Start])
		switch {
		case block.Kind == markdown.Comment && strings.HasSuffix(strings.TrimSpace(text), "-->"):
			clear(lines[block.Start:block.End])
		case block.Kind == markdown.Heading && namesType:
			heading = named
		case block.Kind == markdown.Item:
			parts = append(parts, plainPart{Type: heading, text: text})
		default:
			isList = false
		}
	}

	if isList {
		return parts
	}
	return []plainPart{{text: strings.Join(lines, "\n")}}
}

// typeOfHeading returns the type of note that a heading such as "### Bug fixes" names, and whether it names one. A
// heading of more than two words, such as "### Fix the retry loop", is a note's title and names none.
func typeOfHeading(line string) (Type, bool) {
	title := strings.Trim(line, "# ")
	kind, isKnown := KindOfHeading(title)
	return Type{title, kind}, isKnown && len(strings.Fields(title)) <= 2
}

// newPlainFragment writes a note as a plain-text fragment, whose path has the shape of the folder's other fragments
// (the model): "123-octocat", "bug_fixes/123.md" or "123.bugfix.md", for example. typeName is the type to put in the
// path, and is empty if none fits. The text may then get a prefix such as "**Breaking:** " or "feat: " in its place, so
// that it still asks for the right version bump.
func (r Reader) newPlainFragment(n Note, typeName string, answers Answers) (newFragment, error) {
	model := r.plainModel()
	// A type such as "misc" can stand in for a missing one, if it gives the same version bump as the note.
	if typeName == "" && n.Bump == Other.Bump() {
		typeName, _ = r.plainForm().TypeFor(Note{Kind: Other})
	}
	drafted := newFragment{stem: answers.Name, ending: model.extension, content: r.plainTextOf(n, typeName) + "\n"}

	hasTypeAfterAuthor := model.typeSeparator == "-" // The only such shape is "123-octocat-minor.md".
	namesAuthor := model.author != "" || hasTypeAfterAuthor
	switch {
	case !namesAuthor || strings.Contains(answers.Name, "-"):
		// No author is needed, or the given name has one after its hyphen.
	case answers.Author != "":
		drafted.stem += "-" + answers.Author
	default:
		drafted.lacks = []string{"names no author, as the other fragments do. Put a hyphen and your login after its number."}
	}

	switch {
	case typeName != "" && model.typeSeparator == "":
		drafted.stem = path.Join(typeName, drafted.stem) // This gives "bug_fixes/123.md".
	case typeName != "":
		drafted.ending = model.typeSeparator + typeName + drafted.ending // This gives "123.bugfix.md".
	case drafted.ending == "" && answers.number() == 0:
		drafted.ending = ".md" // Without a number or a type, only its extension shows that a file is a fragment.
	}
	return drafted, nil
}

// plainTextOf returns the content of a new plain-text fragment for a note. typeName is the type in the fragment's path,
// or "". Without one, the text alone decides the version bump when it is read again. If it would give too small a bump,
// a break gets "**Breaking:** " in front, and an author's feature gets "feat: ".
func (r Reader) plainTextOf(n Note, typeName string) string {
	asRead := r.plainNote(n.Text, Type{})
	switch {
	case n.Kind == None:
		return "NONE"
	case typeName != "" || !n.Bump.Exceeds(asRead.Bump):
		return n.Text
	case n.IsBreaking():
		return "**Breaking:** " + n.Text
	case n.Source != FromSchema && slices.Contains([]Kind{Feature, Enhancement}, n.Kind):
		return "feat: " + n.Text
	default:
		return n.Text
	}
}
