package release

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// branch is a release pull request's branch, as the server has it.
//
// While it has only relbot's commit, each run replaces that. Once a person has added one, nothing is replaced:
// each run merges a new commit of its own into the branch, and carries the person's edits over.
type branch struct {
	repo git.Repo
	// head is the commit of the base branch that is to be released.
	head string
	// tip is the branch's own newest commit, and empty while there is no branch.
	tip string
	// latest is relbot's newest commit on the branch, and the zero Commit if there is none.
	latest git.Commit
	// hasHumanCommits says that the branch has commits which are neither relbot's nor from the base.
	hasHumanCommits bool
}

// inspectBranch reads the commits of a release pull request's branch, up to tip. It finds relbot's newest, and whether
// people have added any. head is the commit to be released, and tip is empty if the branch does not exist.
func inspectBranch(ctx context.Context, repo git.Repo, head, tip string) (branch, error) {
	b := branch{repo: repo, head: head, tip: tip}
	if tip == "" {
		return b, nil
	}

	log, err := repo.Log(ctx, head, tip)
	if err != nil {
		return b, err
	}
	b.latest, err = b.latestOfRelbot(ctx, log)
	if err != nil {
		return b, err
	}
	// Below relbot's commit there is only the base, even where that has been rewritten since.
	b.hasHumanCommits = len(log) > 0 && b.latest.Hash != tip
	return b, nil
}

// latestOfRelbot finds relbot's newest commit in the log of a release pull request's branch, which is newest first.
// It returns the zero Commit if there is none.
//
// relbot's commits do not descend from each other, so the log does not order them. The merges that bring them into the
// branch do, and so the newest of those merges decides.
func (b branch) latestOfRelbot(ctx context.Context, log []git.Commit) (latest git.Commit, err error) {
	ofRelbot := map[string]git.Commit{}
	for _, commit := range log {
		isRelbots, err := b.isRelbotCommit(ctx, commit)
		if err != nil {
			return git.Commit{}, err
		}
		if isRelbots {
			ofRelbot[commit.Hash] = commit
		}
	}

	for _, commit := range slices.Backward(log) {
		mergesRelbots := len(commit.Parents) > 1 && ofRelbot[commit.Parents[1]].Hash != ""
		if mergesRelbots {
			latest = ofRelbot[commit.Parents[1]]
		} else if latest.Hash == "" {
			latest = ofRelbot[commit.Hash]
		}
	}
	return latest, nil
}

// preparedFrom returns the commit of the base branch that relbot's latest edits were made for, or "" if it has none.
func (b branch) preparedFrom() string {
	if b.latest.Hash == "" {
		return ""
	}
	return b.latest.Parents[0]
}

// These open the trailers of relbot's commit: a checksum of its edits, and the commit that it was made on.
const (
	checksumKey = "Relbot-Edits: "
	baseKey     = "Relbot-Base: "
)

// checksumTrailer returns the trailer by which relbot knows its own commit. It holds a hash of the commit's subject
// and edits, so that a commit which someone has amended counts as a person's.
func checksumTrailer(subject string, edits []git.Entry) string {
	lines := []string{subject}
	for _, entry := range edits {
		lines = append(lines, entry.Blob+" "+entry.Path)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%s%.6x", checksumKey, sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

// isRelbotCommit reports whether relbot made a commit, and nobody has changed it since: its checksum trailer matches
// its subject and edits, and it stands directly on the base branch.
func (b branch) isRelbotCommit(ctx context.Context, commit git.Commit) (bool, error) {
	if len(commit.Parents) != 1 || !strings.HasPrefix(commit.Body, checksumKey) {
		return false, nil
	}

	// It may be rebased onto a later commit of the base. Put on top of any other, it would hide a person's.
	checksum, madeOn, _ := strings.Cut(strings.TrimSpace(commit.Body), "\n"+baseKey)
	parent := commit.Parents[0]
	if parent != madeOn && !b.repo.Reaches(ctx, b.head, parent) {
		return false, nil
	}

	edits, err := b.editsOf(ctx, commit)
	return checksum == checksumTrailer(commit.Subject, edits), err
}

// editsOf lists the files that a commit changes. One that it deletes has no Blob.
func (b branch) editsOf(ctx context.Context, commit git.Commit) (edits []git.Entry, err error) {
	changes, err := b.repo.FileChanges(ctx, commit.Parents[0], commit.Hash)
	for _, change := range changes {
		edits = append(edits, git.Entry{Path: change.Path, Blob: change.NewBlob})
	}
	return edits, err
}

// snapshot is all the files of a commit, by path. A file that is not there reads as the zero Entry.
type snapshot map[string]git.Entry

// snapshotOf lists all the files of a commit, by path.
func (b branch) snapshotOf(ctx context.Context, commit string) (snapshot, error) {
	entries, err := b.repo.Entries(ctx, commit)
	files := make(snapshot, len(entries))
	for _, entry := range entries {
		files[entry.Path] = entry
	}
	return files, err
}

// writeReleaseCommit makes relbot's commit on top of the commit to be released, from the files that the release edits,
// and returns its hash. A file with nil Data is deleted. If the branch has that very commit already, it is reused, so
// that nothing needs to be pushed. No ref is moved.
func (b branch) writeReleaseCommit(
	ctx context.Context, subject string, files []note.File, author git.Person,
) (string, error) {
	atHead, err := b.snapshotOf(ctx, b.head)
	if err != nil {
		return "", err
	}

	var edits []git.Entry
	for _, file := range files {
		entry := git.Entry{Path: file.Path, Executable: atHead[file.Path].Executable}
		if file.Data != nil {
			entry.Blob, err = b.repo.WriteBlob(ctx, file.Path, file.Data)
			if err != nil {
				return "", err
			}
		}
		if entry.Blob != atHead[file.Path].Blob {
			edits = append(edits, entry)
		}
	}

	checksum := checksumTrailer(subject, edits)
	if b.preparedFrom() == b.head && strings.HasPrefix(b.latest.Body, checksum) {
		return b.latest.Hash, nil
	}
	treeHash, err := b.repo.WriteTree(ctx, b.head, edits)
	if err != nil {
		return "", err
	}
	message := subject + "\n\n" + checksum + "\n" + baseKey + b.head + "\n"
	return b.repo.WriteCommit(ctx, treeHash, message, author, b.head)
}
