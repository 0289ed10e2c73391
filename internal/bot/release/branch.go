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
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/tree"
)

// branch is a release pull request's branch, as the server has it.
//
// While it has only relbot's commit, each run replaces that. Once a person has added one, nothing is replaced:
// each run merges a new commit of its own into the branch, and carries the person's edits over.
type branch struct {
	repo git.Repo
	// head is the commit to be released, and tip the branch's, which is empty while there is no branch.
	head, tip string
	// ours is relbot's latest commit on the branch, and empty if there is none.
	ours git.Commit
	// personal says that the branch has commits which head lacks, and which relbot did not make.
	personal bool
}

func readBranch(ctx context.Context, repo git.Repo, head, tip string) (b branch, err error) {
	if b = (branch{repo: repo, head: head, tip: tip}); tip == "" {
		return b, nil
	}
	log, err := repo.Log(ctx, head, tip)
	if err != nil {
		return b, err
	}
	ahead := map[string]git.Commit{}
	for _, commit := range log {
		ahead[commit.Hash] = commit
	}
	// The latest is on the branch's own line, or was merged into that.
	for at := ahead[tip]; len(at.Parents) > 0 && b.ours.Hash == ""; at = ahead[at.Parents[0]] {
		candidate := at
		if len(at.Parents) > 1 {
			candidate = ahead[at.Parents[1]]
		}
		if isOurs, err := b.isOurs(ctx, candidate); err != nil {
			return b, err
		} else if isOurs {
			b.ours = candidate
		}
	}
	b.personal = len(log) > 1 || len(log) == 1 && b.ours.Hash == ""
	return b, nil
}

// sealOf is the trailer of relbot's commit. It covers the subject and the edits, so that a commit which was amended is a person's.
func sealOf(subject string, edits []git.Entry) string {
	lines := []string{subject}
	for _, entry := range edits {
		lines = append(lines, entry.Blob+" "+entry.Path)
	}
	slices.Sort(lines)
	return fmt.Sprintf("Relbot-Edits: %.6x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

func (b branch) isOurs(ctx context.Context, commit git.Commit) (bool, error) {
	if len(commit.Parents) != 1 {
		return false, nil
	}
	edits, err := b.editsOf(ctx, commit)
	return strings.TrimSpace(commit.Body) == sealOf(commit.Subject, edits), err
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
	if slices.Equal(b.ours.Parents, []string{b.head}) && strings.TrimSpace(b.ours.Body) == seal {
		return b.ours.Hash, nil
	}
	written, err := b.repo.WriteTree(ctx, b.head, edits)
	if err != nil {
		return "", err
	}
	return b.repo.WriteCommit(ctx, written, subject+"\n\n"+seal+"\n", by, b.head)
}

// with is the branch's next tip, which has the commit fresh. Where that cannot be had
// without the loss of a person's work, it is the present one, and stuck says why.
func (b branch) with(ctx context.Context, fresh string, by git.Person) (tip, stuck string, err error) {
	switch {
	case !b.personal:
		return fresh, "", nil
	case fresh == b.ours.Hash:
		return b.tip, "", nil
	case b.ours.Hash == "":
		return b.tip, "relbot's commit on it was amended or replaced", nil
	}
	edits, conflict, err := b.personalEdits(ctx, fresh)
	if err != nil || conflict != "" {
		return b.tip, "a commit on it and the new edits change the same lines of " + conflict, err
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
	var sides [4]map[string]git.Entry
	for i, commit := range []string{fork, b.ours.Hash, b.tip, fresh} {
		if sides[i], err = b.entriesOf(ctx, commit); err != nil {
			return nil, "", err
		}
	}
	untouched, last, personal, latest := sides[0], sides[1], sides[2], sides[3]
	ourEdits, err := b.editsOf(ctx, b.ours)
	if err != nil {
		return nil, "", err
	}
	for _, entry := range ourEdits {
		untouched[entry.Path] = last[entry.Path]
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(untouched)), maps.Keys(personal))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		was, edited, now := untouched[path], personal[path], latest[path]
		if edited == was || edited == now {
			continue
		}
		if now != was {
			if edited.Blob, err = b.combine(ctx, was, edited, now); err != nil || edited.Blob == "" {
				return nil, path, err
			}
		}
		edited.Path = path
		edits = append(edits, edited)
	}
	return edits, "", nil
}

// combine stores a file with both sides' edits, and gives no blob if they conflict.
func (b branch) combine(ctx context.Context, was, edited, now git.Entry) (blob string, err error) {
	versions := []git.Entry{was, edited, now}
	if slices.ContainsFunc(versions, func(entry git.Entry) bool { return entry.Blob == "" || entry.Symlink || entry.Submodule }) {
		return "", nil
	}
	contents, err := b.repo.ReadBlobs(ctx, versions, tree.MaxBytes)
	if err != nil {
		return "", err
	}
	var files [3]*edit.File
	for i, content := range contents {
		if files[i], _ = edit.Parse(content); files[i] == nil {
			return "", nil
		}
	}
	combined, ok := edit.Combine(files[0], files[1], files[2])
	if !ok {
		return "", nil
	}
	return b.repo.WriteBlob(ctx, was.Path, combined.Bytes())
}
