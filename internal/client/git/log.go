package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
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

// logArgs begins a git log whose output the user's settings cannot alter.
func logArgs(options ...string) []string {
	return append([]string{"log", "-z", "--topo-order", "--no-show-signature", "--no-notes", "--no-follow", "--no-color", "--encoding=UTF-8"}, options...)
}

func revisions(since, head string) []string {
	if since == "" {
		return []string{"--end-of-options", head, "--"}
	}
	return []string{"--end-of-options", head, "^" + since, "--"}
}

// Log lists the commits that head has and since lacks, children before parents. An empty since means all of them.
func (r Repo) Log(ctx context.Context, since, head string) ([]Commit, error) {
	return r.commits(ctx, revisions(since, head))
}

// CommitAt is the commit that ref names.
func (r Repo) CommitAt(ctx context.Context, ref string) (Commit, error) {
	commits, err := r.commits(ctx, append([]string{"--no-walk"}, revisions("", ref)...))
	if len(commits) == 0 {
		return Commit{}, fmt.Errorf("%w %q: %w", ErrUnknownRef, ref, err)
	}
	return commits[0], err
}

func (r Repo) commits(ctx context.Context, args []string) ([]Commit, error) {
	const fields = 8
	out, err := r.output(ctx, append(logArgs("--format=%H%x00%P%x00%ae%x00%aI%x00%cI%x00%s%x00%b%x00%an"), args...)...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for rest := strings.Split(string(out), "\x00"); len(rest) >= fields; rest = rest[fields:] {
		// A date that git itself cannot read is left zero.
		authored, _ := time.Parse(time.RFC3339, rest[3])
		committed, _ := time.Parse(time.RFC3339, rest[4])
		commits = append(commits, Commit{
			Hash: rest[0], Parents: strings.Fields(rest[1]), AuthorName: rest[7], AuthorEmail: rest[2],
			Authored: authored, Committed: committed, Subject: rest[5], Body: rest[6],
		})
	}
	return commits, nil
}

// Subjects lists those of the last commits up to head, without the merges.
func (r Repo) Subjects(ctx context.Context, head string, most int) (subjects []string, err error) {
	commits, err := r.commits(ctx, append([]string{"--no-merges", "--max-count=" + strconv.Itoa(most)}, revisions("", head)...))
	for _, commit := range commits {
		subjects = append(subjects, commit.Subject)
	}
	return subjects, err
}

// LastAddition is when a file was last added under a path, up to head. It is zero if none ever was.
func (r Repo) LastAddition(ctx context.Context, head, path string) (time.Time, error) {
	commits, err := r.commits(ctx, slices.Concat([]string{"--date-order", "--max-count=1", "--diff-filter=A", "--no-patch"}, revisions("", head), []string{path}))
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

// FileChanges lists what the commits between since and head did under paths, newest first. Paths are from the repository's root.
func (r Repo) FileChanges(ctx context.Context, since, head string, paths ...string) ([]FileChange, error) {
	root, err := r.TopOrSelf(ctx)
	if err != nil {
		return nil, err
	}
	args := logArgs("--format=%H %at", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-relative", "--full-history", "--no-merges")
	out, err := root.output(ctx, append(append(args, revisions(since, head)...), paths...)...)
	if err != nil {
		return nil, err
	}
	var changes []FileChange
	var current FileChange
	blob := func(id string) string {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return id
	}
	for records := strings.Split(string(out), "\x00"); len(records) > 1; records = records[1:] {
		switch fields := strings.Fields(records[0]); len(fields) {
		case 2:
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			current = FileChange{Commit: fields[0], Authored: time.Unix(seconds, 0).UTC()}
		case 5:
			records = records[1:]
			current.Path, current.OldBlob, current.NewBlob = records[0], blob(fields[2]), blob(fields[3])
			changes = append(changes, current)
		}
	}
	return changes, nil
}

// TopOrSelf is the repository at the top of its working tree or, if it is bare, as it is.
func (r Repo) TopOrSelf(ctx context.Context) (Repo, error) {
	if prefix, err := r.Prefix(ctx); prefix == "" {
		return r, err
	}
	root, err := r.Root(ctx)
	return Repo{Dir: root}, err
}

// RemoteURL is the address of a remote as it was configured, and empty when there is no such remote.
func (r Repo) RemoteURL(ctx context.Context, name string) (string, error) {
	out, err := r.output(ctx, "config", "--get", "remote."+name+".url")
	if exitStatus(err) == 1 {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// EditCounts says how many of the last commits before head changed each file.
func (r Repo) EditCounts(ctx context.Context, head string, commits int) (map[string]int, error) {
	out, err := r.output(ctx, append(logArgs("--format=", "--name-only", "--no-renames", "--no-relative", "--max-count="+strconv.Itoa(commits)), revisions("", head)...)...)
	counts := map[string]int{}
	for path := range strings.SplitSeq(string(out), "\x00") {
		counts[strings.TrimLeft(path, "\n")]++
	}
	return counts, err
}
