package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// ErrNoTag marks a release whose tag the clone lacks.
var ErrNoTag = errors.New("no tag")

// Compose works out the content of the GitHub release for a tag, without publishing it: the commit, the release notes
// and the schema report. If the clone lacks the tag, it fails with ErrNoTag or, with allowUntagged, uses HEAD instead.
func Compose(
	ctx context.Context, request workspace.Request, tag versioning.Tag, allowUntagged bool,
) (composed Composed, warnings []string, err error) {
	w, err := openRelease(ctx, request, tag, "refs/tags/"+tag.Name)
	if err != nil {
		return Composed{}, nil, err
	}
	if _, err := w.Repo().Resolve(ctx, w.To); errors.Is(err, git.ErrUnknownRef) {
		if !allowUntagged {
			return Composed{}, nil, fmt.Errorf(
				"the clone has %w %s; make or fetch it, or give --draft or --dry-run to use HEAD", ErrNoTag, tag.Name)
		}
		w.To = "HEAD"
	}

	p, err := w.Plan(ctx)
	if err != nil {
		return Composed{}, nil, err
	}
	if p.Comparison.IsEmpty() && p.Previous.Exists() {
		w.Warnings = append(w.Warnings, "No schema was found, so the release has no schema report.")
	}
	composed, err = composeFromPlan(ctx, w, p, tag, workspace.WarnOfUntagged)
	return composed, w.Warnings, err
}

// openRelease opens the repository to make the notes of the release named tag, from the commits up to ref. It fails if
// the tag's prefix is not that of the chosen project. The notes are made without a schema report, since the GitHub
// release's text appends its own.
func openRelease(
	ctx context.Context, request workspace.Request, tag versioning.Tag, ref string,
) (*workspace.Workspace, error) {
	request.To = ref
	request.Version = tag.Name
	request.WithoutReport = true
	w, err := workspace.Open(ctx, request)
	if err != nil {
		return nil, err
	}

	if project := w.ChosenProject(); project != nil && !tag.MatchesPrefix(project.TagPrefix) {
		return nil, fmt.Errorf("%s is no tag of the project %s, whose tags begin with %s",
			tag.Name, project.Name, project.TagPrefix)
	}
	return w, nil
}

// composeFromPlan gathers the content of a GitHub release from its plan: the commit, the release notes and the schema
// report. It adds the repository's tags, which decide whether the release is marked as Latest. untagged says whether to
// warn of an earlier version that changie has batched and that was never tagged.
func composeFromPlan(
	ctx context.Context, w *workspace.Workspace, p *plan.Plan, tag versioning.Tag, untagged workspace.UntaggedBatches,
) (Composed, error) {
	// The report is taken first, since making the notes can raise the plan's version, and so change which waivers apply.
	content := Content{Report: schemaReportOf(p)}
	tags, err := w.Repo().Tags(ctx)
	if err != nil {
		return Composed{}, err
	}
	content.Notes, err = w.Body(ctx, p, untagged)
	return Composed{Tag: tag, Commit: p.Head, Content: content, Tags: tags}, err
}

// schemaReportOf returns a plan's schema changes since the previous release, or nil if there was nothing to compare.
func schemaReportOf(p *plan.Plan) *policy.Verdict {
	if p.Comparison.IsEmpty() || !p.Previous.Exists() {
		return nil
	}
	return new(p.Report(text.Richf("Compared with %s.", p.Previous.Name)))
}
