package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Waiver accepts the findings that it matches. A key that is left out matches anything.
type Waiver struct {
	WaivedPlace `yaml:",inline"`
	// Places limits the waiver to several places. Each takes the keys that it leaves out from the waiver.
	Places []WaivedPlace `yaml:"places"`
	// Project names the project whose releases the waiver is for.
	Project string `yaml:"project"`
	// File and Address are globs that name a user's file, and an object in it.
	File    string `yaml:"file"`
	Address string `yaml:"address"`
	// Uncertain limits the waiver to findings that depend on something that the user's files do not show.
	Uncertain bool `yaml:"uncertain"`
	// Cause is the ID that a report gives to the findings of one edit.
	Cause string `yaml:"cause"`
	// Fields lists the names with which a path may end.
	Fields []string `yaml:"fields"`
	Reason string   `yaml:"reason"`
	Until  Until    `yaml:"until"`
	// After limits the waiver to the releases that directly follow this one.
	After Version `yaml:"after"`
	// Line is where the waiver is in the config.
	Line int `yaml:"-"`
}

// WaivedPlace is the keys of a waiver that may differ between the findings of one cause.
type WaivedPlace struct {
	// Subject, Path and Schema are globs. Path is nil for every path, and empty for the subject itself.
	Subject     string             `yaml:"subject"`
	Path        *string            `yaml:"path"`
	Rule        finding.RuleID     `yaml:"rule"`
	SubjectKind schema.SubjectKind `yaml:"subjectKind"`
	// Direction tells an input from an output of the same name.
	Direction Direction `yaml:"direction"`
	// Provider tells apart the providers in one Terraform dump.
	Provider string `yaml:"provider"`
	Schema   string `yaml:"schema"`
	// Answer is a glob for what an engine said, which tells apart two refusals of one place.
	Answer string `yaml:"answer"`
}

// Direction names one of the parts of a Pulumi resource or function, such as
// its inputs or its outputs. Each part may have a property of the same name.
type Direction string

// The directions of the inputs that are not a resource's own.
const (
	StateInput Direction = "state-input"
	ListInput  Direction = "list-input"
)

// Choices lists the directions that a waiver in the config may name.
func (Direction) Choices() []string {
	return []string{string(schema.Input), string(schema.Output), string(StateInput), string(ListInput)}
}

// DirectionOf returns the value that a waiver's "direction" key needs in order to match a finding: input, output, or
// one of the values for a Pulumi resource's state inputs and list inputs. It is empty for a change that is in both
// inputs and outputs, or in neither.
func DirectionOf(change *finding.Finding) Direction {
	switch {
	case change.Direction != schema.Input && change.Direction != schema.Output:
		return ""
	case change.Role == schema.StateInputs:
		return StateInput
	case change.Role == schema.ListInputs:
		return ListInput
	}
	return Direction(change.Direction)
}

// ForEachPlace expands a waiver that has a "places" list into one simple waiver for each item, so that callers need
// only handle one place at a time. A key that an item leaves out is inherited from the waiver. A waiver without the
// list is returned alone.
func (w Waiver) ForEachPlace() []Waiver {
	if len(w.Places) == 0 {
		return []Waiver{w}
	}

	waivers := make([]Waiver, len(w.Places))
	for i, place := range w.Places {
		single := w
		single.Places = nil
		single.WaivedPlace = WaivedPlace{
			Subject:     cmp.Or(place.Subject, w.Subject),
			Path:        cmp.Or(place.Path, w.Path),
			Rule:        cmp.Or(place.Rule, w.Rule),
			SubjectKind: cmp.Or(place.SubjectKind, w.SubjectKind),
			Direction:   cmp.Or(place.Direction, w.Direction),
			Provider:    cmp.Or(place.Provider, w.Provider),
			Schema:      cmp.Or(place.Schema, w.Schema),
			Answer:      cmp.Or(place.Answer, w.Answer),
		}
		waivers[i] = single
	}
	return waivers
}

// Validate refuses a waiver that does not say what it waives, or that gives no reason.
func (w Waiver) Validate() error {
	places := w.ForEachPlace()
	switch {
	case slices.ContainsFunc(places, func(place Waiver) bool { return place.name() == "" }):
		return errors.New(`a waiver needs a subject, a file or an address; the subject "*" matches every one`)
	case slices.Contains(w.Places, WaivedPlace{}):
		return errors.New("an item of places is empty, and would match every place")
	case strings.TrimSpace(w.Reason) == "":
		return fmt.Errorf("the waiver for %s needs a reason", places[0].name())
	}
	return nil
}

// name returns the text that identifies a waiver in messages: its subject or, for a waiver about a user's files, the
// address of an object there, or else the file.
func (w Waiver) name() string { return cmp.Or(w.Subject, w.Address, w.File) }

// IsForUsersFiles reports whether the waiver is for hits in a user's own files, which "schemadiff impact" and
// "schemadiff k8s scan" report, and not for changes to a schema. Each command warns of unused waivers only if they are
// of the sort that it could have matched.
func (w Waiver) IsForUsersFiles() bool {
	return w.Rule.Is(finding.AboutManifests) || w.File != "" || w.Address != ""
}

// Identity returns a key by which to compare waivers. It is the same for two that match
// the same findings for the same time, whatever their reasons and the order of their places.
func (w Waiver) Identity() string {
	places := lists.Map(w.ForEachPlace(), Waiver.String)
	slices.Sort(places)
	return strings.Join(places, "\n")
}

// String describes the waiver in plain text, such as `widget (path "size", until v5.0.0)`, for messages.
func (w Waiver) String() string { return w.Label().String() }

// Label says what the waiver matches and for how long, as in `widget (path "size", until v5.0.0)`.
// It leaves out the reason and the line. Of several places it shows the first, and counts the rest.
func (w Waiver) Label() text.Rich {
	if len(w.Places) > 0 {
		first := w.ForEachPlace()[0].Label()
		if len(w.Places) == 1 {
			return first
		}
		return text.Richf("%s and %s", first, text.Count(len(w.Places)-1, "other place"))
	}

	name := text.AsCode(w.name())
	limits := w.limits()
	if len(limits) == 0 {
		return name
	}
	return name + " (" + text.JoinRich(limits, ", ") + ")"
}

// limits lists the keys that narrow the waiver, each with its value, such as "until v5.0.0". Label shows them in
// brackets after the waiver's name. That name is the subject, or else the address, or else the file, so whichever of
// those serves as the name is left out here.
func (w Waiver) limits() []text.Rich {
	var limits []text.Rich
	add := func(label, value string) {
		if value != "" {
			limits = append(limits, text.Richf("%s `%s`", label, value))
		}
	}

	if w.Path != nil {
		add("path", fmt.Sprintf("%q", *w.Path))
	}
	add("rule", string(w.Rule))
	add("kind", string(w.SubjectKind))
	add("direction", string(w.Direction))
	add("provider", w.Provider)
	add("schema", w.Schema)
	add("answer", w.Answer)
	add("project", w.Project)
	// The file and the address are listed only if another key serves as the name.
	if w.Subject != "" || w.Address != "" {
		add("file", w.File)
	}
	if w.Subject != "" {
		add("address", w.Address)
	}
	if w.Uncertain {
		limits = append(limits, "while uncertain")
	}
	add("cause", w.Cause)
	add("fields", strings.Join(w.Fields, " "))
	add("after", string(w.After))
	add("until", string(w.Until))
	return limits
}
