package collect

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// shipment says whether an earlier release has shipped a commit of the range. A higher value leaves less to list.
type shipment int

const (
	notShipped shipment = iota
	// shippedInPatch is for a commit that a later patch of the previous release has. A break is still listed, since the
	// new version has to answer for all that breaks since the previous release.
	shippedInPatch
	// seemsShipped is for a commit whose title is in the previous release. That is too little proof to hide a break.
	seemsShipped
	// shippedInPrevious is for a commit that the previous release has.
	shippedInPrevious
)

// reason tells the user why a change that has shipped gets no entry.
func (s shipment) reason() string {
	if s == shippedInPatch {
		return reasonInPatch
	}
	return reasonBackported
}

// leastShipment is how far some commits have shipped as a whole. It is notShipped if there are none.
func leastShipment(commits []*commit) shipment {
	if len(commits) == 0 {
		return notShipped
	}
	return slices.Min(lists.Map(commits, func(c *commit) shipment { return c.shipped }))
}

// shipment says whether an earlier release has shipped the whole change.
func (ch *change) shipment() shipment {
	if ch.head == nil {
		return leastShipment(ch.parts)
	}
	return max(ch.head.shipped, leastShipment(ch.parts))
}

// markShipped marks the commits of the range that a release on another branch has shipped, itself or as a copy. It
// returns the same for the numbers of pull requests. The commits are newest first.
func (c *collector) markShipped(ctx context.Context, commits []*commit) (byNumber map[int]shipment, err error) {
	if c.From == "" || len(commits) == 0 {
		return nil, nil
	}
	fork := c.forkOfReleases(commits)
	released, err := c.readReleased(ctx, fork)
	if err != nil || len(released) == 0 {
		return nil, err
	}

	markByHash(commits, released)
	byNumber = markByNumber(commits, released)
	if err := c.markByPatch(ctx, commits, released); err != nil {
		if ctx.Err() != nil {
			return nil, err
		}
		// A partial clone may lack the files.
		warning := fmt.Sprintf("Commits were not compared with those of earlier releases, so a backport may be listed: %v.", err)
		c.Warnings = append(c.Warnings, warning)
	}
	if err := c.markByTitle(ctx, commits, released, fork); err != nil {
		return nil, err
	}

	// A pull request has shipped if all its commits have, and the other way round.
	for _, commit := range commits {
		commit.shipped = max(commit.shipped, leastShipment(commit.parts))
		for _, part := range commit.parts {
			part.shipped = max(part.shipped, commit.shipped)
		}
	}
	return byNumber, nil
}

// forkOfReleases returns a commit that has the history which the range's branch shares with the releases, and none of
// their backports. That is the last commit of the branch itself before the range. The end of the range will not do where
// a release branch was merged back, since it then has the backports too.
func (c *collector) forkOfReleases(commits []*commit) string {
	if len(c.Released) == 0 {
		return c.To
	}
	branch := takeFirstParents(commits[0].Hash, byHash(commits))
	oldest := branch[len(branch)-1]
	if len(oldest.Parents) == 0 {
		return c.To
	}
	return oldest.Parents[0]
}

// readReleased lists the commits that the previous release and its later patches have beyond fork, each marked with
// where it shipped. It leaves out what those releases have reverted again.
func (c *collector) readReleased(ctx context.Context, fork string) ([]*commit, error) {
	heads := lists.Without(append([]string{c.From}, c.Released...), []string{fork})
	if len(heads) == 0 {
		return nil, nil
	}
	log, err := c.repo.LogOfAll(ctx, fork, heads)
	if err != nil {
		return nil, err
	}
	released := readCommits(log)
	cancelReverts(released)

	// Children come before their parents, so one pass finds all that the previous release descends from.
	isInPrevious := map[string]bool{c.From: true}
	for _, commit := range released {
		commit.shipped = shippedInPatch
		if isInPrevious[commit.Hash] {
			commit.shipped = shippedInPrevious
			for _, parent := range commit.Parents {
				isInPrevious[parent] = true
			}
		}
	}
	return lists.Reject(released, (*commit).isCancelled), nil
}
