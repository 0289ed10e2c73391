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

// updateWith works out the branch's next tip, so that it has relbot's new commit fresh. That is fresh itself if nobody
// else has committed there, and otherwise a merge that keeps their edits. Where that cannot be had without the loss of
// a person's work, the branch stays where it is, and the result says why.
func (b branch) updateWith(ctx context.Context, fresh string, author git.Person) (branchUpdate, error) {
	stay := func(why string) branchUpdate { return branchUpdate{tip: b.tip, whyBehind: why} }
	switch {
	case !b.hasHumanCommits:
		return branchUpdate{tip: fresh}, nil
	case fresh == b.latest.Hash:
		return branchUpdate{tip: b.tip}, nil
	case b.latest.Hash == "":
		return stay("relbot's commit on it was amended or moved, so that its edits can no longer be told from yours"), nil
	case !b.repo.Reaches(ctx, b.head, b.preparedFrom()):
		return stay("the history that it starts from has been rewritten"), nil
	}

	edits, conflict, err := b.replayHumanEdits(ctx, fresh)
	if err != nil {
		return branchUpdate{}, err
	}
	if conflict != "" {
		return stay("a commit on it and the new edits clash in " + conflict), nil
	}

	treeHash, err := b.repo.WriteTree(ctx, fresh, edits)
	if err != nil {
		return branchUpdate{}, err
	}
	merge, err := b.repo.WriteCommit(ctx, treeHash, "Merge the release's latest edits\n", author, b.tip, fresh)
	return branchUpdate{tip: merge}, err
}

// replayHumanEdits works out the files to change in relbot's new commit fresh, so that it also has what people have
// edited on the branch. That is whatever the branch has which is neither from the base nor from relbot's last commit.
// conflict, unless empty, names a file in which their edits and the new ones clash.
func (b branch) replayHumanEdits(ctx context.Context, fresh string) (edits []git.Entry, conflict string, err error) {
	untouched, conflict, err := b.withoutHumanEdits(ctx)
	if err != nil || conflict != "" {
		return nil, conflict, err
	}
	onBranch, err := b.snapshotOf(ctx, b.tip)
	if err != nil {
		return nil, "", err
	}
	inFresh, err := b.snapshotOf(ctx, fresh)
	if err != nil {
		return nil, "", err
	}

	paths := slices.AppendSeq(slices.Collect(maps.Keys(untouched)), maps.Keys(onBranch))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		merged, ok, err := b.mergeFile(ctx, untouched[path], onBranch[path], inFresh[path])
		if err != nil || !ok {
			return nil, path, err
		}
		if merged != inFresh[path] {
			merged.Path = path
			edits = append(edits, merged)
		}
	}
	return edits, "", nil
}

// withoutHumanEdits works out the files that the branch would have if no person had edited it: those of the base as it
// was last merged in, with the edits of relbot's last commit. conflict, unless empty, names a file in which those clash.
func (b branch) withoutHumanEdits(ctx context.Context) (files snapshot, conflict string, err error) {
	mergeBase, err := b.repo.MergeBase(ctx, b.head, b.tip)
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
	afterRelbot, err := b.snapshotOf(ctx, b.latest.Hash)
	if err != nil {
		return nil, "", err
	}
	relbotsEdits, err := b.editsOf(ctx, b.latest)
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
