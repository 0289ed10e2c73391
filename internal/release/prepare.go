package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/history"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/project"
)

// Request asks for the release of a tag.
type Request struct {
	Repo git.Repo
	Tag  policy.Tag
	// AllowUntagged lets HEAD stand in for a tag that does not exist yet.
	AllowUntagged bool
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
	Options      project.Options
	Occasion     policy.Occasion
	// Notes gives the changelog's text for the release at a ref.
	Notes func(ctx context.Context, ref string) (string, error)
}

// Prepare works out the release from the clone. It compares the tag with the release before it on its own line.
func (r Request) Prepare(ctx context.Context) (plan Plan, warnings []string, err error) {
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
	baseline, err := history.Previous(ctx, r.Repo, project.Query{
		Head: ref, Version: r.Tag, TagPrefix: r.Options.Config.Release.TagPrefix, FirstRelease: r.FirstRelease,
	})
	if err != nil {
		return Plan{}, nil, err
	}
	plan = Plan{Tag: r.Tag, Commit: commit}
	if plan.Tags, err = r.Repo.Tags(ctx); err != nil {
		return Plan{}, nil, err
	}
	if plan.Report, warnings, err = r.report(ctx, baseline, ref); err != nil {
		return Plan{}, nil, err
	}
	plan.Notes, err = r.Notes(ctx, ref)
	return plan, append(baseline.Warnings, warnings...), err
}

// report is nil for a first release, and for a repository without schemas.
func (r Request) report(ctx context.Context, baseline project.Baseline, ref string) (_ *policy.Verdict, warnings []string, err error) {
	if !baseline.Tag.Exists() {
		return nil, nil, nil
	}
	tree, err := project.AtRef(ctx, r.Repo, ref)
	if err != nil {
		return nil, nil, err
	}
	comparison, err := project.Compare(ctx, baseline.Tree(r.Repo), tree, r.Options)
	if errors.Is(err, project.ErrNoSchemas) {
		return nil, []string{"No schema was found, so the release has no schema report."}, nil
	} else if err != nil {
		return nil, nil, err
	}
	verdict := comparison.Judge("Compared with "+baseline.Tag.Name+".", r.Options.Config, r.Occasion)
	return &verdict, verdict.Warnings, nil
}
