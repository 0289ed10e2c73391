package changelog

import (
	"path"

	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
)

// Result is the outcome of the changelog check.
type Result struct {
	// Breaking counts the breaking findings that need a note.
	Breaking int
	// BreakingCauses counts their causes, which is what the headline of a schema report counts too.
	BreakingCauses int
	// Unnamed lists those that no breaking-change note names.
	Unnamed []finding.Finding
	// Problems are the faults in the notes themselves, such as an unknown type.
	Problems []note.Problem

	// Missing are the notes that would name the unnamed findings.
	Missing []note.Note
	// Draft holds a release-note block for each missing note. It serves as a fragment, or in a pull request's body.
	Draft string
	// DraftPath is a name for that fragment.
	DraftPath string
	// ForChangie says that the repository's fragments are changie's, which the draft is not.
	ForChangie bool

	// Uncompared says that no schemas were compared, so breaks were not looked for.
	Uncompared bool
}

// Passed reports whether every break is announced and every note is well formed.
func (r Result) Passed() bool { return len(r.Unnamed) == 0 && len(r.Problems) == 0 }

// Check finds the breaking changes that no note announces, and drafts notes for them. problems are the faults that were
// found while reading the notes, which fail the check too. number is the pull request's, to name the draft after, or 0.
func Check(reader note.Reader, findings []finding.Finding, notes []note.Note, problems []note.Problem, number int) Result {
	breaks := entry.CheckBreaks(findings, notes)
	result := Result{
		Breaking:       breaks.Count,
		BreakingCauses: breaks.Causes,
		Unnamed:        breaks.Unnamed,
		Problems:       problems,
		Missing:        breaks.Missing,
		ForChangie:     reader.KeepsChangie(),
	}

	if len(breaks.Missing) > 0 {
		result.Draft = Draft(breaks.Missing)
		result.DraftPath = path.Join(reader.FragmentDir(), DraftName(number)+".txt")
	}
	return result
}

// JSON is a Result as other programs read it.
type JSON struct {
	Breaking  int            `json:"breaking"`
	Unnamed   []wire.Finding `json:"unnamed"`
	Problems  []note.Problem `json:"problems"`
	Draft     string         `json:"draft"`
	DraftPath string         `json:"draftPath"`
}

// JSON converts the result to the struct that is encoded for other programs to read. Its findings have the same form as
// in a JSON report.
func (r Result) JSON() JSON {
	return JSON{
		Breaking:  r.Breaking,
		Unnamed:   wire.Encode(r.Unnamed),
		Problems:  r.Problems,
		Draft:     r.Draft,
		DraftPath: r.DraftPath,
	}
}
