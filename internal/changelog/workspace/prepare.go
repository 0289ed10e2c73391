package workspace

import (
	"cmp"
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// Refused reports whether the release gate refuses the release.
func (p Preparation) Refused() bool { return !p.Plan.Verdict.Release.Passed }

// Prepare runs the gate for the next release and, if it passes, works out the edits to the changelog, to the files that
// hold the project's version, and to its tables of Kubernetes versions. It changes no file. The result has no Writing if
// the gate refuses, or if there is nothing to release and the user named no version. withEdits makes the gate read the
// schemas in the working tree, and not those of HEAD.
func (w *Workspace) Prepare(ctx context.Context, withEdits bool) (Preparation, error) {
	p, err := w.planNextRelease(ctx, withEdits)
	if err != nil {
		return Preparation{}, err
	}
	prepared := Preparation{Plan: p}
	if prepared.Refused() {
		return prepared, nil
	}

	// Notes can raise the version to one at which a waiver expires, so the gate is checked again.
	// They can never make a refused release pass.
	prepared.Notes, err = w.notesOfPlan(ctx, p, ExpectUntagged)
	if err != nil || prepared.Refused() {
		return prepared, err
	}

	old, err := w.changelogOnDisk(ctx)
	if err != nil {
		return prepared, err
	}
	prepared.Notes.Supersedes = supersededVersion(p, old.Sections())
	section, _ := old.Section(cmp.Or(prepared.Notes.Supersedes, p.Version).Version)
	hasNothingToRelease := prepared.Notes.isEmpty() && section.Body == ""
	if hasNothingToRelease && !p.HasFixedVersion() {
		return prepared, nil
	}

	prepared.Writing, err = w.Writing(ctx, prepared.Notes)
	if err != nil {
		return prepared, err
	}
	w.Warnings = append(w.Warnings, prepared.Writing.Warnings...)
	if err := w.setVersions(ctx, prepared.Writing, p, old.Sections()); err != nil {
		return prepared, err
	}
	return prepared, w.refreshSupportTables(ctx, prepared.Writing, p)
}

// planNextRelease makes the gate's plan for the release that follows the last tag, even if that tag is on HEAD.
// It fails if the request names a version that cannot be released.
func (w *Workspace) planNextRelease(ctx context.Context, withEdits bool) (*plan.Plan, error) {
	if w.wantsUnreleased() {
		return nil, fmt.Errorf("a release needs a version such as v1.2.3, not %q", w.Version)
	}

	question := w.GateQuestion()
	question.Upcoming = true
	question.Uncommitted = withEdits
	p, err := plan.ForGateWithOptionalSchemas(ctx, question)
	if err != nil {
		return nil, err
	}

	if taken := p.Previous.Releases.Find(w.version); taken.Exists() {
		return nil, fmt.Errorf("%s is tagged already", taken.Name)
	}
	return p, nil
}

// supersededVersion returns the version of a changelog section that was prepared for this release under another number,
// and never tagged: 1.3.0, say, when a later break has made the release 2.0.0. The caller renumbers that section, so
// that the changes are not listed twice. It returns the zero Tag unless there is exactly one untagged section.
func supersededVersion(p *plan.Plan, sections []edit.Section) versioning.Tag {
	untagged := lists.Filter(sections, func(section edit.Section) bool {
		isPrevious := section.AlsoNames(p.Previous.Number())
		return section.Version != nil && !isPrevious && isUpcoming(p, p.Version.With(section.Version))
	})
	if len(untagged) != 1 {
		return versioning.Tag{}
	}

	// The release's own section needs no new number, and a pre-release such as 2.0.0-rc.1 must not take that of 2.0.0.
	version := untagged[0].Version
	if version.Equal(p.Version.Version) || version.Equal(versioning.Core(p.Version.Version)) {
		return versioning.Tag{}
	}

	// A release branch for 1.5.x may have inherited the trunk's section for 1.6.0, which is not this release's.
	superseded := p.Version.With(version)
	if line := p.Previous.Line; line != nil && !line.Holds(superseded.Version) {
		return versioning.Tag{}
	}
	return superseded
}

// renumberSuperseded returns a copy of a changelog in which the section of a version that was prepared but never tagged
// (n.Supersedes) has this release's version in its heading and links. That is needed when, say, a later break turns a
// prepared 1.3.0 into 2.0.0. It returns the file itself if there is no such section.
func (n Notes) renumberSuperseded(file *edit.File) *edit.File {
	section, found := file.Section(n.Supersedes.Version)
	if !found || !n.Supersedes.Exists() {
		return file
	}

	renumbered := file.Clone()
	renumbered.ReplaceLines(section, n.Style.HeadLines(n.Supersedes, n.Release))
	renumbered.RewriteVersionLines(section, func(line string) string {
		return versionfile.ReplaceAll(line, n.Supersedes.Number(), n.Version)
	})
	return renumbered
}
