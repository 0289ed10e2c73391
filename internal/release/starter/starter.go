// Package starter works out a repository's first config: its schemas, with commands that were tried, and the release
// policy that its history shows.
package starter

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Starter is what "schemadiff init" has found out about a repository.
type Starter struct {
	Schemas    []config.Proposal
	PassedOver []discover.PassedOver
	Policy     config.Policy
	// Learnt tells of the releases that the policy was learnt from, or why they could not be read.
	// It is empty if there was nothing to learn from.
	Learnt string
}

// For works out a repository's first config, for "schemadiff init". It finds the schemas in the working tree, and
// learns a release policy from the recent releases. The only commands that it runs are those that render a Helm chart,
// and only on a copy of the working tree.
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
	releases := stableReleases(ctx, repo)
	starter.Policy, starter.Learnt = learnPolicy(ctx, repo, working, proposals, releases)
	starter.Policy.NextMajor = nextMajor(releases)
	return starter, ctx.Err()
}

// stableReleases lists a repository's releases without the pre-releases, lowest first. It lists none if it is not known
// which tags are releases, which "schemadiff init" reports as something still to do.
func stableReleases(ctx context.Context, repo git.Repo) []versioning.Release {
	tags, err := plan.Releases(ctx, versioning.History{Repo: repo}, plan.Options{}, versioning.Tag{})
	if err != nil {
		return nil
	}
	return lists.Reject(tags.All, versioning.Release.IsPrerelease)
}

// nextMajor returns the major version that follows the highest release, such as "v2.0.0" after v1.4.2, for the examples
// in a first config's comments. releases are sorted lowest first.
func nextMajor(releases []versioning.Release) string {
	if len(releases) == 0 {
		return "v1.0.0"
	}
	highest := releases[len(releases)-1]
	return "v" + highest.After(versioning.BumpMajor).Version.String()
}
