package phrase

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// editedText has a line for each side of a long text that was edited, such as a pattern.
func editedText(change finding.Change) []text.Rich {
	before, after := aroundTheEdit(text.SingleSpaced(change.Before), text.SingleSpaced(change.After))
	return append(labelled("Before: ", before), labelled("After:  ", after)...)
}

// aroundTheEdit shortens the old and the new version of a long text, such as a CEL rule, for a report. Long stretches
// that both share are replaced by " … ", so that the reader sees where they differ.
func aroundTheEdit(before, after string) (string, string) {
	const (
		// context is how many characters stay on each side of an edit.
		context = 40
		// A text without a counterpart, or a pair too long to compare quickly, only keeps its ends.
		endsKept    = 200
		longestPair = 6000
	)
	if before == "" || after == "" || len(before)+len(after) > longestPair {
		return withoutMiddle(before, endsKept), withoutMiddle(after, endsKept)
	}

	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // A deadline would let the same input give different bytes.
	runs := differ.DiffCleanupSemantic(differ.DiffMain(before, after, false))

	var was, is strings.Builder
	for _, run := range runs {
		switch run.Type {
		case diffmatchpatch.DiffEqual:
			shared := withoutMiddle(run.Text, context)
			was.WriteString(shared)
			is.WriteString(shared)
		case diffmatchpatch.DiffDelete:
			was.WriteString(run.Text)
		case diffmatchpatch.DiffInsert:
			is.WriteString(run.Text)
		}
	}
	return was.String(), is.String()
}

// withoutMiddle shortens a long string to its first and last keep characters, with " … " between them. A string of up to
// three times keep is returned whole, since cutting would save little.
func withoutMiddle(s string, keep int) string {
	runes := []rune(s)
	if len(runes) <= 3*keep {
		return s
	}
	return string(runes[:keep]) + " … " + string(runes[len(runes)-keep:])
}
