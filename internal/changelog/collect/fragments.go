package collect

import (
	"context"
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// fragment is a file of notes, with what git tells of it.
type fragment struct {
	note.File
	// addedBy is the hash of the last commit of the range that added it, if any did.
	addedBy string
	// batchedIn is the version's file that it went into, if "changie batch" has deleted it.
	batchedIn string
	// isUncommitted says that it was written or edited after every commit, and so after any revert.
	isUncommitted bool
}

// readFragments reads the fragment files that belong to the range of commits being released. They are those that exist
// at its end but not at its start, those that were added within it and then consumed by "changie batch", and the
// uncommitted ones. An uncommitted file replaces a committed one with the same path, and one with nil Data was deleted.
func (c *collector) readFragments(ctx context.Context) ([]fragment, error) {
	present, err := c.newFragmentFiles(ctx)
	if err != nil {
		return nil, err
	}
	edits, err := c.repo.FileChanges(ctx, c.From, c.To, c.Reader.Dirs()...)
	if err != nil {
		return nil, err
	}
	addedBy := addingCommits(edits)
	batched, batchedIn := c.batchedFragmentFiles(edits, addedBy, present)

	committed := lists.Reject(slices.Concat(present, batched), func(entry git.Entry) bool {
		return slices.ContainsFunc(c.Uncommitted, func(file note.File) bool { return file.Path == entry.Path })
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
		if existed && !c.WithEdited {
			c.leaveOut(entry.Path, reasonEdited)
			continue
		}
		files = append(files, entry)
	}
	return files, nil
}

// fragmentBlobsAtStart maps the path of each file in the fragment folders at the start of the range to its git blob ID,
// for finding the fragments that are new or edited. With the option WithWaiting, changie's fragments are omitted so that
// they all count as new, because changie releases every fragment that is still there, however old.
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
		countsAsNew := c.WithWaiting && c.Reader.SourceOf(entry.Path) == note.FromChangie
		if !countsAsNew {
			blobs[entry.Path] = entry.Blob
		}
	}
	return blobs, nil
}

// batchedFragmentFiles recovers from git's history the changie fragments that were added in the range and then deleted
// by "changie batch", so that their notes still count for the release. A batch is recognised as a commit that deletes a
// fragment and also writes a version's file.
//
// edits are the range's changes to the fragment folders, and addedBy has the paths that the range added. A path in
// present still exists, and needs no recovery. batchedIn maps each recovered fragment's path to the version's file that
// it went into.
func (c *collector) batchedFragmentFiles(
	edits []git.FileChange, addedBy map[string]string, present []git.Entry,
) (files []git.Entry, batchedIn map[string]string) {
	versionFileOf := c.versionFilesByCommit(edits)
	isFound := map[string]bool{}
	for _, entry := range present {
		isFound[entry.Path] = true
	}

	batchedIn = map[string]string{}
	for _, edit := range edits {
		isDeletedByBatch := edit.NewBlob == "" && versionFileOf[edit.Commit] != ""
		if !isDeletedByBatch || addedBy[edit.Path] == "" || isFound[edit.Path] {
			continue
		}
		if c.Reader.IsFragment(edit.Path) && c.Reader.SourceOf(edit.Path) == note.FromChangie {
			files = append(files, git.Entry{Path: edit.Path, Blob: edit.OldBlob})
			batchedIn[edit.Path] = versionFileOf[edit.Commit]
			isFound[edit.Path] = true
		}
	}
	return files, batchedIn
}

// versionFilesByCommit maps each commit's hash to the changie version file that it wrote, such as ".changes/v1.2.0.md".
// That identifies the commits that ran "changie batch". Such a commit may also correct an old version's file, so a newly
// created file is preferred.
func (c *collector) versionFilesByCommit(edits []git.FileChange) map[string]string {
	versionFileOf := map[string]string{}
	for _, edit := range edits {
		if edit.NewBlob == "" || !c.Reader.Changie.IsVersionFile(edit.Path) {
			continue
		}
		isNewFile := edit.OldBlob == ""
		if isNewFile || versionFileOf[edit.Commit] == "" {
			versionFileOf[edit.Commit] = edit.Path
		}
	}
	return versionFileOf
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

// parseFragment reads a fragment's notes and problems. A fragment that "changie batch" has already consumed (f.batchedIn
// names the version's file) can no longer be corrected. So only its problems that lose the note's text are returned, and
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
	isAddedAfterRevert := adder != nil && revert != nil && adder.age < revert.age
	if isAddedAfterRevert {
		return adder
	}
	return named
}

// stillKeepsFragments checks the guess that the repository writes its notes in fragments, which may rest only on a
// folder's existence. If the guess is wrong, titles and descriptions have to be used as notes instead.
//
// It is wrong if changie is not configured, the range has no fragment with a note, and the folder either holds files
// that are not valid fragments or has had no new file for a year. filesRead is the number of files that were read from
// the folder for this range.
func (c *collector) stillKeepsFragments(ctx context.Context, filesRead int) (bool, error) {
	const abandonedAfter = 365 * 24 * time.Hour

	if !c.Reader.KeepsFragments {
		return false, nil
	}
	hasFragmentNotes := func(ch *change) bool { return len(ch.fragmentNotes) > 0 }
	if c.Reader.Changie != nil || slices.ContainsFunc(c.changes, hasFragmentNotes) {
		return true, nil
	}

	end, err := c.repo.CommitAt(ctx, c.To)
	if err != nil {
		return false, err
	}
	lastAdded, err := c.repo.LastAddition(ctx, c.To, c.Reader.FragmentDir())
	if err != nil {
		return false, err
	}

	holdsSomethingElse := filesRead > 0 && len(c.Problems) > 0
	isAbandoned := end.Committed.Sub(lastAdded) >= abandonedAfter
	return !holdsSomethingElse && !isAbandoned, nil
}
