package git

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// ErrNoMergeBase marks two commits with no common ancestor in the repository.
var ErrNoMergeBase = errors.New("no common ancestor")

// lines runs git and splits its output, which must hold nothing but ref names and hashes.
func (r Repo) lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), err
}

// Tag is a tag on a commit.
type Tag struct {
	Name, Commit string
	// Made is the tag's own date or, for a lightweight one, its commit's, in seconds since 1970.
	Made int64
}

// Tags lists every tag.
func (r Repo) Tags(ctx context.Context) ([]Tag, error) {
	lines, err := r.lines(ctx, "for-each-ref", "--format=%(refname:lstrip=2):%(objectname):%(*objectname):%(*objecttype):%(creatordate:unix)", "refs/tags")
	tags := make([]Tag, len(lines))
	for i, line := range lines {
		fields := strings.Split(line, ":")
		tags[i] = Tag{Name: fields[0], Commit: cmp.Or(fields[2], fields[1])}
		tags[i].Made, _ = strconv.ParseInt(fields[4], 10, 64) // The oldest tags have no date.
		if fields[3] == "tag" {
			tags[i].Commit, _ = r.Resolve(ctx, fields[2]) // A tag of a tag, which may end at no commit.
		}
	}
	return tags, err
}

// Branch is a local branch, or a remote's.
type Branch struct {
	// Name is without the remote's.
	Name, Commit string
	// IsDefault says that the remote's HEAD is this branch.
	IsDefault bool
}

// Branches lists the local branches and those of every remote. A default branch is listed once more, as such.
func (r Repo) Branches(ctx context.Context) ([]Branch, error) {
	lines, err := r.lines(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes")
	branches := make([]Branch, len(lines))
	for i, line := range lines {
		fields := strings.Fields(line)
		name, local := strings.CutPrefix(fields[len(fields)-1], "refs/heads/")
		if !local {
			_, name, _ = strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
		}
		branches[i] = Branch{Name: name, Commit: fields[0], IsDefault: len(fields) == 3}
	}
	return branches, err
}

// Remote names the remote to fetch from, and is empty when there is none.
func (r Repo) Remote(ctx context.Context) string {
	remotes, _ := r.lines(ctx, "remote") // Outside a repository there is none.
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	return cmp.Or(remotes...)
}

// MainLine lists the commits that tip reaches by first parents alone, and so not through a merge
// of another branch, back to and including since.
func (r Repo) MainLine(ctx context.Context, since, tip string) ([]string, error) {
	return r.lines(ctx, "rev-list", "--first-parent", tip, "--not", since+"^@")
}

// CurrentBranch is the branch that is checked out, and empty for a detached HEAD.
func (r Repo) CurrentBranch(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "branch", "--show-current")
	return strings.TrimSpace(string(out)), err
}

// MergeBase is the best common ancestor of a commit and of the others, taken together.
func (r Repo) MergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	out, err := r.output(ctx, append([]string{"merge-base", "--end-of-options", commit}, others...)...)
	if exitStatus(err) == 1 {
		return "", ErrNoMergeBase
	}
	return strings.TrimSpace(string(out)), err
}

// Reaches reports whether a commit is known to be tip, or one of its ancestors.
func (r Repo) Reaches(ctx context.Context, tip, commit string) bool {
	_, err := r.output(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// IsShallow reports whether the clone lacks part of its history.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	out, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(string(out)) == "true", err
}

// IsCutOff reports whether a shallow clone lacks part of the history between since and head.
// An empty since means all of head's history.
func (r Repo) IsCutOff(ctx context.Context, since, head string) (bool, error) {
	if shallow, err := r.IsShallow(ctx); !shallow || since == "" {
		return shallow, err
	}
	// The commits at which a clone is cut look as if they had no parents.
	roots, err := r.lines(ctx, "rev-list", "--max-parents=0", "--end-of-options", head, "^"+since, "--")
	return len(roots) > 0, err
}

// SameFiles reports whether two commits, given by their hashes, are known to hold the same files.
func (r Repo) SameFiles(ctx context.Context, a, b string) bool {
	trees, _ := r.lines(ctx, "rev-parse", a+"^{tree}", b+"^{tree}")
	return len(trees) == 2 && trees[0] == trees[1]
}
