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

// publish brings the comment, the labels and the check run on GitHub in line with the review,
// and gives the comment's address if there is one. What GitHub refuses costs only a warning.
func (r *run) publish(ctx context.Context, v review, current state) (commentURL string) {
	if r.DryRun {
		return ""
	}
	// A merge queue's run is about the queue's own commit, so it makes only a check run.
	if current.comment != nil && r.event.Name != actions.MergeGroup {
		commentURL = r.putCommentAndLabels(ctx, v, current)
	}
	r.putCheckRun(ctx, v)
	return commentURL
}

// putCommentAndLabels takes off an accepting label that has lapsed, and then writes the comment and the other labels.
// It leaves all of that to a newer run if the pull request has changed in the meantime.
func (r *run) putCommentAndLabels(ctx context.Context, v review, current state) (commentURL string) {
	if current.superseded {
		r.Step.Say("The pull request has changed since this run began, so its comment and labels are left to the newer run.")
		return ""
	}

	digest := breaksDigest(v.breaksToAccept(v.failOn))
	if v.acceptance == lapsed {
		removed := r.removeLabel(ctx, string(v.settings.AcceptLabel))
		if !removed {
			// With the label still there, a record of these breaks would accept them on the next run.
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
		return len(comment.ours) > 0 || !v.isQuiet()
	default:
		return true
	}
}

// putComment posts or updates the comment, logs what that took, and gives its address. That is empty if it failed.
func (r *run) putComment(ctx context.Context, comment *stickyComment, body string) (url string) {
	isLatestRun := func() (bool, error) {
		now, err := r.Client.Pull(ctx, r.pull.Number)
		return !r.isSupersededBy(now), err
	}
	outcome, err := comment.put(ctx, body, isLatestRun)
	if err != nil {
		r.warnOfFailure("The comment was not brought up to date", pullRequestsPermission, err)
		return ""
	}
	r.Step.Say(outcome + ": " + comment.first().URL)
	return comment.first().URL
}

// putLabels adds those of the config's labels that the verdict calls for, and removes
// those that it does not. present are the labels that the pull request has now. It leaves any others alone.
func (r *run) putLabels(ctx context.Context, v review, present []string) {
	// What was not compared, or was compared by a fork, cannot vouch for a label or for its absence.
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

// wantedLabels says of each configured label whether a verdict calls for it.
// A label that the config gives for several cases is wanted if any of them applies.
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
	// Not even a neutral check run is made, since that satisfies a required check.
	if v.unverified && v.passed() {
		r.Step.Say("A fork's own report cannot pass a check, so no check run is made.")
		return
	}

	summary := report.MarkdownOptions{MaxBytes: github.MaxCheckSummaryBytes, Overflow: r.whereFullReportIs()}
	check := github.CheckRun{
		Name:        checkRunName(r.reportID),
		HeadSHA:     r.pull.HeadSHA,
		Passed:      v.passed(),
		Title:       report.Headline(v.verdict),
		Summary:     v.markdown(summary),
		Annotations: checkAnnotations(r.anchored(ctx, v.verdict).Findings),
	}
	// The ID stands for the content, so that a repeated run makes no second check run.
	check.ExternalID = sha256Hex(fmt.Sprint(check))
	if err := r.Client.PutCheckRun(ctx, check); err != nil {
		r.warnOfFailure("The check run was not made", checksPermission, err)
	}
}

// checkRunName is "schemarelease", followed by the report's ID in brackets unless that is the default one.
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

// warnOfFailure warns of a request to GitHub that failed. what says what
// did not happen, and permission is the one to name if GitHub refused the token.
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
