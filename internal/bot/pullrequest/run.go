// Package pullrequest reviews a pull request's schema changes, and keeps GitHub's view
// of them current: one comment, labels, a check run, and the step's summary and outputs.
package pullrequest

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
)

// DefaultID names the comment of a repository that has only one.
const DefaultID = "report"

// Options say what to review, and where the review goes.
type Options struct {
	// Number, unless it is 0, names the pull request in place of the workflow's event.
	Number int
	// Base and Head are refs in the clone, in place of the pull request's own.
	Base, Head string
	// Old and New are two sources, and Report a saved report, in place of the repository's schemas.
	Old, New, Report string
	// Config is the config's path, if it is not the usual one.
	Config string
	// Project names one of the config's projects.
	Project string
	FailOn  policy.FailOn
	Probe   probe.Choice
	// Comment, unless empty, takes the place of the config's github.comment.
	Comment config.CommentMode
	// ID keeps this report's comment and check run apart from others on the same pull request.
	// Empty means the project's name, or DefaultID.
	ID string
	// Output is where the JSON report is saved. Empty means the runner's temporary folder, if there is one.
	Output string
	// DryRun prints the comment, and writes nothing to GitHub.
	DryRun bool

	// Client is nil when no repository is named.
	Client *github.Client
	// Sources reads Old, New and Report, and its Dir is the working directory.
	Sources *source.Reader
	Step    actions.Step
	Stdout  io.Writer
	Now     time.Time
}

// overridden reports whether the findings come from elsewhere than the repository's schemas.
func (o Options) overridden() bool { return o.Report != "" || o.Old != "" }

// run is one review.
type run struct {
	Options
	clone *tree.Clone
	target
	// sides is the zero value when the commits were not needed, or could not be had.
	sides sides
	cfg   config.Config
}

// Run reviews the pull request and reports on it. Once there is a verdict, nothing
// that GitHub refuses or fails to do changes it.
func Run(ctx context.Context, options Options) (passed bool, err error) {
	r := &run{Options: options, clone: tree.OpenClone(ctx, options.Sources.Dir, options.Client)}
	if r.clone.Head == "" {
		if _, err := r.clone.Repo.Resolve(ctx, "HEAD"); git.IsForeign(err) {
			r.Step.Warn("The clone is not used: " + err.Error())
		}
	}
	if err := r.findTarget(ctx); errors.Is(err, errMovedOn) {
		r.Step.Say("No open pull request has this head any more, so nothing is posted.")
		if !r.overridden() {
			return true, nil
		}
	} else if err != nil {
		return false, err
	}
	review, err := r.review(ctx)
	if err != nil {
		return false, err
	}
	state := r.readState(ctx)
	if err := r.checkNotes(ctx, &review, state.pull); err != nil {
		return false, err
	}
	review.acceptance = r.acceptanceOf(review, state)
	commentURL := r.publish(ctx, review, state)
	if err := ctx.Err(); err != nil {
		return false, err
	}
	return review.passed(), r.finishStep(ctx, review, commentURL)
}
