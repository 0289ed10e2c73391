package note

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Form describes the fragments of one tool: where they are, how they are written, and what a release does with them.
// Reading, checking, drafting and deleting them is the same for every form.
type Form struct {
	Source Source
	// Dir holds the fragments, at any depth.
	Dir string
	// Holds reports whether a file in Dir is meant as a fragment, and is not a README or one of the tool's own, say.
	Holds func(file string) bool
	// Consumed says that a release deletes the fragments whose text it has. So each one that is there counts for the next
	// release, committed or not. The fragments of any other form stay, and count for the release whose commits add them.
	Consumed bool
	// IsWrittenTo, unless nil, reports whether a path is one of the files into which the tool moves the fragments' text.
	IsWrittenTo func(path string) bool
	// TakesMany says that one file takes any number of notes, so that a further note is appended to it.
	TakesMany bool
	// Language is how a Markdown code block calls the fragments' syntax.
	Language string

	// extensions are those that the tool reads, the usual one first. Empty means any.
	extensions []string
	// types lists the types that a fragment can have. Of those that mean the same, the usual one is first.
	types func() []Type
	// decode reads a fragment's text, as far as it can.
	decode func(file, content string) ([]record, []Problem)
	// encode writes a note, under one of the types, as a new fragment.
	encode func(n Note, typeName string, answers Answers) (newFragment, error)
}

// Forms lists the forms of fragment that are read in the repository. Those of go-changelog and changie always are.
func (r Reader) Forms() []Form {
	var forms []Form
	if r.Chloggen != nil {
		forms = append(forms, r.chloggenForm())
	}
	if r.Plain != nil {
		forms = append(forms, r.plainForm())
	}
	return append(forms, r.changieForm(), r.goChangelogForm())
}

// OwnForm is the form that the repository writes its new fragments in.
func (r Reader) OwnForm() Form {
	switch {
	case r.KeepsChangie():
		return r.changieForm()
	case r.Chloggen != nil:
		return r.chloggenForm()
	case r.Plain != nil:
		return r.plainForm()
	default:
		return r.goChangelogForm()
	}
}

// FormOf returns the form of a fragment, going by the folder that the file is in. If several tools share that folder,
// it picks the first that reads the file's extension. For a file in no folder of fragments, found is false, and the
// form is go-changelog's as a default, so that the file can still be read.
func (r Reader) FormOf(file string) (form Form, found bool) {
	isInFolderOf := func(f Form) bool { return file != f.Dir && tree.Within(f.Dir, file) }
	possible := lists.Filter(r.Forms(), isInFolderOf)
	if len(possible) == 0 {
		return r.goChangelogForm(), false
	}
	if at := slices.IndexFunc(possible, func(f Form) bool { return f.takesNameOf(file) }); at >= 0 {
		return possible[at], true
	}
	return possible[0], true
}

// takesNameOf reports whether the form's tool reads a file with this extension.
func (f Form) takesNameOf(file string) bool {
	return len(f.extensions) == 0 || slices.Contains(f.extensions, path.Ext(file))
}

// Dirs lists the folders that may hold fragments.
func (r Reader) Dirs() []string {
	return lists.Map(r.Forms(), func(f Form) string { return f.Dir })
}

// IsHousekeeping reports whether a file in a fragment folder is a template, a README or a hidden file. Such a file holds
// no notes, and is skipped without a warning.
func IsHousekeeping(file string) bool {
	name := strings.ToLower(path.Base(file))
	isTemplate := slices.Contains([]string{".tmpl", ".tpl", ".gotmpl"}, path.Ext(name))
	return isTemplate || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "readme")
}

// IsFragment reports whether a path is a fragment that should be read for notes: a file in a fragment folder that the
// repository uses, and that is meant as one. A file with the wrong extension for its tool counts too,
// so that its note is reported and not silently lost.
func (r Reader) IsFragment(file string) bool {
	form, found := r.FormOf(file)
	return found && r.Uses(form.Source) && form.Holds(file)
}

// IsConsumed reports whether a path is that of a fragment which a release deletes.
func (r Reader) IsConsumed(file string) bool {
	form, _ := r.FormOf(file)
	return form.Consumed && r.IsFragment(file)
}

// Type is a word that a fragment can give its note, such as "bug_fix", and the kind that it stands for.
type Type struct {
	Name string
	Kind Kind
}

// withConfiguredTypes returns a tool's types of note, with the kinds that the config's changelog.types gives any of
// them in place of the built-in ones. It adds no type.
func (r Reader) withConfiguredTypes(types []Type) []Type {
	return lists.Map(types, func(t Type) Type {
		if kind, isConfigured := r.Types[t.Name]; isConfigured {
			t.Kind = kind
		}
		return t
	})
}

// kindAmong returns the kind that one of some types stands for. An unknown type gives an error that suggests a valid one,
// along with the kind Notice, so that the note can still be listed.
func kindAmong(types []Type, name string) (Kind, error) {
	for _, t := range types {
		if strings.EqualFold(t.Name, name) {
			return t.Kind, nil
		}
	}

	names := lists.Distinct(types, func(t Type) string { return t.Name })
	if name == "" {
		return Notice, fmt.Errorf("the fragment has no type; give it %s", text.List(names, "or"))
	}
	slices.Sort(names)
	return Notice, fmt.Errorf("unknown note type %q%s", name, text.Suggest(name, names))
}

// TypeFor picks the form's type under which to list a note from another source, such as a finding. It tries the note's
// own kind and then similar ones, such as Bug for Security. exact reports that the note's own kind was found. name is ""
// if no type fits.
func (f Form) TypeFor(n Note) (name string, exact bool) {
	types := f.types()
	for _, wanted := range append([]Kind{n.Kind}, n.Kind.Near()...) {
		fitting := lists.Filter(types, func(t Type) bool { return t.Kind == wanted })
		if len(fitting) == 0 {
			continue
		}

		// Several types may mean a break, such as "Changed" and "Removed". Only a removal goes under the latter.
		suitsBreak := func(t Type) bool {
			isForRemovals := strings.Contains(strings.ToLower(t.Name), "remov")
			return isForRemovals == n.IsRemoval()
		}
		at := 0
		if wanted == Breaking {
			at = max(0, slices.IndexFunc(fitting, suitsBreak))
		}
		return fitting[at].Name, wanted == n.Kind
	}
	return "", false
}
