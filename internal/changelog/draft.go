package changelog

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// TypeOf is the go-changelog type to write for a note.
func TypeOf(n note.Note) string {
	switch {
	case n.Source != note.FromSchema && n.Type != "":
		return n.Type
	case n.Kind == note.Breaking:
		return "breaking-change"
	}
	return string(n.Kind)
}

// DraftName names a pull request's fragment, with a placeholder where there is no number yet.
func DraftName(number int) string {
	if number > 0 {
		return strconv.Itoa(number)
	}
	return "NUMBER"
}

// Draft is notes as one go-changelog fragment.
func Draft(notes []note.Note) string {
	blocks := make([]string, len(notes))
	for i, n := range notes {
		blocks[i] = note.Fragment(TypeOf(n), n.Text)
	}
	return strings.Join(blocks, "\n")
}

// ChangieDrafts is notes as changie fragments, one each, named after stem. toFill has a sentence for each value that is left to the author.
func ChangieDrafts(reader note.Reader, notes []note.Note, stem string, answers changie.Answers) (files []note.File, toFill []string, err error) {
	files = make([]note.File, len(notes))
	for i, n := range notes {
		fragment, err := reader.ChangieFragment(n, TypeOf(n), answers)
		if err != nil {
			return nil, nil, err
		}
		files[i].Path = path.Join(reader.Changie.UnreleasedDir(), fmt.Sprintf("%s-%s-%d.yaml", stem, answers.Time.Format("20060102-150405"), i+1))
		if files[i].Data, err = yaml.Marshal(fragment); err != nil {
			return nil, nil, err
		}
		needsComponent, keys := reader.Changie.Unanswered(fragment)
		if needsComponent {
			toFill = append(toFill, files[i].Path+" has no component. Add one, or give --component.")
		}
		if keys != nil {
			toFill = append(toFill, fmt.Sprintf("%s leaves %s empty. Fill that in, or give --custom %s=VALUE.", files[i].Path, text.List(keys, "and"), keys[0]))
		}
	}
	return files, toFill, nil
}
