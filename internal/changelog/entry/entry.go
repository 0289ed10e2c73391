// Package entry makes changelog entries from findings.
package entry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Missing writes the entries that the findings call for and the written notes do not cover.
func Missing(findings []finding.Finding, written []note.Note) []note.Note {
	c := newChanges(findings)
	return c.entries(mention.Untold(c.findings, c.topics(), written))
}

// entryKind is the kind of entry that a finding deserves by itself, or note.None.
func entryKind(f *finding.Finding) note.Kind {
	// A break that config lowers to risky still happens to users.
	lowered := f.Rule.Row().Severity(f.Direction) == finding.Breaking
	switch {
	case f.Rule.Is(finding.Defect):
		// A defect is to be mended. A drafted note would pass it off as a planned change.
		return note.None
	case f.Severity == finding.Breaking && !f.IsWaived():
		return note.Breaking
	case f.Severity == finding.Breaking, f.Rule.Is(finding.Announced):
		return note.Notice
	case f.Rule.Is(finding.Deprecation):
		return note.Deprecation
	case f.Subject.Kind == schema.KindIdentity, f.Status && !f.Rule.Is(finding.Removal):
		return note.None
	case f.Severity == finding.Risky && (lowered || f.Rule.Is(finding.Notable)):
		return note.Notice
	case f.Rule.Is(finding.Feature):
		return note.Feature
	case f.Subject.Kind == schema.KindType && strings.HasSuffix(f.Subject.Name, "Status"):
		// An OpenAPI spec tells what controllers write only by this convention.
		return note.None
	case f.Rule.Is(finding.Optional) && f.Direction.IsInput():
		return note.Enhancement
	}
	return note.None
}

// changes is a release's findings. What one of them means to users, and to a note, depends on the others.
type changes struct {
	findings []finding.Finding
	// gone holds the places that were removed or renamed, and successors those that stand in for another.
	gone, successors map[finding.Place]bool
	renamed          map[schema.Key]schema.Key
	// added lists what is new and needs nothing of users: a field under its subject and its last name, and a subject under the singular of its own.
	added map[finding.Place][]*finding.Finding
	// changedKinds holds the short names of the kinds of which a version has changed.
	changedKinds map[string]bool
}

func newChanges(findings []finding.Finding) *changes {
	c := &changes{
		findings: slices.Clone(findings), gone: map[finding.Place]bool{}, successors: map[finding.Place]bool{},
		renamed: mention.Renames(findings),
		added:   map[finding.Place][]*finding.Finding{}, changedKinds: map[string]bool{},
	}
	for i := range c.findings {
		f := &c.findings[i]
		f.EnsureCause()
		at := mention.PlaceOf(f)
		c.gone[at] = c.gone[at] || f.Rule.Is(finding.Gone|finding.Rename)
		if f.Subject.Kind == schema.KindKind && !f.Rule.Is(finding.Feature) {
			c.changedKinds[at.Subject.ShortName()] = true
		}
		switch {
		case f.Rule.Is(finding.Feature | finding.Optional):
			c.added[lastName(at)] = append(c.added[lastName(at)], f)
		case f.Change.Replacement != "" && !f.Path.IsEmpty():
			c.successors[at.Parent().In(f.Change.Replacement)] = true
		}
	}
	return c
}

// kindOf is entryKind, less the entries that another would contradict or repeat.
func (c *changes) kindOf(f *finding.Finding) note.Kind {
	kind := entryKind(f)
	outdated := c.gone[mention.PlaceOf(f)] && f.Severity != finding.Breaking && !f.Rule.Is(finding.Gone|finding.Rename)
	if outdated || kind == note.Enhancement && c.successors[mention.PlaceOf(f)] {
		return note.None
	}
	return kind
}

// The bounds that keep a large release from drowning its changelog. Breaks, deprecations and new subjects have none.
const (
	mostEntriesOfARisk = 5
	mostInputEntries   = 8
)

// topics gives each cause a topic, but one to all new inputs, and one to a risk that is widespread or about whole subjects.
func (c *changes) topics() []mention.Topic {
	var topics []mention.Topic
	risks := map[finding.RuleID]int{}
	for _, cause := range finding.CausesOf(c.findings, func(f *finding.Finding) bool { return c.kindOf(f) != note.None }) {
		// What follows from a cause, and hurts less, is not told beside it.
		t := mention.Topic{Kind: entryKind(cause.Lead())}
		t.Findings = slices.DeleteFunc(cause.Findings, func(f *finding.Finding) bool { return entryKind(f) != t.Kind })
		topics = append(topics, t)
		if isRisk(t) {
			risks[t.Findings[0].Rule]++
		}
	}
	return joined(topics, func(t mention.Topic) string {
		switch lead := t.Findings[0]; {
		case t.Kind == note.Enhancement:
			return string(t.Kind)
		case isRisk(t) && (lead.Path.IsEmpty() || risks[lead.Rule] > mostEntriesOfARisk):
			return string(lead.Rule)
		}
		return ""
	})
}

func isRisk(t mention.Topic) bool {
	return t.Findings[0].Severity == finding.Risky && t.Findings[0].Rule.Is(finding.Notable)
}

// joined makes one topic of those that have the same key, unless that is "".
func joined(topics []mention.Topic, keyOf func(mention.Topic) string) []mention.Topic {
	var all []mention.Topic
	index := map[string]int{}
	for _, t := range topics {
		key := keyOf(t)
		if at, known := index[key]; known && key != "" {
			all[at].Findings = append(all[at].Findings, t.Findings...)
		} else {
			index[key], all = len(all), append(all, mention.Topic{Kind: t.Kind, Findings: slices.Clone(t.Findings)})
		}
	}
	return all
}

// bySubjects parts new inputs by the subjects that gained them. The rest are those that get no entry of their own.
func bySubjects(t mention.Topic) (parts []mention.Topic, rest []*finding.Finding) {
	for i, f := range t.Findings {
		if i == 0 || f.Cause != t.Findings[i-1].Cause {
			parts = append(parts, mention.Topic{Kind: t.Kind})
		}
		parts[len(parts)-1].Findings = append(parts[len(parts)-1].Findings, f)
	}
	parts = joined(parts, func(t mention.Topic) string { return fmt.Sprint(lists.Distinct(t.Findings, mention.SubjectOf)) })
	if len(parts) <= mostInputEntries {
		return parts, nil
	}
	slices.SortStableFunc(parts, func(a, b mention.Topic) int { return len(b.Findings) - len(a.Findings) })
	for _, part := range parts[mostInputEntries-1:] {
		rest = append(rest, part.Findings...)
	}
	return parts[:mostInputEntries-1], rest
}

func (c *changes) entries(topics []mention.Topic) []note.Note {
	var notes []note.Note
	add := func(t mention.Topic, entry string) {
		n := note.New(t.Kind, note.FromSchema, entry)
		if scope := c.entry(t.Findings).Scope(); strings.HasPrefix(entry, text.Code(scope)+": ") {
			n.Scope = scope
		}
		n.Type, n.Bump = string(t.Findings[0].Rule), policy.BumpFor(t.Findings[0])
		notes = append(notes, n)
	}
	for _, t := range topics {
		if t.Kind != note.Enhancement {
			add(t, c.describe(t))
			continue
		}
		parts, rest := bySubjects(t)
		for _, part := range parts {
			add(part, c.entry(part.Findings).AsNewInputs())
		}
		if rest != nil {
			add(mention.Topic{Kind: t.Kind, Findings: rest}, c.entry(oneOfEachCause(rest)).AsScatteredInputs())
		}
	}
	return notes
}

// current is a finding's place as users will find it: a field of a renamed subject is under the new name.
func (c *changes) current(f *finding.Finding) finding.Place {
	if f.Path.IsEmpty() {
		return mention.PlaceOf(f)
	}
	return finding.Place{Subject: cmp.Or(c.renamed[mention.SubjectOf(f)], mention.SubjectOf(f)), Path: f.Path}
}

// lastName is what a place shares with its namesakes: a field's subject and its own name, or the stem of a subject's name.
func lastName(p finding.Place) finding.Place {
	if p.Path.IsEmpty() {
		return finding.Place{Path: finding.PathOf(finding.Stem(p.Subject.ShortName()))}
	}
	return finding.Place{Subject: p.Subject, Path: finding.PathOf(p.Path.Leaf())}
}

func oneOfEachCause(findings []*finding.Finding) []*finding.Finding {
	return slices.CompactFunc(slices.Clone(findings), func(a, b *finding.Finding) bool { return a.Cause == b.Cause })
}

// Breaks is how well some notes announce the breaking findings.
type Breaks struct {
	Count   int
	Unnamed []finding.Finding
	Missing []note.Note
}

// CheckBreaks holds the breaking findings against notes.
func CheckBreaks(findings []finding.Finding, notes []note.Note) (result Breaks) {
	changes := newChanges(findings)
	breaks := slices.DeleteFunc(changes.topics(), func(t mention.Topic) bool { return t.Kind != note.Breaking })
	for _, t := range breaks {
		result.Count += len(t.Findings)
	}
	unnamed := mention.Untold(changes.findings, breaks, notes)
	for _, t := range unnamed {
		for _, f := range t.Findings {
			result.Unnamed = append(result.Unnamed, *f)
		}
	}
	finding.Sort(result.Unnamed)
	// A draft may be cut short, so what concerns a whole resource comes before what concerns a field.
	slices.SortStableFunc(unnamed, func(a, b mention.Topic) int {
		return finding.TrueFirst(a.Findings[0].Path.IsEmpty(), b.Findings[0].Path.IsEmpty())
	})
	result.Missing = changes.entries(unnamed)
	return result
}
