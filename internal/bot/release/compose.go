package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Compose works out a tag's release from the clone. allowUntagged lets HEAD stand in for a tag that does not exist yet.
func Compose(ctx context.Context, request workspace.Request, tag versioning.Tag, allowUntagged bool) (_ Composed, warnings []string, err error) {
	w, err := open(ctx, request, tag, "refs/tags/"+tag.Name)
	if err != nil {
		return Composed{}, nil, err
	}
	if _, err := w.Repo().Resolve(ctx, w.To); errors.Is(err, git.ErrUnknownRef) {
		if w.To = "HEAD"; !allowUntagged {
			return Composed{}, nil, fmt.Errorf("the clone has %w %s; make or fetch it, or give --draft or --dry-run to use HEAD", ErrNoTag, tag.Name)
		}
	}
	p, err := w.Plan(ctx)
	if err != nil {
		return Composed{}, nil, err
	}
	if p.Comparison.IsEmpty() && p.Previous.Exists() {
		w.Warnings = append(w.Warnings, "No schema was found, so the release has no schema report.")
	}
	composed, err := contentsOf(ctx, w, p, tag, workspace.WarnOfUntagged)
	return composed, w.Warnings, err
}

// ErrNoTag marks a release whose tag the clone lacks.
var ErrNoTag = errors.New("no tag")

// open is the workspace of the release that ends at a ref.
func open(ctx context.Context, request workspace.Request, tag versioning.Tag, ref string) (*workspace.Workspace, error) {
	request.To, request.Version, request.WithoutReport = ref, tag.Name, true
	w, err := workspace.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	if project := w.ChosenProject(); project != nil && !tag.MatchesPrefix(project.TagPrefix) {
		return nil, fmt.Errorf("%s is no tag of the project %s, whose tags begin with %s", tag.Name, project.Name, project.TagPrefix)
	}
	return w, nil
}

func contentsOf(ctx context.Context, w *workspace.Workspace, p *plan.Plan, tag versioning.Tag, untagged workspace.UntaggedBatches) (composed Composed, err error) {
	composed = Composed{Tag: tag, Commit: p.Head, Content: Content{Report: reportOf(p)}}
	if composed.Tags, err = w.Repo().Tags(ctx); err != nil {
		return Composed{}, err
	}
	composed.Notes, err = w.Body(ctx, p, untagged)
	return composed, err
}

// reportOf is nil when there was nothing to compare.
func reportOf(p *plan.Plan) *policy.Verdict {
	if p.Comparison.IsEmpty() || !p.Previous.Exists() {
		return nil
	}
	return new(p.Report("Compared with " + p.Previous.Name + "."))
}
