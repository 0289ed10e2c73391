package phrase

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// MigrationLead is the line of Markdown above a guide's list of the differences between two versions of a CRD.
func MigrationLead(m *finding.Migration) string {
	const lead = "Objects are now stored as `%s`. When you move a manifest there from `%s`, mind these differences:"
	return text.Richf(lead, m.To, m.From).Markdown()
}

// MigrationItems lists the differences between two versions of a CRD for a guide, as items in Markdown.
func MigrationItems(m *finding.Migration) []string {
	return lists.Map(migrationSteps(m), func(s Step) string {
		// The findings of a step have the same change, so the first stands for them all.
		line := JoinSentences(s.sentence(), quoteRuleMessage(s.Findings[0]))
		return "- " + line + s.wasAndNowItems()
	})
}

// migrationSteps turns the differences between two versions of a CRD into items of an upgrade guide. Fields share an
// item if they have the same change, and the same old and new text of any edited pattern or CEL rule.
func migrationSteps(m *finding.Migration) []Step {
	type wording struct {
		change        Key
		before, after string
	}
	alike := lists.Groups(m.Differences, func(f *finding.Finding) wording {
		return wording{KeyOf(f, InGuide), f.Change.Before, f.Change.After}
	})
	return lists.Map(alike, func(same []*finding.Finding) Step {
		return Step{Findings: same, Names: lists.Distinct(same, (*finding.Finding).Name)}
	})
}

// Migrations returns the sentences of a changelog entry, in Markdown, that say how the new stored versions of its CRDs
// differ from the old ones. It is "" if they do not.
func (e Entry) Migrations() string {
	const kindsShown = 3

	migrating := lists.Filter(e.Findings, func(f *finding.Finding) bool { return f.Change.Migration != nil })
	var sentences []string
	for _, f := range migrating[:min(kindsShown, len(migrating))] {
		m := f.Change.Migration
		// The differences are worded like an entry of their own. That asks PlaceOf where a field is after any rename
		// of its subject, and there is none between two versions of a kind.
		ownPlace := func(f *finding.Finding) finding.Place { return f.Place }
		differences := Entry{Findings: m.Differences, PlaceOf: ownPlace}
		kind := m.Differences[0].Subject.ShortName()
		opening := text.Richf("In `%s`, from `%s` to `%s`:", kind, m.From, m.To).Markdown()
		details := differences.changes(kind) // These sentences tell what differs, without naming the kind again.
		sentences = append(sentences, opening, details)
	}

	if len(migrating) > kindsShown {
		rest := e.subjects(migrating[kindsShown:])
		names := entryList(rest, "other") // A long list ends like "and 4 others".
		sentences = append(sentences, "The versions of "+names+" differ too.")
	}
	return JoinSentences(sentences...)
}
