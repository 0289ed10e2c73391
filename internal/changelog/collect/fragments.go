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

// readFragments reads the fragments of the range: those that are new at its end, those that were added
// and then batched by changie within it, and the uncommitted ones, which take the place of any with the same path.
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

// addingCommits gives, by path, the hash of the last commit that added each file. The edits are newest first.
func addingCommits(edits []git.FileChange) map[string]string {
	addedBy := map[string]string{}
	for _, edit := range slices.Backward(edits) {
		if edit.OldBlob == "" {
			addedBy[edit.Path] = edit.Commit
		}
	}
	return addedBy
}

// newFragmentFiles lists the fragments whose names are at the end of the range and not at its start.
// One that was only edited belongs to an earlier release, and is recorded as left out, unless the options ask for it.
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

// fragmentBlobsAtStart gives, by path, the blob ID of each file in the fragments' folders at the start of the range.
// With the option WithWaiting it omits changie's, so that each counts as new for as long as it is not batched.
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

// batchedFragmentFiles recovers the changie fragments that were added in the range and then deleted by
// "changie batch", which shows as a commit that also writes a version's file. batchedIn gives that file for each,
// by the fragment's path. A fragment is not recovered if one of the same name is present.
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

// versionFilesByCommit gives, by hash, the file of a changie version that each commit wrote, such as
// ".changes/v1.2.0.md". A commit that makes a version's file may also mend an old one, so a new file is preferred.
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
		// Its change has been described, although not for this project.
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

// parseFragment reads a fragment's notes and problems. A fragment that changie has already batched
// can no longer be corrected, so it has only the problems that would lose its text.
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

// commitDescribedBy finds the commit that a fragment is about, even if that was reverted: the commit of
// the pull request whose number the fragment has, or else the commit that added the file, or else nil.
func (c *collector) commitDescribedBy(f fragment, number int) *commit {
	adder := c.commitByHash[f.addedBy].original()
	named := c.commitByNumber[number].original()
	if named == nil {
		return adder
	}

	// A fragment that was added after the pull request's revert belongs to a second attempt.
	revert := named.cancellingRevert()
	if adder != nil && revert != nil && adder.age < revert.age {
		return adder
	}
	return named
}

// stillKeepsFragments reports whether a repository that seems to write its notes in fragments really does. If not,
// its titles and descriptions become the notes. It does not if the range's fragments gave no note, and their folder
// either holds something else, which shows as problems, or has had no new file for a year.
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
