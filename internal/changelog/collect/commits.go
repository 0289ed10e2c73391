package collect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// commit is a commit of the range, with what its message tells.
type commit struct {
	git.Commit
	// age is the commit's position in the range, the newest being 0.
	age   int
	merge merge
	// title is the subject without pull request numbers, or a merged pull request's title.
	title string
	// numbers are the pull requests that the subject names. The last is its own, and a backport has the original's before it.
	numbers []int
	// owner is the merge of the pull request that brought the commit in, and parts is the reverse.
	owner *commit
	parts []*commit
	// undoneBy is the revert that cancels the commit. Such a revert is undone by itself.
	undoneBy *commit
	// restores is the commit that comes back because this one reverts its revert.
	restores *commit
}

var (
	squashSuffix = regexp.MustCompile(`\s*\(#([1-9]\d{0,8})\)\s*$`)
	noReplyEmail = regexp.MustCompile(`^(?:\d+\+)?([\w-]+(?:\[bot\])?)@users\.noreply\.github\.com$`)
)

func newCommit(raw git.Commit, age int) *commit {
	c := &commit{Commit: raw, age: age, merge: mergeOf(raw.Subject, raw.Body)}
	if c.merge.number == 0 {
		c.title, c.numbers = cutNumbers(raw.Subject)
		return c
	}
	c.title, c.numbers = cutNumbers(c.merge.title)
	c.numbers = append(c.numbers, c.merge.number)
	return c
}

func cutNumbers(subject string) (title string, numbers []int) {
	for {
		match := squashSuffix.FindStringSubmatch(subject)
		if match == nil {
			return strings.TrimSpace(subject), numbers
		}
		number, _ := strconv.Atoi(match[1])
		subject, numbers = strings.TrimSuffix(subject, match[0]), slices.Insert(numbers, 0, number)
	}
}

// number is the commit's own pull request, or 0.
func (c *commit) number() int {
	if len(c.numbers) == 0 {
		return 0
	}
	return c.numbers[len(c.numbers)-1]
}

func (c *commit) isMerge() bool { return len(c.Parents) > 1 }

// login is the author's GitHub login, where the email address gives it away. A merge's author only merged it.
func (c *commit) login() string {
	if len(c.parts) > 0 {
		return c.parts[0].login()
	}
	if match := noReplyEmail.FindStringSubmatch(c.AuthorEmail); match != nil && !c.isMerge() {
		return match[1]
	}
	return ""
}

// fallbackTitle stands in for the title that a merge's message lacks: its one commit's subject, or its branch's name.
func (c *commit) fallbackTitle() string {
	switch {
	case len(c.parts) == 1:
		return c.parts[0].title
	case c.merge.branch == "":
		return c.Subject
	}
	return strings.NewReplacer("-", " ", "/", " ").Replace(c.merge.branch)
}

// readCommits parses a range, newest first, and gives each merged pull request its commits.
func readCommits(log []git.Commit) []*commit {
	commits, unvisited := make([]*commit, len(log)), make(map[string]*commit, len(log))
	for age, raw := range log {
		commits[age] = newCommit(raw, age)
		unvisited[raw.Hash] = commits[age]
	}
	if len(commits) > 0 {
		adopt(commits[0].Hash, nil, unvisited)
	}
	return commits
}

// adopt walks the first parents from tip. A commit with no pull request of its own becomes part of owner.
func adopt(tip string, owner *commit, unvisited map[string]*commit) {
	var chain []*commit
	for c := unvisited[tip]; c != nil; c = unvisited[c.Parents[0]] {
		delete(unvisited, c.Hash)
		if chain = append(chain, c); len(c.Parents) == 0 {
			break
		}
	}
	for _, c := range slices.Backward(chain) {
		mergedInto := owner
		if c.number() > 0 {
			mergedInto = c
		} else if c.owner = owner; owner != nil && !c.isMerge() {
			owner.parts = append(owner.parts, c)
		}
		for _, parent := range c.Parents[min(1, len(c.Parents)):] {
			adopt(parent, mergedInto, unvisited)
		}
	}
}
