package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/base/process"
)

// Export checks a commit out into dir, an empty directory, as a repository of its own that
// borrows this one's objects and has its tags. Unlike "git worktree add" it records
// nothing here and runs no hook, so a killed run leaves nothing to prune.
func (r Repo) Export(ctx context.Context, commit, dir string) error {
	facts, err := r.lines(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	if len(facts) != 3 {
		return errors.New("a temporary checkout needs git 2.31 or later")
	}
	tags, err := r.output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err != nil {
		return err
	}
	shallow, err := os.ReadFile(facts[2])
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := (Repo{Dir: dir}).feed(ctx, append(WithoutRepository(os.Environ()), "GIT_DEFAULT_REF_FORMAT=files"), "", "init", "--quiet", "--template=", "--object-format="+facts[0]); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"objects/info/alternates": facts[1] + "\n", "HEAD": commit + "\n", "packed-refs": string(tags), "shallow": string(shallow),
	} {
		if content == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, ".git", name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	// This repository writes the files, since only it can fetch what a partial clone lacks.
	_, err = r.feed(ctx, append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, ".git", "index")), "",
		"--work-tree="+dir, "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
		"-c", "core.hooksPath="+os.DevNull, "read-tree", "--reset", "-u", "--no-recurse-submodules", "--end-of-options", commit)
	return err
}

// WithoutRepository drops the variables by which git, in a hook, points its children at the user's repository.
func WithoutRepository(environment []string) []string {
	return process.Without(environment, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
}
