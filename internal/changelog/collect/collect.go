// Package collect gathers the notes of a range of commits, one set for each change.
// It reads git's objects in place, and needs no checkout.
package collect

import (
	"cmp"
	"context"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Options say what to gather.
type Options struct {
	// From and To are commits. An empty From means the beginning.
	From, To string
	// Released are the commits of the release at From and of its later patches, if the range starts at a release.
	// What they have shipped is not listed again.
	Released []string
	Reader   note.Reader
	// Config says which project's commits count, if the repository has several.
	Config config.Config
	// GitHub, unless nil, adds bodies, labels and logins.
	GitHub *github.Client
	// Lists, unless nil, says which notes the changelog's style has entries for. It may ask for chores.
	Lists func(note.Note) bool
	// WithWaiting counts each fragment that a release would delete, even one from before the range.
	WithWaiting bool
	// WithEdited counts a fragment that was changed in the range, and not only one that was added.
	WithEdited bool
	// Uncommitted are fragments that take the place of those at To. One with nil Data was deleted.
	Uncommitted []note.File
	// Changelog, unless empty, is where a change may have written its own entry, and where releases put theirs.
	Changelog locate.Changelog
}

// Collected is what a range holds.
type Collected struct {
	// Notes are in the order of their changes, oldest first.
	Notes    []note.Note
	Problems []note.Problem
	LeftOut  []changelog.LeftOut
	Warnings []string
	// Pulls are the pull requests that GitHub knew, apart from those of other projects or of earlier releases.
	Pulls []github.MergedPull
	// Fragments are the files that were read, whether or not their notes are listed.
	Fragments []note.File
	// KeepsFragments says that the repository still writes its notes in fragments, as far as the range shows.
	KeepsFragments bool
	// Forge is the host that the merge messages tell, if they do.
	Forge changelog.Forge
	// ReleaseAs is the newest Release-As footer among the changes that count.
	ReleaseAs releaseplease.Request
}

// The reasons why a commit, a pull request or a fragment has no entry.
const (
	reasonReverted     = "reverted within the range"
	reasonBackported   = "backported to the previous release"
	reasonInPatch      = "a patch release has shipped it"
	reasonEdited       = "edited, but added before the range"
	reasonNoNote       = "no pull request, fragment or Conventional Commit"
	reasonSourceOff    = "no note in the configured sources"
	reasonNoFragment   = "no fragment; changelog.sources can add titles"
	reasonUnlisted     = "of a sort that this changelog does not list"
	reasonExcluded     = "changelog.exclude."
	reasonNotNeeded    = "needs no entry"
	reasonOtherPaths   = "outside the project's paths"
	reasonOtherProject = "its fragment is another project's"
	reasonSuperseded   = "a fragment describes the same change"
)

// collector holds the state of one call of Collect: what was asked for, the result so far, and the range's changes.
type collector struct {
	Options
	Collected
	repo git.Repo

	// changes are in the order of their commits, oldest first. Fragments that no commit explains come last.
	changes []*change

	commitByHash map[string]*commit
	// commitByNumber and changeByNumber go by the numbers of pull requests.
	commitByNumber map[int]*commit
	changeByNumber map[int]*change
	// changeOf has no entry for a commit that was left out, such as a reverted one.
	changeOf map[*commit]*change
}

// Collect gathers the notes of a range of commits. It groups the commits into changes, such as pull requests,
// gives each change its fragments, and then takes each change's notes from its best source.
func Collect(ctx context.Context, repo git.Repo, options Options) (Collected, error) {
	c := &collector{
		Options:        options,
		repo:           repo,
		commitByHash:   map[string]*commit{},
		commitByNumber: map[int]*commit{},
		changeByNumber: map[int]*change{},
		changeOf:       map[*commit]*change{},
	}
	if err := c.readChanges(ctx); err != nil {
		return Collected{}, err
	}

	fragments, err := c.readFragments(ctx)
	if err != nil {
		return Collected{}, err
	}
	for _, f := range fragments {
		c.attachFragment(f)
	}
	c.Reader.KeepsFragments, err = c.stillKeepsFragments(ctx, len(fragments))
	if err != nil {
		return Collected{}, err
	}
	c.KeepsFragments = c.Reader.KeepsFragments

	if err := c.leaveOutOtherProjects(ctx); err != nil {
		return Collected{}, err
	}
	if err := c.readTouchedFiles(ctx); err != nil {
		return Collected{}, err
	}
	if err := c.readHandWrittenEntries(ctx); err != nil {
		return Collected{}, err
	}

	for _, ch := range c.changes {
		c.addNotesOf(ch)
		if ch.shipment().exists() {
			continue
		}
		c.ReleaseAs = cmp.Or(ch.releaseAs(), c.ReleaseAs)
		if ch.pull.Number > 0 {
			c.Pulls = append(c.Pulls, ch.pull)
		}
	}
	return c.Collected, nil
}

// leaveOut records why something, such as "#12" or a fragment's path, gets no entry, so that the user can be told.
func (c *collector) leaveOut(what, reason string) {
	c.LeftOut = append(c.LeftOut, changelog.LeftOut{What: what, Reason: reason})
}

// leaveOutChange records why a change gets no entry.
func (c *collector) leaveOutChange(ch *change, reason string) {
	leftOut := changelog.LeftOut{What: ch.label(), Reason: reason}
	if ch.number == 0 && ch.head != nil {
		leftOut.Subject = ch.head.title
	}
	c.LeftOut = append(c.LeftOut, leftOut)
}

// changeOfHash is the change that a commit belongs to. It is nil if the commit was left out, or is not in the range.
func (c *collector) changeOfHash(hash string) *change { return c.changeOf[c.commitByHash[hash]] }

// isProjectsOwnFragment reports whether a note comes from a fragment that is explicitly for the project being released,
// so that its change is kept whichever paths it touches. That is so if the file is in the project's own fragment folder,
// or names a project itself. Fragments that name another project were filtered out earlier.
func (c *collector) isProjectsOwnFragment(n note.Note) bool {
	folder := string(c.Config.Project.Fragments)
	if folder != "" && tree.Within(folder, n.File) {
		return true
	}
	return c.Reader.NamesProject(n)
}
