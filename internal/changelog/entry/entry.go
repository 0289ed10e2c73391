// Package entry makes changelog entries from findings, for the changes that users should hear of and that no note tells of.
//
// It decides which findings get an entry, of what kind, and which of them share one. Package mention decides
// whether a note tells of a finding, and package phrase writes the sentences. docs/schema-entries.md states the rules.
package entry

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Missing makes the entries that a release's findings call for, except for the changes that the written notes tell of.
func Missing(findings []finding.Finding, written []note.Note) []note.Note {
	c := newChanges(findings)
	return c.entriesFor(mention.Untold(c.findings, c.topics(), written))
}

// InEveryWording makes all the entries that the findings call for, so that they can be told from what maintainers wrote.
// Each break and notice comes a second time, with the remedy that its rule has for all formats, such as "Read the preview
// or plan" for Terraform's "Read the plan". Changelogs keep the entries that earlier releases wrote in those words.
func InEveryWording(findings []finding.Finding) []note.Note {
	c := newChanges(findings)
	topics := c.topics()

	entries := c.entriesFor(topics)
	for _, t := range topics {
		if t.Kind == note.Breaking || t.Kind == note.Notice {
			forAllFormats := text.Marked(t.Lead().Rule.Row().Remedy).Markdown()
			entries = append(entries, c.noteOf(t, c.describeWith(t, forAllFormats)))
		}
	}
	return entries
}

// Breaks says how well some notes announce the breaking changes of a release.
type Breaks struct {
	// Count is the number of findings that need a breaking-change note.
	Count int
	// Unnamed lists, in the order of a report, those of them that no such note names.
	Unnamed []finding.Finding
	// Missing has the entries that would name them.
	Missing []note.Note
}

// CheckBreaks finds the breaking changes that no breaking-change note names, and makes the entries that would.
func CheckBreaks(findings []finding.Finding, notes []note.Note) Breaks {
	c := newChanges(findings)
	breaking := lists.Filter(c.topics(), func(t mention.Topic) bool { return t.Kind == note.Breaking })
	untold := mention.Untold(c.findings, breaking, notes)

	unnamed := lists.Map(findingsOf(untold), func(f *finding.Finding) finding.Finding { return *f })
	finding.Sort(unnamed)

	// A draft may be cut short. Among breaks that do the same harm, one of a whole resource comes before one of a field.
	slices.SortStableFunc(untold, func(a, b mention.Topic) int {
		return finding.TrueFirst(a.Lead().Path.IsEmpty(), b.Lead().Path.IsEmpty())
	})
	return Breaks{Count: len(findingsOf(breaking)), Unnamed: unnamed, Missing: c.entriesFor(untold)}
}

// Untold returns the findings without the breaking and risky ones of each cause that the notes tell of in full.
// A report that stands beside the notes can list these, and not repeat what its reader has just read.
func Untold(findings []finding.Finding, notes []note.Note) []finding.Finding {
	c := newChanges(findings)
	topics := c.topics()

	// A cause that calls for no entry is in no topic, and so never counts as told.
	toldCauses := map[string]bool{}
	for _, f := range findingsOf(topics) {
		toldCauses[f.Cause] = true
	}
	for _, f := range findingsOf(mention.Untold(c.findings, topics, notes)) {
		delete(toldCauses, f.Cause)
	}

	return slices.DeleteFunc(c.findings, func(f finding.Finding) bool { return f.Severity != finding.Safe && toldCauses[f.Cause] })
}
