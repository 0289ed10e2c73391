package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Announcements lists what the maintainers wrote of the breaks in a plan's range, which may span several releases.
func (w *Workspace) Announcements(ctx context.Context, p *plan.Plan) ([]changelog.Announcement, error) {
	uncommitted, err := w.uncommittedByTool(ctx)
	if err != nil {
		return nil, err
	}
	notes, err := w.notesOf(ctx, p, uncommitted, WarnOfUntagged)
	if err != nil {
		return nil, err
	}
	sections, err := w.sectionsOf(ctx, p)
	return notes.Announcements(sections, p.Verdict.Findings), err
}

// sectionsOf gives the changelog's sections for a range, oldest first. Today's
// file comes before the one at the range's end, since many are written after the tag.
func (w *Workspace) sectionsOf(ctx context.Context, p *plan.Plan) ([]string, error) {
	today, err := w.Changelog(ctx)
	if err != nil {
		return nil, err
	}
	atEnd, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return nil, err
	}
	atStart, err := parse(ctx, p.Start, w.cfg.Changelog.Path())
	if err != nil {
		return nil, err
	}
	from, startsAtRelease := versioning.ParseTag(p.Start.Name)
	isAfterStart := func(section edit.Section) bool {
		if startsAtRelease {
			return section.Version.GreaterThan(from.Version)
		}
		earlier, wasThere := atStart.Section(section.Version)
		return !wasThere || earlier.Unreleased
	}
	var released []edit.Section
	for _, section := range slices.Concat(today.Sections(), atEnd.Sections()) {
		if section.Version == nil || p.Version.Exists() && section.Version.GreaterThan(p.Version.Version) ||
			slices.ContainsFunc(released, func(other edit.Section) bool { return other.Version.Equal(section.Version) }) {
			continue
		}
		if isAfterStart(section) {
			released = append(released, section)
		}
	}
	slices.SortFunc(released, func(a, b edit.Section) int { return a.Version.Compare(b.Version) })
	var bodies []string
	for _, section := range released {
		bodies = append(bodies, section.Body)
	}
	if pending, has := atEnd.Section(nil); has && !slices.ContainsFunc(released, func(section edit.Section) bool { return section.Version.Equal(p.Version.Version) }) {
		bodies = append(bodies, pending.Body)
	}
	return bodies, nil
}
