package pullrequest

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
)

// state is the pull request and our comment on it, as GitHub holds them now.
type state struct {
	// pull is as the event had it, when it could not be read.
	pull github.Pull
	// comment is nil when the pull request could not be read.
	comment *stickyComment
	// superseded says that the pull request has another head or base by now.
	superseded bool
}

// readState fetches the pull request's current labels, description and head from GitHub, and relbot's comment on it. It
// is called after the comparison, which can take minutes, so that the writes which follow act on fresh data. Without a
// token or a pull request number, or if GitHub fails, it returns the pull request as it was at the start of the run,
// with a nil comment.
func (r *run) readState(ctx context.Context) state {
	if r.pull.Number == 0 || r.Client == nil || !r.Client.HasToken() {
		return state{pull: r.pull}
	}
	current, err := r.fetchState(ctx)
	if err != nil {
		r.warnOfFailure("The pull request and its comments could not be read", pullRequestsPermission, err)
		return state{pull: r.pull}
	}
	return current
}

// fetchState fetches relbot's existing comment from GitHub, unless the config turns comments off, and then the pull
// request. It also notes whether the pull request has a new head or base, in which case a newer run will report on it.
func (r *run) fetchState(ctx context.Context) (state, error) {
	comment := &stickyComment{client: r.Client, number: r.pull.Number, marker: commentMarker(r.reportID)}
	if r.cfg.GitHub.Comment != config.CommentNever {
		if err := comment.find(ctx); err != nil {
			return state{}, err
		}
	}
	pull, err := r.Client.Pull(ctx, r.pull.Number)
	if err != nil {
		return state{}, err
	}
	return state{pull: pull, comment: comment, superseded: r.isSupersededBy(pull)}, nil
}
