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
	// Unnamed lists those that no breaking-change note names.
	Unnamed  []finding.Finding
	Problems []note.Problem
	// Missing are the notes that would name them.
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

// Check holds findings against notes, and drafts what is missing. number is the pull request's, or 0.
func Check(reader note.Reader, findings []finding.Finding, notes []note.Note, problems []note.Problem, number int) Result {
	result := Result{Problems: problems, ForChangie: reader.KeepsChangie()}
	breaks := entry.CheckBreaks(findings, notes)
	result.Breaking, result.Unnamed, result.Missing = breaks.Count, breaks.Unnamed, breaks.Missing
	if len(result.Unnamed) == 0 {
		return result
	}
	result.Draft = Draft(result.Missing)
	result.DraftPath = path.Join(reader.FragmentDir(), DraftName(number)+".txt")
	return result
}

// JSON is a result as programs read it.
type JSON struct {
	Breaking  int            `json:"breaking"`
	Unnamed   []wire.Finding `json:"unnamed"`
	Problems  []note.Problem `json:"problems"`
	Draft     string         `json:"draft"`
	DraftPath string         `json:"draftPath"`
}

// JSON gives the result its JSON form.
func (r Result) JSON() JSON {
	return JSON{Breaking: r.Breaking, Unnamed: wire.Encode(r.Unnamed), Problems: r.Problems, Draft: r.Draft, DraftPath: r.DraftPath}
}
