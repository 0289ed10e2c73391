package workspace

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/plan"
)

// Preparation is the next release, as far as it gets.
type Preparation struct {
	Plan  *plan.Plan
	Notes Notes
	// Writing is nil when the gate refuses the release, or it would have no entry.
	Writing *Writing
}

// Refused reports whether the gate is closed.
func (p Preparation) Refused() bool { return !p.Plan.Verdict.Release.Passed }

// Prepare works out the next release's edits. withEdits has the gate read the schemas on disk, and not those of HEAD.
func (w *Workspace) Prepare(ctx context.Context, withEdits bool) (prepared Preparation, err error) {
	if w.wantsUnreleased() {
		return prepared, fmt.Errorf("a release needs a version such as v1.2.3, not %q", w.Version)
	}
	question := w.GateQuestion()
	question.Upcoming, question.Uncommitted = true, withEdits
	p, err := plan.Make(ctx, question)
	if err != nil {
		return prepared, err
	}
	if taken := p.Previous.Releases.Find(w.version); taken.Exists() {
		return prepared, fmt.Errorf("%s is tagged already", taken.Name)
	}
	// Notes can raise the version and so end a waiver, but they cannot open a gate.
	if prepared.Plan = p; prepared.Refused() {
		return prepared, nil
	}
	uncommitted, err := w.uncommittedByTool(ctx)
	if err != nil {
		return prepared, err
	}
	if prepared.Notes, err = w.notesOf(ctx, p, uncommitted); err != nil || prepared.Refused() {
		return prepared, err
	}
	old, err := w.Changelog(ctx)
	if err != nil {
		return prepared, err
	}
	if section, _ := old.Section(p.Version.Version); len(prepared.Notes.Notes)+prepared.Notes.ByHand == 0 && section.Body == "" && w.Version == "" {
		return prepared, nil
	}
	if prepared.Writing, err = w.Writing(ctx, prepared.Notes); err != nil {
		return prepared, err
	}
	return prepared, w.setVersions(ctx, prepared.Writing, p, old.Sections())
}
