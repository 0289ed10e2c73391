package changelog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// SchemaNotes writes the entries that the findings call for and the written notes do not cover.
func SchemaNotes(findings []finding.Finding, written []note.Note) []note.Note {
	c := newChanges(findings)
	return c.entries(c.untold(c.topics(), written))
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
	// breaks holds the places that have a break, gone those that were removed or renamed, and successors those that stand in for another.
	breaks, gone, successors map[finding.Place]bool
	renamed                  map[schema.Key]schema.Key
	// added lists what is new and needs nothing of users: a field under its subject and its last name, and a subject under the singular of its own.
	added map[finding.Place][]*finding.Finding
	// changedKinds holds the short names of the kinds of which a version has changed.
	changedKinds map[string]bool
	subjects     map[calling][]schema.Key
	callings     map[schema.Key][]calling
	// fieldNames are those of the fields that changed, in lower case, and providers the words that Terraform's subjects begin with.
	fieldNames, providers map[string]bool
}

func newChanges(findings []finding.Finding) *changes {
	c := &changes{
		findings: slices.Clone(findings), breaks: map[finding.Place]bool{}, gone: map[finding.Place]bool{}, successors: map[finding.Place]bool{},
		renamed: map[schema.Key]schema.Key{}, subjects: map[calling][]schema.Key{}, fieldNames: map[string]bool{}, providers: map[string]bool{},
		callings: map[schema.Key][]calling{}, added: map[finding.Place][]*finding.Finding{}, changedKinds: map[string]bool{},
	}
	knownUsers := map[*string]bool{}
	for i := range c.findings {
		f := &c.findings[i]
		f.EnsureCause()
		at := placeAt(f)
		c.fieldNames[strings.ToLower(f.Path.Leaf())] = true
		c.breaks[at] = c.breaks[at] || f.Severity == finding.Breaking
		c.gone[at] = c.gone[at] || f.Rule.Is(finding.Gone|finding.Rename)
		if f.Subject.Kind == schema.KindKind && !f.Rule.Is(finding.Feature) {
			c.changedKinds[at.Subject.ShortName()] = true
		}
		switch {
		case f.Rule.Is(finding.Feature | finding.Optional):
			c.added[lastName(at)] = append(c.added[lastName(at)], f)
		case f.Change.Replacement != "" && !f.Path.IsEmpty():
			c.successors[at.Parent().In(f.Change.Replacement)] = true
		case f.Change.Replacement != "" && f.Rule.Is(finding.Rename):
			c.renamed[at.Subject] = schema.Key{Kind: f.Subject.Kind, Name: f.Change.Replacement}
		}
		owners := c.namesOf(f)
		// Thousands of types may share one list of users.
		if len(f.UsedBy) > 0 && !knownUsers[&f.UsedBy[0]] {
			owners, knownUsers[&f.UsedBy[0]] = append(owners, usersOf(f)...), true
		}
		for _, s := range owners {
			if c.callings[s] == nil {
				c.learn(s)
			}
		}
	}
	return c
}

// kindOf is entryKind, less the entries that another would contradict or repeat.
func (c *changes) kindOf(f *finding.Finding) note.Kind {
	kind := entryKind(f)
	outdated := c.gone[placeAt(f)] && f.Severity != finding.Breaking && !f.Rule.Is(finding.Gone|finding.Rename)
	if outdated || kind == note.Enhancement && c.successors[placeAt(f)] {
		return note.None
	}
	return kind
}

// topic is what one entry tells of: a cause, or several small ones that read as one.
type topic struct {
	kind     note.Kind
	findings []*finding.Finding
}

// words are the parts of the names that the topic's findings hold, in lower case.
func (t topic) words() map[string]bool {
	var quoted []string
	for _, f := range t.findings {
		quoted = append(quoted, f.Name(), f.Change.Replacement)
		quoted = append(quoted, f.Quoted()...)
	}

	words := map[string]bool{}
	for _, own := range namePattern.FindAllString(strings.Join(lists.Without(quoted, nil), " "), -1) {
		for _, part := range split(strings.ToLower(own)) {
			words[part] = true
		}
	}
	return words
}

// The bounds that keep a large release from drowning its changelog. Breaks, deprecations and new subjects have none.
const (
	mostEntriesOfARisk = 5
	mostInputEntries   = 8
)

// topics gives each cause a topic, but one to all new inputs, and one to a risk that is widespread or about whole subjects.
func (c *changes) topics() []topic {
	var topics []topic
	risks := map[finding.RuleID]int{}
	for _, cause := range finding.CausesOf(c.findings, func(f *finding.Finding) bool { return c.kindOf(f) != note.None }) {
		// What follows from a cause, and hurts less, is not told beside it.
		t := topic{kind: entryKind(cause.Lead())}
		t.findings = slices.DeleteFunc(cause.Findings, func(f *finding.Finding) bool { return entryKind(f) != t.kind })
		topics = append(topics, t)
		if t.isRisk() {
			risks[t.findings[0].Rule]++
		}
	}
	return joined(topics, func(t topic) string {
		switch lead := t.findings[0]; {
		case t.kind == note.Enhancement:
			return string(t.kind)
		case t.isRisk() && (lead.Path.IsEmpty() || risks[lead.Rule] > mostEntriesOfARisk):
			return string(lead.Rule)
		}
		return ""
	})
}

func (t topic) isRisk() bool {
	return t.findings[0].Severity == finding.Risky && t.findings[0].Rule.Is(finding.Notable)
}

// joined makes one topic of those that have the same key, unless that is "".
func joined(topics []topic, keyOf func(topic) string) []topic {
	var all []topic
	index := map[string]int{}
	for _, t := range topics {
		key := keyOf(t)
		if at, known := index[key]; known && key != "" {
			all[at].findings = append(all[at].findings, t.findings...)
		} else {
			index[key], all = len(all), append(all, topic{t.kind, slices.Clone(t.findings)})
		}
	}
	return all
}

// bySubjects parts new inputs by the subjects that gained them. The rest are those that get no entry of their own.
func (t topic) bySubjects() (parts []topic, rest []*finding.Finding) {
	for i, f := range t.findings {
		if i == 0 || f.Cause != t.findings[i-1].Cause {
			parts = append(parts, topic{kind: t.kind})
		}
		parts[len(parts)-1].findings = append(parts[len(parts)-1].findings, f)
	}
	parts = joined(parts, func(t topic) string { return fmt.Sprint(lists.Distinct(t.findings, subjectOf)) })
	if len(parts) <= mostInputEntries {
		return parts, nil
	}
	slices.SortStableFunc(parts, func(a, b topic) int { return len(b.findings) - len(a.findings) })
	for _, part := range parts[mostInputEntries-1:] {
		rest = append(rest, part.findings...)
	}
	return parts[:mostInputEntries-1], rest
}

func oneOfEachCause(findings []*finding.Finding) []*finding.Finding {
	return slices.CompactFunc(slices.Clone(findings), func(a, b *finding.Finding) bool { return a.Cause == b.Cause })
}

func (c *changes) entries(topics []topic) []note.Note {
	var notes []note.Note
	add := func(t topic, entry string) {
		n := note.New(t.kind, note.FromSchema, entry)
		if scope := c.entry(t.findings).Scope(); strings.HasPrefix(entry, text.Code(scope)+": ") {
			n.Scope = scope
		}
		n.Type, n.Bump = string(t.findings[0].Rule), policy.BumpFor(t.findings[0])
		notes = append(notes, n)
	}
	for _, t := range topics {
		if t.kind != note.Enhancement {
			add(t, c.describe(t))
			continue
		}
		parts, rest := t.bySubjects()
		for _, part := range parts {
			add(part, c.entry(part.findings).AsNewInputs())
		}
		if rest != nil {
			add(topic{t.kind, rest}, c.entry(oneOfEachCause(rest)).AsScatteredInputs())
		}
	}
	return notes
}

// current is a finding's place as users will find it: a field of a renamed subject is under the new name.
func (c *changes) current(f *finding.Finding) finding.Place {
	if f.Path.IsEmpty() {
		return placeAt(f)
	}
	return finding.Place{Subject: cmp.Or(c.renamed[subjectOf(f)], subjectOf(f)), Path: f.Path}
}
