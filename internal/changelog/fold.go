package changelog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/lists"
	"github.com/schemarelease/schemarelease/internal/text"
)

var (
	versionOrHash = regexp.MustCompile(`\bv?\d+(\.\d+)+[\w.+-]*|\bv\d+\b|\b[0-9a-f]{7,40}\b`)
	bumpTitle     = regexp.MustCompile(`(?i)^(?:bump|update|upgrade) (?:module |dependency )?(\S+)(?: digest| action)?(?: from (\S+))? to (\S+?)\.?( in \S+)?$`)
)

// foldedDependencies is how many updates of different dependencies make a run.
const foldedDependencies = 3

// Fold makes one note of those that say the same, and of runs of like updates. The
// notes are given oldest first, and come back in the order of their kinds.
func Fold(notes []note.Note) []note.Note {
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
	folded = foldDependencies(folded)
	slices.SortStableFunc(folded, func(a, b note.Note) int { return a.Kind.Rank() - b.Kind.Rank() })
	return folded
}

func isUpdate(n note.Note) bool {
	byBot := slices.ContainsFunc(n.Authors, func(login string) bool { return strings.HasSuffix(login, "bot]") || strings.HasSuffix(login, "-bot") })
	return n.Source.IsPlain() && (n.Kind == note.Dependency || n.Kind == note.Other && byBot)
}

func foldKey(n note.Note) string {
	key := strings.TrimSuffix(strings.Join(strings.Fields(n.Text), " "), ".")
	if match := bumpTitle.FindStringSubmatch(n.Text); match != nil && isUpdate(n) {
		key = "update " + match[1] + match[4]
	} else if isUpdate(n) {
		key = versionOrHash.ReplaceAllString(key, "")
	}
	return string(n.Kind) + " " + key
}

// absorb adds a later note to an earlier one. Two updates read as one, from the first version to the last.
func absorb(earlier, later note.Note) note.Note {
	if isUpdate(earlier) && isUpdate(later) {
		first, last := bumpTitle.FindStringSubmatch(earlier.Text), bumpTitle.FindStringSubmatch(later.Text)
		if earlier.Text = later.Text; first != nil && last != nil && first[2] != "" {
			earlier.Text = strings.Replace(later.Text, " from "+last[2]+" ", " from "+first[2]+" ", 1)
		}
	}
	earlier.Numbers, earlier.Commits = lists.Union(earlier.Numbers, later.Numbers...), lists.Union(earlier.Commits, later.Commits...)
	earlier.Authors, earlier.Labels = lists.Union(earlier.Authors, later.Authors...), lists.Union(earlier.Labels, later.Labels...)
	earlier.Bump = BumpOf([]note.Note{earlier, later})
	slices.Sort(earlier.Numbers)
	return earlier
}

func foldDependencies(notes []note.Note) []note.Note {
	var rest []note.Note
	var run note.Note
	var updates []string
	for _, n := range notes {
		match := bumpTitle.FindStringSubmatch(n.Text)
		if match == nil || !isUpdate(n) {
			rest = append(rest, n)
			continue
		}
		if updates = append(updates, text.Code(strings.Trim(match[1], "`"))+" to "+match[3]+match[4]); len(updates) == 1 {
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
