package collect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

var (
	// revertTitle matches a title such as `Revert "Add x"`, "revert: add x" or `fix: Reapply "Add x"`,
	// and captures what follows the verb.
	revertTitle = lazyregexp.New(`(?i)^(?:\w+(?:\([^)]*\))?: )?(?:revert|reapply)\b(?:\([^)]*\))?!?:? *(.*)$`)
	// partialTitle matches a title such as `Revert parts of "Add x"`, by the words before any quotation.
	partialTitle = lazyregexp.New(`(?i)^[^"]*\b(partial|partly|parts? of|some of)`)
	// revertedHash matches git's "This reverts commit 1a2b3c4" or Conventional Commits' "Refs: 1a2b3c4".
	revertedHash = lazyregexp.New(`(?i)(?:this reverts commit|^refs:)\s+([0-9a-f]{7,64})\b`)
	// revertedPull matches the line "Reverts acme/repo#12" that GitHub's Revert button writes.
	revertedPull = lazyregexp.New(`(?m)^Reverts (?:[\w.-]+/[\w.-]+)?#(\d+)\s*$`)
)

// cancellingRevert returns the revert, within the range being released, that undoes this commit or the whole pull
// request that it was merged in. It returns nil if there is none. A revert that only undoes commits of the range is
// recorded as cancelling itself, since it needs no entry either.
func (c *commit) cancellingRevert() *commit {
	if c.cancelledBy == nil && c.mergedBy != nil {
		return c.mergedBy.cancelledBy
	}
	return c.cancelledBy
}

// isCancelled reports whether a commit has no effect on the release:
// it was reverted within the range, or it is the revert of something within the range.
func (c *commit) isCancelled() bool { return c.cancellingRevert() != nil }

// cancelReverts marks each revert in a range and the commits that it reverts as cancelled, so that neither gets
// an entry. The commits are newest first, so a revert that was itself reverted is gone before it can cancel anything.
func cancelReverts(commits []*commit) {
	olderThan := func(c *commit) []*commit { return commits[c.logIndex+1:] }

	for _, c := range commits {
		if c.isCancelled() {
			continue
		}
		reverted, revertsNothingElse := c.findReverted(olderThan(c))
		for _, target := range reverted {
			target.cancelledBy = c
			// If the target is itself a revert, then c brings back the commit that the target had undone.
			restored, _ := target.findReverted(olderThan(target))
			if len(restored) > 0 {
				c.restores = restored[0]
			}
		}
		if revertsNothingElse {
			c.cancelledBy = c
		}
	}

	// Nothing is left of a pull request whose commits were all cancelled one by one.
	wasCancelled := func(part *commit) bool { return part.cancelledBy != nil }
	for _, c := range commits {
		if c.cancelledBy == nil && len(c.parts) > 0 && lists.All(c.parts, wasCancelled) {
			c.cancelledBy = c.parts[len(c.parts)-1].cancelledBy
		}
	}
}

// cancelRevertedCopies marks as cancelled the backports that a release branch has reverted again, so that their
// originals do not count as shipped. released is the branch's log, newest first.
//
// It is for a revert that was itself cherry-picked from the trunk. That names the trunk's hash and pull request, and
// not the backport's, so only the titles can be compared. A wrong match does little harm: a change is listed again.
func cancelRevertedCopies(released []*commit) {
	for _, revert := range released {
		quoted, isRevert := revert.revertedTitle()
		if !isRevert || revert.isCancelled() {
			continue
		}
		title := comparableTitle(strings.Trim(quoted, `"`))
		beforeRevert := released[revert.logIndex+1:]
		for _, older := range beforeRevert {
			if !older.isCancelled() && comparableTitle(older.title) == title {
				older.cancelledBy = revert
			}
		}
	}
}

// revertedTitle returns what follows the verb in the title of a revert, such as `"Add x (#12)"`, and reports whether the
// commit is one. A backport's mark, such as "[release-1.8]", may stand around the title.
func (c *commit) revertedTitle() (quoted string, isRevert bool) {
	match := revertTitle.FindStringSubmatch(note.WithoutBackport(c.title))
	if match == nil {
		return "", false
	}
	return match[1], true
}

// findReverted returns the commits among older that this commit reverts, so that both can be left out of the changelog.
// It returns none unless the title is that of a revert, and not of a partial one. revertsNothingElse is false if the
// message also names a commit that was not found, such as one from an earlier release. The revert then still needs an
// entry.
func (c *commit) findReverted(older []*commit) (reverted []*commit, revertsNothingElse bool) {
	quoted, isRevert := c.revertedTitle()
	if !isRevert || partialTitle.MatchString(c.title) {
		return nil, false
	}

	hashes := revertedHashes(c.Body)
	for _, hash := range hashes {
		target := c.firstRevertible(older, func(o *commit) bool { return strings.HasPrefix(o.Hash, hash) })
		if target != nil {
			reverted = append(reverted, target)
		}
	}
	if len(reverted) > 0 {
		return reverted, len(reverted) == len(hashes)
	}

	// No hash matched. The commit may have been cherry-picked under another hash, or a squash may have dropped the line
	// "This reverts commit …". So it is looked for by its pull request or title.
	target := c.findRevertedByName(older, quoted)
	if target == nil {
		return nil, false
	}
	return []*commit{target}, len(hashes) <= 1
}

// revertedHashes lists the commits that a revert's message names in lines such as "This reverts commit 1a2b3c4",
// each once. The hashes may be abbreviated.
func revertedHashes(body string) []string {
	var hashes []string
	for line := range strings.Lines(body) {
		match := revertedHash.FindStringSubmatch(line)
		if match != nil && !slices.Contains(hashes, match[1]) {
			hashes = append(hashes, match[1])
		}
	}
	return hashes
}

// namesWhatItReverts reports whether the commit's message has the line that git or GitHub writes for a revert.
func (c *commit) namesWhatItReverts() bool {
	return len(revertedHashes(c.Body)) > 0 || revertedPull.MatchString(c.Body)
}

// findRevertedByName finds the commit that this revert undoes without the help of a hash: by the pull request that
// the revert names, or else by its title. quoted is what follows "Revert" in the title, such as `"Add x (#12)"`.
func (c *commit) findRevertedByName(older []*commit, quoted string) *commit {
	title, numbers := cutPullNumbers(strings.Trim(quoted, `"`))
	if match := revertedPull.FindStringSubmatch(c.Body); match != nil {
		number, _ := strconv.Atoi(match[1])
		numbers = []int{number}
	}

	if len(numbers) > 0 {
		number := numbers[len(numbers)-1]
		return c.firstRevertible(older, func(o *commit) bool { return slices.Contains(o.numbers, number) })
	}
	if title == "" {
		return nil
	}
	return c.firstRevertible(older, func(o *commit) bool { return strings.Trim(o.title, `"`) == title })
}

// firstRevertible returns the first of the older commits for which matches is true and that this commit, a revert, could
// have undone, or nil. It skips commits that another revert has already cancelled, those inside the revert's own
// pull request, and those that have shipped, whose revert users have to hear of.
func (c *commit) firstRevertible(older []*commit, matches func(*commit) bool) *commit {
	for _, candidate := range older {
		isRevertible := !candidate.isCancelled() && candidate.mergedBy != c && !candidate.hasShipped()
		if isRevertible && matches(candidate) {
			return candidate
		}
	}
	return nil
}

// original returns the commit that c reapplies, if c or its pull request is the revert of a revert, and otherwise c
// itself. A fragment that comes back with such a commit is then credited to the change that first made it. It returns
// nil for a nil commit.
func (c *commit) original() *commit {
	switch {
	case c == nil:
		return nil
	case c.mergedBy != nil && c.mergedBy.restores != nil:
		return c.mergedBy.restores
	case c.restores != nil:
		return c.restores
	default:
		return c
	}
}
