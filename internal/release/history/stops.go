package history

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// StopsOf lists the stops between the start of a plan and its end, and names the releases there whose schemas could not be read.
func StopsOf(ctx context.Context, p *plan.Plan, end versioning.Release) (stops []Stop, unread []string, err error) {
	between, err := p.Between(ctx)
	if err != nil {
		return nil, nil, err
	}
	options, repo := p.Options(), p.Repo()
	options.Probe, options.AllowAbsent = probe.Never, true
	if options.Past, err = plan.ReadToday(ctx, tree.At(repo, end.Commit, end.Name), options); err != nil {
		return nil, nil, err
	}
	tags := newTagComparer(repo, options)
	defer tags.Close()
	last := newStep(versioning.Release{Tag: versioning.Tag{Name: p.Start.Name}, Commit: p.Start.Commit}, nil)
	for _, release := range append(between, end) {
		s, comparison := tags.compare(ctx, release, last)
		if len(comparison.Skipped) > 0 {
			unread = append(unread, release.Name)
			continue
		}
		stops, last = append(stops, s.stops...), s
	}
	return stops, unread, ctx.Err()
}
