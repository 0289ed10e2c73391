package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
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
	Rule        diff.RuleID        `yaml:"rule"`
	SubjectKind schema.SubjectKind `yaml:"subjectKind"`
	// Direction tells an input from an output of the same name.
	Direction Direction `yaml:"direction"`
	// Provider tells apart the providers in one Terraform dump.
	Provider string `yaml:"provider"`
	Schema   string `yaml:"schema"`
	// Answer is a glob for what an engine said, which tells apart two refusals of one place.
	Answer string `yaml:"answer"`
}

// Direction names one of the parts of a Pulumi resource or function, each of which may have a property of the same name.
type Direction string

// The directions of the inputs that are not a resource's own.
const (
	StateInput Direction = "state-input"
	ListInput  Direction = "list-input"
)

// Choices lists the directions.
func (Direction) Choices() []string {
	return []string{string(schema.Input), string(schema.Output), string(StateInput), string(ListInput)}
}

// DirectionOf is the direction by which a waiver knows a finding. It is empty for a change in several, or in none.
func DirectionOf(finding *diff.Finding) Direction {
	switch {
	case finding.Direction != schema.Input && finding.Direction != schema.Output:
		return ""
	case finding.Role == schema.StateInputs:
		return StateInput
	case finding.Role == schema.ListInputs:
		return ListInput
	}
	return Direction(finding.Direction)
}

// ForEachPlace gives a waiver for each of the places, which together match what this one does. They list no places themselves.
func (w Waiver) ForEachPlace() []Waiver {
	if len(w.Places) == 0 {
		return []Waiver{w}
	}

	waivers := make([]Waiver, len(w.Places))
	for i, place := range w.Places {
		one := w
		one.Places = nil
		one.WaivedPlace = WaivedPlace{
			Subject:     cmp.Or(place.Subject, w.Subject),
			Path:        cmp.Or(place.Path, w.Path),
			Rule:        cmp.Or(place.Rule, w.Rule),
			SubjectKind: cmp.Or(place.SubjectKind, w.SubjectKind),
			Direction:   cmp.Or(place.Direction, w.Direction),
			Provider:    cmp.Or(place.Provider, w.Provider),
			Schema:      cmp.Or(place.Schema, w.Schema),
			Answer:      cmp.Or(place.Answer, w.Answer),
		}
		waivers[i] = one
	}
	return waivers
}

// Validate demands something to waive, and a reason.
func (w Waiver) Validate() error {
	places := w.ForEachPlace()
	switch {
	case slices.ContainsFunc(places, func(one Waiver) bool { return one.name() == "" }):
		return errors.New(`a waiver needs a subject, a file or an address; the subject "*" matches every one`)
	case slices.Contains(w.Places, WaivedPlace{}):
		return errors.New("an item of places is empty, and would match every place")
	case strings.TrimSpace(w.Reason) == "":
		return fmt.Errorf("the waiver for %s needs a reason", places[0].name())
	}
	return nil
}

func (w Waiver) name() string { return cmp.Or(w.Subject, w.Address, w.File) }

// IsForUsersFiles reports whether the waiver is for a scan or for impact, and not for the changes of a release.
func (w Waiver) IsForUsersFiles() bool {
	return w.Rule.Is(diff.AboutManifests) || w.File != "" || w.Address != ""
}

// Identity is the same for two waivers that match the same findings for as long, whatever their reasons.
func (w Waiver) Identity() string {
	var places []string
	for _, one := range w.ForEachPlace() {
		places = append(places, one.String())
	}
	slices.Sort(places)
	return strings.Join(places, "\n")
}

// String says what the waiver matches, and for how long. It leaves out the reason and the line, and counts all places but the first.
func (w Waiver) String() string {
	if len(w.Places) > 0 {
		first := w.ForEachPlace()[0].String()
		if len(w.Places) == 1 {
			return first
		}
		return first + " and " + text.Count(len(w.Places)-1, "other place")
	}

	limits := w.limits()
	if len(limits) == 0 {
		return w.name()
	}
	return w.name() + " (" + strings.Join(limits, ", ") + ")"
}

// limits words the keys that narrow the waiver, beside the one that names it.
func (w Waiver) limits() []string {
	var limits []string
	add := func(label, value string) {
		if value != "" {
			limits = append(limits, label+" "+value)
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
	// Without a subject, the address or else the file is the name, and no limit.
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
