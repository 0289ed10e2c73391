package git

import (
	"context"
	"strconv"
	"strings"
)

// Tag is a tag on a commit.
type Tag struct {
	Name, Commit string
	// Made is the tag's own date or, for a lightweight one, its commit's, in seconds since 1970.
	Made int64
}

// Tags lists every tag, each with the commit that it finally points at.
func (r Repo) Tags(ctx context.Context) ([]Tag, error) {
	// The fields with a star describe the object that an annotated tag points at, and are empty for a lightweight one.
	const format = "--format=%(refname:lstrip=2):%(objectname):%(*objectname):%(*objecttype):%(creatordate:unix)"
	lines, err := r.outputLines(ctx, "for-each-ref", format, "refs/tags")

	tags := make([]Tag, len(lines))
	for i, line := range lines {
		fields := strings.Split(line, ":")
		name, object, target, targetType, date := fields[0], fields[1], fields[2], fields[3], fields[4]

		commit := object
		if targetType == "tag" {
			commit, _ = r.Resolve(ctx, target) // This is a tag of a tag, which may end at no commit.
		} else if target != "" {
			commit = target
		}
		made, _ := strconv.ParseInt(date, 10, 64) // Tags from the oldest versions of git have no date.
		tags[i] = Tag{Name: name, Commit: commit, Made: made}
	}
	return tags, err
}

// Branch is a local branch, or a remote's.
type Branch struct {
	// Name does not include the remote's name: it is "main" for origin/main.
	Name, Commit string
	// IsDefault says that the remote's HEAD is this branch.
	IsDefault bool
}

// Branches lists the local branches and those of every remote.
// A remote's default branch is listed a second time, with IsDefault set.
func (r Repo) Branches(ctx context.Context) ([]Branch, error) {
	const format = "--format=%(objectname) %(refname) %(symref)"
	lines, err := r.outputLines(ctx, "for-each-ref", format, "refs/heads", "refs/remotes")

	branches := make([]Branch, len(lines))
	for i, line := range lines {
		// Only a symbolic ref, such as origin/HEAD, has the third field, which is the branch that it points at.
		fields := strings.Fields(line)
		branches[i] = Branch{
			Name:      branchName(fields[len(fields)-1]),
			Commit:    fields[0],
			IsDefault: len(fields) == 3,
		}
	}
	return branches, err
}

// branchName returns the short name of a full ref: "main" for both "refs/heads/main" and "refs/remotes/origin/main".
func branchName(ref string) string {
	if name, isLocal := strings.CutPrefix(ref, "refs/heads/"); isLocal {
		return name
	}
	_, name, _ := strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	return name
}

// CurrentBranch returns the branch that is checked out, or "" for a detached HEAD.
func (r Repo) CurrentBranch(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "branch", "--show-current")
	return strings.TrimSpace(string(out)), err
}
