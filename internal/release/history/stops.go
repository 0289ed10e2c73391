package history

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// StopsOf finds the releases that users cannot skip when they upgrade from a plan's start to end, because stored objects
// of a CRD have to be migrated there. The upgrade guide lists them. It compares each release on the way with the one
// before it. Releases whose schemas could not be read are skipped, and named in unread.
func StopsOf(ctx context.Context, p *plan.Plan, end versioning.Release) (stops []Stop, unread []string, err error) {
	between, err := p.Between(ctx)
	if err != nil {
		return nil, nil, err
	}

	options := p.Options()
	options.Probe = probe.Never
	comparer, err := openTagComparer(ctx, p.Repo(), tree.At(p.Repo(), end.Commit, end.Name), options)
	if err != nil {
		return nil, nil, err
	}
	defer comparer.close()

	start := versioning.Release{Tag: versioning.Tag{Name: p.Start.Name}, Commit: p.Start.Commit}
	last := newRecord(start, nil)
	for _, release := range append(between, end) {
		record, comparison := comparer.compare(ctx, release, last)
		if len(comparison.Skipped) > 0 {
			unread = append(unread, release.Name)
			continue
		}
		stops = append(stops, record.stops...)
		last = record
	}
	return stops, unread, ctx.Err()
}
