package pullrequest

import (
	"context"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
)

// state is what GitHub holds now.
type state struct {
	// pull is as the event had it, when it could not be read.
	pull github.Pull
	// comment is nil when the pull request could not be read.
	comment *sticky
	// superseded says that the pull request has another head or base by now.
	superseded bool
}

// readState is called after the comparison, which can take minutes, so that little can change before the writes.
func (r *run) readState(ctx context.Context) state {
	unread := state{pull: r.pull}
	if r.pull.Number == 0 || r.Client == nil || !r.Client.HasToken() {
		return unread
	}
	comment := &sticky{client: r.Client, number: r.pull.Number, marker: marker(r.ID)}
	var pull github.Pull
	var err error
	if r.cfg.GitHub.Comment != config.CommentNever {
		err = comment.find(ctx)
	}
	if err == nil {
		pull, err = r.Client.Pull(ctx, r.pull.Number)
	}
	if err != nil {
		r.warnOf("The pull request and its comments could not be read", "pull-requests: write", err)
		return unread
	}
	return state{pull: pull, comment: comment, superseded: r.isSupersededBy(pull)}
}

func (r *run) isSupersededBy(now github.Pull) bool {
	// A merge group's head is the queue's own commit.
	return r.event.Name != actions.MergeGroup &&
		(now.HeadSHA != r.pull.HeadSHA || r.pull.BaseRef != "" && now.BaseRef != r.pull.BaseRef)
}

func (r *run) acceptanceOf(v review, now state) acceptance {
	label := string(v.settings.AcceptLabel)
	switch {
	case label == "" || v.planned || !hasLabel(now.pull.Labels, label) || v.breaks() == breaksDigest(nil, v.failOn):
		return notAccepted
	case now.comment != nil && recordedBreaks(now.comment.first().Body) == v.breaks():
		return accepted
	case !now.superseded && labelledAtHead(r.event, label):
		return accepted
	}
	return lapsed
}

func (v review) breaks() string { return breaksDigest(v.verdict.Findings, v.acceptable()) }
