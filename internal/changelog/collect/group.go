package collect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/github"
)

// readChanges reads the commits of the range, and groups them into c.changes: one change for each pull request,
// and one for each other commit. It leaves out what was reverted. What has shipped is only marked, so that
// its fragments still find their change.
func (c *collector) readChanges(ctx context.Context) error {
	log, err := c.repo.Log(ctx, c.From, c.To)
	if err != nil {
		return err
	}
	commits := readCommits(log)
	// What has shipped is settled first, since a revert does not cancel that.
	released, err := c.markShipped(ctx, commits)
	if err != nil {
		return err
	}
	cancelReverts(commits)
	slices.Reverse(commits)

	pulls, err := c.lookUpPulls(ctx, commits)
	if err != nil {
		return err
	}
	released.markRebasedPulls(commits, pulls)

	for _, commit := range commits {
		c.indexCommit(commit)
		// A commit inside a pull request is added along with the pull request's merge commit.
		if !commit.isChange() {
			continue
		}
		if commit.isCancelled() {
			c.leaveOut(commit.label(), reasonReverted)
			continue
		}
		c.addToChange(commit, pulls)
	}
	return nil
}

// indexCommit records a commit under its hash and under the numbers of the pull requests that it names, so that
// fragments can be matched with it. If the wording of its merge message shows the hosting service, such as GitLab, that
// is recorded too, for writing links.
func (c *collector) indexCommit(commit *commit) {
	c.commitByHash[commit.Hash] = commit
	for _, number := range commit.numbers {
		c.commitByNumber[number] = commit
	}
	c.Forge = cmp.Or(commit.merge.forge, c.Forge)
}

// knownPulls is what GitHub knows of a range's pull requests.
type knownPulls struct {
	byNumber map[int]github.MergedPull
	// byCommit has, by hash, the commits that name no pull request but came from one, as after a rebase merge.
	byCommit map[string]github.MergedPull
}

// lookUpPulls fetches from GitHub the pull requests of some commits, for their descriptions, labels and authors. It asks
// by number where a commit's message has one, or else by hash. Reverted commits, and those inside a merged pull request,
// are skipped. The result is empty when offline (c.GitHub is nil). It is also empty, with a warning, if the server or
// the token does not allow the query.
func (c *collector) lookUpPulls(ctx context.Context, commits []*commit) (knownPulls, error) {
	if c.GitHub == nil {
		return knownPulls{}, nil
	}

	numbers := map[int]bool{}
	var hashes []string
	for _, commit := range commits {
		if commit.isCancelled() || commit.mergedBy != nil {
			continue
		}
		if commit.number() > 0 {
			numbers[commit.number()] = true
		} else if !commit.isMerge() {
			hashes = append(hashes, commit.Hash)
		}
	}

	byNumber, byCommit, err := c.GitHub.MergedPulls(ctx, slices.Sorted(maps.Keys(numbers)), hashes)
	const consequence = "pull requests' descriptions and labels were not read, and the notes come from git alone."
	switch {
	case github.IsNotFound(err):
		c.Warnings = append(c.Warnings, "The server has no GraphQL API, so "+consequence)
		return knownPulls{}, nil
	case github.IsRefused(err):
		c.Warnings = append(c.Warnings, `The token lacks "pull-requests: read", so `+consequence)
		return knownPulls{}, nil
	case err != nil:
		return knownPulls{}, fmt.Errorf("reading the pull requests of %s: %w; --offline works from git alone",
			c.GitHub.Repository(), err)
	}
	return knownPulls{byNumber: byNumber, byCommit: byCommit}, nil
}

// addToChange adds a commit, and any commits that it merged, to the change for its pull request. It starts a new change
// for the first commit of a pull request, and for every commit that belongs to none. A merge, a squash or a lone commit
// becomes the change's head. A pull request that was merged by rebasing has no head: GitHub identifies its commits by
// hash (pulls.byCommit), and each becomes one of the change's parts.
func (c *collector) addToChange(commit *commit, pulls knownPulls) {
	pull, wasRebased := pulls.byCommit[commit.Hash]
	number := pull.Number
	if !wasRebased {
		number = commit.number()
		pull = pulls.byNumber[number]
	}

	ch := c.changeByNumber[number]
	if ch == nil {
		ch = &change{number: number, pull: pull}
		c.changes = append(c.changes, ch)
	}

	if wasRebased {
		ch.parts = append(ch.parts, commit)
		c.changeByNumber[number] = ch
	} else if ch.head == nil {
		ch.head = commit
		ch.parts = append(ch.parts, commit.parts...)
	}

	// A backport is found by the original pull request's number too.
	for _, named := range commit.numbers {
		c.changeByNumber[named] = ch
	}
	c.changeOf[commit] = ch
	for _, part := range commit.parts {
		c.changeOf[part] = ch
	}
}
