package changelog

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// fragmentTypeOf returns the type to write for a note in a drafted fragment, such as the "bug" of "release-note:bug". It
// is the type that the author wrote, or else the name of the note's kind. A note that was generated from a finding has a
// rule's ID as its type, which is not valid in a fragment, so it uses its kind too.
func fragmentTypeOf(n note.Note) string {
	switch {
	case n.Source != note.FromSchema && n.Type != "":
		return n.Type
	case n.Kind == note.Breaking:
		return "breaking-change"
	}
	return string(n.Kind)
}

// DraftName returns the file name, without an extension, to suggest for a pull request's fragment: "12" for #12. If the
// number is not known (0), it returns a placeholder for the author to replace.
func DraftName(number int) string {
	if number > 0 {
		return strconv.Itoa(number)
	}
	return "NUMBER"
}

// Draft writes notes as the text of one go-changelog fragment, with a release-note block for each.
func Draft(notes []note.Note) string {
	blocks := lists.Map(notes, func(n note.Note) string { return note.Fragment(fragmentTypeOf(n), n.Text) })
	return strings.Join(blocks, "\n")
}

// ChangieDrafts makes a changie fragment of each note, in a file such as STEM-20260115-093000-1.yaml. It writes nothing.
// toFill has sentences that tell the author which values changie asks for and the fragments still lack.
func ChangieDrafts(
	reader note.Reader, notes []note.Note, stem string, answers changie.Answers,
) (files []note.File, toFill []string, err error) {
	for i, n := range notes {
		fragment, err := reader.ChangieFragment(n, fragmentTypeOf(n), answers)
		if err != nil {
			return nil, nil, err
		}
		data, err := yaml.Marshal(fragment)
		if err != nil {
			return nil, nil, err
		}

		name := fmt.Sprintf("%s-%s-%d.yaml", stem, answers.Time.Format("20060102-150405"), i+1)
		file := note.File{Path: path.Join(reader.Changie.UnreleasedDir(), name), Data: data}
		files = append(files, file)
		toFill = append(toFill, remindersFor(reader.Changie, fragment, file.Path)...)
	}
	return files, toFill, nil
}

// remindersFor tells the author of a drafted fragment, which is in a file, what changie would have asked for:
// a component, and custom values such as an issue's number. It is empty if the fragment has them all.
func remindersFor(tool *changie.Config, fragment changie.Fragment, file string) []string {
	needsComponent, keys := tool.Unanswered(fragment)

	var reminders []string
	if needsComponent {
		reminders = append(reminders, file+" has no component. Add one, or give --component.")
	}
	if len(keys) > 0 {
		reminders = append(reminders,
			fmt.Sprintf("%s leaves %s empty. Fill that in, or give --custom %s=VALUE.", file, text.List(keys, "and"), keys[0]))
	}
	return reminders
}
