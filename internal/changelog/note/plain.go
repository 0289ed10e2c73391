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

// plainForm describes fragments of plain text, which a release deletes.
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

// plainRecords makes notes of a plain fragment.
func (r Reader) plainRecords(file, content string) ([]record, []Problem) {
	name := r.parsePlainName(file)
	return lists.Map(plainPartsOf(content), func(part plainPart) record {
		n := r.plainNote(tidied(part.text), cmp.Or(part.Type, name.Type))
		n.Numbers = numbersIn(file)
		if name.author != "" {
			n.Authors = []string{name.author}
		}
		return record{Note: n}
	}), nil
}

// plainNote makes a note of a text whose path or heading may have given it a type. If not, the text's start may, as in
// "fix: Keep the order", and otherwise its wording picks its group. A text that is marked as a break is one.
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

// plainPartsOf divides a plain fragment into its notes, and drops its comments. It has several only if it is nothing but
// list items, with or without headings such as "### Fixed" above them.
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

// typeOfHeading returns the type that a heading such as "### Bug fixes" names. A longer heading is a note's title.
func typeOfHeading(line string) (Type, bool) {
	title := strings.Trim(line, "# ")
	kind, isKnown := KindOfHeading(title)
	return Type{title, kind}, isKnown && len(strings.Fields(title)) <= 2
}

// newPlainFragment writes a note into a file that is named like the others. Where the name cannot tell that the note
// needs more than a patch version, its text does.
func (r Reader) newPlainFragment(n Note, typeName string, answers Answers) (newFragment, error) {
	model := r.plainModel()
	if typeName == "" && n.Bump == Other.Bump() {
		typeName, _ = r.plainForm().TypeFor(Note{Kind: Other}) // Any other type would ask for a higher version.
	}
	drafted := newFragment{stem: answers.Name, ending: model.extension, content: r.plainTextOf(n, typeName) + "\n"}

	namesAuthor := model.author != "" || model.beforeType == "-"
	switch {
	case !namesAuthor || strings.Contains(answers.Name, "-"):
		// The name needs nothing more.
	case answers.Author != "":
		drafted.stem += "-" + answers.Author
	default:
		drafted.lacks = []string{"names no author, as the other fragments do. Put a hyphen and your login after its number."}
	}

	if typeName != "" && model.beforeType == "" {
		drafted.stem = path.Join(typeName, drafted.stem)
	} else if typeName != "" {
		drafted.ending = model.beforeType + typeName + drafted.ending
	}
	// Without a number or a type, only its extension shows that a file is a fragment.
	if drafted.ending == "" && typeName == "" && answers.number() == 0 {
		drafted.ending = ".md"
	}
	return drafted, nil
}

// plainTextOf returns the content of a new plain fragment, which is to have a type in its path unless typeName is empty.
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
