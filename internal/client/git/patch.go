package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"hash"
	"slices"
)

// PatchID stands for the lines that a commit adds to and removes from each file, and the three lines around each edit.
// Those tell the same edit in two places of a file apart. Line numbers do not count, so a commit and a copy of it on
// another branch have the same ID unless the branches differ right there.
type PatchID [sha256.Size]byte

// PatchIDs returns, by commit hash, a digest of what each of some commits changed. A commit and its cherry-pick on
// another branch normally have the same one. A merge is compared with its first parent. The files at the ignored paths
// do not count, and a commit that changes nothing else gets no ID.
func (r Repo) PatchIDs(ctx context.Context, commits, ignored []string) (map[string]PatchID, error) {
	// Patches may be large, so only some are in memory at a time.
	const commitsAtOnce = 200

	args := logArgs("--format=commit %H", "--patch", "--unified=3", "--inter-hunk-context=0", "--root", "--full-index",
		"--no-prefix", "--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv", "--submodule=short")
	args = append([]string{"-c", "core.quotePath=false"}, args...)
	ignoredHeaders := map[string]bool{}
	for _, path := range ignored {
		// This line opens the file's part of a patch.
		ignoredHeaders["diff --git "+path+" "+path+"\n"] = true
	}

	ids := map[string]PatchID{}
	for batch := range slices.Chunk(commits, commitsAtOnce) {
		out, err := run(r.commandOnCommits(ctx, args, batch))
		if err != nil {
			return nil, err
		}
		for commit, digest := range digestPatches(out, ignoredHeaders) {
			ids[commit] = PatchID(digest.Sum(nil))
		}
	}
	return ids, nil
}

// digestPatches reads the output of "git log -z --patch --unified=3 --format='commit %H'", and returns a digest of each
// commit's patch, by the commit's hash. So that a cherry-pick gets the same digest, it leaves out what depends on the
// rest of a file: the line numbers ("@@ -1,3 +1,4 @@"), and the blob IDs of a text file ("index 1a2b..3c4d"). It also
// leaves out each file whose "diff --git" line is among ignoredHeaders.
func digestPatches(out []byte, ignoredHeaders map[string]bool) map[string]hash.Hash {
	digests := map[string]hash.Hash{}
	var commit string
	var blobIDs []byte
	isIgnored := false
	for line := range bytes.Lines(out) {
		if bytes.HasPrefix(line, []byte("commit ")) {
			// A zero byte ends each hash, so the commits without a patch share a line with the next.
			words := bytes.Fields(bytes.ReplaceAll(line, []byte{0}, []byte(" ")))
			commit = string(words[len(words)-1])
			continue
		}
		if bytes.HasPrefix(line, []byte("diff --git ")) {
			isIgnored = ignoredHeaders[string(line)]
			if !isIgnored && digests[commit] == nil {
				digests[commit] = sha256.New()
			}
		}

		digest := digests[commit]
		switch {
		case isIgnored || digest == nil || bytes.HasPrefix(line, []byte("@@")):
		case bytes.HasPrefix(line, []byte("index ")):
			blobIDs = line
		case bytes.HasPrefix(line, []byte("Binary files ")):
			// A binary file's patch has no lines, so only its blob IDs show the change.
			digest.Write(blobIDs)
		default:
			digest.Write(line)
		}
	}
	return digests
}
