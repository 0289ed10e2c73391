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
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// maxCheckAnnotations bounds the requests of a check run, which takes 50 at a time.
const maxCheckAnnotations = 200

// publish brings GitHub in line with the review, and gives the comment's address if there is one.
func (r *run) publish(ctx context.Context, v review, now state) (commentURL string) {
	if r.DryRun {
		return ""
	}
	switch {
	case now.comment == nil || r.event.Name == actions.MergeGroup:
	case now.superseded:
		r.Step.Say("The pull request has changed since this run began, so its comment and labels are left to the newer run.")
	default:
		breaks := v.breaks()
		if v.acceptance == lapsed && !r.removeLabel(ctx, string(v.settings.AcceptLabel)) {
			// With the label still there, a record of these breaks would accept them on the next run.
			breaks = "0"
		}
		commentURL = r.putComment(ctx, v, now.comment, breaks)
		r.putLabels(ctx, v, now.pull.Labels)
	}
	r.putCheckRun(ctx, v)
	return commentURL
}

func (r *run) putComment(ctx context.Context, v review, comment *sticky, breaks string) (url string) {
	if mode := v.settings.Comment; mode == config.CommentNever || mode == config.CommentOnChanges && len(comment.ours) == 0 && v.isQuiet() {
		return ""
	}
	outcome, err := comment.put(ctx, r.commentBody(v, breaks), func() (bool, error) {
		pull, err := r.Client.Pull(ctx, r.pull.Number)
		return !r.isSupersededBy(pull), err
	})
	if err != nil {
		r.warnOf("The comment was not brought up to date", "pull-requests: write", err)
		return ""
	}
	r.Step.Say(outcome + ": " + comment.first().URL)
	return comment.first().URL
}

func (r *run) putLabels(ctx context.Context, v review, present []string) {
	// What was not compared, or was compared by a fork, cannot vouch for a label or for its absence.
	if v.unverified || v.verdict.Incomplete {
		return
	}
	wanted := wantedLabels(v.settings.Labels, v.verdict)
	var missing []string
	for _, label := range slices.Sorted(maps.Keys(wanted)) {
		switch has := hasLabel(present, label); {
		case wanted[label] && !has:
			missing = append(missing, label)
		case !wanted[label] && has:
			r.removeLabel(ctx, label)
		}
	}
	if err := r.Client.AddLabels(ctx, r.pull.Number, missing); err != nil {
		r.warnOf("The labels were not added", "pull-requests: write", err)
	}
}

// wantedLabels says of each configured label whether a verdict calls for it.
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

func (r *run) removeLabel(ctx context.Context, label string) (removed bool) {
	err := r.Client.RemoveLabel(ctx, r.pull.Number, label)
	if err != nil {
		r.warnOf(fmt.Sprintf("The label %q was not removed", label), "pull-requests: write", err)
	}
	return err == nil
}

func (r *run) putCheckRun(ctx context.Context, v review) {
	if !v.settings.CheckRun {
		return
	}
	// Not even a neutral one, which satisfies a required check.
	if v.unverified && v.passed() {
		r.Step.Say("A fork's own report cannot pass a check, so no check run is made.")
		return
	}
	check := github.CheckRun{
		Name: "schemarelease", HeadSHA: r.pull.HeadSHA, Passed: v.passed(), Title: report.Headline(v.verdict),
		Summary: v.markdown(report.MarkdownOptions{MaxBytes: github.MaxCheckSummaryBytes, Overflow: r.pointerToSummary()}),
	}
	if r.ID != DefaultID {
		check.Name += " (" + r.ID + ")"
	}
	for _, cause := range report.Annotated(r.anchored(ctx, v).Findings) {
		if cause.Lead().File != "" && policy.FailOnRisky.Catches(*cause.Lead()) && len(check.Annotations) < maxCheckAnnotations {
			check.Annotations = append(check.Annotations, annotation(cause))
		}
	}
	check.ExternalID = digest(fmt.Sprint(check))
	if err := r.Client.PutCheckRun(ctx, check); err != nil {
		r.warnOf("The check run was not made", "checks: write", err)
	}
}

func annotation(cause policy.Cause) github.Annotation {
	finding := *cause.Lead()
	return github.Annotation{
		Path: finding.File, Line: finding.Line, Failure: finding.Severity == diff.Breaking,
		Title: report.AnnotationTitle(finding), Message: report.AnnotationMessage(cause),
	}
}

// warnOf says what did not happen on GitHub, and why.
func (r *run) warnOf(what, permission string, err error) {
	// The request's address would only bury the answer.
	if answer := (*github.Error)(nil); errors.As(err, &answer) && !answer.RateLimited {
		err = answer
	}
	why := what + ": " + strings.TrimSuffix(err.Error(), ".") + "."
	if github.IsRefused(err) {
		why += fmt.Sprintf(" The token needs %q, and is read-only for forks and Dependabot.", permission)
	}
	if r.Step.InWorkflow() {
		why += " The report is in the job summary and the annotations."
	}
	r.Step.Warn(why)
}
