package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// target is the pull request under review, as it was when the run began.
type target struct {
	// event is the zero value when the pull request was named by its number.
	event actions.Event
	// pull has no number in a dry run on a local branch.
	pull github.Pull
	// privileged says that the run may hold secrets that the pull request's author must not reach.
	privileged bool
}

// errMovedOn marks a workflow run whose pull request has since been closed or pushed to.
var errMovedOn = errors.New("the pull request has moved on")

func (r *run) findTarget(ctx context.Context) error {
	event, err := actions.ReadEvent(r.Step.Getenv)
	noEvent := errors.Is(err, actions.ErrNoPullRequest)
	switch {
	case err != nil && !noEvent:
		return err
	case r.Number != 0:
		// Events such as issue_comment hold secrets too.
		r.privileged = !slices.Contains([]string{"", "push", string(actions.PullRequest)}, r.Step.Getenv("GITHUB_EVENT_NAME"))
		if r.pull, err = r.Client.Pull(ctx, r.Number); err != nil {
			return fmt.Errorf("pull request %d of %s: %w", r.Number, r.Client.Repository(), err)
		}
	case !noEvent:
		r.event, r.pull, r.privileged = event, event.Pull, event.Privileged()
		if event.Name == actions.WorkflowRun {
			if err := r.findByHead(ctx); err != nil {
				return err
			}
		}
	case !r.DryRun:
		return errors.New("no pull_request, pull_request_target, workflow_run or merge_group event names the pull request; give --pr NUMBER, or --dry-run")
	case r.Base == "" && !r.overridden():
		return errors.New("say what to compare: --base BRANCH, --pr NUMBER, --old and --new, or --report")
	default:
		r.pull.HeadSHA = r.clone.Head
	}
	return r.applyRefs(ctx)
}

// findByHead finds a workflow run's pull request. The event lists none for a fork, and an artifact could name any.
func (r *run) findByHead(ctx context.Context) error {
	if r.Client == nil {
		return errors.New("name the repository, with --repo or GITHUB_REPOSITORY")
	}
	branch := ""
	if owner, _, ok := strings.Cut(r.pull.HeadRepository, "/"); ok && r.event.HeadBranch != "" {
		branch = owner + ":" + r.event.HeadBranch
	}
	pulls, err := r.Client.OpenPulls(ctx, branch)
	if err != nil {
		return fmt.Errorf("looking for the run's pull request: %w", err)
	}
	pulls = slices.DeleteFunc(pulls, func(pull github.Pull) bool {
		return pull.HeadSHA != r.pull.HeadSHA || pull.HeadRepository == "" || !strings.EqualFold(pull.HeadRepository, r.pull.HeadRepository)
	})
	switch len(pulls) {
	case 0:
		return errMovedOn
	case 1:
		r.pull = pulls[0]
		return nil
	}
	return fmt.Errorf("pull requests %d and %d have the same head, and the event does not say which was run; choose with --pr", pulls[0].Number, pulls[1].Number)
}

func (r *run) applyRefs(ctx context.Context) (err error) {
	if r.Base != "" {
		r.pull.BaseRef = cmp.Or(r.pull.BaseRef, r.Base)
		if r.pull.BaseSHA, err = (versioning.History{Repo: r.clone.Repo}).ResolveBase(ctx, r.Base); err != nil {
			return err
		}
	}
	if r.Head != "" {
		if r.pull.HeadSHA, err = r.clone.Repo.Resolve(ctx, r.Head); err != nil {
			return fmt.Errorf("--head: %w", err)
		}
	}
	return nil
}

// fromFork reports whether the head is in another repository, or in one that is gone.
func (r *run) fromFork() bool {
	return r.Client == nil || !strings.EqualFold(r.pull.HeadRepository, r.Client.Repository())
}

// untrusted reports whether the config must come from the base, and nothing from the head be run or followed.
// That also holds for a pull request which was named by its number, and which the user has not checked out.
func (r *run) untrusted() bool {
	return r.privileged || r.Number != 0 && !r.overridden() && r.Head == "" && r.clone.Head != r.pull.HeadSHA
}
