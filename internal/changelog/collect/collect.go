// Package collect gathers the notes of a range of commits, one set for each change.
// It reads git's objects in place, and needs no checkout.
package collect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Options say what to gather.
type Options struct {
	// From and To are commits. An empty From means the beginning.
	From, To string
	Reader   note.Reader
	// Config says which project's commits count, if the repository has several.
	Config config.Config
	// GitHub, unless nil, adds bodies, labels and logins.
	GitHub *github.Client
	// Lists, unless nil, says which notes the changelog's style has entries for. It may ask for chores.
	Lists func(note.Note) bool
	// WithWaiting counts each of changie's fragments that is still to be batched, as changie does, even one from before the range.
	WithWaiting bool
	// WithEdited counts a fragment that was changed in the range, and not only one that was added.
	WithEdited bool
	// Uncommitted are fragments that take the place of those at To. One with nil Data was deleted.
	Uncommitted []note.File
	// Changelog, unless empty, is the path of the file in which a change may have written its own entry.
	Changelog string
}

// Collected is what a range holds.
type Collected struct {
	// Notes are in the order of their changes, oldest first.
	Notes    []note.Note
	Problems []note.Problem
	LeftOut  []changelog.LeftOut
	Warnings []string
	// Pulls are the pull requests that GitHub knew.
	Pulls []github.MergedPull
	// Fragments are the files that were read, whether or not their notes are listed.
	Fragments []note.File
	// Forge is the host that the merge messages tell, if they do.
	Forge changelog.Forge
}

// Why something has no entry.
const (
	reasonReverted   = "reverted within the range"
	reasonBackported = "backported to the previous release"
	reasonEdited     = "edited, but added before the range"
	reasonNoNote     = "no pull request, fragment or Conventional Commit"
	reasonSourceOff  = "no note in the configured sources"
	reasonNoFragment = "no fragment; changelog.sources can add titles"
	reasonUnlisted   = "of a sort that this changelog does not list"
	reasonExcluded   = "changelog.exclude."
	reasonNotNeeded  = "needs no entry"
	reasonOtherPaths = "outside the project's paths"
	reasonAnothers   = "its fragment is another project's"
	reasonSuperseded = "a fragment describes the same change"
)

type collector struct {
	Options
	Collected
	repo           git.Repo
	changes        []*change
	commitByHash   map[string]*commit
	commitByNumber map[int]*commit
	changeByNumber map[int]*change
	changeOf       map[*commit]*change
	released       map[int]bool
}

// Collect gathers the notes of a range.
func Collect(ctx context.Context, repo git.Repo, options Options) (Collected, error) {
	log, err := repo.Log(ctx, options.From, options.To)
	if err != nil {
		return Collected{}, err
	}
	c := &collector{
		Options: options, repo: repo, commitByHash: map[string]*commit{}, commitByNumber: map[int]*commit{},
		changeByNumber: map[int]*change{}, changeOf: map[*commit]*change{},
	}
	commits := readCommits(log)
	cancelReverts(commits)
	slices.Reverse(commits)
	byNumber, byCommit, err := c.lookUp(ctx, commits)
	if err != nil {
		return Collected{}, err
	}
	if c.released, err = c.backported(ctx); err != nil {
		return Collected{}, err
	}
	c.group(commits, byNumber, byCommit)
	fragments, err := c.fragments(ctx)
	if err != nil {
		return Collected{}, err
	}
	for _, f := range fragments {
		c.attach(f)
	}
	if err := cmp.Or(c.checkHabit(ctx, len(fragments)), c.leaveOutOthers(ctx), c.readFiles(ctx), c.readEntries(ctx)); err != nil {
		return Collected{}, err
	}
	for _, one := range c.changes {
		c.describe(one)
	}
	return c.Collected, nil
}

func (c *collector) leaveOut(what, reason string) {
	c.LeftOut = append(c.LeftOut, changelog.LeftOut{What: what, Reason: reason})
}

func (c *collector) lookUp(ctx context.Context, commits []*commit) (map[int]github.MergedPull, map[string]github.MergedPull, error) {
	if c.GitHub == nil {
		return nil, nil, nil
	}
	numbers := map[int]bool{}
	var hashes []string
	for _, one := range commits {
		switch {
		case one.undone() != nil, one.owner != nil:
		case one.number() > 0:
			numbers[one.number()] = true
		case !one.isMerge():
			hashes = append(hashes, one.Hash)
		}
	}
	byNumber, byCommit, err := c.GitHub.MergedPulls(ctx, slices.Sorted(maps.Keys(numbers)), hashes)
	const unread = "pull requests' descriptions and labels were not read, and the notes come from git alone."
	switch {
	case github.IsNotFound(err):
		c.Warnings = append(c.Warnings, "The server has no GraphQL API, so "+unread)
		return nil, nil, nil
	case github.IsRefused(err):
		c.Warnings = append(c.Warnings, `The token lacks "pull-requests: read", so `+unread)
		return nil, nil, nil
	case err != nil:
		return nil, nil, fmt.Errorf("reading the pull requests of %s: %w; --offline works from git alone", c.GitHub.Repository(), err)
	}
	return byNumber, byCommit, nil
}

// group makes one change of the commits of each pull request, and one of each other commit.
func (c *collector) group(commits []*commit, byNumber map[int]github.MergedPull, byCommit map[string]github.MergedPull) {
	for _, one := range commits {
		c.commitByHash[one.Hash], c.Forge = one, cmp.Or(one.merge.forge, c.Forge)
		for _, number := range one.numbers {
			c.commitByNumber[number] = one
		}
		switch {
		case one.owner != nil, one.isMerge() && one.number() == 0:
			continue
		case one.undone() != nil:
			c.leaveOut(one.label(), reasonReverted)
			continue
		case c.released[one.number()]:
			c.leaveOut(one.label(), reasonBackported)
			continue
		}
		pull, rebased := byCommit[one.Hash]
		number := pull.Number
		if !rebased {
			pull, number = byNumber[one.number()], one.number()
		}
		ch := c.changeByNumber[number]
		if ch == nil {
			ch = &change{number: number, pull: pull}
			if c.changes = append(c.changes, ch); pull.Number > 0 {
				c.Pulls = append(c.Pulls, pull)
			}
		}
		if rebased {
			ch.parts, c.changeByNumber[number] = append(ch.parts, one), ch
		} else if ch.head == nil {
			ch.head, ch.parts = one, append(ch.parts, one.parts...)
		}
		for _, named := range one.numbers {
			c.changeByNumber[named] = ch
		}
		for _, member := range append(slices.Clip(one.parts), one) {
			c.changeOf[member] = ch
		}
	}
}

// backported lists the pull requests that the start of the range has by another commit.
func (c *collector) backported(ctx context.Context) (map[int]bool, error) {
	if c.From == "" {
		return nil, nil
	}
	log, err := c.repo.Log(ctx, c.To, c.From)
	commits := readCommits(log)
	cancelReverts(commits)
	numbers := map[int]bool{}
	for _, one := range commits {
		for _, number := range one.numbers {
			numbers[number] = numbers[number] || one.undone() == nil
		}
	}
	return numbers, err
}

// leaveOutOthers drops the changes that touch none of the project's paths.
func (c *collector) leaveOutOthers(ctx context.Context) error {
	if c.Config.Project == nil {
		return nil
	}
	edits, err := c.repo.FileChanges(ctx, c.From, c.To, c.Config.Project.Paths...)
	counts := map[*change]bool{}
	for _, edit := range edits {
		if c.Config.Owns(edit.Path) {
			counts[c.changeOf[c.commitByHash[edit.Commit]]] = true
		}
	}
	c.changes = slices.DeleteFunc(c.changes, func(ch *change) bool {
		// A fragment that no commit explains may be anyone's, and one in the project's own folder is the project's.
		if counts[ch] || ch.head == nil && len(ch.parts) == 0 || slices.ContainsFunc(ch.fragments, c.isProjectsOwn) {
			return false
		}
		c.leaveOut(ch.label(), reasonOtherPaths)
		c.Pulls = slices.DeleteFunc(c.Pulls, func(pull github.MergedPull) bool { return pull.Number == ch.number })
		return true
	})
	return err
}

func (c *collector) isProjectsOwn(fragment note.Note) bool {
	folder := string(c.Config.Project.Fragments)
	return folder != "" && tree.Within(folder, fragment.File) || fragment.Changie != nil && fragment.Changie.Project != ""
}

// readFiles gives each change the files that it touches, if the config asks about those.
func (c *collector) readFiles(ctx context.Context) error {
	if len(c.Config.Changelog.Exclude.Paths) == 0 {
		return nil
	}
	edits, err := c.repo.FileChanges(ctx, c.From, c.To)
	for _, edit := range edits {
		if ch := c.changeOf[c.commitByHash[edit.Commit]]; ch != nil {
			ch.files = append(ch.files, edit.Path)
		}
	}
	return err
}
