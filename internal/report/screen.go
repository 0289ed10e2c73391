package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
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

// takeScreen writes the first causes of the breaking and risky groups, and takes those that it
// tells in full out of their groups. It returns the Markdown, and how many findings it took.
func takeScreen(groups []*group, maxBytes int) (markdown string, taken int) {
	hurting := lists.Filter(groups, func(g *group) bool { return g.level.hurts() })
	entries := lists.Map(hurting, func(g *group) *screenEntry { return &screenEntry{group: g} })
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

// fillScreen gives each rule one cause before any gets a second. In each round, the rules that must be seen go first.
func fillScreen(entries []*screenEntry, maxBytes int) {
	inTurn := slices.SortedStableFunc(slices.Values(entries), func(a, b *screenEntry) int {
		return finding.TrueFirst(a.mustBeSeen(), b.mustBeSeen())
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

// mustBeSeen reports whether the rule finds defects or harm to state, which a comment never folds away for lack of lines.
func (e *screenEntry) mustBeSeen() bool { return e.lead().IsDefect() || e.rule.Is(finding.HarmsState) }

// addIfItFits adds a cause to its rule's entry, under the rule's heading if it is the first, unless there is no room for that.
func (s *screen) addIfItFits(entry *screenEntry, it *item) {
	line, isWhole := it.onOneLine()

	var added []string
	if len(entry.lines) == 0 {
		heading := fmt.Sprintf("- **%s: %s** (%s). %s\n", entry.label, entry.Title, text.Code(string(entry.rule)), entry.Sentences().Markdown())
		added = append(added, heading)
	}
	added = append(added, "  - "+line+"\n")

	lines := len(added)
	if entry.mustBeSeen() {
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

// countOfRest is a line that counts the causes that are only in the fold, for a rule that must be seen. Others get none.
func (e *screenEntry) countOfRest() string {
	causesShown := len(e.lines) - 1
	rest := len(e.items) - causesShown
	if rest == 0 || !e.mustBeSeen() {
		return ""
	}
	return fmt.Sprintf("  - And %d more like these, in the fold below\n", rest)
}

// onOneLine is an item with its details or, if those are long, its headline alone. isWhole says that it has the details.
func (it *item) onOneLine() (line string, isWhole bool) {
	lines := it.inMarkdown(false)
	if whole := strings.Join(lines, ". "); len(whole) <= longestLine {
		return whole, true
	}
	return lines[0], false
}
