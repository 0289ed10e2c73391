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

// Markdown is the report as GitHub-flavoured Markdown. It stays valid whatever it is cut to.
func Markdown(verdict policy.Verdict, options MarkdownOptions) string {
	page := layout{heading: markdownHeading(verdict), opening: []string{markdownOpening(verdict)}, closing: markdownClosing(verdict)}
	if options.Published {
		page.heading, page.closing = "### "+text.Markdown(tally(verdict))+".\n", nil
	}
	if options.Listed != nil && len(options.Listed) < len(verdict.Findings) {
		page.opening[0], verdict.Findings = page.opening[0]+"\nWhat the notes above tell of is not listed again.\n", options.Listed
	}
	page.groups, page.total = outline(verdict.Findings), len(verdict.Findings)
	if options.Published {
		for _, g := range page.groups {
			g.ToDo = ""
		}
	}
	return page.within(options)
}

// layout is a report's parts, in order.
type layout struct {
	heading string
	opening []string
	groups  []*group
	closing []string
	// total counts the report's findings, and shown those that the heading holds.
	total, shown int
}

// within writes the parts that fit.
func (l layout) within(options MarkdownOptions) string {
	body, _ := markdownFindings(l.groups, options.All, math.MaxInt)
	if whole := l.heading + strings.Join(l.opening, "") + body + strings.Join(l.closing, ""); options.MaxBytes == 0 || len(whole) <= options.MaxBytes {
		return whole
	}
	notice := func(shown int) string {
		if shown < l.total {
			return strings.TrimRight(fmt.Sprintf("\nShowing %d of %d findings, worst first. %s", shown, l.total, options.Overflow), " ") + "\n"
		}
		return strings.TrimRight("\nThis report was shortened. "+options.Overflow, " ") + "\n"
	}
	room := options.MaxBytes - len(l.heading) - max(len(notice(l.total-1)), len(notice(l.total)))
	if room < 0 {
		if len(l.heading) > options.MaxBytes {
			return ""
		}
		return l.heading
	}
	// No other part may crowd out the findings.
	fit := func(parts []string) (kept string) {
		for _, part := range parts {
			if len(part) <= room/4 {
				kept, room = kept+part, room-len(part)
			}
		}
		return kept
	}
	opening, closing := fit(l.opening), fit(l.closing)
	body, shown := markdownFindings(l.groups, options.All, room)
	return l.heading + opening + body + notice(l.shown+shown) + closing
}

func markdownHeading(verdict policy.Verdict) string {
	if verdict.Release != nil {
		return "### " + verdict.Release.Decision.Markdown() + "\n\n" + text.Markdown(Headline(verdict)) + "\n"
	}
	return "### " + text.Markdown(Headline(verdict)) + "\n"
}

// paragraph is a sentence as a paragraph, or nothing for none.
func paragraph(sentence text.Rich) string {
	if sentence == "" {
		return ""
	}
	return "\n" + sentence.Markdown() + "\n"
}

func markdownOpening(verdict policy.Verdict) string {
	if verdict.Release != nil {
		return paragraph(verdict.Title) + markdownList("", releaseFacts(verdict.Release))
	}
	return paragraph(verdict.Title)
}

func markdownClosing(verdict policy.Verdict) []string {
	return []string{
		markdownList("\n**Warnings**\n", verdict.Warnings), markdownLines("\n**Not checked**\n", notCheckedInMarkdown(verdict)),
		markdownOffers(offers(verdict), ""), paragraph(verdict.Conclusion),
	}
}

// markdownOffers folds the offers. elsewhere ends one that has no config of its own.
func markdownOffers(offered []offer, elsewhere string) string {
	parts := make([]string, len(offered))
	for i, one := range offered {
		if parts[i] = one.Lead.Markdown() + " " + elsewhere + "\n"; one.Config != "" {
			parts[i] = one.Lead.Markdown() + "\n\n" + text.Fenced("yaml", one.Config)
		}
	}
	return Fold("To accept these changes", strings.Join(parts, "\n"))
}

func markdownList(heading string, sentences []text.Rich) string {
	return markdownLines(heading, lists.Map(sentences, text.Rich.Markdown))
}

func markdownLines(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + "\n" + Bullets(lines, math.MaxInt)
}

func notCheckedInMarkdown(verdict policy.Verdict) []string {
	return lists.Map(phrase.Gaps(verdict.Gaps), text.Rich.Markdown)
}

// inMarkdown is the item's headline, and then each of its details. That of a scan ends in its file and line.
func (it *item) inMarkdown(all bool) []string {
	worded := it.worded(all)

	headline := worded.Headline.Markdown()
	if position := phrase.Position(it.Lead()); position != "" && it.Lead().Rule.Is(finding.AboutManifests) {
		headline += " (" + text.Code(position) + ")"
	}
	return append([]string{headline}, lists.Map(worded.Details, text.Rich.Markdown)...)
}

const openDetails, closeDetails = "\n<details><summary>", "\n</details>\n"

// Fold is Markdown behind a summary, or nothing for no Markdown. The summary is HTML, so it must hold no text of a user's.
func Fold(summary, markdown string) string {
	if markdown == "" {
		return ""
	}
	return openDetails + summary + "</summary>\n\n" + markdown + closeDetails
}

// markdownFindings writes whole items, worst first, until room runs out. It counts the findings that it wrote.
func markdownFindings(groups []*group, all bool, room int) (body string, shown int) {
	var out strings.Builder
	fold := ""
	closing := func() string {
		if fold == "" {
			return ""
		}
		return closeDetails
	}
	for _, g := range groups {
		lead := markdownGroupLead(g)
		if g.fold != fold {
			lead = closing() + openDetails + g.fold + "</summary>\n" + lead
		}
		for _, it := range g.items {
			piece := lead + "- " + strings.Join(it.inMarkdown(all), "\n  - ") + "\n"
			if len(piece)+len(closeDetails) > room-out.Len() {
				return out.String() + closing(), shown
			}
			out.WriteString(piece)
			lead, fold, shown = "", g.fold, shown+len(it.Findings)
		}
	}
	return out.String() + closing(), shown
}

func markdownGroupLead(g *group) string {
	title := fmt.Sprintf("%s (%s)", g.Title, text.Code(string(g.rule)))
	switch {
	case g.level == levelSafe:
		return "\n" + title + "\n\n"
	case g.level == levelWaived, g.explained:
		return "\n#### " + g.label + ": " + title + "\n\n"
	}
	return "\n#### " + g.label + ": " + title + "\n\n" + g.Sentences().Markdown() + "\n\n"
}
