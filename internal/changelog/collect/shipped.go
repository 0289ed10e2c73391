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

// exists reports whether s names an earlier release that already has the commit. It is false for the zero shipment.
func (s shipment) exists() bool { return s.in != noRelease }

// hidesBreaks reports whether a change that has already shipped may be left out of the changelog even if it is
// breaking. That needs proof, such as the same hash or diff, that the previous release itself has it. A break that only
// a later patch release has shipped is still listed, since the new version has to answer for all that breaks since the
// previous release.
func (s shipment) hidesBreaks() bool { return s.in == previousRelease && s.evidence == proof }

// orStronger returns the stronger of two answers (shipments) to the question of which earlier release has a change.
// A proof, such as an equal diff, beats a hint, such as an equal title. With equal evidence, the previous release beats
// one of its later patch releases, since it came first.
func (s shipment) orStronger(other shipment) shipment {
	switch {
	case !other.exists():
		return s
	case !s.exists():
		return other
	case s.evidence == proof && other.evidence == hint:
		return s
	case s.evidence == hint && other.evidence == proof:
		return other
	case other.in == previousRelease:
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

// shipmentOfAll says whether earlier releases already have all of some commits, such as a pull request's. It returns
// the zero shipment, which means no, if one of them has not shipped or there are none. Otherwise the weakest commit
// decides: one that is only in a later patch release, or is matched only by a hint such as its title, makes the whole
// so.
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

// shipment says which earlier release, if any, already has the whole change, which then needs no second entry. There
// are two ways to tell: by the change's merge or squash commit (head), or by all the commits inside its pull request
// (parts). If both give an answer, a proof such as an equal diff wins over a hint such as an equal title.
func (ch *change) shipment() shipment {
	if ch.head == nil {
		return shipmentOfAll(ch.parts)
	}
	return ch.head.shipped.orStronger(shipmentOfAll(ch.parts))
}

// releasedCommits are the commits that the previous release and its later patches have, and the range's branch lacked
// when they parted. Each has the shipment that says which release it is in.
type releasedCommits []*commit

// markShipped marks the new release's commits that a release on another branch has shipped, itself or as a backport, so
// that they are not listed twice. The commits are newest first. It returns the released commits that it has compared
// them with, which are those made since the branches parted.
func (c *collector) markShipped(ctx context.Context, commits []*commit) (releasedCommits, error) {
	if c.From == "" || len(commits) == 0 {
		return nil, nil
	}
	fork := c.lastSharedCommit(commits)
	released, err := c.readReleased(ctx, fork)
	if err != nil || len(released) == 0 {
		return nil, err
	}

	// A commit that is itself among the released ones has shipped. The others are tested for being copies. A merge that
	// names no pull request is not tested, since it is no change of its own.
	releasedByHash := byHash(released)
	var others []*commit
	for _, commit := range commits {
		if same := releasedByHash[commit.Hash]; same != nil {
			commit.shipped = same.shipped
		} else if !commit.isMerge() || commit.isChange() {
			others = append(others, commit)
		}
	}

	// Each test compares one thing, such as the title or the diff, and sets the field shipped of the commits that match
	// a released one.
	tests, err := c.copyTests(ctx, others, released, fork)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		test.mark(others, released)
	}

	// If a pull request's merge was matched, its commits (parts) have shipped too, except those that the backport seems
	// to have left behind: where some were cherry-picked one by one, the others need a proof or a matching title. The
	// merge then counts as shipped only if all its commits do.
	for _, pull := range commits {
		if len(pull.parts) > 0 {
			released.markParts(pull.parts, pull.shipped)
			pull.shipped = shipmentOfAll(pull.parts)
		}
	}
	return released, nil
}

// markParts marks the commits of a pull request (parts) as shipped, if the pull request as a whole was matched with a
// backport. whole says which release has that backport, and how sure the match is.
//
// If some of the commits were cherry-picked one by one, the backport may have left the others behind. So where the
// match is only a hint, such as "Backport #12", a commit is then marked only if a released commit has its title too.
func (released releasedCommits) markParts(parts []*commit, whole shipment) {
	needsTitle := whole.evidence == hint && slices.ContainsFunc(parts, (*commit).hasShipped)
	for _, part := range parts {
		if whole.exists() && (!needsTitle || released.haveTitle(part.title)) {
			part.shipped = part.shipped.orStronger(whole)
		}
	}
}

// haveTitle reports whether one of the released commits has the given title, or was squashed from a commit that had it.
// That suggests that a commit with this title was backported.
func (released releasedCommits) haveTitle(title string) bool {
	return slices.ContainsFunc(released, func(c *commit) bool {
		return c.title == title || slices.Contains(c.squashedSubjects(), title)
	})
}

// markRebasedPulls marks as shipped the commits of each pull request that was merged by rebasing, and that a released
// commit names as its original, as "Backport #12" does. Such commits have no number in their messages, so markShipped
// misses them. pulls has the numbers from GitHub's API. If the backport picked only some of the commits, those whose
// titles no released commit has stay unmarked.
func (released releasedCommits) markRebasedPulls(commits []*commit, pulls knownPulls) {
	// For each pull request that a released commit names as its original, this says which release has that backport.
	backportsByNumber := numberTest.shipmentsByKey(released)
	numberOf := func(c *commit) int { return pulls.byCommit[c.Hash].Number }
	for number, parts := range lists.ByKey(commits, numberOf) {
		backport := backportsByNumber[numberKey(number)] // The zero value, for no backport, marks nothing.
		released.markParts(parts, backport)
	}
}

// lastSharedCommit returns the commit at which the new release's branch parted from those of earlier releases.
// Backports are looked for among what those releases gained after it. commits are the range's, newest first. The result
// is the parent of the oldest one that first parents lead to. Here the range is v1.5.0..D, and the result is B:
//
//	main       A---B---C---M---D
//	                \     /
//	release-1.5      P---Q        (P is v1.5.0)
//
// D would hide the backports P and Q, since the merge M has put them into its history. So the range's end (c.To) is
// only the fallback, for a range that does not start at a release (c.Released is empty), or whose oldest commit has no
// parent.
func (c *collector) lastSharedCommit(commits []*commit) string {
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

// readReleased lists, newest first, the commits among which to look for backports. fork is the commit at which the new
// release's branch parted from the earlier releases. The list has all that came after it in the previous release
// (c.From) and in its later patch releases (c.Released). Each commit is marked with which of the two it is in. What
// those releases have reverted again is left out.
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
	cancelRevertedCopies(released) // A cherry-picked revert names the trunk's commit, so this goes by titles.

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
