// Package impact holds the findings of an upgrade against a user's own files.
package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Assessment says which of an upgrade's changes hit some files.
type Assessment struct {
	Sources *source.Reader
	Paths   []string
	// Probe has the providers asked too, as Options say.
	Probe   bool
	Options probe.Options

	// Rest counts the changes that hit nothing, and Unread joins the faults in the files. Compare sets both.
	Rest   policy.Impact
	Unread error
}

// Compare is a compare.Comparer whose findings are the hits.
func (a *Assessment) Compare(ctx context.Context, oldName, newName string, before, after *schema.Schema) (finding.Result, error) {
	found, err := readFiles(ctx, a.Sources, a.Paths, before)
	if err != nil {
		return finding.Result{}, err
	}
	options := a.Options
	options.Only = found.uses()
	changes, err := options.Comparer(a.Probe)(ctx, oldName, newName, before, after)
	if err != nil {
		return finding.Result{}, err
	}
	m := newMatcher(before, after, changes.Findings)
	m.match(&found.Usage)
	if before.Format == schema.CRD {
		found.Problems = append(found.Problems, m.admit(found.manifests)...)
	}
	if a.Probe {
		if err := m.askProviders(ctx, options, found.Objects); err != nil {
			return finding.Result{}, fmt.Errorf("asking the provider: %w", err)
		}
	}
	result := changes
	result.Findings, result.Gaps = m.results(), nil
	for _, problem := range found.Problems {
		result.Gaps = append(result.Gaps, finding.Unreadable{Problem: problem})
	}
	if !slices.ContainsFunc(found.Objects, m.isOfTheSchema) {
		result.Gaps = append(result.Gaps, finding.NothingUsed{Schema: oldName})
	}
	undecided, each := m.undecidedGaps()
	result.Gaps = slices.Concat(result.Gaps, found.NotFollowed, undecided, changes.Gaps)
	result.Details = append(each, result.Details...)
	a.Rest, a.Unread = m.rest(), errors.Join(found.Problems...)
	return result, ctx.Err()
}
