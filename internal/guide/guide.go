// Package guide writes the upgrade guide for a range of releases.
package guide

import (
	"context"
	"errors"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Guide is all that there is to tell the users of one upgrade.
type Guide struct {
	From, To string
	Verdict  policy.Verdict
	Notes    []changelog.Announcement
	Stops    []history.Stop
	// Warnings are for whoever publishes the guide.
	Warnings []string
	// Replaces lets the guide take over a file that was written for another range.
	Replaces bool

	span span
	// releases are the repository's, and nil for two sources. endsAtHead says that no end of the range was named.
	releases   *versioning.Releases
	endsAtHead bool
	// sides holds both sides of each schema that may have changed, by its name.
	sides        map[string][2]*schema.Schema
	isUncompared bool
}

func (g *Guide) inspect(name string, before, after *schema.Schema) error {
	g.sides[name] = [2]*schema.Schema{before, after}
	return nil
}

// OfSources is the guide for two SOURCE arguments.
func OfSources(ctx context.Context, reader *source.Reader, before, after string, comparer compare.Comparer, cfg config.Config, options policy.Options) (*Guide, error) {
	g := &Guide{sides: map[string][2]*schema.Schema{}}
	result, err := compare.Sources(ctx, reader, before, after, func(ctx context.Context, oldName, newName string, was, is *schema.Schema) (finding.Result, error) {
		_ = g.inspect("", was, is)
		return comparer(ctx, oldName, newName, was, is)
	})
	if err != nil {
		return nil, err
	}
	g.span = spanOfSources(before, after, g.sides[""][0])
	// An address may hold a token, and a path is of no use to readers.
	g.From, g.To, g.Verdict = history.VersionIn(before).Name, history.VersionIn(after).Name, policy.Judge(cfg, "", result, options)
	if g.From == "" || g.To == "" || g.From == g.To {
		g.From, g.To = "", ""
	}
	return g, nil
}

// OfReleases is the guide for a workspace's range.
func OfReleases(ctx context.Context, w *workspace.Workspace) (*Guide, error) {
	g, question := &Guide{sides: map[string][2]*schema.Schema{}}, w.Question()
	question.Inspect = g.inspect
	p, err := plan.ForReport(ctx, question)
	if err != nil {
		return nil, err
	}
	if p.Start.Commit == "" {
		return nil, errors.New("there is no earlier release to upgrade from; name the start with --from")
	}
	if g.Notes, err = w.Announcements(ctx, p); err != nil {
		return nil, err
	}
	g.From, g.To, g.Verdict, g.Warnings = p.Start.Name, p.Version.Name, p.Report(""), text.Strings(p.Verdict.Warnings)
	g.span, g.releases, g.endsAtHead = spanOfReleases(p), p.Previous.Releases, w.To == ""
	if !p.Version.Exists() {
		g.To = "the next release"
	}
	if g.isUncompared = p.Comparison.IsEmpty(); g.isUncompared {
		g.Warnings = append(g.Warnings, "No schema was compared. schemadiff init writes a config that can list one.")
	}
	if g.hasCRDs() {
		var unread []string
		g.Stops, unread, err = history.StopsOf(ctx, p, versioning.Release{Tag: versioning.Tag{Name: g.To}, Commit: p.Head})
		if len(unread) > 0 {
			g.Verdict.Gaps = append(g.Verdict.Gaps, finding.StorageUnknown{Releases: unread})
			g.Warnings = append(g.Warnings, "The CRDs of "+text.Count(len(unread), "release")+" in the range could not be read. schemadiff history says why.")
		}
	}
	return g, err
}

func (g *Guide) hasCRDs() bool {
	for _, sides := range g.sides {
		if sides[0].Format == schema.CRD {
			return true
		}
	}
	return false
}
