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
	// baseTip is the commit of the base branch that is to be released.
	baseTip string
	// tip is the branch's own newest commit, and empty while there is no branch.
	tip string
	// lastRelbotCommit is relbot's newest commit on the branch, and the zero Commit if there is none.
	lastRelbotCommit git.Commit
	// hasHumanCommits says that the branch has commits which are neither relbot's nor from the base.
	hasHumanCommits bool
}

// inspectBranch examines the commits of a release pull request's branch, to learn whether relbot may overwrite it. It
// finds relbot's newest commit there, and whether people have added any of their own. baseTip is the commit of the base
// branch that is to be released. tip is the newest commit of the pull request's branch, or "" if that does not exist.
func inspectBranch(ctx context.Context, repo git.Repo, baseTip, tip string) (branch, error) {
	b := branch{repo: repo, baseTip: baseTip, tip: tip}
	if tip == "" {
		return b, nil
	}

	log, err := repo.Log(ctx, baseTip, tip)
	if err != nil {
		return b, err
	}
	b.lastRelbotCommit, err = b.findLastRelbotCommit(ctx, log)
	if err != nil {
		return b, err
	}
	// relbot commits directly on the base branch. So if its commit is the tip, the rest of the log is not people's work
	// on this branch, but commits that the base has lost in a force push.
	b.hasHumanCommits = len(log) > 0 && b.lastRelbotCommit.Hash != tip
	return b, nil
}

// findLastRelbotCommit finds relbot's newest commit in the log of a release pull request's branch, or returns the zero
// Commit if there is none. log is ordered newest first.
//
// relbot makes each of its commits directly on the base branch, so they do not descend from one another, and their
// order in the log is unreliable. But all except the first were brought into the branch by a merge, as its second
// parent. So the newest such merge names the answer and, without one, it is the first commit of relbot's.
func (b branch) findLastRelbotCommit(ctx context.Context, log []git.Commit) (latest git.Commit, err error) {
	relbotCommits := map[string]git.Commit{}
	for _, commit := range log {
		byRelbot, err := b.isRelbotCommit(ctx, commit)
		if err != nil {
			return git.Commit{}, err
		}
		if byRelbot {
			relbotCommits[commit.Hash] = commit
		}
	}

	for _, commit := range slices.Backward(log) {
		mergesRelbotCommit := len(commit.Parents) > 1 && relbotCommits[commit.Parents[1]].Hash != ""
		if mergesRelbotCommit {
			latest = relbotCommits[commit.Parents[1]]
		} else if latest.Hash == "" {
			latest = relbotCommits[commit.Hash]
		}
	}
	return latest, nil
}

// preparedFrom returns the commit of the base branch on which relbot made its newest commit for the release pull
// request. The release notes cover the changes up to there. It returns "" if the branch has no commit of relbot's.
func (b branch) preparedFrom() string {
	if b.lastRelbotCommit.Hash == "" {
		return ""
	}
	return b.lastRelbotCommit.Parents[0]
}

// These open the trailers of relbot's commit: a checksum of its edits, and the commit that it was made on.
const (
	checksumKey = "Relbot-Edits: "
	baseKey     = "Relbot-Base: "
)

// checksumTrailer returns the "Relbot-Edits:" line for the message of relbot's commit on a release branch, by which
// later runs recognise the commit as safe to replace. It holds a hash of the subject and the changed files, so that a
// commit which someone has amended no longer matches, and is kept as a person's work.
func checksumTrailer(subject string, edits []git.Entry) string {
	lines := []string{subject}
	for _, entry := range edits {
		lines = append(lines, entry.Blob+" "+entry.Path)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%s%.6x", checksumKey, sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

// isRelbotCommit reports whether a commit on the release pull request's branch was made by relbot and is unchanged, so
// that it can be replaced without losing anyone's work. The checksum in its message has to match its subject and
// changed files, and its parent has to be a commit of the base branch.
func (b branch) isRelbotCommit(ctx context.Context, commit git.Commit) (bool, error) {
	if len(commit.Parents) != 1 || !strings.HasPrefix(commit.Body, checksumKey) {
		return false, nil
	}

	// The parent has to be the commit that the message records or, after a rebase, another commit of the base branch.
	// Any other parent may be a person's commit, which would be lost if this one were replaced.
	checksum, madeOn, _ := strings.Cut(strings.TrimSpace(commit.Body), "\n"+baseKey)
	parent := commit.Parents[0]
	if parent != madeOn && !b.repo.Reaches(ctx, b.baseTip, parent) {
		return false, nil
	}

	edits, err := b.editsOf(ctx, commit)
	return checksum == checksumTrailer(commit.Subject, edits), err
}

// editsOf lists the files that a commit changes from its first parent, each with the ID of its new content in Blob. A
// deleted file has an empty Blob.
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

// writeReleaseCommit creates relbot's commit for the release pull request, on top of the base branch's tip, and returns
// its hash. files are those that the release edits, such as the changelog, and one with nil Data is deleted. If the
// pull request's branch has a commit that serves already, that is returned, so that nothing needs to be pushed. No ref
// is moved.
func (b branch) writeReleaseCommit(
	ctx context.Context, subject string, files []note.File, by git.Authorship,
) (string, error) {
	onBase, err := b.snapshotOf(ctx, b.baseTip)
	if err != nil {
		return "", err
	}

	var edits []git.Entry
	for _, file := range files {
		entry := git.Entry{Path: file.Path, Executable: onBase[file.Path].Executable}
		if file.Data != nil {
			entry.Blob, err = b.repo.WriteBlob(ctx, file.Path, file.Data)
			if err != nil {
				return "", err
			}
		}
		if entry.Blob != onBase[file.Path].Blob {
			edits = append(edits, entry)
		}
	}

	checksum := checksumTrailer(subject, edits)
	isCurrent, err := b.hasCurrentCommit(ctx, checksum, by)
	if err != nil {
		return "", err
	}
	if isCurrent {
		return b.lastRelbotCommit.Hash, nil
	}

	treeHash, err := b.repo.WriteTree(ctx, b.baseTip, edits)
	if err != nil {
		return "", err
	}
	message := subject + "\n\n" + checksum + "\n" + baseKey + b.baseTip + "\n"
	return b.repo.WriteCommit(ctx, treeHash, message, by, b.baseTip)
}

// hasCurrentCommit reports whether the release pull request's branch already has the commit that relbot is about to
// make, so that no new one is needed. checksum is the new commit's "Relbot-Edits:" line, a hash of its subject and
// edits, and by says whether it would be signed. Commit hashes cannot tell, since they change with the time and with
// each signature.
func (b branch) hasCurrentCommit(ctx context.Context, checksum string, by git.Authorship) (bool, error) {
	hasSameEdits := b.preparedFrom() == b.baseTip && strings.HasPrefix(b.lastRelbotCommit.Body, checksum)
	if !hasSameEdits {
		return false, nil
	}

	// A commit from before git was set up to sign is replaced, since it may keep the pull request from being merged.
	// Under a person's commits it has to stay, and then a signed copy beside it would not help.
	if by.Signed && !b.hasHumanCommits {
		return b.repo.IsSigned(ctx, b.lastRelbotCommit.Hash)
	}
	return true, nil
}
