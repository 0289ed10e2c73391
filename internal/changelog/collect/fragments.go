package collect

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// fragment is a file of notes, and the last commit that added it, if any did.
type fragment struct {
	note.File
	addedBy string
	// batchedIn is the version's file that it went into, if a batch has deleted it.
	batchedIn string
	// isUncommitted says that it was written or edited after every commit, and so after any revert.
	isUncommitted bool
}

// fragments reads the files whose names are at the end of the range and not at its start.
func (c *collector) fragments(ctx context.Context) ([]fragment, error) {
	added, err := c.addedFragments(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := c.repo.FileChanges(ctx, c.From, c.To, c.Reader.Dirs()...)
	if err != nil {
		return nil, err
	}
	addedBy := map[string]string{}
	for _, change := range slices.Backward(changes) {
		if change.OldBlob == "" {
			addedBy[change.Path] = change.Commit
		}
	}
	batched, batchedIn := c.batched(changes, addedBy, added)
	added = append(added, batched...)
	added = slices.DeleteFunc(added, func(entry git.Entry) bool {
		return slices.ContainsFunc(c.Uncommitted, func(file note.File) bool { return file.Path == entry.Path })
	})
	blobs, err := c.repo.ReadBlobs(ctx, added, note.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	var fragments []fragment
	for i, entry := range added {
		fragments = append(fragments, fragment{File: note.File{Path: entry.Path, Data: blobs[i]}, addedBy: addedBy[entry.Path], batchedIn: batchedIn[entry.Path]})
	}
	for _, file := range c.Uncommitted {
		if file.Data != nil {
			fragments = append(fragments, fragment{File: file, addedBy: addedBy[file.Path], isUncommitted: true})
		}
	}
	return fragments, nil
}

func (c *collector) addedFragments(ctx context.Context) ([]git.Entry, error) {
	after, err := c.repo.Files(ctx, c.To, c.Reader.Dirs()...)
	if err != nil {
		return nil, err
	}
	before := map[string]string{}
	if c.From != "" {
		entries, err := c.repo.Files(ctx, c.From, c.Reader.Dirs()...)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			before[entry.Path] = entry.Blob
		}
	}
	return slices.DeleteFunc(after, func(entry git.Entry) bool {
		blob, existed := before[entry.Path]
		if c.WithWaiting && c.Reader.SourceOf(entry.Path) == note.FromChangie {
			blob, existed = "", false
		}
		if blob == entry.Blob || !c.Reader.IsFragment(entry.Path) {
			return true
		}
		if existed && !c.WithEdited {
			c.leaveOut(entry.Path, reasonEdited)
			return true
		}
		return false
	}), nil
}

// batched recovers the fragments that "changie batch" deleted, and tells for each the version's file that it wrote.
func (c *collector) batched(changes []git.FileChange, addedBy map[string]string, present []git.Entry) (entries []git.Entry, into map[string]string) {
	batches, known, into := map[string]string{}, map[string]bool{}, map[string]string{}
	for _, change := range changes {
		// A commit that makes a version's file may also mend an old one.
		if change.NewBlob != "" && c.Reader.Changie.IsVersionFile(change.Path) && (change.OldBlob == "" || batches[change.Commit] == "") {
			batches[change.Commit] = change.Path
		}
	}
	for _, entry := range present {
		known[entry.Path] = true
	}
	for _, change := range changes {
		if change.NewBlob == "" && batches[change.Commit] != "" && addedBy[change.Path] != "" && !known[change.Path] &&
			c.Reader.IsFragment(change.Path) && c.Reader.SourceOf(change.Path) == note.FromChangie {
			entries = append(entries, git.Entry{Path: change.Path, Blob: change.OldBlob})
			known[change.Path], into[change.Path] = true, batches[change.Commit]
		}
	}
	return entries, into
}

// attach gives a fragment's notes to the change that it describes: the one that it names, or else the one that added it.
func (c *collector) attach(f fragment) {
	notes, problems := c.Reader.Read(f.File)
	if f.batchedIn != "" {
		// It can no longer be corrected.
		problems = slices.DeleteFunc(problems, func(p note.Problem) bool { return !p.Unreadable })
	}
	for i := range notes {
		notes[i].BatchedIn = f.batchedIn
	}
	if len(notes) > 0 && c.Reader.IsOfOtherProject(notes[0]) {
		// Its change has been described, although not here.
		if adder := c.changeOf[c.commitByHash[f.addedBy]]; adder != nil && len(problems) == 0 {
			adder.anothers = append(adder.anothers, notes...)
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
		adder, named := c.commitByHash[f.addedBy].orRestored(), c.commitByNumber[number].orRestored()
		// A fragment that was added after the revert belongs to a second attempt.
		if named != nil && (adder == nil || named.undone() == nil || adder.age >= named.undone().age) {
			adder = named
		}
		if adder != nil && adder.undone() != nil && !f.isUncommitted {
			c.leaveOut(f.Path, reasonReverted)
			return
		}
		described = c.changeOf[adder]
	}
	if described == nil {
		described = &change{}
		c.changes = append(c.changes, described)
	}
	described.fragments, c.Problems = append(described.fragments, notes...), append(c.Problems, problems...)
}

// checkHabit takes back that the repository keeps fragments, if its folder holds something else or has had no new file for a year.
func (c *collector) checkHabit(ctx context.Context, read int) error {
	const abandoned = 365 * 24 * time.Hour
	if !c.Reader.KeepsFragments || c.Reader.Changie != nil || slices.ContainsFunc(c.changes, func(ch *change) bool { return len(ch.fragments) > 0 }) {
		return nil
	}
	end, endErr := c.repo.CommitAt(ctx, c.To)
	added, err := c.repo.LastAddition(ctx, c.To, c.Reader.FragmentDir())
	c.Reader.KeepsFragments = (read == 0 || len(c.Problems) == 0) && end.Committed.Sub(added) < abandoned
	return cmp.Or(endErr, err)
}

// orRestored is the commit itself or, if it only brings another back, that one.
func (c *commit) orRestored() *commit {
	if c != nil && c.owner != nil && c.owner.restores != nil {
		return c.owner.restores
	}
	if c != nil && c.restores != nil {
		return c.restores
	}
	return c
}
