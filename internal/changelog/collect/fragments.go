package collect

import (
	"context"
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// fragment is a file of notes, with what git tells of it.
type fragment struct {
	note.File
	// addedBy is the hash of the last commit of the range that added it, if any did.
	addedBy string
	// batchedIn is the file that its text went into, if a release has deleted it.
	batchedIn string
	// isUncommitted says that it was written or edited after every commit, and so after any revert.
	isUncommitted bool
}

// readFragments reads the fragment files that belong to the range of commits being released. They are those that exist
// at its end but not at its start, those that were added within it and then consumed by a release, and the
// uncommitted ones. An uncommitted file replaces a committed one with the same path, and one with nil Data was deleted.
func (c *collector) readFragments(ctx context.Context) ([]fragment, error) {
	present, err := c.newFragmentFiles(ctx)
	if err != nil {
		return nil, err
	}
	edits, err := c.repo.FileChanges(ctx, c.From, c.To, c.pathsOfFragmentsAndReleases()...)
	if err != nil {
		return nil, err
	}
	addedBy := addingCommits(edits)
	batched, batchedIn := c.batchedFragmentFiles(edits, addedBy, present)

	uncommitted := lists.ByKey(c.Uncommitted, func(file note.File) string { return file.Path })
	committed := lists.Reject(slices.Concat(present, batched), func(entry git.Entry) bool {
		return uncommitted[entry.Path] != nil
	})
	blobs, err := c.repo.ReadBlobs(ctx, committed, note.MaxFileBytes)
	if err != nil {
		return nil, err
	}

	var fragments []fragment
	for i, entry := range committed {
		fragments = append(fragments, fragment{
			File:      note.File{Path: entry.Path, Data: blobs[i]},
			addedBy:   addedBy[entry.Path],
			batchedIn: batchedIn[entry.Path],
		})
	}
	for _, file := range c.Uncommitted {
		if file.Data != nil {
			fragments = append(fragments, fragment{File: file, addedBy: addedBy[file.Path], isUncommitted: true})
		}
	}
	return fragments, nil
}

// pathsOfFragmentsAndReleases lists the paths whose git history shows who added a fragment and which release consumed
// it: the folders of fragments, changie's folder of version files, and the changelogs.
func (c *collector) pathsOfFragmentsAndReleases() []string {
	changelogs := lists.Map(c.Reader.Changelogs, locate.Changelog.Root)
	return slices.Concat(c.Reader.Dirs(), []string{c.Reader.Changie.Dir()}, changelogs)
}

// addingCommits maps each file's path to the hash of the last commit that added it, which links a fragment to its
// change. The edits must be newest first. An edit with no old blob is one that created the file.
func addingCommits(edits []git.FileChange) map[string]string {
	addedBy := map[string]string{}
	for _, edit := range slices.Backward(edits) {
		if edit.OldBlob == "" {
			addedBy[edit.Path] = edit.Commit
		}
	}
	return addedBy
}

// newFragmentFiles lists the fragment files that were added in the range of commits: they exist at its end but not at
// its start. A fragment that was only edited belongs to an earlier release, and is recorded as left out, unless the
// option WithEdited is set.
func (c *collector) newFragmentFiles(ctx context.Context) ([]git.Entry, error) {
	atEnd, err := c.repo.Files(ctx, c.To, c.Reader.Dirs()...)
	if err != nil {
		return nil, err
	}
	blobAtStart, err := c.fragmentBlobsAtStart(ctx)
	if err != nil {
		return nil, err
	}

	var files []git.Entry
	for _, entry := range atEnd {
		oldBlob, existed := blobAtStart[entry.Path]
		if oldBlob == entry.Blob || !c.Reader.IsFragment(entry.Path) {
			continue
		}
		if entry.Symlink {
			c.leaveOut(entry.Path, "a symbolic link is no fragment")
			continue
		}
		if existed && !c.WithEdited {
			c.leaveOut(entry.Path, reasonEdited)
			continue
		}
		files = append(files, entry)
	}
	return files, nil
}

// fragmentBlobsAtStart maps the path of each file in the fragment folders at the start of the range to its git blob ID,
// for finding the fragments that are new or edited. With the option WithWaiting, the fragments that a release deletes are
// omitted so that they all count as new, because each one that is still there is released, however old.
func (c *collector) fragmentBlobsAtStart(ctx context.Context) (map[string]string, error) {
	if c.From == "" {
		return nil, nil
	}
	entries, err := c.repo.Files(ctx, c.From, c.Reader.Dirs()...)
	if err != nil {
		return nil, err
	}

	blobs := map[string]string{}
	for _, entry := range entries {
		countsAsNew := c.WithWaiting && c.Reader.IsConsumed(entry.Path)
		if !countsAsNew {
			blobs[entry.Path] = entry.Blob
		}
	}
	return blobs, nil
}

// batchedFragmentFiles recovers from git's history the fragments that were added in the range and then deleted by the
// commit that prepared a release, so that their notes still count for it. Such a commit is recognised by writing one of
// the files that the fragment's text goes into.
//
// edits are the range's changes to fragments and to those files, and addedBy has the paths that the range added. A path
// in present still exists, and needs no recovery. batchedIn maps each recovered fragment's path to the file that it went
// into.
func (c *collector) batchedFragmentFiles(
	edits []git.FileChange, addedBy map[string]string, present []git.Entry,
) (files []git.Entry, batchedIn map[string]string) {
	writes := lists.Filter(edits, func(edit git.FileChange) bool { return edit.NewBlob != "" })
	writesByCommit := lists.ByKey(writes, func(edit git.FileChange) string { return edit.Commit })
	isFound := map[string]bool{}
	for _, entry := range present {
		isFound[entry.Path] = true
	}

	batchedIn = map[string]string{}
	for _, edit := range edits {
		if edit.NewBlob != "" || addedBy[edit.Path] == "" || isFound[edit.Path] || !c.Reader.IsFragment(edit.Path) {
			continue
		}
		form, _ := c.Reader.FormOf(edit.Path)
		if target := releaseFileAmong(writesByCommit[edit.Commit], form); target != "" {
			files = append(files, git.Entry{Path: edit.Path, Blob: edit.OldBlob})
			batchedIn[edit.Path] = target
			isFound[edit.Path] = true
		}
	}
	return files, batchedIn
}

// releaseFileAmong returns the file into which a commit has moved the fragments of a form, given the files that it wrote.
// It returns "" if there is none. The commit may also correct an old release's file, so a new one is preferred.
func releaseFileAmong(writes []git.FileChange, form note.Form) string {
	found := ""
	for _, write := range writes {
		isNewFile := write.OldBlob == ""
		if form.IsWrittenTo != nil && form.IsWrittenTo(write.Path) && (isNewFile || found == "") {
			found = write.Path
		}
	}
	return found
}

// attachFragment reads a fragment, and gives its notes to the change that it describes: the pull request that
// it names, or else the change that added it. If there is neither, the fragment becomes a change of its own.
// A fragment is left out if its change was reverted, and set aside if it is for another of changie's projects.
func (c *collector) attachFragment(f fragment) {
	notes, problems := c.parseFragment(f)
	if len(notes) > 0 && c.Reader.IsOfOtherProject(notes[0]) {
		// The change that added it remembers this, so that its title is not used as a note for this project.
		adder := c.changeOfHash(f.addedBy)
		if adder != nil && len(problems) == 0 {
			adder.otherProjectNotes = append(adder.otherProjectNotes, notes...)
		}
		c.Problems = append(c.Problems, problems...)
		return
	}
	c.Fragments = append(c.Fragments, f.File)

	number := 0
	if len(notes) > 0 && len(notes[0].Numbers) > 0 {
		number = notes[0].Numbers[0]
	}
	described := c.changeByNumber[number]
	if described == nil {
		commit := c.commitDescribedBy(f, number)
		if commit != nil && commit.isCancelled() && !f.isUncommitted {
			c.leaveOut(f.Path, reasonReverted)
			return
		}
		described = c.changeOf[commit]
	}
	if described == nil {
		described = &change{}
		c.changes = append(c.changes, described)
	}

	described.fragmentNotes = append(described.fragmentNotes, notes...)
	c.Problems = append(c.Problems, problems...)
}

// parseFragment reads a fragment's notes and problems. A fragment that a release has already consumed (f.batchedIn
// names the file that it went into) can no longer be corrected. So only its problems that lose the note's text are returned, and
// its notes record that file.
func (c *collector) parseFragment(f fragment) ([]note.Note, []note.Problem) {
	notes, problems := c.Reader.Read(f.File)
	if f.batchedIn == "" {
		return notes, problems
	}
	for i := range notes {
		notes[i].BatchedIn = f.batchedIn
	}
	return notes, lists.Filter(problems, func(p note.Problem) bool { return p.Unreadable })
}

// commitDescribedBy finds the commit that a fragment describes, so that the fragment can be attached to that change, or
// dropped if it was reverted. That is the commit of the pull request with the given number, which comes from the
// fragment and may be 0, or else the commit that added the file. It returns nil if neither is in the range. A commit
// that only reapplies a reverted one is resolved to the original.
func (c *collector) commitDescribedBy(f fragment, number int) *commit {
	adder := c.commitByHash[f.addedBy].original()
	named := c.commitByNumber[number].original()
	if named == nil {
		return adder
	}

	// A fragment that was added after the pull request's revert belongs to a second attempt.
	revert := named.cancellingRevert()
	isAddedAfterRevert := adder != nil && revert != nil && adder.logIndex < revert.logIndex // The log is newest first.
	if isAddedAfterRevert {
		return adder
	}
	return named
}

// stillKeepsFragments checks the guess that the repository writes its notes in fragments, which may rest only on a
// folder's existence. If the guess is wrong, titles and descriptions have to be used as notes instead.
//
// It is wrong if no tool is configured, the range has no fragment with a note, and the folder either holds files
// that are not valid fragments or has had no new file for a year. filesRead is the number of files that were read from
// the folder for this range.
func (c *collector) stillKeepsFragments(ctx context.Context, filesRead int) (bool, error) {
	const abandonedAfter = 365 * 24 * time.Hour

	if !c.Reader.KeepsFragments {
		return false, nil
	}
	hasFragmentNotes := func(ch *change) bool { return len(ch.fragmentNotes) > 0 }
	if c.Reader.Changie != nil || c.Reader.Chloggen != nil || slices.ContainsFunc(c.changes, hasFragmentNotes) {
		return true, nil
	}

	end, err := c.repo.CommitAt(ctx, c.To)
	if err != nil {
		return false, err
	}
	lastAdded, err := c.repo.LastAddition(ctx, c.To, c.Reader.OwnForm().Dir)
	if err != nil {
		return false, err
	}

	holdsSomethingElse := filesRead > 0 && len(c.Problems) > 0
	isAbandoned := end.Committed.Sub(lastAdded) >= abandonedAfter
	return !holdsSomethingElse && !isAbandoned, nil
}
