package plan

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Pull is a pull request whose schemas have been compared already.
type Pull struct {
	Comparison Comparison
	// Branch is the branch that it is to be merged into.
	Branch string
	// Base is the zero value when that branch's commit is not known.
	Base PullBase

	Config  config.Config
	Judging policy.Options
}

// PullBase is the commit that a pull request is to be merged into.
type PullBase struct {
	Commit string
	// History has the commits and tags that lead to it.
	History versioning.History
	// OffTrunk says that its branch is known to be no trunk.
	OffTrunk bool
}

// ForPull judges a pull request's changes, and finds the least version that could hold them after the last
// release of its base branch. It cannot fail: if that release is not found, the plan's PreviousErr says why.
func ForPull(ctx context.Context, pull Pull) *Plan {
	p := &Plan{
		Start:      tree.Empty(),
		Bump:       versioning.BumpNone,
		Comparison: pull.Comparison,
		request:    Request{Options: Options{Config: pull.Config}, History: pull.Base.History},
		branch:     pull.Branch,
		gate:       policy.Gate{Options: pull.Judging, Partial: true, Unlimited: true, OffTrunk: pull.Base.OffTrunk},
	}
	if pull.Base.Commit != "" {
		query := versioning.Query{Head: pull.Base.Commit, HeadName: "HEAD", Branch: pull.Branch, FirstRelease: true}
		p.PreviousErr = p.findPreviousOfBase(ctx, query)
		// They are about the repository's tags, which are not the pull request's doing.
		p.Previous.Warnings = nil
	}
	return p.finish()
}
