package changelog

import (
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
)

// Result is the outcome of the changelog check.
type Result struct {
	// Breaking counts the breaking findings that need a note.
	Breaking int `json:"breaking"`
	// Unnamed lists those that no breaking-change note names.
	Unnamed  []diff.Finding `json:"unnamed"`
	Problems []note.Problem `json:"problems"`
	// Missing are the notes that would name them.
	Missing []note.Note `json:"-"`
	// Draft holds a release-note block for each missing note. It serves as a fragment, or in a pull request's body.
	Draft string `json:"draft"`
	// DraftPath is a name for that fragment.
	DraftPath string `json:"draftPath"`
	// ForChangie says that the repository's fragments are changie's, which the draft is not.
	ForChangie bool `json:"-"`
	// Uncompared says that no schemas were compared, so breaks were not looked for.
	Uncompared bool `json:"-"`
}

// Passed reports whether every break is announced and every note is well formed.
func (r Result) Passed() bool { return len(r.Unnamed) == 0 && len(r.Problems) == 0 }

// Check holds findings against notes, and drafts what is missing. number is the pull request's, or 0.
func Check(reader note.Reader, findings []diff.Finding, notes []note.Note, problems []note.Problem, number int) Result {
	result := Result{Problems: problems, ForChangie: reader.KeepsChangie()}
	changes := newChanges(findings)
	breaks := slices.DeleteFunc(changes.topics(), func(t topic) bool { return t.kind != note.Breaking })
	for _, t := range breaks {
		result.Breaking += len(t.findings)
	}
	unnamed := changes.untold(breaks, notes)
	for _, t := range unnamed {
		for _, f := range t.findings {
			result.Unnamed = append(result.Unnamed, *f)
		}
	}
	if len(unnamed) == 0 {
		return result
	}
	diff.Sort(result.Unnamed)
	// A draft may be cut short, so what concerns a whole resource comes before what concerns a field.
	slices.SortStableFunc(unnamed, func(a, b topic) int { return min(len(a.findings[0].Path), 1) - min(len(b.findings[0].Path), 1) })
	result.Missing = changes.entries(unnamed)
	result.Draft = Draft(result.Missing)
	result.DraftPath = path.Join(reader.FragmentDir(), DraftName(number)+".txt")
	return result
}
