package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
)

// The screen is the part of a pull request's comment that stands above the folds. It lists the worst rules,
// each with its first causes on a line of their own.
const (
	// screenLines is the room for rules and their causes. Defects and harm to state come on top of that.
	screenLines = 8
	// causesPerRule is the most causes that one rule shows.
	causesPerRule = 5
	// longestLine is the most that a cause may take, in bytes.
	longestLine = 700
)

// screen is the room that is left while causes are chosen for it.
type screen struct {
	linesLeft, bytesLeft int
}

// screenEntry is one rule's part of the screen.
type screenEntry struct {
	*group
	// lines are the rule's heading and then its causes, in Markdown.
	lines []string
	// told are the causes that the lines tell in full, and that need not be listed again.
	told []*item
}

// takeScreen renders the "screen": the top of a pull request's comment, which shows the first few breaking and risky
// causes without the reader opening anything. Causes that it shows in full are removed from their groups, so that the
// collapsed sections below do not repeat them. It returns the Markdown, and the number of findings in the removed causes.
func takeScreen(groups []*group, maxBytes int) (markdown string, taken int) {
	harmful := lists.Filter(groups, func(g *group) bool { return g.level.isBreakingOrRisky() })
	entries := lists.Map(harmful, func(g *group) *screenEntry { return &screenEntry{group: g} })
	fillScreen(entries, maxBytes)

	for _, entry := range entries {
		if len(entry.lines) == 0 {
			continue
		}
		markdown += strings.Join(entry.lines, "") + entry.countOfRest()
		for _, it := range entry.told {
			taken += len(it.Findings)
		}
		entry.items = lists.Reject(entry.items, func(it *item) bool { return slices.Contains(entry.told, it) })
		entry.explained = true
	}

	if markdown == "" {
		return "", 0
	}
	return "\n" + markdown, taken
}

// fillScreen chooses the causes to show at the top of a pull request's comment, where lines and bytes are limited, and
// adds them to the entries, of which each rule has one. Every rule gets one cause before any gets a second, so that one
// noisy rule cannot hide the others. In each round, rules about defects or harm to state go first.
func fillScreen(entries []*screenEntry, maxBytes int) {
	inTurn := slices.SortedStableFunc(slices.Values(entries), func(a, b *screenEntry) int {
		return lists.TrueFirst(a.items[0].mustBeSeen(), b.items[0].mustBeSeen())
	})

	room := screen{linesLeft: screenLines, bytesLeft: maxBytes}
	for round := range causesPerRule {
		for _, entry := range inTurn {
			missedFirstRound := round > 0 && len(entry.lines) == 0
			if round < len(entry.items) && !missedFirstRound {
				room.addIfItFits(entry, entry.items[round])
			}
		}
	}
}

// mustBeSeen reports whether a cause is a defect or harms users' state. Such causes are shown at the top of a pull
// request's comment even when its limit on lines has been reached.
func (it *item) mustBeSeen() bool { return it.Lead().IsDefect() || it.Lead().HarmsState() }

// addIfItFits adds one cause to its rule's entry at the top of a pull request's comment, with the rule's heading if it is
// the first, and deducts the room that it takes. It does nothing if too few lines or bytes are left. Defects and harm to
// state (mustBeSeen) count only against the bytes. A cause that is shown with all its details is recorded in entry.told,
// so that it is not listed again below.
func (s *screen) addIfItFits(entry *screenEntry, it *item) {
	worded := it.worded(false)
	line, isWhole := it.onOneLine(worded)

	// A refused object that would crowd out other causes is left to the list below.
	fold := foldedUnderLine(worded.Counterexample)
	if !isWhole || len(fold) > s.bytesLeft/4 {
		isWhole = isWhole && fold == ""
		fold = ""
	}

	var added []string
	if len(entry.lines) == 0 {
		heading := fmt.Sprintf("- **%s: %s** (%s). %s\n", entry.label, entry.Title, text.Code(string(entry.rule)), entry.Sentences().Markdown())
		added = append(added, heading)
	}
	added = append(added, "  - "+line+"\n"+fold)

	lines := len(added)
	if it.mustBeSeen() {
		lines = 0
	}
	size := len(strings.Join(added, ""))
	if lines > s.linesLeft || size > s.bytesLeft || len(line) > longestLine {
		return
	}

	s.linesLeft -= lines
	s.bytesLeft -= size
	entry.lines = append(entry.lines, added...)
	if isWhole {
		entry.told = append(entry.told, it)
	}
}

// countOfRest returns the line "And 3 more like these, in the fold below" for a rule whose causes did not all fit
// at the top of a pull request's comment. It counts only defects and harm to state (mustBeSeen), since no
// reader may overlook those.
func (e *screenEntry) countOfRest() string {
	causesShown := len(e.lines) - 1 // The first line is the rule's heading.
	rest := lists.Count(e.items, (*item).mustBeSeen) - causesShown
	if rest <= 0 {
		return ""
	}
	return fmt.Sprintf("  - And %d more like these, in the fold below\n", rest)
}

// onOneLine returns a cause as one line of Markdown, for the top of a pull request's comment. The line has the headline
// and the details or, if that is too long, the headline alone. isWhole reports that the details are included.
func (it *item) onOneLine(worded phrase.Item) (line string, isWhole bool) {
	lines := it.inMarkdown(worded)
	if whole := strings.Join(lines, ". "); len(whole) <= longestLine {
		return whole, true
	}
	return lines[0], false
}

// foldedUnderLine returns a cause's refused object as a collapsed section of Markdown, indented to stand under the
// cause's line at the top of a pull request's comment. It returns "" if there is none.
func foldedUnderLine(counterexample phrase.Counterexample) string {
	const indent = "    "
	if len(counterexample) == 0 {
		return ""
	}
	return indent + "<details><summary>What is refused</summary>\n\n" +
		counterexample.Markdown(len(indent)) + "\n" +
		indent + "</details>\n"
}
