package workspace

import (
	"context"
	"errors"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// addMigrations completes a plan's findings that say that a CRD is now stored in another API version. It adds how that
// version's fields differ from the old one's, for the changelog entry to tell. That needs the whole schemas, which a
// plan does not keep, so the comparison is run again for its hook Inspect. Few releases move storage, and the others
// skip this.
func addMigrations(ctx context.Context, p *plan.Plan) error {
	canCompareAgain := p.End != nil // A pull request's plan does not keep the tree that it ends at.
	if !canCompareAgain || !finding.Any(p.Comparison.Findings, diff.MovesStorage) {
		return nil
	}

	options := p.Options()
	options.Probe = probe.Never
	options.Inspect = func(name string, before, after *schema.Schema) error {
		// The verdict is made anew from the comparison whenever a note raises the version, so both need them.
		return errors.Join(
			diff.AddMigrations(p.Comparison.Findings, name, before, after),
			diff.AddMigrations(p.Verdict.Findings, name, before, after),
		)
	}
	_, err := plan.Compare(ctx, p.Start, p.End, options)
	return err
}
