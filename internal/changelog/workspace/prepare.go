package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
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
	p, err := plan.ForGateWithOptionalSchemas(ctx, question)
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
	if prepared.Notes, err = w.notesOf(ctx, p, uncommitted, ExpectUntagged); err != nil || prepared.Refused() {
		return prepared, err
	}
	old, err := w.Changelog(ctx)
	if err != nil {
		return prepared, err
	}
	prepared.Notes.Supersedes = superseded(p, old.Sections())
	if section, _ := old.Section(cmp.Or(prepared.Notes.Supersedes, p.Version).Version); len(prepared.Notes.Notes)+prepared.Notes.ByHand == 0 && section.Body == "" && w.Version == "" {
		return prepared, nil
	}
	if prepared.Writing, err = w.Writing(ctx, prepared.Notes); err != nil {
		return prepared, err
	}
	w.Warnings = append(w.Warnings, prepared.Writing.Warnings...)
	return prepared, w.setVersions(ctx, prepared.Writing, p, old.Sections())
}

// superseded is the version of a section that was opened for this release under another number, or the zero Tag.
func superseded(p *plan.Plan, sections []edit.Section) versioning.Tag {
	sections = slices.DeleteFunc(sections, func(s edit.Section) bool { return s.Version == nil || !isUpcoming(p, p.Version.With(s.Version)) })
	// A pre-release leaves the section of its release to wait.
	if len(sections) != 1 || sections[0].Version.Equal(p.Version.Version) || sections[0].Version.Equal(versioning.Core(p.Version.Version)) {
		return versioning.Tag{}
	}
	opened := p.Version.With(sections[0].Version)
	// A release branch may have been cut with the trunk's next section open.
	if line := p.Previous.Line; line != nil && !line.Holds(opened.Version) {
		return versioning.Tag{}
	}
	return opened
}

// renumbered is a file in which the superseded section has the release's version.
func (n Notes) renumbered(file *edit.File) *edit.File {
	section, has := file.Section(n.Supersedes.Version)
	if !has || !n.Supersedes.Exists() {
		return file
	}
	file = file.Clone()
	file.RewriteFrame(section, func(line string) string { return versionfile.ReplaceAll(line, n.Supersedes.Number(), n.Version) })
	return file
}
