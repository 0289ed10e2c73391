package release

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// branch is a release pull request's branch, as the server has it.
//
// While it has only relbot's commit, each run replaces that. Once a person has added one, nothing is replaced:
// each run merges a new commit of its own into the branch, and carries the person's edits over.
type branch struct {
	repo git.Repo
	// head is the commit to be released, and tip the branch's, which is empty while there is no branch.
	head, tip string
	// latest is relbot's newest commit on the branch, and empty if there is none.
	latest git.Commit
	// personal says that the branch has commits which are neither relbot's nor from the base.
	personal bool
}

func newBranch(ctx context.Context, repo git.Repo, head, tip string) (b branch, err error) {
	if b = (branch{repo: repo, head: head, tip: tip}); tip == "" {
		return b, nil
	}
	log, err := repo.Log(ctx, head, tip)
	if err != nil {
		return b, err
	}
	sealed := map[string]git.Commit{}
	for _, commit := range log {
		if isSealed, err := b.isSealed(ctx, commit); err != nil {
			return b, err
		} else if isSealed {
			sealed[commit.Hash] = commit
		}
	}
	// relbot's commits do not descend from each other, but the merges that bring them in do, and the log has those newest first.
	for _, commit := range slices.Backward(log) {
		if len(commit.Parents) > 1 && sealed[commit.Parents[1]].Hash != "" {
			b.latest = sealed[commit.Parents[1]]
		} else if b.latest.Hash == "" {
			b.latest = sealed[commit.Hash]
		}
	}
	// Below relbot's commit there is only the base, even where that has been rewritten since.
	b.personal = len(log) > 0 && b.latest.Hash != tip
	return b, nil
}

// preparedFrom is the commit of the base that relbot's latest edits were made for, or "".
func (b branch) preparedFrom() string {
	if b.latest.Hash == "" {
		return ""
	}
	return b.latest.Parents[0]
}

// The trailers of relbot's commit are its seal, and the commit that it was made on.
const sealKey, baseKey = "Relbot-Edits: ", "Relbot-Base: "

// sealOf covers a commit's subject and edits, so that a commit which was amended is a person's.
func sealOf(subject string, edits []git.Entry) string {
	lines := []string{subject}
	for _, entry := range edits {
		lines = append(lines, entry.Blob+" "+entry.Path)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%s%.6x", sealKey, sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

func (b branch) isSealed(ctx context.Context, commit git.Commit) (bool, error) {
	if len(commit.Parents) != 1 || !strings.HasPrefix(commit.Body, sealKey) {
		return false, nil
	}
	// It may be rebased onto a later commit of the base. Put on top of any other, it would hide a person's.
	seal, base, _ := strings.Cut(strings.TrimSpace(commit.Body), "\n"+baseKey)
	if parent := commit.Parents[0]; parent != base && !b.repo.Reaches(ctx, b.head, parent) {
		return false, nil
	}
	edits, err := b.editsOf(ctx, commit)
	return seal == sealOf(commit.Subject, edits), err
}

// editsOf lists the files that a commit changes. One that it deletes has no Blob.
func (b branch) editsOf(ctx context.Context, commit git.Commit) (edits []git.Entry, err error) {
	changes, err := b.repo.FileChanges(ctx, commit.Parents[0], commit.Hash)
	for _, change := range changes {
		edits = append(edits, git.Entry{Path: change.Path, Blob: change.NewBlob})
	}
	return edits, err
}

// entriesOf maps a commit's files by path.
func (b branch) entriesOf(ctx context.Context, commit string) (map[string]git.Entry, error) {
	entries, err := b.repo.Entries(ctx, commit)
	byPath := make(map[string]git.Entry, len(entries))
	for _, entry := range entries {
		byPath[entry.Path] = entry
	}
	return byPath, err
}

// commit makes relbot's commit on head, from the files that the release edits. It is the one that the branch has, if nothing differs.
func (b branch) commit(ctx context.Context, subject string, files []note.File, by git.Person) (string, error) {
	entries, err := b.entriesOf(ctx, b.head)
	if err != nil {
		return "", err
	}
	var edits []git.Entry
	for _, file := range files {
		entry := git.Entry{Path: file.Path, Executable: entries[file.Path].Executable}
		if file.Data != nil {
			if entry.Blob, err = b.repo.WriteBlob(ctx, file.Path, file.Data); err != nil {
				return "", err
			}
		}
		if entry.Blob != entries[file.Path].Blob {
			edits = append(edits, entry)
		}
	}
	seal := sealOf(subject, edits)
	if b.preparedFrom() == b.head && strings.HasPrefix(b.latest.Body, seal) {
		return b.latest.Hash, nil
	}
	written, err := b.repo.WriteTree(ctx, b.head, edits)
	if err != nil {
		return "", err
	}
	return b.repo.WriteCommit(ctx, written, subject+"\n\n"+seal+"\n"+baseKey+b.head+"\n", by, b.head)
}

// with is the branch's next tip, which has the commit fresh. Where that cannot be had
// without the loss of a person's work, it is the present one, and stuck says why.
func (b branch) with(ctx context.Context, fresh string, by git.Person) (tip, stuck string, err error) {
	switch {
	case !b.personal:
		return fresh, "", nil
	case fresh == b.latest.Hash:
		return b.tip, "", nil
	case b.latest.Hash == "":
		return b.tip, "relbot's commit on it was amended or moved, so that its edits can no longer be told from yours", nil
	case !b.repo.Reaches(ctx, b.head, b.preparedFrom()):
		return b.tip, "the history that it starts from has been rewritten", nil
	}
	edits, conflict, err := b.personalEdits(ctx, fresh)
	if err != nil || conflict != "" {
		return b.tip, "a commit on it and the new edits clash in " + conflict, err
	}
	written, err := b.repo.WriteTree(ctx, fresh, edits)
	if err != nil {
		return "", "", err
	}
	tip, err = b.repo.WriteCommit(ctx, written, "Merge the release's latest edits\n", by, b.tip, fresh)
	return tip, "", err
}

// personalEdits makes again, on top of fresh, whatever the branch has that is neither from the base nor from relbot's last commit.
// conflict names a file in which that fails.
func (b branch) personalEdits(ctx context.Context, fresh string) (edits []git.Entry, conflict string, err error) {
	fork, err := b.repo.MergeBase(ctx, b.head, b.tip)
	if err != nil {
		return nil, "", err
	}
	var sides [5]map[string]git.Entry
	for i, commit := range []string{fork, b.preparedFrom(), b.latest.Hash, b.tip, fresh} {
		if sides[i], err = b.entriesOf(ctx, commit); err != nil {
			return nil, "", err
		}
	}
	// Without a person's edits, the branch would be the base as it was last merged in, with relbot's last edits.
	untouched, beforeLast, last, personal, wanted := sides[0], sides[1], sides[2], sides[3], sides[4]
	lastEdits, err := b.editsOf(ctx, b.latest)
	if err != nil {
		return nil, "", err
	}
	for _, entry := range lastEdits {
		path, ok := entry.Path, false
		if untouched[path], ok, err = b.combine(ctx, beforeLast[path], untouched[path], last[path]); !ok {
			return nil, path, err
		}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(untouched)), maps.Keys(personal))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		switch entry, ok, err := b.combine(ctx, untouched[path], personal[path], wanted[path]); {
		case !ok:
			return nil, path, err
		case entry != wanted[path]:
			entry.Path = path
			edits = append(edits, entry)
		}
	}
	return edits, "", nil
}

// combine is a file with two sides' edits, unless they conflict. The zero Entry stands for no file.
func (b branch) combine(ctx context.Context, was, first, second git.Entry) (combined git.Entry, ok bool, err error) {
	versions := []git.Entry{was, first, second}
	switch {
	case first == was, first == second:
		return second, true, nil
	case second == was:
		return first, true, nil
	case slices.ContainsFunc(versions, func(entry git.Entry) bool { return entry.Blob == "" || entry.Symlink || entry.Submodule }):
		return combined, false, nil
	}
	contents, err := b.repo.ReadBlobs(ctx, versions, tree.MaxBytes)
	if err != nil {
		return combined, false, err
	}
	var files [3]*edit.File
	for i, content := range contents {
		if files[i], _ = edit.Parse(content); files[i] == nil {
			return combined, false, nil
		}
	}
	file, ok := edit.Combine(files[0], files[1], files[2])
	if combined = first; ok {
		combined.Blob, err = b.repo.WriteBlob(ctx, first.Path, file.Bytes())
	}
	return combined, ok && err == nil, err
}
