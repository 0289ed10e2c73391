package note

import (
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// PlainFolder holds fragments that are nothing but their note, such as changelogs/unreleased/123-octocat. No tool defines
// them, so what else there is to know is in a file's path.
type PlainFolder struct {
	Dir string
	// Examples are the paths of files that it holds, or held until lately. They show how new ones are named.
	Examples []string
	// Samples are those of them that only show what a fragment looks like, such as "minor-sample.md".
	Samples []string
}

// NewPlainFolder describes a folder of plain fragments, given the paths of the files that it holds or held until lately.
func NewPlainFolder(dir string, examples []string) *PlainFolder {
	isSample := func(file string) bool {
		name := strings.ToLower(path.Base(file))
		return NumberOf(file) == 0 && (strings.Contains(name, "sample") || strings.Contains(name, "template"))
	}
	return &PlainFolder{Dir: dir, Examples: examples, Samples: lists.Filter(examples, isSample)}
}

// plainForm describes fragments of plain text, with one change each, which a release deletes.
func (r Reader) plainForm() Form {
	return Form{
		Source:      FromFragment,
		Dir:         r.Plain.Dir,
		Consumed:    true,
		IsWrittenTo: r.IsChangelog,
		Language:    "text",
		settings:    r.Plain.Samples,
		types:       r.plainTypes,
		decode:      r.plainRecords,
		encode:      r.newPlainFragment,
	}
}

// plainName is the path of a plain fragment, taken apart. It has one of these shapes:
//
//	123-octocat                  the pull request and its author
//	123-fix-retries.md           the pull request, and words that keep names apart
//	bug_fixes/123-retries.md     a folder for each type
//	123.bugfix.md                the type after a dot, as towncrier has it
//	123-octocat-minor.md         the author, and the type as the last word
type plainName struct {
	// Type is the zero value where the path tells none.
	Type
	// beforeType is "." or "-" where the type is part of the file's name, and empty where it is a folder.
	beforeType string
	extension  string
	author     string
}

// parsePlainName takes the path of a file in the folder of plain fragments apart.
func (r Reader) parsePlainName(file string) plainName {
	folder, stem := path.Split(strings.TrimPrefix(file, r.Plain.Dir+"/"))
	var name plainName
	if extension := path.Ext(stem); slices.Contains([]string{".md", ".txt", ".rst"}, extension) {
		name.extension = extension
		stem = strings.TrimSuffix(stem, extension)
	}

	if folder != "" {
		name.Type, _ = r.plainTypeNamed(path.Clean(folder))
		return name
	}
	for _, word := range strings.Split(stem, ".")[1:] {
		if named, isType := r.plainTypeNamed(word); isType {
			return plainName{Type: named, beforeType: ".", extension: name.extension}
		}
	}

	words := strings.Split(stem, "-")
	last := words[len(words)-1]
	if name.extension != "" {
		// A name may end in "breaking" or "removed" by chance, which must not make a major version.
		if named, isType := r.plainTypeNamed(last); isType && named.Kind != Breaking {
			return plainName{Type: named, beforeType: "-", extension: name.extension}
		}
		return name
	}

	// A pull request's second fragment has a count at its end.
	if len(words) > 2 && len(last) == 1 && strings.ContainsAny(last, "123456789") {
		words = words[:len(words)-1]
	}
	if NumberOf(file) > 0 {
		name.author = strings.Join(words[1:], "-")
	}
	return name
}

// sizeTypes are types that tell how large a change is, where other repositories tell what it does.
var sizeTypes = []Type{{"major", Feature}, {"minor", Enhancement}, {"small", Other}, {"infra", Other}}

// plainTypeNamed returns the type that a word in a fragment's path stands for, and whether it is one.
func (r Reader) plainTypeNamed(word string) (Type, bool) {
	if kind, err := kindAmong(slices.Concat(r.blockTypes(), sizeTypes), word); err == nil {
		return Type{word, kind}, true
	}
	if kind, isKnown := KindOfHeading(word); isKnown && !strings.Contains(word, "-") {
		return Type{word, kind}, true
	}
	return Type{}, false
}

// plainTypes lists the types that the paths in the folder show.
func (r Reader) plainTypes() []Type {
	types := lists.Distinct(r.Plain.Examples, func(file string) Type { return r.parsePlainName(file).Type })
	return lists.Without(types, []Type{{}})
}

// plainRecords makes a note of a plain fragment. Its type is in the path or else, as in "fix: Keep the order", at the
// start of the text. Without one, the wording picks the note's group. A text that is marked as a break is one.
func (r Reader) plainRecords(file, content string) ([]record, []Problem) {
	body := tidied(htmlComment.ReplaceAllString(content, ""))
	if body == "" {
		return nil, nil
	}

	name := r.parsePlainName(file)
	subject, rest, _ := strings.Cut(body, "\n")
	conventional, isConventional := r.Conventional(subject, rest)
	guessed := GuessKind(body, Other)

	var n Note
	switch {
	case saysNone.MatchString(body):
		n = New(None, FromFragment, body)
	case guessed == Breaking || (isConventional && conventional.IsBreaking()):
		n = New(Breaking, FromFragment, body)
	case name.Kind != "":
		n = New(name.Kind, FromFragment, body)
		n.Type = name.Name
	case isConventional && conventional.Kind != None:
		n = New(conventional.Kind, FromFragment, body)
		n.Bump = conventional.Bump
	default:
		n = Guessed(guessed, FromFragment, body)
	}

	n.Numbers = numbersIn(file)
	if name.author != "" {
		n.Authors = []string{name.author}
	}
	return []record{{Note: n}}, nil
}

// newPlainFragment writes a note into a file that is named like the others.
func (r Reader) newPlainFragment(n Note, typeName string, answers Answers) (newFragment, error) {
	names := lists.Map(lists.Reject(r.Plain.Examples, IsHousekeeping), r.parsePlainName)
	drafted := newFragment{stem: answers.Name, ending: ".md", content: n.Text + "\n"}
	if n.Kind == None {
		drafted.content = "NONE\n"
	}
	if n.IsBreaking() && typeName == "" && GuessKind(n.Text, Other) != Breaking {
		drafted.content = "**Breaking:** " + drafted.content
	}

	var model plainName
	if len(names) > 0 {
		model = names[max(0, slices.IndexFunc(names, func(name plainName) bool { return name.Name == typeName }))]
		drafted.ending = model.extension
	}

	switch {
	case typeName != "" && model.beforeType == "":
		drafted.stem = path.Join(typeName, drafted.stem)
	case typeName != "":
		if model.beforeType == "-" && answers.Author != "" {
			drafted.stem += "-" + answers.Author
		}
		drafted.ending = model.beforeType + typeName + drafted.ending
	case model.author == "" || strings.Contains(answers.Name, "-"):
		// The name needs nothing more.
	case answers.Author != "":
		drafted.stem += "-" + answers.Author
	default:
		drafted.lacks = []string{"names no author, as the other fragments do. Put a hyphen and your login after its name."}
	}
	return drafted, nil
}
