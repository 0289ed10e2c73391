package collect

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// earlierRelease says which of the releases before the new one has a change.
type earlierRelease int

const (
	noRelease earlierRelease = iota
	// laterPatch is a patch of the previous release that was made on another branch.
	laterPatch
	previousRelease
)

// evidence says how sure it is that a release has a change.
type evidence int

const (
	// hint is for what people have written about a change, such as a number or a title. They may have meant another.
	hint evidence = iota
	// proof is for what can only be that very change, such as its hash or its patch.
	proof
)

// shipment says whether an earlier release has shipped a commit of the range. The zero value says that none has.
type shipment struct {
	in       earlierRelease
	evidence evidence
}

// exists reports whether some release has shipped the commit, as far as anything shows.
func (s shipment) exists() bool { return s.in != noRelease }

// hidesBreaks reports whether even a break needs no entry. One that a later patch has shipped still does, since the new
// version has to answer for all that breaks since the previous release.
func (s shipment) hidesBreaks() bool { return s.in == previousRelease && s.evidence == proof }

// or returns whichever of two shipments of the same change says more. A proof says more than a hint, and otherwise the
// previous release says more than a patch, since it came first.
func (s shipment) or(other shipment) shipment {
	switch {
	case !other.exists():
		return s
	case !s.exists():
		return other
	case s.evidence != other.evidence && s.evidence == proof:
		return s
	case s.evidence != other.evidence || other.in == previousRelease:
		return other
	}
	return s
}

// reason tells the user why a change that has shipped gets no entry.
func (s shipment) reason() string {
	if s.in == laterPatch {
		return reasonInPatch
	}
	return reasonBackported
}

// hasShipped reports whether an earlier release has the commit, or a copy of it.
func (c *commit) hasShipped() bool { return c.shipped.exists() }

// shipmentOfAll says how some commits have shipped as a whole. They have not if one of them has not, or there are none.
func shipmentOfAll(commits []*commit) shipment {
	if len(commits) == 0 || !lists.All(commits, (*commit).hasShipped) {
		return shipment{}
	}
	whole := shipment{in: previousRelease, evidence: proof}
	for _, commit := range commits {
		if commit.shipped.in == laterPatch {
			whole.in = laterPatch
		}
		if commit.shipped.evidence == hint {
			whole.evidence = hint
		}
	}
	return whole
}

// shipment says whether an earlier release has shipped the whole change.
func (ch *change) shipment() shipment {
	if ch.head == nil {
		return shipmentOfAll(ch.parts)
	}
	return ch.head.shipped.or(shipmentOfAll(ch.parts))
}

// releasedCommits are the commits that the previous release and its later patches have, and the range's branch lacked
// when they parted. Each has the shipment that says which release it is in.
type releasedCommits []*commit

// markShipped marks the commits of the range that a release on another branch has shipped, itself or as a copy.
// The commits are newest first. It returns the released commits that it has compared them with.
func (c *collector) markShipped(ctx context.Context, commits []*commit) (releasedCommits, error) {
	if c.From == "" || len(commits) == 0 {
		return nil, nil
	}
	fork := c.forkOfReleases(commits)
	released, err := c.readReleased(ctx, fork)
	if err != nil || len(released) == 0 {
		return nil, err
	}

	// A release that descends from a commit has shipped it. Only the other commits can have been copied.
	releasedByHash := byHash(released)
	var others []*commit
	for _, commit := range commits {
		if same := releasedByHash[commit.Hash]; same != nil {
			commit.shipped = same.shipped
		} else if !commit.isMerge() || commit.isChange() {
			others = append(others, commit)
		}
	}

	signs, err := c.signsOfCopies(ctx, others, released, fork)
	if err != nil {
		return nil, err
	}
	for _, sign := range signs {
		sign.mark(others, released)
	}

	for _, pull := range commits {
		if len(pull.parts) > 0 {
			released.markParts(pull.parts, pull.shipped)
			pull.shipped = shipmentOfAll(pull.parts)
		}
	}
	return released, nil
}

// markParts gives the commits of a pull request the shipment that was found for it as a whole. If some of them were
// picked one by one, the backport may have left the others behind. A hint then counts only for those whose titles the
// releases have too.
func (released releasedCommits) markParts(parts []*commit, whole shipment) {
	needsTitle := whole.evidence == hint && slices.ContainsFunc(parts, (*commit).hasShipped)
	for _, part := range parts {
		if whole.exists() && (!needsTitle || released.haveTitle(part.title)) {
			part.shipped = part.shipped.or(whole)
		}
	}
}

// haveTitle reports whether a released commit has a title, or was squashed from a commit that had it.
func (released releasedCommits) haveTitle(title string) bool {
	return slices.ContainsFunc(released, func(c *commit) bool {
		return c.title == title || slices.Contains(c.squashedSubjects(), title)
	})
}

// markRebasedPulls marks the commits of the pull requests that were merged by rebasing, and that a released commit names
// as its original. Only GitHub knows their numbers, so markShipped cannot.
func (released releasedCommits) markRebasedPulls(commits []*commit, pulls knownPulls) {
	shipments := numberSign.shipmentsByKey(released)
	numberOf := func(c *commit) int { return pulls.byCommit[c.Hash].Number }
	for number, parts := range lists.ByKey(commits, numberOf) {
		released.markParts(parts, shipments[numberKey(number)])
	}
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

// readReleased lists the commits that the previous release and its later patches have beyond fork, newest first.
// It leaves out what those releases have reverted again.
func (c *collector) readReleased(ctx context.Context, fork string) (releasedCommits, error) {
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
	cancelRevertedCopies(released)

	// Children come before their parents, so one pass finds all that the previous release descends from.
	isInPrevious := map[string]bool{c.From: true}
	for _, commit := range released {
		commit.shipped = shipment{in: laterPatch, evidence: proof}
		if isInPrevious[commit.Hash] {
			commit.shipped.in = previousRelease
			for _, parent := range commit.Parents {
				isInPrevious[parent] = true
			}
		}
	}
	return lists.Reject(released, (*commit).isCancelled), nil
}
