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

// ForPull applies the config to a pull request's findings, and works out the lowest version after its base branch's last
// release that could ship them. It cannot fail: if that release is not found, the plan's PreviousErr says why.
func ForPull(ctx context.Context, pull Pull) *Plan {
	p := &Plan{
		Start:      tree.Empty(),
		Bump:       versioning.BumpNone,
		Comparison: pull.Comparison,
		request:    Request{Options: Options{Config: pull.Config}, History: pull.Base.History},
		branch:     pull.Branch,
		// The findings are only part of a release, and there is no version yet that could limit them.
		gate: policy.Gate{Options: pull.Judging, OneBranch: true, AnyBumpAllowed: true, OffTrunk: pull.Base.OffTrunk},
	}
	if pull.Base.Commit != "" {
		query := versioning.Query{Head: pull.Base.Commit, HeadName: "HEAD", Branch: pull.Branch, FirstRelease: true}
		p.PreviousErr = p.findPreviousOfBase(ctx, query)
		// These warnings are about the repository's tags, which the pull request's author cannot fix.
		p.Previous.Warnings = nil
	}
	return p.finish()
}
