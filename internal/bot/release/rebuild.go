package release

import (
	"context"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// branchUpdate is where a release pull request's branch should point next.
type branchUpdate struct {
	tip string
	// whyBehind, unless empty, says why the branch stays where it is, without relbot's newest edits.
	whyBehind string
}

// updateWith works out which commit the release pull request's branch should point to, so that it has newCommit,
// relbot's latest edits. If nobody else has committed there, that is newCommit itself. Otherwise it creates a merge
// commit that keeps people's edits too. If that is impossible without losing their work, the branch stays where it is,
// and the result's whyBehind gives the reason.
func (b branch) updateWith(ctx context.Context, newCommit string, by git.Authorship) (branchUpdate, error) {
	stay := func(why string) branchUpdate { return branchUpdate{tip: b.tip, whyBehind: why} }
	switch {
	case !b.hasHumanCommits:
		return branchUpdate{tip: newCommit}, nil
	case newCommit == b.lastRelbotCommit.Hash:
		return branchUpdate{tip: b.tip}, nil
	case b.lastRelbotCommit.Hash == "":
		return stay("relbot's commit on it was amended or moved, so that its edits can no longer be told from yours"), nil
	case !b.repo.Reaches(ctx, b.baseTip, b.preparedFrom()):
		return stay("the history that it starts from has been rewritten"), nil
	}

	edits, conflict, err := b.replayHumanEdits(ctx, newCommit)
	if err != nil {
		return branchUpdate{}, err
	}
	if conflict != "" {
		return stay("a commit on it and the new edits clash in " + conflict), nil
	}

	treeHash, err := b.repo.WriteTree(ctx, newCommit, edits)
	if err != nil {
		return branchUpdate{}, err
	}
	merge, err := b.repo.WriteCommit(ctx, treeHash, "Merge the release's latest edits\n", by, b.tip, newCommit)
	return branchUpdate{tip: merge}, err
}

// replayHumanEdits carries people's edits on the release pull request's branch over to newCommit, relbot's latest
// commit, and returns the files that have to change in it. It makes a three-way merge of each file, in which the
// ancestor is the branch as it would be without people's edits. conflict, unless empty, is the path of a file that
// could not be merged.
func (b branch) replayHumanEdits(ctx context.Context, newCommit string) (edits []git.Entry, conflict string, err error) {
	untouched, conflict, err := b.withoutHumanEdits(ctx)
	if err != nil || conflict != "" {
		return nil, conflict, err
	}
	onBranch, err := b.snapshotOf(ctx, b.tip)
	if err != nil {
		return nil, "", err
	}
	inNewCommit, err := b.snapshotOf(ctx, newCommit)
	if err != nil {
		return nil, "", err
	}

	paths := slices.AppendSeq(slices.Collect(maps.Keys(untouched)), maps.Keys(onBranch))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		merged, ok, err := b.mergeFile(ctx, untouched[path], onBranch[path], inNewCommit[path])
		if err != nil || !ok {
			return nil, path, err
		}
		if merged != inNewCommit[path] {
			merged.Path = path
			edits = append(edits, merged)
		}
	}
	return edits, "", nil
}

// withoutHumanEdits reconstructs the files that the release pull request's branch would have if only relbot had worked
// on it. Comparing those with the real branch reveals people's edits. It starts from the newest commit of the base that
// the branch contains, and applies the edits of relbot's last commit. conflict, unless empty, is the path of a file to
// which those edits do not apply.
func (b branch) withoutHumanEdits(ctx context.Context) (files snapshot, conflict string, err error) {
	mergeBase, err := b.repo.MergeBase(ctx, b.baseTip, b.tip)
	if err != nil {
		return nil, "", err
	}
	files, err = b.snapshotOf(ctx, mergeBase)
	if err != nil {
		return nil, "", err
	}

	beforeRelbot, err := b.snapshotOf(ctx, b.preparedFrom())
	if err != nil {
		return nil, "", err
	}
	afterRelbot, err := b.snapshotOf(ctx, b.lastRelbotCommit.Hash)
	if err != nil {
		return nil, "", err
	}
	relbotsEdits, err := b.editsOf(ctx, b.lastRelbotCommit)
	if err != nil {
		return nil, "", err
	}

	for _, entry := range relbotsEdits {
		path := entry.Path
		merged, ok, err := b.mergeFile(ctx, beforeRelbot[path], files[path], afterRelbot[path])
		if err != nil || !ok {
			return nil, path, err
		}
		files[path] = merged
	}
	return files, "", nil
}

// mergeFile makes a three-way merge of one file: it returns ancestor with the edits of both first and second. ok is
// false if those conflict. The zero Entry stands for no file. Only text files are merged line by line.
func (b branch) mergeFile(ctx context.Context, ancestor, first, second git.Entry) (merged git.Entry, ok bool, err error) {
	if first == ancestor || first == second {
		return second, true, nil
	}
	if second == ancestor {
		return first, true, nil
	}

	versions := []git.Entry{ancestor, first, second}
	isRegularFile := func(entry git.Entry) bool { return entry.Blob != "" && !entry.Symlink && !entry.Submodule }
	if !lists.All(versions, isRegularFile) {
		return git.Entry{}, false, nil
	}
	contents, err := b.repo.ReadBlobs(ctx, versions, tree.MaxBytes)
	if err != nil {
		return git.Entry{}, false, err
	}
	combined, ok := mergeText(contents[0], contents[1], contents[2])
	if !ok {
		return git.Entry{}, false, nil
	}

	merged = first
	merged.Blob, err = b.repo.WriteBlob(ctx, first.Path, combined)
	return merged, err == nil, err
}

// mergeText makes a three-way merge of a file's content. ok is false if the two sides' edits of ancestor conflict, or
// if any of the three cannot be read as text.
func mergeText(ancestor, first, second []byte) (merged []byte, ok bool) {
	var files []*edit.File
	for _, content := range [][]byte{ancestor, first, second} {
		file, err := edit.Parse(content)
		if err != nil {
			return nil, false
		}
		files = append(files, file)
	}

	combined, ok := edit.Combine(files[0], files[1], files[2])
	if !ok {
		return nil, false
	}
	return combined.Bytes(), true
}
