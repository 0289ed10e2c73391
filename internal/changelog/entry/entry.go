// Package entry makes changelog entries from findings, for the changes that users should hear of and that no note tells of.
//
// It decides which findings get an entry, of what kind, and which of them share one. Package mention decides
// whether a note tells of a finding, and package phrase writes the sentences. docs/changelog-check.md lists the
// changes that get an entry.
package entry

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Missing generates changelog entries for the findings that users should hear of, and that none of the notes written by
// contributors describes.
func Missing(findings []finding.Finding, written []note.Note) []note.Note {
	c := newChanges(findings)
	return c.entriesFor(mention.Untold(c.findings, c.topics(), written))
}

// InEveryWording returns every entry that relbot may have generated for the findings, so that such entries can be
// recognised in a changelog and told apart from what maintainers wrote.
//
// Each break and notice is returned twice: with the advice for its schema format, such as Terraform's "Read the plan",
// and with the rule's generic advice, such as "Read the preview or plan". Earlier versions of relbot wrote the generic
// advice and quoted no rule, and changelogs still hold those entries.
func InEveryWording(findings []finding.Finding) []note.Note {
	c := newChanges(findings)
	topics := c.topics()

	entries := c.entriesFor(topics)
	for _, t := range topics {
		if t.Kind == note.Breaking || t.Kind == note.Notice {
			forAllFormats := text.Marked(t.Lead().Rule.Row().Remedy).Markdown()
			entries = append(entries, c.noteOf(t, c.changeFollowedBy(t, forAllFormats)))
		}
	}
	return entries
}

// Breaks says how well some notes announce the breaking changes of a release.
type Breaks struct {
	// Count is the number of findings that need a breaking-change note.
	Count int
	// Causes is the number of edits that those findings come from.
	Causes int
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

	// A long draft may be truncated, so breaks of whole subjects (an empty path) go before breaks of single fields.
	slices.SortStableFunc(untold, func(a, b mention.Topic) int {
		return lists.TrueFirst(a.Lead().Path.IsEmpty(), b.Lead().Path.IsEmpty())
	})

	all := findingsOf(breaking)
	causes := lists.Distinct(all, func(f *finding.Finding) string { return f.Cause })
	return Breaks{Count: len(all), Causes: len(causes), Unnamed: unnamed, Missing: c.entriesFor(untold)}
}

// Untold returns the findings without those of each cause that the notes describe in full. A schema report that is
// published beside the notes lists only these, so as not to repeat what its reader has just read.
func Untold(findings []finding.Finding, notes []note.Note) []finding.Finding {
	c := newChanges(findings)
	topics := c.topics()

	// Start with every cause that needs an entry, and remove those with a finding that no note describes.
	// A cause that needs no entry is in no topic, and so never counts as told.
	toldCauses := map[string]bool{}
	for _, f := range findingsOf(topics) {
		toldCauses[f.Cause] = true
	}
	for _, f := range findingsOf(mention.Untold(c.findings, topics, notes)) {
		delete(toldCauses, f.Cause)
	}

	return slices.DeleteFunc(c.findings, func(f finding.Finding) bool { return toldCauses[f.Cause] })
}
