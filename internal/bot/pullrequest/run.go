// Package pullrequest reviews a pull request's schema changes, and keeps GitHub's view
// of them current: one comment, labels, a check run, and the step's summary and outputs.
package pullrequest

import (
	"context"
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

// comparesRepository reports whether the findings are to come from the
// repository's own schemas, and not from --old and --new or from --report.
func (o Options) comparesRepository() bool { return o.Report == "" && o.Old == "" }

// job is what is known before the repository's files are read: the options, the clone and the pull request.
// None of it changes once it is made.
type job struct {
	Options
	clone *tree.Clone
	target
}

// run is a job with all that it needs from the repository. None of it changes once it is made.
type run struct {
	job
	// sides is the zero value when the commits were not needed, or could not be had.
	sides sides
	cfg   config.Config
	// reportID is Options.ID with its default filled in.
	reportID string
}

// Run is the whole of "relbot pr". It finds the pull request, judges its schema changes, checks its release notes, and
// reports the result on GitHub and in the workflow's step. It returns whether the pull request passes. A failure to
// write to GitHub is only a warning, and does not change that result.
func Run(ctx context.Context, options Options) (passed bool, err error) {
	clone := openClone(ctx, options)
	target, err := findTarget(ctx, options, clone)
	if err != nil {
		return false, err
	}
	if target.hasNoOpenPull {
		options.Step.Say("No open pull request has this head any more, so nothing is posted.")
		// Findings from --report, or --old and --new, can still be judged for the exit status and the job summary.
		if options.comparesRepository() {
			return true, nil
		}
	}

	r, err := job{Options: options, clone: clone, target: target}.readRepository(ctx)
	if err != nil {
		return false, err
	}
	return r.reviewAndReport(ctx)
}

// openClone opens the git clone in the working directory. A job need not have one: clone.Head is then empty, and files
// are fetched from GitHub instead. It warns if there is a clone that git refuses to read because another user owns it,
// since the user would not expect that fallback.
func openClone(ctx context.Context, options Options) *tree.Clone {
	clone := tree.OpenClone(ctx, options.Sources.Dir, options.Client)
	if clone.Head != "" {
		return clone
	}
	if _, err := clone.Repo.Resolve(ctx, "HEAD"); git.IsForeign(err) {
		options.Step.Warn("The clone is not used: " + err.Error())
	}
	return clone
}

// reviewAndReport judges the pull request's changes and checks its release
// notes, and then writes the result to GitHub and to the workflow's step.
func (r *run) reviewAndReport(ctx context.Context) (passed bool, err error) {
	configEdits := r.readConfigEdits(ctx)
	judged, err := r.judge(ctx, configEdits.addedWaivers)
	if err != nil {
		return false, err
	}

	current := r.readState(ctx)
	notes, err := r.checkNotes(ctx, judged.ownChanges(), current.pull)
	if err != nil {
		return false, err
	}
	v := r.newReview(judged, configEdits, notes, current)

	commentURL := r.publish(ctx, v, current)
	if err := ctx.Err(); err != nil {
		return false, err
	}
	return v.passed(), r.finishStep(ctx, v, commentURL)
}
