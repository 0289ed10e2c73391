package report

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// waiversInComment is how many waivers are worth pasting. More would only list the causes once again.
const waiversInComment = 3

// Additions are what a comment says beside the verdict, in Markdown.
type Additions struct {
	// Notices follow the headline, and Sentence the one that says what was compared.
	Notices, Sentence string
	// Shown stands above the folds, and Folds after the report's own.
	Shown, Folds string
}

// Comment is the report as a pull request's comment: the verdict and its worst causes on one screen, and the rest in folds.
// Like Markdown, it stays valid whatever it is cut to.
func Comment(verdict policy.Verdict, more Additions, options MarkdownOptions) string {
	groups := outline(verdict.Findings)
	screen, shown := takeScreen(groups, options.MaxBytes/8)
	foldAll(groups)
	page := layout{heading: markdownHeading(verdict) + more.Notices + screen, groups: groups, shown: shown, total: len(verdict.Findings)}
	page.opening = []string{markdownOpening(verdict) + more.Sentence, more.Shown, Listed("Warnings", lists.Map(verdict.Warnings, text.Rich.Markdown), options.MaxBytes/8), paragraph(verdict.Conclusion)}
	offered := offers(verdict)
	if !options.All && hasTooManyWaivers(verdict) {
		offered[len(offered)-1] = offer{Lead: inPlaceOfWaivers(verdict) + " The waivers to paste are left out here."}
	}
	gaps := notCheckedInMarkdown(verdict)
	page.closing = []string{
		markdownOffers(offered, options.Overflow), more.Folds,
		Fold(fmt.Sprintf("Not checked (%d)", len(gaps)), Bullets(gaps, options.MaxBytes/8)),
	}
	// A blank line between two folds would only take up the screen.
	return strings.ReplaceAll(page.within(options), closeDetails+openDetails, closeDetails+openDetails[1:])
}

// hasTooManyWaivers reports whether the suggested waivers would take more of a comment than they are worth.
// Those for defects and for a user's uncertain hits are the only way past them, so a few of those always stay.
func hasTooManyWaivers(verdict policy.Verdict) bool {
	switch {
	case verdict.SuggestedWaivers == "":
		return false
	case verdict.Impact != nil, len(verdict.OpenDefects()) > 0:
		return isLong(verdict.SuggestedWaivers)
	}
	return verdict.Causes.Breaking > waiversInComment || isLong(verdict.SuggestedWaivers)
}

// foldAll puts what is left of the breaking and risky causes in one fold, and the waived ones in another.
func foldAll(groups []*group) {
	counts := map[level]int{}
	for _, g := range groups {
		counts[g.level] += len(g.items)
	}
	var more []string
	for _, at := range []level{levelBreaking, levelRisky} {
		if counts[at] > 0 {
			more = append(more, text.Count(counts[at], "more "+strings.ToLower(string(at))+" change"))
		}
	}
	for _, g := range groups {
		switch g.level {
		case levelBreaking, levelRisky:
			g.fold = text.List(more, "and")
		case levelWaived:
			g.fold = text.Count(counts[levelWaived], "waived change")
		}
	}
}

// Listed is lines of Markdown under a heading. All but the first few are folded.
func Listed(heading string, lines []string, maxBytes int) string {
	const shown = 3
	switch {
	case len(lines) == 0:
		return ""
	case len(lines) <= shown+1:
		return "\n**" + heading + "**\n" + Bullets(lines, maxBytes)
	}
	return Listed(heading, lines[:shown], maxBytes/2) + Fold(fmt.Sprintf("%d more", len(lines)-shown), Bullets(lines[shown:], maxBytes/2))
}

// Bullets lists the lines of Markdown that fit, and counts the rest.
func Bullets(lines []string, maxBytes int) string {
	const rest = "- And %d more.\n"
	var list strings.Builder
	left := 0
	for _, line := range lines {
		// One long line must not hide those after it.
		if item := "- " + line + "\n"; list.Len()+len(item)+2*len(rest) <= maxBytes {
			list.WriteString(item)
		} else {
			left++
		}
	}
	if left > 0 {
		fmt.Fprintf(&list, rest, left)
	}
	return list.String()
}
