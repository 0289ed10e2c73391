// Package starter works out a repository's first config: its schemas, with commands that were tried, and the release
// policy that its history shows.
package starter

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

// Starter is what "schemadiff init" has found out about a repository.
type Starter struct {
	Schemas    []config.Proposal
	PassedOver []discover.PassedOver
	Policy     config.Policy
	// Learnt is a sentence on the releases that the policy was learnt from, or on why there were none.
	Learnt string
}

// For looks at the working tree and the recent releases of a repository. The only commands that it runs are those that
// render a chart, and only on a copy of the working tree.
func For(ctx context.Context, repo git.Repo) (Starter, error) {
	working, err := tree.Working(ctx, repo)
	if err != nil {
		return Starter{}, err
	}
	proposals, passedOver, err := discover.NewFinder(repo).Propose(ctx, working)
	if err != nil {
		return Starter{}, err
	}

	starter := Starter{PassedOver: passedOver}
	for _, proposal := range proposals {
		starter.Schemas = append(starter.Schemas, withTriedCommand(ctx, working, proposal))
	}
	starter.Policy, starter.Learnt = learnPolicy(ctx, repo, working, proposals)
	return starter, ctx.Err()
}
