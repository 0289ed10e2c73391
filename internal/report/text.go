package report

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// The ANSI attributes.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

var levelColors = map[level]string{levelBreaking: red, levelRisky: yellow, levelWaived: cyan, levelSafe: green}

type textWriter struct {
	strings.Builder
	Options
}

// line writes one inert line, in a colour unless that is "".
func (w *textWriter) line(color, format string, args ...any) {
	line := text.Line(fmt.Sprintf(format, args...))
	if w.Color && color != "" {
		line = "\x1b[" + color + "m" + line + "\x1b[0m"
	}
	w.WriteString(line + "\n")
}

func (w *textWriter) list(color, heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	w.WriteString("\n")
	w.line(color, "%s", heading)
	for _, line := range lines {
		w.line("", "  - %s", line)
	}
}

func plainText(verdict policy.Verdict, options Options) string {
	w := &textWriter{Options: options}
	w.opening(verdict)
	var folded []string
	for _, g := range outline(verdict.Findings) {
		if g.level == levelSafe && !options.All && verdict.Impact == nil {
			folded = append(folded, fmt.Sprintf("%s: %d", g.Title, len(g.items)))
		} else {
			w.group(g)
		}
	}
	w.list(green, "SAFE (--all lists them)", folded)
	w.list(yellow, "Warnings", text.Strings(verdict.Warnings))
	w.list(bold, "Not checked", notChecked(verdict))
	for _, offer := range offers(verdict) {
		w.WriteString("\n")
		if isLong(offer.Config) && !options.All {
			w.line(bold, "%s The waivers to paste name so many places that only --all prints them.", inPlaceOfWaivers(verdict))
			continue
		}
		w.line(bold, "%s", offer.Lead)
		w.WriteString("\n" + text.Lines(strings.TrimRight(offer.Config, "\n")) + "\n")
	}
	if verdict.Conclusion != "" {
		w.WriteString("\n")
		w.line(bold, "%s", verdict.Conclusion)
	}
	return w.String()
}

func (w *textWriter) opening(verdict policy.Verdict) {
	color := levelColors[toneOf(verdict)]
	if verdict.Release != nil {
		w.line(color, "%s", verdict.Release.Decision)
		color = bold
	}
	w.line(color, "%s", Headline(verdict))
	if verdict.Release != nil {
		for _, fact := range releaseFacts(verdict.Release) {
			w.line("", "%s", fact)
		}
	}
	if verdict.Title != "" {
		w.line(faint, "%s", verdict.Title)
	}
}

func (w *textWriter) group(g *group) {
	w.WriteString("\n")
	w.line(levelColors[g.level], "%s  %s (%s)", strings.ToUpper(g.label), g.Title, g.rule)
	for _, it := range g.items {
		worded := it.worded(w.All)
		headline := worded.Headline.String()
		shade := faint
		switch at := phrase.Position(it.Lead()); {
		case it.Lead().IsHit():
			shade = ""
		case at != "" && len(it.Findings) == 1:
			headline += "  [" + at + "]"
		case at != "":
			headline += "  [first at " + at + "]"
		}
		w.line("", "  - %s", headline)
		for _, detail := range worded.Details {
			w.line(shade, "      %s", detail)
		}
	}
	if g.level == levelBreaking || g.level == levelRisky {
		w.line(faint, "  Effect: %s", g.Effect)
		if g.ToDo != "" {
			w.line(faint, "  To do:  %s", g.ToDo)
		}
	}
}
