package collect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	revertTitle   = regexp.MustCompile(`(?i)^(?:\w+(?:\([^)]*\))?: )?(?:revert|reapply)\b(?:\([^)]*\))?!?:? *(.*)$`)
	partialRevert = regexp.MustCompile(`(?i)^[^"]*\b(partial|partly|parts? of|some of)`)
	revertedHash  = regexp.MustCompile(`(?i)(?:this reverts commit|^refs:)\s+([0-9a-f]{7,64})\b`)
	revertedPull  = regexp.MustCompile(`(?m)^Reverts (?:[\w.-]+/[\w.-]+)?#(\d+)\s*$`)
)

// undone is the revert that cancels a commit, with its pull request or by itself, or nil.
func (c *commit) undone() *commit {
	if c.undoneBy == nil && c.owner != nil {
		return c.owner.undoneBy
	}
	return c.undoneBy
}

// cancelReverts cancels each revert against what it reverts. Going from the newest,
// a revert that was itself reverted is gone before it can cancel anything.
func cancelReverts(commits []*commit) {
	for _, c := range commits {
		if c.undone() != nil {
			continue
		}
		targets, whole := c.targets(commits[c.age+1:])
		for _, target := range targets {
			target.undoneBy = c
			if restored, _ := target.targets(commits[target.age+1:]); len(restored) > 0 {
				c.restores = restored[0]
			}
		}
		if whole {
			c.undoneBy = c
		}
	}
	for _, c := range commits {
		if c.undoneBy == nil && len(c.parts) > 0 && !slices.ContainsFunc(c.parts, func(part *commit) bool { return part.undoneBy == nil }) {
			c.undoneBy = c.parts[len(c.parts)-1].undoneBy
		}
	}
}

// targets finds what a commit reverts among older ones. whole says that it reverts nothing besides.
func (c *commit) targets(older []*commit) (targets []*commit, whole bool) {
	title := revertTitle.FindStringSubmatch(c.title)
	if title == nil || partialRevert.MatchString(c.title) {
		return nil, false
	}
	find := func(matches func(*commit) bool) {
		if i := slices.IndexFunc(older, func(o *commit) bool { return o.undone() == nil && o.owner != c && matches(o) }); i >= 0 {
			targets = append(targets, older[i])
		}
	}
	var named []string
	for line := range strings.Lines(c.Body) {
		if match := revertedHash.FindStringSubmatch(line); match != nil && !slices.Contains(named, match[1]) {
			named = append(named, match[1])
			find(func(o *commit) bool { return strings.HasPrefix(o.Hash, match[1]) })
		}
	}
	if len(targets) > 0 {
		return targets, len(targets) == len(named)
	}
	// A cherry-pick has another hash, and a squash may have lost it.
	quoted, numbers := cutNumbers(strings.Trim(title[1], `"`))
	if match := revertedPull.FindStringSubmatch(c.Body); match != nil {
		number, _ := strconv.Atoi(match[1])
		numbers = []int{number}
	}
	if len(numbers) > 0 {
		find(func(o *commit) bool { return slices.Contains(o.numbers, numbers[len(numbers)-1]) })
	} else {
		find(func(o *commit) bool { return strings.Trim(o.title, `"`) == quoted && quoted != "" })
	}
	return targets, len(targets) > 0 && len(named) <= 1
}
