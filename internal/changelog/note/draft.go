package note

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Answers are what a tool would ask the author of a new fragment for, beside the note.
type Answers struct {
	// Name is what the fragment is called, without an extension. It is usually the pull request's number.
	Name string
	// Author is a login, or empty.
	Author    string
	Component string
	Custom    map[string]string
	Time      time.Time
	// IsTaken, unless nil, reports whether a file exists already.
	IsTaken func(path string) bool
}

// number is the pull request that the fragment is named after, or 0.
func (a Answers) number() int { return NumberInName(a.Name) }

// newFragment is one note, written in a form.
type newFragment struct {
	// Its path in the form's folder is stem and then ending. A count goes between them where that path is taken.
	stem, ending string
	// isAlwaysCounted says that the first such path has a count too.
	isAlwaysCounted bool
	content         string
	// lacks tells the author what is still to be filled in. Each is a sentence without its subject, which is the file.
	lacks []string
}

// pathIn returns a path for the new fragment in a folder. count keeps apart fragments of the same name: 1 gives
// "12.yaml", and 2 gives "12-2.yaml". With isAlwaysCounted, the first has its count too.
func (f newFragment) pathIn(dir string, count int) string {
	if count == 1 && !f.isAlwaysCounted {
		return path.Join(dir, f.stem+f.ending)
	}
	return path.Join(dir, f.stem+"-"+strconv.Itoa(count)+f.ending)
}

// Draft writes notes as new fragments, and changes no file. A note keeps its type if the form has it, and otherwise
// gets the one that is nearest in meaning. Where one file takes many notes, they all go into the first. Otherwise each
// gets a path that is not taken yet. toFill has sentences that tell the author what the fragments still lack.
func (f Form) Draft(notes []Note, answers Answers) (files []File, toFill []string, err error) {
	taken := map[string]bool{}
	isTaken := func(file string) bool { return taken[file] || (answers.IsTaken != nil && answers.IsTaken(file)) }

	for _, n := range notes {
		fragment, err := f.encode(n, f.typeToDraft(n), answers)
		if err != nil {
			return nil, nil, err
		}
		if f.TakesMany && len(files) > 0 {
			files[0].Data = append(files[0].Data, "\n"+fragment.content...)
			continue
		}

		file := fragment.pathIn(f.Dir, 1)
		for count := 2; !f.TakesMany && isTaken(file); count++ {
			file = fragment.pathIn(f.Dir, count)
		}
		taken[file] = true
		files = append(files, File{Path: file, Data: []byte(fragment.content)})
		for _, lack := range fragment.lacks {
			toFill = append(toFill, file+" "+lack)
		}
	}
	return files, toFill, nil
}

// typeToDraft returns the type to write for a note: its author's, or else the form's nearest. It is "" if there is none,
// and for a break that no type means, since under a lesser type it would not be read as one.
func (f Form) typeToDraft(n Note) string {
	// The type of a note that was made from a finding is a rule's ID.
	isOwnType := func(t Type) bool { return n.Source != FromSchema && strings.EqualFold(t.Name, n.Type) }
	types := f.types()
	if at := slices.IndexFunc(types, isOwnType); at >= 0 {
		return types[at].Name
	}

	nearest, exact := f.TypeFor(n)
	if n.IsBreaking() && !exact {
		return ""
	}
	return nearest
}

// KindToDraft returns the kind of note that a type stands for, where a user has given that type to "relbot changelog
// new". The type has to be one that the repository's fragments have, or one of go-changelog's, such as "bug". Any other
// is an error.
func (r Reader) KindToDraft(typeName string) (Kind, error) {
	kind, err := kindAmong(slices.Concat(r.OwnForm().types(), r.blockTypes()), typeName)
	if err == nil {
		return kind, nil
	}
	// With changie, each repository has words of its own, so the kind is guessed as for a heading: "Fixed" is a bug.
	if guessed, isKnown := KindOfHeading(typeName); isKnown && r.KeepsChangie() {
		return guessed, nil
	}
	return kind, err
}
