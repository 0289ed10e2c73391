package report

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// The ANSI attributes.
const (
	noColor = ""
	bold    = "1"
	faint   = "2"
	red     = "1;31"
	green   = "1;32"
	yellow  = "1;33"
	cyan    = "1;36"
)

var levelColors = map[level]string{levelBreaking: red, levelRisky: yellow, levelWaived: cyan, levelSafe: green}

// textWriter builds a report for a terminal or a log. Whatever its lines hold, none can act as an escape or a workflow command.
type textWriter struct {
	strings.Builder
	Options
}

// plainText is the report in the format "text".
func plainText(verdict policy.Verdict, options Options) string {
	w := &textWriter{Options: options}
	w.opening(verdict)

	// Safe changes are only counted, unless they are hits in a user's own files.
	countsSafe := !options.All && verdict.Impact == nil
	var safeCounts []string
	for _, g := range outline(verdict.Findings) {
		if g.level == levelSafe && countsSafe {
			safeCounts = append(safeCounts, g.count())
		} else {
			w.group(g)
		}
	}

	w.list(green, "SAFE (--all lists them)", safeCounts)
	w.list(green, fixedHeading(verdict), text.Strings(phrase.Fixes(verdict.Fixed)))
	w.list(yellow, "Warnings", text.Strings(verdict.Warnings))
	w.list(bold, "Not checked", notChecked(verdict))
	w.offers(verdict)
	if verdict.Conclusion != "" {
		w.WriteString("\n")
		w.line(bold, "%s", verdict.Conclusion)
	}
	return w.String()
}

// count returns the line that the text report prints in place of one rule's safe changes: the rule's title and the
// number of its causes. If all of them were proved safe, the line says so.
func (g *group) count() string {
	line := fmt.Sprintf("%s: %d", g.Title, len(g.items))
	if lists.All(g.items, func(it *item) bool { return it.Lead().Proof.Result == finding.ProvedSafe }) {
		line += ". " + phrase.RefusesNothingNew
	}
	return line
}

// line writes one line with its control characters made visible, in a colour if the options allow colours.
func (w *textWriter) line(color, format string, args ...any) {
	line := text.Line(fmt.Sprintf(format, args...))
	if w.Color && color != noColor {
		line = "\x1b[" + color + "m" + line + "\x1b[0m"
	}
	w.WriteString(line + "\n")
}

// list writes lines as bullets under a coloured heading, or nothing for no lines.
func (w *textWriter) list(color, heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	w.WriteString("\n")
	w.line(color, "%s", heading)
	for _, line := range lines {
		w.line(noColor, "  - %s", line)
	}
}

// opening writes the first lines of a report: the gate's decision if there is one, the headline, and what was compared.
func (w *textWriter) opening(verdict policy.Verdict) {
	tone := levelColors[toneOf(verdict)]
	if verdict.Release == nil {
		w.line(tone, "%s", Headline(verdict))
	} else {
		w.line(tone, "%s", verdict.Release.Decision)
		w.line(bold, "%s", headlineUnderDecision(verdict))
		for _, fact := range decisionFacts(verdict) {
			w.line(noColor, "%s", fact)
		}
	}

	if verdict.Title != "" {
		w.line(faint, "%s", verdict.Title)
	}
}

// group writes a rule's heading and its causes. A breaking or risky rule ends with its effect and what to do.
func (w *textWriter) group(g *group) {
	w.WriteString("\n")
	w.line(levelColors[g.level], "%s  %s (%s)", strings.ToUpper(g.label), g.Title, g.rule)
	for _, it := range g.items {
		w.item(it)
	}

	if !g.level.isBreakingOrRisky() {
		return
	}
	w.line(faint, "  Effect: %s", g.Effect)
	if g.ToDo != "" {
		w.line(faint, "  To do:  %s", g.ToDo)
	}
}

// item writes a cause's headline with its file and line, and its details under that.
func (w *textWriter) item(it *item) {
	worded := it.worded(w.All)
	position := phrase.Position(it.Lead())

	detailColor := faint
	switch {
	case it.Lead().IsHit():
		// The details are the places in the user's files, which matter most here and have positions of their own.
		detailColor = noColor
		w.line(noColor, "  - %s", worded.Headline)
	case position == "":
		w.line(noColor, "  - %s", worded.Headline)
	case len(it.Findings) == 1:
		w.line(noColor, "  - %s  [%s]", worded.Headline, position)
	default:
		w.line(noColor, "  - %s  [first at %s]", worded.Headline, position)
	}

	for _, detail := range worded.Details {
		w.line(detailColor, "      %s", detail)
	}
	for _, line := range worded.Counterexample.Lines() {
		w.line(noColor, "      %s", line)
	}
}

// offers writes the config snippets, such as waivers, that would accept the run's failures, each after its introduction.
// Very long waivers are printed only with --all.
func (w *textWriter) offers(verdict policy.Verdict) {
	for _, offer := range offers(verdict) {
		w.WriteString("\n")
		if isLong(offer.Config) && !w.All {
			w.line(bold, "%s The waivers to paste name so many places that only --all prints them.", inPlaceOfWaivers(verdict))
			continue
		}
		w.line(bold, "%s", offer.Lead)
		w.WriteString("\n" + text.Lines(strings.TrimRight(offer.Config, "\n")) + "\n")
	}
}
