package guide

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/release/history"
)

// Markdown is the guide as it is generated, before it is merged with what people wrote.
func (g *Guide) Markdown() string { return g.writeOn(newPage()) }

// writeOn fills an empty page, and returns the whole guide.
func (g *Guide) writeOn(p *page) string {
	o := g.outline()
	hasNothingToTell := o.isEmpty() && len(g.Stops) == 0

	if !hasNothingToTell {
		g.addFirstSteps(p)
	}
	if len(g.Stops) > 0 {
		p.addHeading(chapterLevel, "Releases that cannot be skipped")
		p.addLines(stopItems(g.Stops)...)
	}
	if len(o.notes) > 0 {
		p.addHeading(chapterLevel, "Notes from the maintainers")
		p.addNotes(o.notes)
	}
	if len(o.shared) > 0 {
		p.addHeading(chapterLevel, "Changes in several places")
		for _, t := range o.shared {
			p.addSharedTopic(t)
		}
	}
	p.addChapters(o.sortedSections())
	p.addGaps(g.Verdict.Unseen, g.Verdict.Gaps)

	opening := titleOf(g.From, g.To) + "\n\n" + g.summary() + "\n"
	if hasNothingToTell {
		return opening + p.body.String()
	}
	return opening + "\n## Contents\n\n" + p.contents.String() + p.body.String()
}

// titleOf is the first line of the guide from one release to another. Their names are empty where they are not known.
func titleOf(from, to string) string { return "# " + text.Markdown(plainTitleOf(from, to)) }

// plainTitleOf is the same title as plain text.
func plainTitleOf(from, to string) string {
	if from == "" {
		return "Upgrade guide"
	}
	return "Upgrading from " + from + " to " + to
}

// summary is the guide's first paragraph, which counts the changes. Waived ones count too, since they still happen to users.
func (g *Guide) summary() string {
	counts := map[finding.Severity]int{}
	for _, cause := range finding.Causes(g.Verdict.Findings) {
		counts[cause.Lead().Severity]++
	}

	breaking := counts[finding.Breaking]
	risky := counts[finding.Risky]
	if breaking == 0 && risky == 0 && g.comparedNothing {
		return "No schema was compared, so this guide has only what the maintainers announced."
	}
	return phrase.GuideSummary(breaking, risky)
}

// addSharedTopic writes a topic that affects several resources or kinds: its heading, where the changes are, their list
// and an example. It stores the link to the heading in t, for those resources' own sections to use.
func (p *page) addSharedTopic(t *sharedTopic) {
	t.link = p.addHeading(sectionLevel, t.title())
	if t.isUpstream() {
		p.addLines(phrase.UpstreamLead(lists.Map(t.topic, func(c change) *finding.Finding { return c.Finding })))
	}

	common, steps := t.stepsInSharedTopic()
	if !common.IsEmpty() {
		p.addLines(common.AsLead())
	}
	p.addSteps(steps)
	p.addExample(t.topic)
}

// addChapters writes sorted sections, with a chapter's heading before the first section of each.
func (p *page) addChapters(sections []*section) {
	for _, inChapter := range lists.Groups(sections, func(s *section) int { return chapterOf(s.owner.Kind) }) {
		p.addHeading(chapterLevel, chapters[chapterOf(inChapter[0].owner.Kind)].title)
		for _, s := range inChapter {
			p.addSection(s)
		}
	}
}

// addSection writes the guide's section for one resource, kind or widely used type: its own changes with an example,
// the maintainers' notes on it, and links to the topics that it shares with others. The section for the provider as a
// whole has no heading of its own, and stands directly under its chapter's.
func (p *page) addSection(s *section) {
	if !s.owner.isPackage() {
		p.addHeading(sectionLevel, text.Code(s.owner.address()))
	}
	if len(s.usedBy) > 0 {
		p.addLines(phrase.UsedByMany(s.usedBy))
	}

	p.addSteps(s.own.stepsInSection())
	p.addExample(s.own)
	if s.migration != nil {
		p.addLines(phrase.MigrationLead(s.migration))
		p.addLines(phrase.MigrationItems(s.migration)...)
	}

	if len(s.notes) > 0 {
		p.addLines("From the maintainers:")
		p.addNotes(s.notes)
	}
	p.addLinks("Shared with others", lists.Reject(s.shared, (*sharedTopic).isUpstream))
	p.addLinks("See also", lists.Filter(s.shared, (*sharedTopic).isUpstream))
}

// addLinks writes a line that leads to some shared topics, or nothing if there are none.
func (p *page) addLinks(label string, topics []*sharedTopic) {
	if len(topics) > 0 {
		links := lists.Map(topics, func(t *sharedTopic) string { return t.link })
		p.addLines(label + ": " + text.List(links, "and") + ".")
	}
}

// addSteps writes a Markdown list of changes. It also records how an earlier version of relbot worded each item, so
// that an update recognises the item in a guide from that version.
func (p *page) addSteps(steps []phrase.Step) {
	items := lists.Map(steps, phrase.Step.Markdown)
	for i, step := range steps {
		p.noteFormerWords(items[i], step.FormerMarkdown())
	}
	p.addLines(items...)
}

// The labels above the two halves of an example. They are part of the format of a guide's file, and must not change.
const (
	beforeLabel = "Before:"
	afterLabel  = "After:"
)

// addExample writes a user's code before and after a topic's changes, if they call for an edit that can be shown.
// Under it, it says how to keep the resources that get another type.
func (p *page) addExample(t topic) {
	if e := exampleOf(t); e != nil {
		written := exampleMarkdown(e.language, e.before, e.after)
		// A guide from an earlier version of relbot may have another "after", which an update has to recognise.
		p.noteFormerWords(written, exampleMarkdown(e.language, e.before, e.formerAfter))
		p.addLines(written)
	}
	for _, paragraph := range t.adviceOnState() {
		p.addLines(paragraph)
	}
}

// exampleMarkdown is both halves of an example under their labels, with no line break at its end.
func exampleMarkdown(language, before, after string) string {
	halves := beforeLabel + "\n\n" + text.Fenced(language, before) + "\n" + afterLabel + "\n\n" + text.Fenced(language, after)
	return strings.TrimSuffix(halves, "\n")
}

// startOfItem matches the bullet of a note that is a list item.
var startOfItem = lazyregexp.New(`^[-*+] `)

// addNotes writes the maintainers' notes as they are, except that neighbouring items get the same bullet, to form one list.
func (p *page) addNotes(notes []changelog.Announcement) {
	var items []string
	for _, note := range notes {
		if startOfItem.MatchString(note.Markdown) {
			items = append(items, "-"+note.Markdown[1:])
			continue
		}
		p.addLines(items...)
		items = nil
		p.addLines(note.Markdown)
	}
	p.addLines(items...)
}

// stopItems returns the guide's Markdown list items about the releases that an upgrade cannot skip (stops), because
// stored Kubernetes objects have to be migrated there. CRDs that need the same releases share one item.
func stopItems(stops []history.Stop) []string {
	alike := lists.Groups(stops, func(s history.Stop) string { return fmt.Sprint(s.Version, s.LastStoredIn, s.DroppedIn, s.Via) })
	return lists.Map(alike, stopItem)
}

// stopItem returns the guide's list item that tells users which intermediate release to install, to migrate their
// stored objects before a CRD drops the version that they are stored in. The stops differ only in their CRDs. Via lists
// the releases that can do the migration.
func stopItem(alike []history.Stop) string {
	const mostListedReleases = 3

	stop := alike[0]
	crds := lists.Distinct(alike, func(s history.Stop) string { return text.Code(s.CRD) })
	reason := fmt.Sprintf("Until %s, the objects of %s were stored as %s, which %s drops.",
		text.Markdown(stop.LastStoredIn), text.List(crds, "and"), text.Code(stop.Version), text.Markdown(stop.DroppedIn))
	if len(stop.Via) == 0 {
		return "- " + reason + " No release in between can migrate them: back them up, and create them again afterwards."
	}

	releases := text.List(stop.Via, "or")
	if len(stop.Via) > mostListedReleases {
		releases = "a release from " + stop.Via[0] + " to " + stop.Via[len(stop.Via)-1]
	}
	return "- **" + text.Markdown("Upgrade to "+releases+" first,") + "** and migrate the stored objects there. " + reason
}

// addGaps writes the chapter on what was not checked, unless none of that concerns the guide's readers.
func (p *page) addGaps(unseen finding.Unseen, gaps []finding.Gap) {
	var items []string
	if unseen != "" {
		items = append(items, "- "+phrase.UnseenInGuide(unseen))
	}
	for _, gap := range gaps {
		if sentence := phrase.GapInGuide(gap); sentence != "" {
			item := "- " + sentence.Markdown()
			// Earlier releases had the sentence that a report has.
			p.noteFormerWords(item, "- "+phrase.Gap(gap).Markdown())
			items = append(items, item)
		}
	}

	if len(items) > 0 {
		p.addHeading(chapterLevel, "What this guide does not cover")
		p.addLines(lists.WithoutRepeats(items)...)
	}
}
