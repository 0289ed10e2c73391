package note

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// readChangie reads a changie fragment: a YAML file with one change in each document.
// A change that has faults still gives a note, if it has any text.
func (r Reader) readChangie(file, content string) (notes []Note, problems []Problem) {
	for root, err := range document.YAMLDocuments(source.File{Name: file, Data: []byte(content)}) {
		fragment := &changie.Fragment{}
		if err == nil {
			err = document.DecodeYAML(file, root, fragment)
		}
		if err != nil {
			return notes, append(problems, unreadableYAML(file, err))
		}

		n, faults := r.changieNote(fragment)
		for _, fault := range faults {
			problems = append(problems, Problem{File: file, Message: fault, Unreadable: n.Text == ""})
		}
		if n.Text != "" {
			n.File = file
			notes = append(notes, n)
		}
	}

	if len(notes) == 0 && len(problems) == 0 {
		problems = append(problems, Problem{File: file, Message: "the fragment is empty"})
	}
	if path.Ext(file) != ".yaml" {
		problems = append(problems, Problem{File: file, Message: "changie reads only names that end in .yaml"})
	}
	return notes, problems
}

// unreadableYAML converts the error from decoding a changie fragment to a Problem, with the line number if the error has
// one. The problem is marked Unreadable, which means that a changelog written now would lack the fragment's text.
func unreadableYAML(file string, err error) Problem {
	if fault, ok := errors.AsType[*document.YAMLFault](err); ok {
		return Problem{File: file, Line: fault.Line, Message: fault.Cause, Unreadable: true}
	}
	return Problem{File: file, Message: err.Error(), Unreadable: true}
}

// changieNote converts a changie fragment to a note. It also returns a message for each fault, such as an unknown kind
// or project, for the changelog check to report. A faulty fragment still gives a note, unless it lacks a body that its
// kind requires: the note is then the zero value.
func (r Reader) changieNote(fragment *changie.Fragment) (n Note, faults []string) {
	configured, err := r.changieKindNamed(fragment.Kind)
	if err != nil {
		faults = append(faults, err.Error())
	}
	bump, err := r.Changie.Bump(*fragment)
	if err != nil {
		faults = append(faults, err.Error())
	}
	if err := r.checkChangieProject(fragment.Project); err != nil {
		faults = append(faults, err.Error())
	}
	if keys := r.Changie.Lacking(*fragment); keys != nil {
		faults = append(faults, "changie cannot batch the fragment without the custom value "+text.List(keys, "and"))
	}

	body := strings.TrimSpace(toLF.Replace(fragment.Body))
	body = withoutBullet(markdown.Respaced(body))
	if body == "" && !configured.SkipBody {
		return Note{}, append(faults, "the fragment has no body")
	}
	numbers, customValues := fragment.Numbers()
	if body == "" {
		// A kind that asks for no body is described by its custom values, or else by its label.
		body = cmp.Or(strings.Join(customValues, ", "), configured.Label)
	}
	if fragment.Component != "" {
		body = fragment.Component + ": " + body
	}

	n = New(r.kindOfChangie(configured, bump), FromChangie, body)
	n.Type = fragment.Kind
	n.Numbers = numbers
	n.Changie = fragment
	if bump != "" {
		n.Bump = bump
	}
	return n, faults
}

// checkChangieProject returns an error if changie's configuration lists projects, and a fragment's key is none
// of theirs. changie would skip that fragment without a word. A project's label does not serve as its key.
func (r Reader) checkChangieProject(key string) error {
	if r.Changie == nil || len(r.Changie.Projects) == 0 {
		return nil
	}

	advice := "give it the project " + r.Changie.ProjectKeys()
	if key == "" {
		return errors.New("the fragment names no project, so changie passes it over; " + advice)
	}
	project := r.Changie.ProjectNamed(key)
	if project == nil || project.Key != key {
		return fmt.Errorf("unknown project %q, so changie passes the fragment over; %s", key, advice)
	}
	return nil
}

// IsOfOtherProject reports whether a note comes from a changie fragment for another project than the one being released.
// changie keeps all projects' fragments in one folder, so those of the others have to be skipped.
func (r Reader) IsOfOtherProject(n Note) bool {
	if n.Changie == nil || r.Changie == nil || r.Changie.Project == nil {
		return false
	}
	// Where there is just one project, even a fragment that names none has to be that one's.
	return len(r.Changie.Projects) > 1 && r.Changie.ProjectNamed(n.Changie.Project) != r.Changie.Project
}

// changieKindNamed looks up the kind that a changie fragment names in changie's configuration. For an unknown name it
// returns an error that suggests a valid one, along with a kind that has the name as its label, so that the note can
// still be listed. If no kinds are configured, it accepts any recognisable heading, such as "Fixed", and the note types
// in relbot's config.
func (r Reader) changieKindNamed(name string) (changie.Kind, error) {
	if configured, ok := r.Changie.KindNamed(name); ok {
		return configured, nil
	}
	unconfigured := changie.Kind{Label: name}

	valid := []string{"Added", "Changed", "Deprecated", "Removed", "Fixed", "Security"}
	if r.Changie != nil && len(r.Changie.Kinds) > 0 {
		valid = lists.Distinct(r.Changie.Kinds, changie.Kind.Name)
	} else {
		_, isKnownHeading := KindOfHeading(name)
		_, isCustomType := r.Types[name]
		needsNoKind := name == "" && r.Changie != nil
		if isKnownHeading || isCustomType || needsNoKind {
			return unconfigured, nil
		}
	}

	if name == "" {
		return unconfigured, errors.New("the fragment has no kind; give it " + text.List(valid, "or"))
	}
	return unconfigured, fmt.Errorf("unknown kind %q%s", name, text.Suggest(name, valid))
}

// kindOfChangie translates one of changie's kinds, which are free text, into a note's kind. A mapping in relbot's config
// (r.Types) decides first. Otherwise a kind for which changie bumps the major version is Breaking, and any other is
// recognised by its name, as "Fixed" is Bug. An unrecognised name gives Notice.
func (r Reader) kindOfChangie(configured changie.Kind, bump versioning.Bump) Kind {
	if kind, ok := r.Types[configured.Name()]; ok {
		return kind
	}
	if bump == versioning.BumpMajor {
		return Breaking
	}
	if kind, ok := KindOfHeading(configured.Label + " " + configured.Key); ok {
		return kind
	}
	return Notice
}

// Understates reports whether the note of a changie fragment is a break although the fragment's own kind is not. The
// break was then declared elsewhere: by the pull request's title, a footer or a label. Such a fragment cannot be
// rendered under its own kind, which would hide the break. n must come from a changie fragment.
func (r Reader) Understates(n Note) bool {
	fromFragmentAlone, _ := r.changieNote(n.Changie)
	return n.IsBreaking() && !fromFragmentAlone.IsBreaking()
}

// ChangieKindFor picks the kind in changie's configuration under which to list a note from another source, such as a
// finding. It tries the note's own kind and then similar ones, such as Bug for Security. exact reports that the note's
// own kind was found. name is "" if no configured kind fits.
func (r Reader) ChangieKindFor(n Note) (name string, exact bool) {
	for _, wanted := range append([]Kind{n.Kind}, n.Kind.Near()...) {
		name = r.changieKindMeaning(wanted, n)
		if name != "" {
			return name, wanted == n.Kind
		}
	}
	return "", false
}

// changieKindMeaning returns the name of the first kind in changie's configuration that translates to the note kind
// wanted, or "" if there is none. Several may translate to Breaking, such as "Changed" and "Removed". The note n then
// decides: a removal goes under a kind such as "Removed", and any other break under one of the others.
func (r Reader) changieKindMeaning(wanted Kind, n Note) string {
	name := ""
	for _, configured := range r.Changie.Kinds {
		if r.kindOfChangie(configured, versioning.Bump(configured.Auto)) != wanted {
			continue
		}
		isForRemovals := strings.Contains(strings.ToLower(configured.Label), "remov")
		if name == "" || (wanted == Breaking && isForRemovals == n.IsRemoval()) {
			name = configured.Name()
		}
	}
	return name
}

// ChangieFragment converts a note to a changie fragment, for drafting a new fragment file. It uses the changie kind
// named noteType if that is valid, or else the configured kind that is nearest in meaning to the note's. It fails if
// there is neither, or if the note is a break and no configured kind means that. answers are the other values that
// "changie new" would prompt for.
func (r Reader) ChangieFragment(n Note, noteType string, answers changie.Answers) (changie.Fragment, error) {
	_, unknownKindErr := r.changieKindNamed(noteType)
	if unknownKindErr == nil {
		return r.Changie.NewFragment(noteType, n.Text, answers)
	}

	nearest, exact := r.ChangieKindFor(n)
	// Under a lesser kind, a break would not be read as one.
	hidesBreak := n.IsBreaking() && !exact
	if nearest == "" || hidesBreak {
		return changie.Fragment{}, unknownKindErr
	}
	return r.Changie.NewFragment(nearest, n.Text, answers)
}
