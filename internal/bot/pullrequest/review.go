package pullrequest

import (
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// review is all that there is to say about a pull request.
type review struct {
	judgement
	failOn   policy.FailOn
	settings config.GitHub
	// configChanges has a line of Markdown for each edit by which the pull request changes how it is judged.
	configChanges []string
	notes         notesCheck
	acceptance    acceptance
	// unverified says that a fork's own code wrote the findings.
	unverified bool
}

// newReview puts the results of a run's steps together.
func (r *run) newReview(judged judgement, edits configEdits, notes notesCheck, current state) review {
	if notes.warning != "" {
		judged.verdict.Warnings = append(judged.verdict.Warnings, notes.warning)
	}
	return review{
		judgement:     judged,
		failOn:        r.FailOn,
		settings:      r.cfg.GitHub,
		configChanges: edits.lines,
		notes:         notes,
		acceptance:    r.acceptanceOf(judged, current),
		unverified:    r.postsReportOfFork(),
	}
}

// passed reports whether the pull request passes the run. It fails for findings that reach --fail-on and that nothing
// accepts, for a schema that was not compared, for a closed gate in a saved report, and for notes that it must have.
func (v review) passed() bool {
	verdict := v.verdict
	if v.acceptsFindings() {
		verdict.Findings = nil
	}
	gateClosed := verdict.Release != nil && !verdict.Release.Passed && v.failOn != policy.FailNever
	lacksNotes := v.lacksRequiredNotes() || v.notes.missingEntry != ""
	return !verdict.Fails(v.failOn) && !gateClosed && !lacksNotes
}

// acceptsFindings reports whether the accepting label or a planned release lets the findings pass.
// Both are for breaks that are meant, which a defect never is.
func (v review) acceptsFindings() bool {
	return (v.acceptance == accepted || v.planned) && !v.hasDefects()
}

// lacksRequiredNotes reports whether the changelog check has failed, in a repository that sets github.requireNotes.
func (v review) lacksRequiredNotes() bool { return v.settings.RequireNotes && v.notes.failed() }

// isQuiet reports whether there is nothing to tell: the run passes,
// without a finding, a warning, a change to the config or a fault in the notes.
func (v review) isQuiet() bool {
	hasContent := len(v.verdict.Findings) > 0 || len(v.verdict.Warnings) > 0 || len(v.configChanges) > 0
	return v.passed() && !hasContent && !v.notes.failed()
}
