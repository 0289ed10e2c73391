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

func (r Reader) readChangie(file, content string) (notes []Note, problems []Problem) {
	for top, err := range document.YAMLDocuments(source.File{Name: file, Data: []byte(content)}) {
		fragment := &changie.Fragment{}
		if err == nil {
			err = document.DecodeYAML(file, top, fragment)
		}
		if fault := (*document.YAMLFault)(nil); errors.As(err, &fault) {
			return notes, append(problems, Problem{File: file, Line: fault.Line, Message: fault.Cause, Unreadable: true})
		}
		n, faults := r.changieNote(fragment)
		for _, fault := range faults {
			problems = append(problems, Problem{File: file, Message: fault, Unreadable: n.Text == ""})
		}
		if n.File = file; n.Text != "" {
			notes = append(notes, n)
		}
	}
	if len(notes)+len(problems) == 0 {
		problems = append(problems, Problem{File: file, Message: "the fragment is empty"})
	}
	if path.Ext(file) != ".yaml" {
		problems = append(problems, Problem{File: file, Message: "changie reads only names that end in .yaml"})
	}
	return notes, problems
}

func (r Reader) changieNote(fragment *changie.Fragment) (n Note, faults []string) {
	configured, kindErr := r.changieKindNamed(fragment.Kind)
	bump, bumpErr := r.Changie.Bump(*fragment)
	for _, err := range []error{kindErr, bumpErr, r.checkProject(fragment.Project)} {
		if err != nil {
			faults = append(faults, err.Error())
		}
	}
	if keys := r.Changie.Lacking(*fragment); keys != nil {
		faults = append(faults, "changie cannot batch the fragment without the custom value "+text.List(keys, "and"))
	}
	body := withoutBullet(markdown.Respaced(strings.TrimSpace(lineEnds.Replace(fragment.Body))))
	if body == "" && !configured.SkipBody {
		return Note{}, append(faults, "the fragment has no body")
	}
	numbers, details := fragment.Numbers()
	body = cmp.Or(body, strings.Join(details, ", "), configured.Label)
	if fragment.Component != "" {
		body = fragment.Component + ": " + body
	}
	n = New(r.kindOfChangie(configured, bump), FromChangie, body)
	n.Type, n.Numbers, n.Bump, n.Changie = fragment.Kind, numbers, cmp.Or(bump, n.Bump), fragment
	return n, faults
}

func (r Reader) checkProject(key string) error {
	switch c := r.Changie; {
	case c == nil || len(c.Projects) == 0:
	case key == "":
		return fmt.Errorf("the fragment names no project, so changie passes it over; give it the project %s", c.ProjectKeys())
	case c.ProjectNamed(key) == nil || c.ProjectNamed(key).Key != key:
		return fmt.Errorf("unknown project %q, so changie passes the fragment over; give it the project %s", key, c.ProjectKeys())
	}
	return nil
}

// IsAnothers reports whether a note is a changie fragment of another project than the one that is being released.
func (r Reader) IsAnothers(n Note) bool {
	if n.Changie == nil || r.Changie == nil || r.Changie.Project == nil {
		return false
	}
	// One that names no project could only be that of the one project there is.
	return r.Changie.ProjectNamed(n.Changie.Project) != r.Changie.Project && len(r.Changie.Projects) > 1
}

// changieKindNamed finds a configured kind. Where none is configured, any name that tells its meaning is one.
func (r Reader) changieKindNamed(name string) (changie.Kind, error) {
	if configured, ok := r.Changie.KindNamed(name); ok {
		return configured, nil
	}
	valid := []string{"Added", "Changed", "Deprecated", "Removed", "Fixed", "Security"}
	_, custom := r.Types[name]
	if r.Changie != nil && len(r.Changie.Kinds) > 0 {
		valid = lists.Distinct(r.Changie.Kinds, changie.Kind.Name)
	} else if _, known := KindOfHeading(name); known || custom || name == "" && r.Changie != nil {
		return changie.Kind{Label: name}, nil
	}
	if name == "" {
		return changie.Kind{}, errors.New("the fragment has no kind; give it " + text.List(valid, "or"))
	}
	return changie.Kind{Label: name}, fmt.Errorf("unknown kind %q%s", name, text.Suggest(name, valid))
}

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

// Understates reports whether a changie fragment's note is a break only because its title, a footer or a label says so.
func (r Reader) Understates(n Note) bool {
	alone, _ := r.changieNote(n.Changie)
	return n.Kind == Breaking && alone.Kind != Breaking
}

// ChangieKindFor is the configured kind that is nearest in meaning to a note. exact says that it means the same.
func (r Reader) ChangieKindFor(n Note) (name string, exact bool) {
	for _, wanted := range append([]Kind{n.Kind}, n.Kind.Near()...) {
		for _, configured := range r.Changie.Kinds {
			isFor := r.kindOfChangie(configured, versioning.Bump(configured.Auto)) == wanted
			// Of "Changed" and "Removed", which may both be major, a removal takes the second.
			if isFor && (name == "" || strings.Contains(strings.ToLower(configured.Label), "remov") == n.IsRemoval() && wanted == Breaking) {
				name, exact = configured.Name(), wanted == n.Kind
			}
		}
		if name != "" {
			break
		}
	}
	return name, exact
}

// ChangieFragment is a note as a fragment of changie's. It takes the kind that is called noteType, or else the nearest to the note's.
func (r Reader) ChangieFragment(n Note, noteType string, answers changie.Answers) (changie.Fragment, error) {
	if _, err := r.changieKindNamed(noteType); err != nil {
		var exact bool
		// Under a lesser kind, a break would not be read as one.
		if noteType, exact = r.ChangieKindFor(n); noteType == "" || !exact && n.Kind == Breaking {
			return changie.Fragment{}, err
		}
	}
	return r.Changie.NewFragment(noteType, n.Text, answers)
}
