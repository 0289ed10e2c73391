package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/text"
)

// MarkdownOptions adjust a Markdown report.
type MarkdownOptions struct {
	// MaxBytes, unless it is 0, is the most that the report may take. The worst findings are kept.
	MaxBytes int
	// Overflow is a sentence of Markdown that says where the findings that were cut can be read.
	Overflow string
	// All lists every place of each change.
	All bool
	// Published is for the users of a release. It leaves out what is for maintainers before
	// they release: the bump that is needed, the warnings, and how to avoid each break.
	Published bool
	// Listed, unless nil, is the findings to list. The notes above the report tell of the others.
	Listed []diff.Finding
}

var markdownStyle = style{name: text.Code, prose: text.Prose}

// Markdown is the report as GitHub-flavoured Markdown. It stays valid whatever it is cut to.
func Markdown(verdict policy.Verdict, options MarkdownOptions) string {
	heading, opening, closing := markdownHeading(verdict), markdownOpening(verdict), markdownClosing(verdict)
	if options.Published {
		heading, closing = "### "+text.Markdown(tally(verdict))+".\n", nil
	}
	if options.Listed != nil && len(options.Listed) < len(verdict.Findings) {
		opening, verdict.Findings = opening+"\nWhat the notes above tell of is not listed again.\n", options.Listed
	}
	groups := outline(verdict.Findings)
	if options.Published {
		for _, g := range groups {
			g.rule.Advice = ""
		}
	}
	body, _ := markdownFindings(verdict, groups, options.All, math.MaxInt)
	if whole := heading + opening + body + strings.Join(closing, ""); options.MaxBytes == 0 || len(whole) <= options.MaxBytes {
		return whole
	}
	total := len(verdict.Findings)
	notice := func(shown int) string {
		if shown < total {
			return strings.TrimRight(fmt.Sprintf("\nShowing %d of %d findings, worst first. %s", shown, total, options.Overflow), " ") + "\n"
		}
		return strings.TrimRight("\nThis report was shortened. "+options.Overflow, " ") + "\n"
	}
	room := options.MaxBytes - len(heading) - max(len(notice(total-1)), len(notice(total)))
	if room < 0 {
		if len(heading) > options.MaxBytes {
			return ""
		}
		return heading
	}
	// No other part may crowd out the findings.
	fit := func(part string) string {
		if len(part) > room/4 {
			return ""
		}
		room -= len(part)
		return part
	}
	opening = fit(opening)
	for i, part := range closing {
		closing[i] = fit(part)
	}
	body, shown := markdownFindings(verdict, groups, options.All, room)
	return heading + opening + body + notice(shown) + strings.Join(closing, "")
}

func markdownHeading(verdict policy.Verdict) string {
	if verdict.Release != nil {
		return "### " + text.Prose(verdict.Release.Decision) + "\n\n" + text.Markdown(Headline(verdict)) + "\n"
	}
	return "### " + text.Markdown(Headline(verdict)) + "\n"
}

func markdownOpening(verdict policy.Verdict) string {
	opening := ""
	if verdict.Title != "" {
		opening = "\n" + text.Prose(verdict.Title) + "\n"
	}
	if verdict.Release != nil {
		opening += markdownList("", releaseFacts(verdict.Release))
	}
	return opening
}

func markdownClosing(verdict policy.Verdict) []string {
	closing := []string{markdownList("\n**Warnings**\n", verdict.Warnings), markdownList("\n**Not checked**\n", verdict.NotChecked)}
	accepting := ""
	for _, offer := range offers(verdict) {
		accepting += "\n" + text.Prose(offer.Lead) + "\n\n" + text.Fenced("yaml", offer.Config)
	}
	if accepting != "" {
		closing = append(closing, "\n<details><summary>To accept these changes</summary>\n"+accepting+closeDetails)
	}
	if verdict.Conclusion != "" {
		closing = append(closing, "\n"+text.Prose(verdict.Conclusion)+"\n")
	}
	return closing
}

func markdownList(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	list := heading + "\n"
	for _, line := range lines {
		list += "- " + text.Prose(line) + "\n"
	}
	return list
}

const closeDetails = "\n</details>\n"

// markdownFindings writes whole items, worst first, until room runs out. It counts the findings that it wrote.
func markdownFindings(verdict policy.Verdict, groups []*group, all bool, room int) (body string, shown int) {
	var out strings.Builder
	folded := false
	finish := func() (string, int) {
		if folded {
			out.WriteString(closeDetails)
		}
		return out.String(), shown
	}
	for _, g := range groups {
		lead := markdownGroupLead(g)
		if g.level == levelSafe && !folded {
			lead = "\n<details><summary>" + text.Count(verdict.Causes.Safe, "safe change") + "</summary>\n" + lead
		}
		for _, it := range g.items {
			headline, details := it.lines(markdownStyle, all)
			if first := it.Lead(); first.Rule.Is(diff.AboutManifests) && position(first) != "" {
				headline += " (" + text.Code(position(first)) + ")"
			}
			piece := lead + "- " + strings.Join(append([]string{headline}, details...), "\n  - ") + "\n"
			if len(piece)+len(closeDetails) > room-out.Len() {
				return finish()
			}
			out.WriteString(piece)
			lead, folded, shown = "", g.level == levelSafe, shown+len(it.Findings)
		}
	}
	return finish()
}

func markdownGroupLead(g *group) string {
	title := fmt.Sprintf("%s (%s)", g.rule.Title, text.Code(string(g.rule.ID)))
	switch g.level {
	case levelSafe:
		return "\n" + title + "\n\n"
	case levelWaived:
		return "\n#### Waived: " + title + "\n\n"
	}
	return "\n#### " + string(g.level) + ": " + title + "\n\n" + text.Prose(g.rule.Effect+" "+g.rule.Advice) + "\n\n"
}
