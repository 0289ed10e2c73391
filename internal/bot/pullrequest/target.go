package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/input/tree"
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
	// hasNoOpenPull says that a workflow run's pull request has since been closed or pushed to. Only its head is known then.
	hasNoOpenPull bool
}

// findTarget finds the pull request to review. If --base or --head is given, that ref replaces the pull request's own
// base or head.
func findTarget(ctx context.Context, options Options, clone *tree.Clone) (target, error) {
	found, err := identifyTarget(ctx, options, clone)
	if err != nil || found.hasNoOpenPull {
		return found, err
	}
	found.pull, err = withGivenRefs(ctx, found.pull, options, clone.Repo)
	return found, err
}

// identifyTarget takes the pull request that --pr names, or else the one in the workflow's event.
// With neither, a dry run can preview the branch that is checked out.
func identifyTarget(ctx context.Context, options Options, clone *tree.Clone) (target, error) {
	event, err := actions.ReadEvent(options.Step.Getenv)
	if err != nil && !errors.Is(err, actions.ErrNoPullRequest) {
		return target{}, err
	}
	hasEvent := err == nil

	switch {
	case options.Number != 0:
		return targetByNumber(ctx, options)
	case hasEvent && event.Name == actions.WorkflowRun:
		return targetOfWorkflowRun(ctx, options.Client, event)
	case hasEvent:
		return target{event: event, pull: event.Pull, privileged: event.Privileged()}, nil
	case !options.DryRun:
		return target{}, errors.New("no pull_request, pull_request_target, workflow_run or merge_group event " +
			"names the pull request; give --pr NUMBER, or --dry-run")
	case options.Base == "" && options.comparesRepository():
		return target{}, errors.New("say what to compare: --base BRANCH, --pr NUMBER, --old and --new, or --report")
	}
	return target{pull: github.Pull{HeadSHA: clone.Head}}, nil
}

// targetByNumber fetches the pull request that --pr names. In a workflow, it marks the run as privileged under every
// event but push and pull_request. Other events, such as issue_comment, may give the run secrets although the pull
// request is a fork's, so its code must not be trusted.
func targetByNumber(ctx context.Context, options Options) (target, error) {
	pull, err := options.Client.Pull(ctx, options.Number)
	if err != nil {
		return target{}, fmt.Errorf("pull request %d of %s: %w", options.Number, options.Client.Repository(), err)
	}
	event := options.Step.Getenv("GITHUB_EVENT_NAME")
	privileged := event != "" && event != "push" && event != string(actions.PullRequest)
	return target{pull: pull, privileged: privileged}, nil
}

// targetOfWorkflowRun finds the pull request for a workflow_run event, which fires when another workflow has finished.
// It searches the open pull requests for the commit that the other workflow ran on. The event itself lists no pull
// request for a fork, and a number in that workflow's artifacts could be forged. If none matches, the pull request has
// since been closed or pushed to, and the result has hasNoOpenPull set.
func targetOfWorkflowRun(ctx context.Context, client *github.Client, event actions.Event) (target, error) {
	if client == nil {
		return target{}, errors.New("name the repository, with --repo or GITHUB_REPOSITORY")
	}
	head := event.Pull
	branch := ""
	if owner, _, ok := strings.Cut(head.HeadRepository, "/"); ok && event.HeadBranch != "" {
		branch = owner + ":" + event.HeadBranch
	}
	open, err := client.OpenPulls(ctx, branch)
	if err != nil {
		return target{}, fmt.Errorf("looking for the run's pull request: %w", err)
	}

	pulls := lists.Filter(open, func(pull github.Pull) bool {
		sameRepository := pull.HeadRepository != "" && strings.EqualFold(pull.HeadRepository, head.HeadRepository)
		return sameRepository && pull.HeadSHA == head.HeadSHA
	})
	switch len(pulls) {
	case 0:
		return target{event: event, pull: head, privileged: event.Privileged(), hasNoOpenPull: true}, nil
	case 1:
		return target{event: event, pull: pulls[0], privileged: event.Privileged()}, nil
	}
	return target{}, fmt.Errorf(
		"pull requests %d and %d have the same head, and the event does not say which was run; choose with --pr",
		pulls[0].Number, pulls[1].Number)
}

// withGivenRefs is a pull request with the commits that --base and --head name in the clone, where those were given.
func withGivenRefs(ctx context.Context, pull github.Pull, options Options, repo git.Repo) (github.Pull, error) {
	if options.Base != "" {
		base, err := versioning.History{Repo: repo}.ResolveBase(ctx, options.Base)
		if err != nil {
			return github.Pull{}, err
		}
		pull.BaseSHA = base
		pull.BaseRef = cmp.Or(pull.BaseRef, options.Base)
	}
	if options.Head != "" {
		head, err := repo.Resolve(ctx, options.Head)
		if err != nil {
			return github.Pull{}, fmt.Errorf("--head: %w", err)
		}
		pull.HeadSHA = head
	}
	return pull, nil
}

// isSupersededBy reports whether the pull request, as GitHub has it now, has another head or another
// base branch than the one under review. A newer run will then report on it.
func (t target) isSupersededBy(now github.Pull) bool {
	// A merge group's head is the queue's own commit, and never the pull request's.
	if t.event.Name == actions.MergeGroup {
		return false
	}
	baseChanged := t.pull.BaseRef != "" && now.BaseRef != t.pull.BaseRef
	return now.HeadSHA != t.pull.HeadSHA || baseChanged
}
