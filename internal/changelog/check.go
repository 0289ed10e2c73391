package changelog

import (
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
	// Draft has them as the repository writes its notes. Check leaves it to the caller.
	Draft Draft

	// Uncompared says that no schemas were compared, so breaks were not looked for.
	Uncompared bool
}

// Passed reports whether every break is announced and every note is well formed.
func (r Result) Passed() bool { return len(r.Unnamed) == 0 && len(r.Problems) == 0 }

// Check finds the breaking changes that no note announces, and makes notes for them. problems are the faults that were
// found while reading the notes, which fail the check too.
func Check(findings []finding.Finding, notes []note.Note, problems []note.Problem) Result {
	breaks := entry.CheckBreaks(findings, notes)
	return Result{
		Breaking:       breaks.Count,
		BreakingCauses: breaks.Causes,
		Unnamed:        breaks.Unnamed,
		Problems:       problems,
		Missing:        breaks.Missing,
	}
}

// JSON is a Result as other programs read it.
type JSON struct {
	Breaking int            `json:"breaking"`
	Unnamed  []wire.Finding `json:"unnamed"`
	Problems []note.Problem `json:"problems"`
	// Draft and DraftPath are the first of the Drafts. Only fragments that hold one note each make more than one.
	Draft     string      `json:"draft"`
	DraftPath string      `json:"draftPath"`
	Drafts    []DraftPart `json:"drafts"`
}

// JSON converts the result to the struct that is encoded for other programs to read. Its findings have the same form as
// in a JSON report.
func (r Result) JSON() JSON {
	encoded := JSON{Breaking: r.Breaking, Unnamed: wire.Encode(r.Unnamed), Problems: r.Problems, Drafts: r.Draft.Parts}
	if len(r.Draft.Parts) > 0 {
		encoded.Draft = r.Draft.Parts[0].Text
		encoded.DraftPath = r.Draft.Parts[0].Path
	}
	return encoded
}
