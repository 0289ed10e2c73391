package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// MarkdownOptions adjust a Markdown report.
type MarkdownOptions struct {
	// MaxBytes is the most that the report may take. The worst findings are kept. Only Markdown takes 0, for no limit.
	MaxBytes int
	// Overflow is a sentence of Markdown that says where the findings that were cut can be read.
	Overflow string
	// All lists every place of each change.
	All bool
	// Published is for the users of a release. It leaves out what is for maintainers before
	// they release: the bump that is needed, the warnings, and how to avoid each break.
	Published bool
	// Listed, unless nil, is the findings to list. The notes above the report tell of the others.
	Listed []finding.Finding
}

// Markdown renders a verdict as GitHub-flavoured Markdown. If the report would exceed options.MaxBytes, whole findings
// are left out, the least harmful first.
//
// options.Published is for a report that users read, as in a release's description. It omits what only maintainers need:
// the required bump, the warnings, and the advice on avoiding each break. options.Listed, unless nil, limits the list to
// those findings, for when release notes that are printed above the report already cover the rest.
func Markdown(verdict policy.Verdict, options MarkdownOptions) string {
	opening := markdownOpening(verdict)
	listed := verdict.Findings
	if options.Listed != nil && len(options.Listed) < len(listed) {
		listed = options.Listed
		opening += "\n" + referenceToNotes(listed) + "\n"
	}
	page := layout{opening: []string{opening}, groups: outline(listed), total: len(listed)}

	if options.Published {
		page.heading = "### " + text.Markdown(tally(verdict)) + ".\n"
		for _, g := range page.groups {
			g.ToDo = ""
		}
	} else {
		page.heading = markdownHeading(verdict)
		page.closing = markdownClosing(verdict)
	}
	return page.within(options)
}

// referenceToNotes explains why a report under a release's notes lists fewer changes than it counts.
func referenceToNotes(listed []finding.Finding) string {
	if len(listed) == 0 {
		return "The notes above describe every change."
	}
	return "The notes above describe some of these changes. The others follow."
}

// markdownHeading opens a report with the gate's decision and the headline under it, or with the headline alone.
func markdownHeading(verdict policy.Verdict) string {
	if verdict.Release == nil {
		return "### " + text.Markdown(Headline(verdict)) + "\n"
	}
	return "### " + verdict.Release.Decision.Markdown() + "\n\n" + text.Markdown(headlineUnderDecision(verdict)) + "\n"
}

// markdownOpening follows the heading. It says what was compared, and lists the gate's details if there was a gate.
func markdownOpening(verdict policy.Verdict) string {
	if verdict.Release == nil {
		return paragraph(verdict.Title)
	}
	return paragraph(verdict.Title) + markdownList("", decisionFacts(verdict))
}

// markdownClosing is the parts that follow the findings. Each can be left out alone when room is short.
func markdownClosing(verdict policy.Verdict) []string {
	return []string{
		markdownList("\n**"+fixedHeading(verdict)+"**\n", phrase.Fixes(verdict.Fixed)),
		markdownList("\n**Warnings**\n", verdict.Warnings),
		markdownList("\n**Not checked**\n", phrase.Gaps(verdict.Gaps)),
		markdownOffers(offers(verdict), ""),
		paragraph(verdict.Conclusion),
	}
}

// markdownOffers renders the config snippets that would accept a run's failures, such as waivers, in one collapsed
// section. If a snippet was left out for its length, its introduction is followed by the sentence elsewhere, which
// says where to find it.
func markdownOffers(offered []offer, elsewhere string) string {
	parts := lists.Map(offered, func(o offer) string {
		if o.Config == "" {
			return o.Lead.Markdown() + " " + elsewhere + "\n"
		}
		return o.Lead.Markdown() + "\n\n" + text.Fenced("yaml", o.Config)
	})
	return Fold("To accept these changes", strings.Join(parts, "\n"))
}

// markdownList is all of some sentences as bullets under a heading, or nothing for no sentences.
func markdownList(heading string, sentences []text.Rich) string {
	if len(sentences) == 0 {
		return ""
	}
	return heading + "\n" + Bullets(inMarkdown(sentences), math.MaxInt)
}

// inMarkdown is each sentence as a line of Markdown.
func inMarkdown(sentences []text.Rich) []string { return lists.Map(sentences, text.Rich.Markdown) }

// asListItem returns a cause as an item of a Markdown list, with its details and its refused object in a list under it.
// With all set, every place is listed.
func (it *item) asListItem(all bool) string {
	worded := it.worded(all)
	return "- " + strings.Join(it.inMarkdown(worded), "\n  - ") + "\n" + worded.Counterexample.Markdown(len("- "))
}

// inMarkdown returns a cause's words as lines of Markdown: its headline, and then each detail. For a scan of a user's
// manifests, the headline ends with the file and line to fix.
func (it *item) inMarkdown(worded phrase.Item) []string {
	headline := worded.Headline.Markdown()
	if position := phrase.Position(it.Lead()); position != "" && it.Lead().Rule.Is(finding.AboutManifests) {
		headline += " (" + text.Code(position) + ")"
	}
	return append([]string{headline}, inMarkdown(worded.Details)...)
}

// markdownHeading returns the Markdown above the causes of one rule. Safe causes get a plain line with the rule's title,
// and the others a heading. Breaking and risky ones also get the rule's effect and advice, unless the top of the comment
// has already given those (explained).
func (g *group) markdownHeading() string {
	title := fmt.Sprintf("%s (%s)", g.Title, text.Code(string(g.rule)))
	switch {
	case g.level == levelSafe:
		return "\n" + title + "\n\n"
	case g.level == levelWaived, g.explained:
		return "\n#### " + g.label + ": " + title + "\n\n"
	}
	return "\n#### " + g.label + ": " + title + "\n\n" + g.Sentences().Markdown() + "\n\n"
}
