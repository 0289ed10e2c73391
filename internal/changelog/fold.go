package changelog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

const versionOrHash = `\bv?\d+(?:\.\d+)+[\w.+-]*\b|\bv\d+\b|\b[0-9a-f]{7,40}\b`

var (
	// step is where an update's title gives its versions. It captures the old one, if that is given.
	step = regexp.MustCompile("(?:\\bfrom `?(\\S+?)`? to|\\(?`?(" + versionOrHash + ")`? (?:→|->)|\\bto) `?(?:" + versionOrHash + "|\\d+\\b)`?\\)?")
	// incidental is what may differ between the titles of one dependency's updates.
	incidental = regexp.MustCompile(`(?i)^(bump|update|upgrade)\w* |\b(module|dependency|digest)\b|[\[(](security|major)[\])]|` + versionOrHash + `|[^\pL\d]`)
	bumpTitle  = regexp.MustCompile(`(?i)^(?:bump|update|upgrade) (?:module |dependency )?(\S+)(?: digest| action)?(?: from \S+)? to (\S+?)\.?( in \S+)?$`)
)

// foldedDependencies is how many updates of different dependencies make a run.
const foldedDependencies = 3

// Fold is FoldRepeats, and also makes one note of a run of updates.
func Fold(notes []note.Note) []note.Note { return byKind(foldDependencies(FoldRepeats(notes))) }

// FoldRepeats makes one note of those that say the same, and of the updates of one dependency.
// The notes are given oldest first, and come back in the order of their kinds.
func FoldRepeats(notes []note.Note) []note.Note {
	var folded []note.Note
	index := map[string]int{}
	for _, n := range notes {
		key := foldKey(n)
		if i, seen := index[key]; seen {
			folded[i] = absorb(folded[i], n)
		} else {
			index[key], folded = len(folded), append(folded, n)
		}
	}
	return byKind(folded)
}

func byKind(notes []note.Note) []note.Note {
	slices.SortStableFunc(notes, func(a, b note.Note) int { return a.Kind.Rank() - b.Kind.Rank() })
	return notes
}

func isUpdate(n note.Note) bool {
	byBot := slices.ContainsFunc(n.Authors, IsBot)
	switch n.Kind {
	case note.Dependency:
		return n.Source.IsPlain()
	case note.Other, note.Security:
		return n.Source.IsPlain() && (byBot || note.IsUpdate(n.Text) && step.MatchString(n.Text))
	}
	return false
}

func foldKey(n note.Note) string {
	if isUpdate(n) {
		return "update " + strings.ToLower(incidental.ReplaceAllString(step.ReplaceAllString(n.Unscoped().Text, ""), ""))
	}
	// A new resource and a new data source often have one name, which is all the text of either note.
	return string(n.Kind) + " " + n.NewThing() + " " + strings.TrimSuffix(strings.Join(strings.Fields(n.Text), " "), ".")
}

// absorb adds a later note to an earlier one. Two updates read as one, from the first version to the last, and as a security fix if either is.
func absorb(earlier, later note.Note) note.Note {
	if isUpdate(earlier) && isUpdate(later) {
		first, last := step.FindStringSubmatch(earlier.Text), step.FindStringSubmatch(later.Text)
		earlier.Text, earlier.Scope = later.Text, later.Scope
		if first != nil && last != nil && first[1]+first[2] != "" && last[1]+last[2] != "" {
			earlier.Text = strings.Replace(later.Text, last[0], strings.Replace(last[0], last[1]+last[2], first[1]+first[2], 1), 1)
		}
		if later.Kind.Rank() < earlier.Kind.Rank() {
			earlier.Kind, earlier.Type = later.Kind, later.Type
		}
	}
	earlier.Numbers, earlier.Commits = lists.Union(earlier.Numbers, later.Numbers...), lists.Union(earlier.Commits, later.Commits...)
	earlier.Authors, earlier.Labels = lists.Union(earlier.Authors, later.Authors...), lists.Union(earlier.Labels, later.Labels...)
	earlier.Bump, earlier.Commit = BumpOf([]note.Note{earlier, later}), later.Commit
	slices.Sort(earlier.Numbers)
	return earlier
}

func foldDependencies(notes []note.Note) []note.Note {
	var rest []note.Note
	var run note.Note
	var updates []string
	for _, n := range notes {
		match := bumpTitle.FindStringSubmatch(n.Text)
		if match == nil || !isUpdate(n) || n.Kind == note.Security {
			rest = append(rest, n)
			continue
		}
		if updates = append(updates, text.Code(strings.Trim(match[1], "`"))+" to "+match[2]+match[3]); len(updates) == 1 {
			run = n
		}
		run = absorb(run, n)
	}
	if len(updates) < foldedDependencies {
		return notes
	}
	run.Text = fmt.Sprintf("Update %d dependencies: %s", len(updates), text.List(updates, "and"))
	return append(rest, run)
}
