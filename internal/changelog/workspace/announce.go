package workspace

import (
	"context"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Announcements lists what the maintainers wrote about breaking changes in a plan's range, both in the changelog and in
// notes. The range may span several releases. The upgrade guide quotes them.
func (w *Workspace) Announcements(ctx context.Context, p *plan.Plan) ([]changelog.Announcement, error) {
	notes, err := w.notesOfPlan(ctx, p, WarnOfUntagged)
	if err != nil {
		return nil, err
	}
	sections, err := w.sectionsInRange(ctx, p)
	return notes.Announcements(sections, p.Verdict.Findings), err
}

// sectionsInRange returns the text of the changelog's sections for the releases in a plan's range, oldest first. The
// Unreleased section comes last, unless the plan's version has a section of its own.
//
// The changelog in the working tree is preferred to the one at the end of the range, since many sections are written
// after their tag.
func (w *Workspace) sectionsInRange(ctx context.Context, p *plan.Plan) ([]string, error) {
	today, err := w.changelogOnDisk(ctx)
	if err != nil {
		return nil, err
	}
	atEnd, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return nil, err
	}
	atStart, err := w.changelogAtStart(ctx, p)
	if err != nil {
		return nil, err
	}

	var released []edit.Section
	for _, section := range slices.Concat(today.Sections(), atEnd.Sections()) {
		if section.Version != nil && !hasVersion(released, section.Version) && isInRange(p, section.Version, atStart) {
			released = append(released, section)
		}
	}
	slices.SortFunc(released, func(a, b edit.Section) int { return a.Version.Compare(b.Version) })

	bodies := lists.Map(released, func(section edit.Section) string { return section.Body })
	if unreleased, ok := atEnd.Section(nil); ok && !hasVersion(released, p.Version.Version) {
		bodies = append(bodies, unreleased.Body)
	}
	return bodies, nil
}

// hasVersion reports whether any of the changelog's sections is for the given version. Each of them must have a
// version.
func hasVersion(sections []edit.Section, version *semver.Version) bool {
	return slices.ContainsFunc(sections, func(section edit.Section) bool { return section.Version.Equal(version) })
}

// isInRange reports whether a version was released within a plan's range. When the range starts at a commit that is
// not a version tag, that is any version which the changelog at that commit did not show as released yet.
func isInRange(p *plan.Plan, version *semver.Version, changelogAtStart *edit.File) bool {
	if p.Version.Exists() && version.GreaterThan(p.Version.Version) {
		return false
	}
	if start, ok := versioning.ParseTag(p.Start.Name); ok {
		return version.GreaterThan(start.Version)
	}
	section, wasThere := changelogAtStart.Section(version)
	return !wasThere || section.Unreleased
}
