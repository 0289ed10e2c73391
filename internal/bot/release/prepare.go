package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Request asks for the release of a tag.
type Request struct {
	Repo git.Repo
	Tag  versioning.Tag
	// AllowUntagged lets HEAD stand in for a tag that does not exist yet.
	AllowUntagged bool
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
	Options      plan.Options
	Judging      policy.Options
	// Notes gives the changelog's text for the release at a ref.
	Notes func(ctx context.Context, ref string) (string, error)
}

// Prepare works out the release from the clone. It compares the tag with the release before it on its own line.
func (r Request) Prepare(ctx context.Context) (prepared Plan, warnings []string, err error) {
	ref := "refs/tags/" + r.Tag.Name
	commit, err := r.Repo.Resolve(ctx, ref)
	if errors.Is(err, git.ErrUnknownRef) {
		if !r.AllowUntagged {
			return Plan{}, nil, fmt.Errorf("the clone has no tag %s; make or fetch it, or give --draft or --dry-run to use HEAD", r.Tag.Name)
		}
		ref = "HEAD"
		commit, err = r.Repo.Resolve(ctx, ref)
	}
	if err != nil {
		return Plan{}, nil, err
	}
	baseline, err := collect.Previous(ctx, r.Repo, plan.Query{
		Head: ref, Version: r.Tag, TagPrefix: r.Options.Config.Release.TagPrefix, FirstRelease: r.FirstRelease,
	})
	if err != nil {
		return Plan{}, nil, err
	}
	prepared = Plan{Tag: r.Tag, Commit: commit}
	if prepared.Tags, err = r.Repo.Tags(ctx); err != nil {
		return Plan{}, nil, err
	}
	if prepared.Report, warnings, err = r.report(ctx, baseline, ref); err != nil {
		return Plan{}, nil, err
	}
	prepared.Notes, err = r.Notes(ctx, ref)
	return prepared, append(baseline.Warnings, warnings...), err
}

// report is nil for a first release, and for a repository without schemas.
func (r Request) report(ctx context.Context, baseline plan.Baseline, ref string) (_ *policy.Verdict, warnings []string, err error) {
	if !baseline.Tag.Exists() {
		return nil, nil, nil
	}
	tree, err := plan.AtRef(ctx, r.Repo, ref)
	if err != nil {
		return nil, nil, err
	}
	comparison, err := plan.Compare(ctx, baseline.Tree(r.Repo), tree, r.Options)
	if errors.Is(err, plan.ErrNoSchemas) {
		return nil, []string{"No schema was found, so the release has no schema report."}, nil
	} else if err != nil {
		return nil, nil, err
	}
	verdict := comparison.Judge("Compared with "+baseline.Tag.Name+".", r.Options.Config, r.Judging)
	return &verdict, verdict.Warnings, nil
}
