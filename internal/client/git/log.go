package git

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Commit is a commit and its message.
type Commit struct {
	Hash                    string
	Parents                 []string
	AuthorName, AuthorEmail string
	// Authored and Committed carry the offset from UTC that they were recorded with.
	Authored, Committed time.Time
	Subject, Body       string
}

// logArgs returns the arguments of a "git log" with the given options. It
// switches off every setting by which a user's config could alter the output.
func logArgs(options ...string) []string {
	args := []string{
		"log", "-z", "--topo-order", "--no-show-signature", "--no-notes", "--no-follow", "--no-color", "--encoding=UTF-8",
	}
	return append(args, options...)
}

// rangeArgs returns the arguments that select the commits which head has and since
// lacks, or all of head's if since is empty. Only paths may follow these arguments.
func rangeArgs(since, head string) []string {
	if since == "" {
		return []string{"--end-of-options", head, "--"}
	}
	return []string{"--end-of-options", head, "^" + since, "--"}
}

// Log lists the commits that head has and since lacks, children before parents. An empty since means all of them.
func (r Repo) Log(ctx context.Context, since, head string) ([]Commit, error) {
	return r.logCommits(ctx, rangeArgs(since, head))
}

// LogOfAll lists the commits that any of the heads has and since lacks, children before parents.
func (r Repo) LogOfAll(ctx context.Context, since string, heads []string) ([]Commit, error) {
	return r.logCommits(ctx, slices.Concat([]string{"--end-of-options"}, heads, []string{"^" + since, "--"}))
}

// CommitAt returns the commit that ref names. If there is none, the error wraps ErrUnknownRef.
func (r Repo) CommitAt(ctx context.Context, ref string) (Commit, error) {
	commits, err := r.logCommits(ctx, append([]string{"--no-walk"}, rangeArgs("", ref)...))
	if err != nil {
		return Commit{}, fmt.Errorf("%w %q: %w", ErrUnknownRef, ref, err)
	}
	if len(commits) == 0 {
		return Commit{}, fmt.Errorf("%w %q", ErrUnknownRef, ref)
	}
	return commits[0], nil
}

// logCommits runs "git log" with the given arguments, and parses the commits that it prints.
func (r Repo) logCommits(ctx context.Context, args []string) ([]Commit, error) {
	// A zero byte ends each field, since a message cannot hold one.
	const format = "--format=%H%x00%P%x00%ae%x00%aI%x00%cI%x00%s%x00%b%x00%an"
	const fieldsPerCommit = 8

	out, err := r.output(ctx, append(logArgs(format), args...)...)
	if err != nil {
		return nil, err
	}

	var commits []Commit
	fields := strings.Split(string(out), "\x00")
	for len(fields) >= fieldsPerCommit {
		// A date that git itself cannot read is left zero.
		authored, _ := time.Parse(time.RFC3339, fields[3])
		committed, _ := time.Parse(time.RFC3339, fields[4])
		commits = append(commits, Commit{
			Hash:        fields[0],
			Parents:     strings.Fields(fields[1]),
			AuthorEmail: fields[2],
			Authored:    authored,
			Committed:   committed,
			Subject:     fields[5],
			Body:        fields[6],
			AuthorName:  fields[7],
		})
		fields = fields[fieldsPerCommit:]
	}
	return commits, nil
}

// Parents lists a commit's parents in order. It reads the commit object itself, which names
// the parents even where a shallow clone does not hold them and "git log" would show none.
func (r Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := r.output(ctx, "cat-file", "--end-of-options", "commit", commit)
	header, _, _ := strings.Cut(string(out), "\n\n")

	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// Subjects lists the subject lines of at most limit of the latest commits up to head, leaving out merges.
func (r Repo) Subjects(ctx context.Context, head string, limit int) ([]string, error) {
	options := []string{"--no-merges", "--max-count=" + strconv.Itoa(limit)}
	commits, err := r.logCommits(ctx, append(options, rangeArgs("", head)...))
	return lists.Map(commits, func(commit Commit) string { return commit.Subject }), err
}

// LastAddition returns the time of the latest commit up to head that added a file under path. It is zero if none did.
func (r Repo) LastAddition(ctx context.Context, head, path string) (time.Time, error) {
	options := []string{"--date-order", "--max-count=1", "--diff-filter=A", "--no-patch"}
	commits, err := r.logCommits(ctx, slices.Concat(options, rangeArgs("", head), []string{path}))
	if len(commits) == 0 {
		return time.Time{}, err
	}
	return commits[0].Committed, err
}

// FileChange is what one commit did to one file.
type FileChange struct {
	Commit   string
	Authored time.Time
	Path     string
	// OldBlob is empty for a file that was added, and NewBlob for one that was deleted.
	OldBlob, NewBlob string
}

// FileChanges lists what the commits between since and head did to the files
// under paths, newest first. All paths are relative to the repository's root.
func (r Repo) FileChanges(ctx context.Context, since, head string, paths ...string) ([]FileChange, error) {
	root, err := r.TopOrSelf(ctx)
	if err != nil {
		return nil, err
	}

	args := rawLogArgs("--full-history", "--no-merges")
	out, err := root.output(ctx, slices.Concat(args, rangeArgs(since, head), paths)...)
	if err != nil {
		return nil, err
	}
	return parseRawLog(string(out)), nil
}

// FileChangesOf lists what some commits, given by their hashes, did to any file. A merge is compared with its first
// parent. All paths are relative to the repository's root.
func (r Repo) FileChangesOf(ctx context.Context, commits []string) ([]FileChange, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := run(r.commandOnCommits(ctx, rawLogArgs(), commits))
	return parseRawLog(string(out)), err
}

// FileChangesBetween lists the files that differ between two commits, given by their hashes. The changes name no commit.
// All paths are relative to the repository's root.
func (r Repo) FileChangesBetween(ctx context.Context, from, to string) ([]FileChange, error) {
	out, err := r.output(ctx, "diff-tree", "-z", "-r", "--raw", "--no-abbrev", "--no-renames", "--no-relative", from, to)
	return parseRawLog(string(out)), err
}

// rawLogArgs returns the arguments of a "git log" with the given options, whose output parseRawLog reads.
func rawLogArgs(options ...string) []string {
	return append(logArgs("--format=%H %at", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-relative"), options...)
}

// commandOnCommits prepares the "git log" command in args so that it shows only the given commits, in their order.
// There must be at least one, or git would show HEAD. They go to its standard input, since there may be too many for a
// command line.
func (r Repo) commandOnCommits(ctx context.Context, args, commits []string) *exec.Cmd {
	cmd := r.command(ctx, slices.Concat(args, []string{"--diff-merges=first-parent", "--no-walk=unsorted", "--stdin"})...)
	cmd.Stdin = strings.NewReader(strings.Join(commits, "\n") + "\n")
	return cmd
}

// parseRawLog reads the output of "git log -z --raw --format='%H %at'", in which zero bytes
// end the records. Each commit has one record "HASH SECONDS". Each of its files then
// has two: ":OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS", followed by the path.
func parseRawLog(out string) []FileChange {
	const commitFields, fileFields = 2, 5

	var changes []FileChange
	var commit string
	var authored time.Time
	records := strings.Split(out, "\x00")
	for i := 0; i < len(records)-1; i++ {
		fields := strings.Fields(records[i])
		switch len(fields) {
		case commitFields:
			commit = fields[0]
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			authored = time.Unix(seconds, 0).UTC()
		case fileFields:
			i++ // The next record is the path.
			changes = append(changes, FileChange{
				Commit:   commit,
				Authored: authored,
				Path:     records[i],
				OldBlob:  emptyIfNullID(fields[2]),
				NewBlob:  emptyIfNullID(fields[3]),
			})
		}
	}
	return changes
}

// emptyIfNullID turns the object ID of all zeros, by which git means "no file", into the empty string.
func emptyIfNullID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// EditCounts returns, by path, how many commits changed each file. It looks at no more than limit commits up to head.
func (r Repo) EditCounts(ctx context.Context, head string, limit int) (map[string]int, error) {
	args := logArgs("--format=", "--name-only", "--no-renames", "--no-relative", "--max-count="+strconv.Itoa(limit))
	out, err := r.output(ctx, append(args, rangeArgs("", head)...)...)

	counts := map[string]int{}
	for record := range strings.SplitSeq(string(out), "\x00") {
		path := strings.TrimLeft(record, "\n")
		counts[path]++
	}
	return counts, err
}
