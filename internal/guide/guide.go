// Package guide writes the upgrade guide for a range of releases, and updates one that people have edited.
//
// A guide is made in four steps. Each finding becomes a change for every owner that it concerns, such as a resource.
// The changes are grouped into topics, and those into an outline. The outline is written as Markdown, with examples.
// Last, that text is merged into the file that an earlier run wrote.
package guide

import (
	"context"
	"errors"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Guide is all that there is to tell the users of one upgrade.
type Guide struct {
	// From and To name the two releases for readers. Both are empty where the names of two sources hold no versions.
	From, To string
	Verdict  policy.Verdict
	// Notes are what the maintainers themselves announced as breaking.
	Notes []changelog.Announcement
	// Stops are the releases that an upgrade cannot skip.
	Stops []history.Stop
	// Warnings are for whoever publishes the guide.
	Warnings []string
	// Replaces lets the guide take over a file that was written for another range.
	Replaces bool
	// AddsFrontMatter gives a file that has no front matter that of the Terraform registry.
	AddsFrontMatter bool

	span span
	// releases are the repository's, and nil for two sources.
	releases *versioning.Releases
	// endsAtHead says that no end of the range was named.
	endsAtHead bool
	// schemas holds both sides of each schema that may have changed, by its name. That of two sources is "".
	schemas map[string]schemaPair
	// comparedNothing says that the repository has no schema, so that the guide has only notes.
	comparedNothing bool
}

// schemaPair is one schema before and after the upgrade.
type schemaPair struct{ before, after *schema.Schema }

// OfSources compares two schemas that the user names on the command line, such as files or URLs, and returns the guide
// for upgrading from before to after.
func OfSources(
	ctx context.Context, reader *source.Reader, before, after string,
	comparer compare.Comparer, cfg config.Config, options policy.Options,
) (*Guide, error) {
	// The examples are made from the schemas themselves, so they are kept as they pass to the comparer.
	var pair schemaPair
	keepAndCompare := func(ctx context.Context, oldName, newName string, was, is *schema.Schema) (finding.Result, error) {
		pair = schemaPair{before: was, after: is}
		return comparer(ctx, oldName, newName, was, is)
	}
	result, err := compare.Sources(ctx, reader, before, after, keepAndCompare)
	if err != nil {
		return nil, err
	}

	g := &Guide{
		Verdict: policy.Judge(cfg, "", result, options),
		span:    spanOfSources(before, after, pair.before),
		schemas: map[string]schemaPair{"": pair},
	}

	// Only the versions are shown, since an address may hold a token, and a path is of no use to readers.
	from := history.VersionIn(before).Name
	to := history.VersionIn(after).Name
	if from != "" && to != "" && from != to {
		g.From = from
		g.To = to
	}
	g.warnOfOwnGaps()
	return g, g.addMigrations()
}

// addMigrations completes the findings which say that a CRD now stores its objects in another version. Each gets, in
// Change.Migration, the differences between the two versions, so that the guide can tell users what to edit in their
// objects.
func (g *Guide) addMigrations() error {
	for name, pair := range g.schemas {
		if err := diff.AddMigrations(g.Verdict.Findings, name, pair.before, pair.after); err != nil {
			return err
		}
	}
	return nil
}

// OfReleases returns the upgrade guide for a range of a repository's releases, as the workspace's request gives it. It
// gathers the schema changes, what the maintainers announced as breaking and, for CRDs, the releases that an upgrade
// cannot skip.
func OfReleases(ctx context.Context, w *workspace.Workspace) (*Guide, error) {
	schemas := map[string]schemaPair{}
	question := w.Question()
	question.Inspect = func(name string, before, after *schema.Schema) error {
		schemas[name] = schemaPair{before: before, after: after}
		return nil
	}
	p, err := plan.ForReport(ctx, question)
	if err != nil {
		return nil, err
	}
	if p.Start.Commit == "" {
		return nil, errors.New("there is no earlier release to upgrade from; name the start with --from")
	}
	notes, err := w.Announcements(ctx, p)
	if err != nil {
		return nil, err
	}

	g := &Guide{
		From:            p.Start.Name,
		To:              p.Version.Name,
		Verdict:         p.Report(""),
		Notes:           notes,
		Warnings:        text.Strings(p.Verdict.Warnings),
		span:            spanOfReleases(p),
		releases:        p.Previous.Releases,
		endsAtHead:      w.To == "",
		schemas:         schemas,
		comparedNothing: p.Comparison.IsEmpty(),
	}
	if !p.Version.Exists() {
		g.To = "the next release"
	}
	if g.comparedNothing {
		g.Warnings = append(g.Warnings, "No schema was compared. schemadiff init writes a config that can list one.")
	}
	g.warnOfOwnGaps()
	if !g.hasFormat(schema.CRD) {
		// Only CRDs have stored objects to migrate, and so releases that an upgrade cannot skip.
		return g, nil
	}
	if err := g.addMigrations(); err != nil {
		return nil, err
	}
	return g, g.findStops(ctx, p)
}

// warnOfOwnGaps adds a warning for each gap that is about the config, the checkout or the machine of whoever makes the
// guide. The guide leaves those out, since its readers can do nothing about them.
func (g *Guide) warnOfOwnGaps() {
	ownGaps := lists.Filter(g.Verdict.Gaps, phrase.IsPublishersGap)
	g.Warnings = append(g.Warnings, text.Strings(phrase.Gaps(ownGaps))...)
}

// hasFormat reports whether any of the compared schemas has a format.
func (g *Guide) hasFormat(format schema.Format) bool {
	for _, pair := range g.schemas {
		if pair.before.Format == format {
			return true
		}
	}
	return false
}

// findStops fills g.Stops with the releases in the range that an upgrade cannot skip, because users have to migrate
// their stored Kubernetes objects there before a later CRD drops the old version. A release whose CRDs cannot be read
// might be one too, so it becomes a gap in the guide and a warning for the maintainer.
func (g *Guide) findStops(ctx context.Context, p *plan.Plan) error {
	end := versioning.Release{Tag: versioning.Tag{Name: g.To}, Commit: p.Head}
	stops, unread, err := history.StopsOf(ctx, p, end)
	if err != nil {
		return err
	}
	g.Stops = stops

	if len(unread) > 0 {
		g.Verdict.Gaps = append(g.Verdict.Gaps, finding.StorageUnknown{Releases: unread})
		releases := text.Count(len(unread), "release")
		g.Warnings = append(g.Warnings, "The CRDs of "+releases+" in the range could not be read. schemadiff history says why.")
	}
	return nil
}
