package collect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// commit is a commit of the range, with what its message tells.
type commit struct {
	git.Commit
	// logIndex is the commit's position in the log that it was read from, the newest being 0.
	logIndex int
	merge    mergeMessage
	// title is the subject without pull request numbers, or a merged pull request's title.
	title string
	// numbers are the pull requests that the subject names.
	// The last is its own, and a backport has the original's before it.
	numbers []int

	// mergedBy is the merge of the pull request that brought the commit in, and parts is the reverse.
	mergedBy *commit
	parts    []*commit

	// cancelledBy is the revert that cancels the commit. A revert that does nothing else is cancelled by itself.
	cancelledBy *commit
	// restores is the commit that comes back because this one reverts its revert.
	restores *commit

	// shipped says whether an earlier release has the commit, or a copy of it.
	shipped shipment
	// files are those that the commit touches. They are nil until readFiles has read them.
	files []string
}

// newCommit parses a commit's message for its title and the numbers of the pull requests that it names. It understands a
// host's merge message, such as "Merge pull request #12 from …", and a squash's subject, such as "Fix it (#12)".
// logIndex is the commit's position in the log, the newest being 0.
func newCommit(raw git.Commit, logIndex int) *commit {
	c := &commit{Commit: raw, logIndex: logIndex, merge: parseMergeMessage(raw.Subject, raw.Body)}
	if c.merge.number == 0 {
		c.title, c.numbers = cutPullNumbers(raw.Subject)
		return c
	}
	c.title, c.numbers = cutPullNumbers(c.merge.title)
	c.numbers = append(c.numbers, c.merge.number)
	return c
}

// squashSuffix matches the " (#12)" that GitHub puts at the end of a squash's subject, and captures the number.
var squashSuffix = lazyregexp.New(`\s*\(#([1-9]\d{0,8})\)\s*$`)

// cutPullNumbers takes the pull requests' numbers off the end of a subject:
// "Fix it (#12) (#34)" gives "Fix it", and 12 and 34.
func cutPullNumbers(subject string) (title string, numbers []int) {
	for {
		match := squashSuffix.FindStringSubmatch(subject)
		if match == nil {
			return strings.TrimSpace(subject), numbers
		}
		number, _ := strconv.Atoi(match[1]) // The pattern captures nine digits at most.
		numbers = slices.Insert(numbers, 0, number)
		subject = strings.TrimSuffix(subject, match[0])
	}
}

// number returns the number of the pull request that the commit merged, or 0 if its message names none. A backport such
// as "Fix it (#12) (#34)" names the original first, so the last number is used.
func (c *commit) number() int {
	if len(c.numbers) == 0 {
		return 0
	}
	return c.numbers[len(c.numbers)-1]
}

// label names a commit in messages: by its pull request, as "#12", or else by its short hash.
func (c *commit) label() string {
	if c.number() > 0 {
		return "#" + strconv.Itoa(c.number())
	}
	return changelog.ShortHash(c.Hash)
}

// isMerge reports whether the commit is a merge commit, that is, has several parents.
func (c *commit) isMerge() bool { return len(c.Parents) > 1 }

// whole returns the commit that stands for the whole change that this one belongs to: the merge commit of its pull
// request, or else the commit itself.
func (c *commit) whole() *commit { return cmp.Or(c.mergedBy, c) }

// isChange reports whether the commit is a change of its own: a pull request's merge or squash, or a commit outside any.
// A merge that names no pull request is not.
func (c *commit) isChange() bool { return c.mergedBy == nil && (!c.isMerge() || c.number() > 0) }

// noReplyEmail matches an address such as "123+octocat@users.noreply.github.com", and captures the login.
var noReplyEmail = lazyregexp.New(`^(?:\d+\+)?([\w-]+(?:\[bot\])?)@users\.noreply\.github\.com$`)

// authorLogin returns the GitHub login of the commit's author if the email address contains it, as
// 123+octocat@users.noreply.github.com does, and otherwise "". The author of a merge commit is whoever merged it, so for
// a merged pull request the first of its commits (c.parts) is used.
func (c *commit) authorLogin() string {
	if len(c.parts) > 0 {
		return c.parts[0].authorLogin()
	}
	match := noReplyEmail.FindStringSubmatch(c.AuthorEmail)
	if match == nil || c.isMerge() {
		return ""
	}
	return match[1]
}

// fallbackTitle makes up a title for a pull request whose merge commit has none, so that it can still get a note. It is
// the subject of the only commit that was merged, or else the branch's name as words, or else the merge commit's own
// subject.
func (c *commit) fallbackTitle() string {
	switch {
	case len(c.parts) == 1:
		return c.parts[0].title
	case c.merge.branch != "":
		return strings.NewReplacer("-", " ", "/", " ").Replace(c.merge.branch)
	default:
		return c.Subject
	}
}

// readCommits parses a range's log, which is newest first, and gives each merged pull request its commits.
func readCommits(log []git.Commit) []*commit {
	commits := make([]*commit, len(log))
	for logIndex, raw := range log {
		commits[logIndex] = newCommit(raw, logIndex)
	}

	unvisited := byHash(commits)
	// A log may have several heads. Each comes before the commits that it leads to.
	for _, c := range commits {
		assignToMerges(c.Hash, nil, unvisited)
	}
	return commits
}

// assignToMerges works out which pull request each commit belongs to, so that a pull request's commits count as one
// change. It walks the branch that ends at the hash tip, oldest commit first, and recurses into the branches merged into
// it.
//
// pullMerge is the commit that merged this branch as a pull request, or nil for the trunk. Each commit that names no
// pull request of its own gets that as its mergedBy and, unless it is a merge, is added to its parts. unvisited holds,
// by hash, the commits not walked yet.
func assignToMerges(tip string, pullMerge *commit, unvisited map[string]*commit) {
	for _, c := range slices.Backward(takeFirstParents(tip, unvisited)) {
		nearestPullMerge := c
		if c.number() == 0 {
			nearestPullMerge = pullMerge
			c.mergedBy = pullMerge
			if pullMerge != nil && !c.isMerge() {
				pullMerge.parts = append(pullMerge.parts, c)
			}
		}

		if c.isMerge() {
			for _, mergedTip := range c.Parents[1:] {
				assignToMerges(mergedTip, nearestPullMerge, unvisited)
			}
		}
	}
}

// takeFirstParents lists a branch's own commits, newest first, and removes them from unvisited.
// It follows the first parents from tip, and stops at a commit that is already visited or is outside the range.
func takeFirstParents(tip string, unvisited map[string]*commit) []*commit {
	var branch []*commit
	for c := unvisited[tip]; c != nil; c = unvisited[c.Parents[0]] {
		delete(unvisited, c.Hash)
		branch = append(branch, c)
		if len(c.Parents) == 0 {
			break
		}
	}
	return branch
}

// byHash indexes commits by their hashes.
func byHash(commits []*commit) map[string]*commit {
	index := make(map[string]*commit, len(commits))
	for _, c := range commits {
		index[c.Hash] = c
	}
	return index
}

// hashesOf lists the hashes of some commits, each once.
func hashesOf(commits []*commit) []string {
	return lists.Distinct(commits, func(c *commit) string { return c.Hash })
}
