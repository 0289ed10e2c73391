package note

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/chloggen"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// chloggenTypes are the values of a chloggen fragment's change_type.
var chloggenTypes = []Type{
	{chloggen.Breaking, Breaking},
	{chloggen.Deprecation, Deprecation},
	{chloggen.Enhancement, Enhancement},
	{chloggen.NewComponent, Feature},
	{chloggen.BugFix, Bug},
}

// chloggenForm describes chloggen's fragments: YAML files with one change each, which a release deletes.
func (r Reader) chloggenForm() Form {
	return Form{
		Source:      FromFragment,
		Dir:         r.Chloggen.Dir,
		Consumed:    true,
		IsWrittenTo: r.isChangelog,
		Language:    "yaml",
		extensions:  []string{".yaml", ".yml"},
		Holds:       r.isChloggenFragment,
		types:       func() []Type { return r.withConfiguredTypes(chloggenTypes) },
		decode:      yamlDecoder(r.chloggenRecord),
		encode:      r.newChloggenFragment,
	}
}

// isChloggenFragment reports whether a file is meant as a chloggen fragment. It has to lie directly in chloggen's
// folder, and not be the tool's configuration or one of its templates. Any other YAML file counts, as it does for that
// tool. So does a file with another extension, unless it is a README or the like, so that a misnamed fragment is
// reported.
func (r Reader) isChloggenFragment(file string) bool {
	tool := r.Chloggen
	isOwn := slices.Contains([]string{tool.File, tool.BlankFragment, path.Clean(tool.SummaryTemplate)}, file)
	return path.Dir(file) == tool.Dir && !isOwn && (tree.IsDocument(file) || !IsHousekeeping(file))
}

// chloggenRecord converts a chloggen fragment to a note, with the faults that "chloggen validate" would find.
func (r Reader) chloggenRecord(fragment *chloggen.Fragment) record {
	body := withoutBulletOrPadding(fragment.Note)
	if body == "" {
		return record{faults: []string{"the fragment has no note"}}
	}
	if fragment.Component != "" {
		body = fragment.Component + ": " + body
	}
	if subText := strings.TrimRight(fragment.SubText, " \n"); subText != "" {
		body += "\n" + subText
	}

	types := r.withConfiguredTypes(chloggenTypes) // The config can change a type's kind, but adds no type.
	kind, err := kindAmong(types, fragment.ChangeType)
	rec := record{Note: New(kind, FromFragment, body)}
	rec.Type = fragment.ChangeType
	rec.Scope = fragment.Component
	rec.Numbers = fragment.Issues
	rec.Chloggen = fragment
	rec.addFault(err)
	isKnownInAnyCase := err == nil
	if isKnownInAnyCase && !slices.Contains(chloggen.Types(), fragment.ChangeType) {
		rec.faults = append(rec.faults, "chloggen knows its types only in lower case")
	}
	rec.faults = append(rec.faults, r.Chloggen.Faults(*fragment)...)
	return rec
}

// ChloggenFragment converts a note from another source, such as a finding, to a fragment that chloggen's layout can
// list. The note's scope serves as the component, and all but its first line as the subtext.
func (r Reader) ChloggenFragment(n Note) chloggen.Fragment {
	// chloggen has a type for a new component of the product, which a new field or kind is not.
	if n.Kind == Feature {
		n.Kind = Enhancement
	}
	changeType, _ := r.chloggenForm().TypeFor(n)
	if changeType == "" {
		changeType = chloggen.Enhancement
	}

	lead, rest, _ := strings.Cut(n.Unscoped().Text, "\n")
	return chloggen.Fragment{ChangeType: changeType, Component: n.Scope, Note: lead, SubText: rest, Issues: n.Numbers}
}

// newChloggenFragment writes a note as a new chloggen fragment, and lists what its author still has to fill in.
// typeName is the change_type that was picked for the note, and answers has the file's name and any component that the
// user gave.
func (r Reader) newChloggenFragment(n Note, typeName string, answers Answers) (newFragment, error) {
	if n.Kind == None {
		return newFragment{}, fmt.Errorf("chloggen has no type %q; a change that needs no entry has no fragment", n.Type)
	}
	// A scope, such as the "Queue" of "Queue: Add size", is normally cut from the text to become the component. If the
	// user or the configuration decides the component, the field is cleared, so that the text keeps that prefix.
	if answers.Component != "" || len(r.Chloggen.Components) > 0 {
		n.Scope = ""
	}
	n.Numbers = nil
	if number := answers.number(); number != 0 {
		n.Numbers = []int{number}
	}

	converted := r.ChloggenFragment(n)
	fragment := r.Chloggen.NewFragment(converted) // This adds the changelog that it is for, where one is needed.
	fragment.Component = cmp.Or(answers.Component, fragment.Component)
	if fragment.Component == "" && n.Source == FromSchema && len(r.Chloggen.Components) == 0 {
		fragment.Component = "api" // Any word will do for chloggen, and a schema is the product's API.
	}
	// A type that the author chose is kept, even new_component, which ChloggenFragment never picks for a feature.
	if n.Source != FromSchema && strings.EqualFold(n.Type, typeName) {
		fragment.ChangeType = typeName
	}

	content, err := document.EncodeYAML(fragment)
	drafted := newFragment{stem: answers.Name, ending: ".yaml", content: content}
	if fragment.Component == "" {
		drafted.lacks = append(drafted.lacks, lacksComponent)
	}
	if len(fragment.Issues) == 0 {
		drafted.lacks = append(drafted.lacks, "has no issues. Add the number of an issue or of the pull request.")
	}
	return drafted, err
}

// lacksComponent is what the author of a new fragment is told if the tool wants a component.
const lacksComponent = "has no component. Add one, or give --component."
