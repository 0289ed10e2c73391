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

// newReview gathers all that is reported about a pull request: the verdict, the pull request's edits to the config, the
// result of the changelog check, and whether a label accepts the breaking changes. current is the pull request as
// GitHub has it now.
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

// passed reports whether the pull request passes, which decides the exit status and the check run. It fails if it has
// findings as severe as --fail-on that no label or planned release accepts, if a schema could not be compared, if a
// saved report of "schemadiff check" says that the gate refused, or if it lacks release notes that the config requires.
func (v review) passed() bool {
	verdict := v.verdict
	if v.acceptsFindings() {
		verdict.Findings = nil
	}
	gateClosed := verdict.Release != nil && !verdict.Release.Passed && v.failOn != policy.FailNever
	lacksNotes := v.lacksRequiredNotes() || v.notes.missingEntry != ""
	return !verdict.Fails(v.failOn) && !gateClosed && !lacksNotes
}

// acceptsFindings reports whether the pull request's findings pass despite their severity, because a maintainer has
// added the config's github.acceptLabel or a planned release allows them. Both are for intended breaking changes, so
// neither applies while there is a defect.
func (v review) acceptsFindings() bool {
	return (v.acceptance == accepted || v.allowedByPlannedRelease) && !v.hasDefects()
}

// lacksRequiredNotes reports whether the changelog check has failed, in a repository that sets github.requireNotes.
func (v review) lacksRequiredNotes() bool { return v.settings.RequireNotes && v.notes.failed() }

// hasNothingToReport reports whether the pull request passes without any finding, warning, config change or problem in
// its release notes. With "comment: changes" in the config, such a pull request gets no comment.
func (v review) hasNothingToReport() bool {
	hasContent := len(v.verdict.Findings) > 0 || len(v.verdict.Warnings) > 0 || len(v.configChanges) > 0
	return v.passed() && !hasContent && !v.notes.failed()
}
