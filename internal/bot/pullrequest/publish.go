package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// maxCheckAnnotations bounds the requests of a check run, which takes 50 at a time.
const maxCheckAnnotations = 200

// The permissions that the token needs, as a workflow file writes them.
const (
	pullRequestsPermission = "pull-requests: write"
	checksPermission       = "checks: write"
)

// publish writes the review to GitHub as a comment, labels and a check run, and returns the comment's URL if there is
// one. A failed request only logs a warning, so that a read-only token does not fail the run. A dry run writes nothing.
func (r *run) publish(ctx context.Context, v review, current state) (commentURL string) {
	if r.DryRun {
		return ""
	}
	// A merge queue's run is about the queue's own commit, so it makes only a check run.
	// So does a run that could not read the pull request from GitHub, which leaves current.comment nil.
	if current.comment != nil && r.event.Name != actions.MergeGroup {
		commentURL = r.putCommentAndLabels(ctx, v, current)
	}
	r.putCheckRun(ctx, v)
	return commentURL
}

// putCommentAndLabels writes relbot's comment and labels on the pull request, and returns the comment's URL. It first
// removes the config's github.acceptLabel if that has lapsed, which means that a maintainer added it for other breaking
// changes than the present ones. If the pull request has a new head or base by now, it writes nothing, since a newer
// run will.
func (r *run) putCommentAndLabels(ctx context.Context, v review, current state) (commentURL string) {
	if current.superseded {
		r.Step.Say("The pull request has changed since this run began, so its comment and labels are left to the newer run.")
		return ""
	}

	digest := breaksDigest(v.breaksToAccept(v.failOn))
	if v.acceptance == lapsed {
		removed := r.removeLabel(ctx, string(v.settings.AcceptLabel))
		if !removed {
			// The next run accepts the changes if the label is there and the comment has their hash, so do not store that.
			digest = digestOfNoKnownBreaks
		}
	}

	if v.wantsComment(current.comment) {
		commentURL = r.putComment(ctx, current.comment, r.commentBody(v, digest))
	}
	r.putLabels(ctx, v, current.pull.Labels)
	return commentURL
}

// wantsComment reports whether github.comment calls for a comment. Where it asks for one only on changes,
// a comment that exists already is still kept up to date, so that it never shows breaks that are gone.
func (v review) wantsComment(comment *stickyComment) bool {
	switch v.settings.Comment {
	case config.CommentNever:
		return false
	case config.CommentOnChanges:
		return len(comment.botComments) > 0 || !v.hasNothingToReport()
	default:
		return true
	}
}

// putComment posts or updates relbot's one comment on the pull request, logs what it did, and returns the comment's
// URL. If that fails, it logs a warning and returns "".
func (r *run) putComment(ctx context.Context, comment *stickyComment, body string) (url string) {
	// If two runs post at once, the one for the pull request's current head wins.
	isLatestRun := func() (bool, error) {
		now, err := r.Client.Pull(ctx, r.pull.Number)
		return !r.isSupersededBy(now), err
	}
	outcome, err := comment.put(ctx, body, isLatestRun)
	if err != nil {
		r.warnOfFailure("The comment was not brought up to date", pullRequestsPermission, err)
		return ""
	}
	r.Step.Say(outcome + ": " + comment.oldest().URL)
	return comment.oldest().URL
}

// putLabels adds those of the config's labels that the verdict calls for, and removes
// those that it does not. present are the labels that the pull request has now. It leaves any others alone.
func (r *run) putLabels(ctx context.Context, v review, present []string) {
	// A report that a fork's own workflow wrote, or that skipped a schema, is too unreliable to add or remove a label by.
	if v.unverified || v.verdict.Incomplete {
		return
	}

	wanted := wantedLabels(v.settings.Labels, v.verdict)
	var missing []string
	for _, label := range slices.Sorted(maps.Keys(wanted)) {
		isPresent := hasLabel(present, label)
		if wanted[label] && !isPresent {
			missing = append(missing, label)
		} else if !wanted[label] && isPresent {
			r.removeLabel(ctx, label)
		}
	}
	if err := r.Client.AddLabels(ctx, r.pull.Number, missing); err != nil {
		r.warnOfFailure("The labels were not added", pullRequestsPermission, err)
	}
}

// wantedLabels maps each label under the config's github.labels to whether a pull request with this verdict should have
// it. False means that it should be removed. A label that is configured for several cases, such as both "breaking" and
// "major", is wanted if any of them applies.
func wantedLabels(labels config.Labels, verdict policy.Verdict) map[string]bool {
	wanted := map[string]bool{}
	want := func(label config.Label, applies bool) {
		if label != "" {
			wanted[string(label)] = wanted[string(label)] || applies
		}
	}
	want(labels.Breaking, verdict.Summary.Breaking > 0)
	want(labels.Risky, verdict.Summary.Risky > 0)
	want(labels.Major, verdict.Bump == versioning.BumpMajor)
	want(labels.Minor, verdict.Bump == versioning.BumpMinor)
	want(labels.Patch, verdict.Bump == versioning.BumpPatch)
	return wanted
}

// removeLabel takes a label off the pull request, and warns if GitHub does not let it.
func (r *run) removeLabel(ctx context.Context, label string) (removed bool) {
	if err := r.Client.RemoveLabel(ctx, r.pull.Number, label); err != nil {
		r.warnOfFailure(fmt.Sprintf("The label %q was not removed", label), pullRequestsPermission, err)
		return false
	}
	return true
}

// putCheckRun shows the review as a check run on the pull request's head, if github.checkRun asks for one.
func (r *run) putCheckRun(ctx context.Context, v review) {
	if !v.settings.CheckRun {
		return
	}
	// A report that a fork's own workflow wrote may be forged, so it must not satisfy a required check.
	// Even a neutral check run would do that, so none is made.
	if v.unverified && v.passed() {
		r.Step.Say("A fork's own report cannot pass a check, so no check run is made.")
		return
	}

	summary := report.MarkdownOptions{MaxBytes: github.MaxCheckSummaryBytes, Overflow: r.fullReportHint()}
	check := github.CheckRun{
		Name:        checkRunName(r.reportID),
		HeadSHA:     r.pull.HeadSHA,
		Passed:      v.passed(),
		Title:       report.Headline(v.verdict),
		Summary:     v.markdown(summary),
		Annotations: checkAnnotations(r.withAnnotationLines(ctx, v.verdict).Findings),
	}
	// The ID stands for the content, so that a repeated run makes no second check run.
	check.ExternalID = sha256Hex(fmt.Sprint(check))
	if err := r.Client.PutCheckRun(ctx, check); err != nil {
		r.warnOfFailure("The check run was not made", checksPermission, err)
	}
}

// checkRunName returns the name under which GitHub shows the check run: "schemarelease" or, for one of several reports
// on a pull request, a name such as "schemarelease (sdk)".
func checkRunName(reportID string) string {
	if reportID == DefaultID {
		return "schemarelease"
	}
	return "schemarelease (" + reportID + ")"
}

// checkAnnotations makes a check run's annotations: one for each breaking
// or risky cause that has a file and no waiver, up to maxCheckAnnotations.
func checkAnnotations(findings []finding.Finding) []github.Annotation {
	var annotations []github.Annotation
	for _, cause := range report.Annotated(findings) {
		lead := cause.Lead()
		if lead.File == "" || !policy.FailOnRisky.Catches(lead) {
			continue
		}
		annotations = append(annotations, github.Annotation{
			Path:    lead.File,
			Line:    lead.Line,
			Failure: lead.Severity == finding.Breaking,
			Title:   report.AnnotationTitle(lead),
			Message: report.AnnotationMessage(cause),
		})
		if len(annotations) == maxCheckAnnotations {
			break
		}
	}
	return annotations
}

// warnOfFailure logs a warning for a GitHub request that failed. what says what did not happen, such as "The labels
// were not added". If GitHub refused the token, the warning also names permission, such as "checks: write", as the one
// that the workflow has to grant.
func (r *run) warnOfFailure(what, permission string, err error) {
	// GitHub's own answer is enough. The request's address, which the whole error has, would only bury it.
	var answer *github.Error
	if errors.As(err, &answer) && !answer.RateLimited {
		err = answer
	}

	warning := what + ": " + strings.TrimSuffix(err.Error(), ".") + "."
	if github.IsRefused(err) {
		warning += fmt.Sprintf(" The token needs %q, and is read-only for forks and Dependabot.", permission)
	}
	if r.Step.InWorkflow() {
		warning += " The report is in the job summary and the annotations."
	}
	r.Step.Warn(warning)
}
