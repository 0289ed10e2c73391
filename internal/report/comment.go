package report

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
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

// Comment renders a verdict as a pull request's comment. The headline and the worst causes come first and fit on
// one screen. Everything else is in folds, which are collapsed <details> sections. more has the Markdown that the
// caller wants added. If the comment would exceed options.MaxBytes, which must be set, whole findings are left
// out, the least harmful first.
func Comment(verdict policy.Verdict, more Additions, options MarkdownOptions) string {
	// No part but the list of findings may take more than this share of the comment.
	partBytes := options.MaxBytes / 8

	groups := outline(verdict.Findings)
	screen, onScreen := takeScreen(groups, partBytes)
	foldAll(groups)

	warnings := inMarkdown(verdict.Warnings)
	gaps := inMarkdown(phrase.Gaps(verdict.Gaps))
	page := layout{
		heading: markdownHeading(verdict) + more.Notices + screen,
		opening: []string{
			markdownOpening(verdict) + more.Sentence,
			more.Shown,
			Listed("Warnings", warnings, partBytes),
			paragraph(verdict.Conclusion),
		},
		groups: groups,
		closing: []string{
			markdownOffers(offersInComment(verdict, options), options.Overflow),
			more.Folds,
			Fold(fmt.Sprintf("Not checked (%d)", len(gaps)), Bullets(gaps, partBytes)),
		},
		total:     len(verdict.Findings),
		inHeading: onScreen,
	}

	// A blank line between two folds would only take up the screen.
	return strings.ReplaceAll(page.within(options), closeDetails+openDetails, closeDetails+strings.TrimPrefix(openDetails, "\n"))
}

// offersInComment returns the config snippets that a pull request's comment suggests for accepting its breaks,
// such as a planned release or waivers. If the waivers would be too long for a comment, a sentence replaces them,
// unless options.All is set.
func offersInComment(verdict policy.Verdict, options MarkdownOptions) []offer {
	offered := offers(verdict)
	if !options.All && hasTooManyWaivers(verdict) {
		// The waivers are the last offer.
		offered[len(offered)-1] = offer{Lead: inPlaceOfWaivers(verdict) + " The waivers to paste are left out here."}
	}
	return offered
}

// hasTooManyWaivers reports whether the suggested waivers are too long to include in a pull request's comment. They are
// if they take very many lines, or if there are more than a few breaking causes. The second limit does not apply to
// defects or to hits in a user's files, where a waiver is the only way to pass.
func hasTooManyWaivers(verdict policy.Verdict) bool {
	switch {
	case verdict.SuggestedWaivers == "":
		return false
	case verdict.Impact != nil, len(verdict.OpenDefects()) > 0:
		return isLong(verdict.SuggestedWaivers)
	}
	return verdict.Causes.Breaking > waiversInComment || isLong(verdict.SuggestedWaivers)
}

// foldAll assigns each group of a pull request's comment to a fold, a collapsed section, by setting the fold's summary
// line. The breaking and risky causes that did not fit at the top of the comment share one fold, such as
// "3 more breaking changes", and the waived ones share another. Safe groups already have theirs.
func foldAll(groups []*group) {
	counts := map[level]int{}
	for _, g := range groups {
		counts[g.level] += len(g.items)
	}

	var more []string
	if counts[levelBreaking] > 0 {
		more = append(more, text.Count(counts[levelBreaking], "more breaking change"))
	}
	if counts[levelRisky] > 0 {
		more = append(more, text.Count(counts[levelRisky], "more risky change"))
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
