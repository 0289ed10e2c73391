// Package git reaches repositories through the git program. It never changes a working
// tree, an index or a local branch, and nothing it passes can be read as an option.
package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Repo is the repository that holds a directory.
type Repo struct {
	// Dir is any directory inside the repository. Empty means the working directory.
	Dir string
	// Nested marks a submodule. The variables that git sets in a hook, such as GIT_DIR,
	// point at the outer repository, so commands in a submodule run without them.
	Nested bool
}

// ErrUnknownRef marks a ref that names no commit in the repository.
var ErrUnknownRef = errors.New("unknown ref")

// Root returns the top directory of the working tree.
func (r Repo) Root(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--show-toplevel")
	return strings.TrimSuffix(string(out), "\n"), err
}

// Prefix returns the path of Dir from the repository's root, such as "provider/cmd/". It is empty at the root.
func (r Repo) Prefix(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--show-prefix")
	return strings.TrimSuffix(string(out), "\n"), err
}

// TopOrSelf returns the same repository with Dir at the root of its working tree, so that git reads paths as relative
// to the root. It returns r itself if Dir is the root already, or if the repository is bare.
func (r Repo) TopOrSelf(ctx context.Context) (Repo, error) {
	prefix, err := r.Prefix(ctx)
	if prefix == "" {
		return r, err
	}

	root, err := r.Root(ctx)
	return Repo{Dir: root}, err
}

// CommonDir returns the folder, usually ".git", in which git keeps what all of a repository's working trees share.
func (r Repo) CommonDir(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return strings.TrimSuffix(string(out), "\n"), err
}

// Resolve returns the hash of the commit that ref names. If there is none, the error wraps ErrUnknownRef.
func (r Repo) Resolve(ctx context.Context, ref string) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if exitStatus(err) == statusNotFound {
		return "", fmt.Errorf("%w %q", ErrUnknownRef, ref)
	}
	return strings.TrimSpace(string(out)), err
}

// Has reports whether Dir is in a repository that holds the given commit.
func (r Repo) Has(ctx context.Context, commit string) bool {
	_, err := r.Resolve(ctx, commit)
	return err == nil
}
