package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Export checks a commit out into dir, an empty directory, so that a build or a schema generator can run on it. The
// result is a separate repository that shares this one's objects and has its tags. Unlike "git worktree add" it records
// nothing in this repository and runs no hook, so a killed run leaves nothing to prune.
func (r Repo) Export(ctx context.Context, commit, dir string) error {
	if err := r.initBorrowingRepo(ctx, commit, dir); err != nil {
		return err
	}

	// This repository writes the files, since only it can fetch what a partial clone lacks.
	environment := append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, ".git", "index"))
	_, err := r.outputWith(ctx, environment, "",
		"--work-tree="+dir,
		"-c", "core.sparseCheckout=false",
		"-c", "core.splitIndex=false",
		"-c", "core.fsmonitor=false",
		"-c", "core.hooksPath="+os.DevNull,
		"read-tree", "--reset", "-u", "--no-recurse-submodules", "--end-of-options", commit,
	)
	return err
}

// initBorrowingRepo makes the repository for a temporary checkout in dir, with HEAD at commit and no files yet. To
// avoid a clone, it reads r's objects in place, through git's "alternates". It gets a copy of r's tags and, if r is
// shallow, of the list of commits at which r's history is cut off.
func (r Repo) initBorrowingRepo(ctx context.Context, commit, dir string) error {
	answers, err := r.outputLines(ctx,
		"rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	if len(answers) != 3 {
		return errors.New("a temporary checkout needs git 2.31 or later")
	}
	objectFormat, objectsDir, shallowFile := answers[0], answers[1], answers[2]

	tags, err := r.output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err != nil {
		return err
	}
	shallowCommits, err := os.ReadFile(shallowFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	// The refs are written below as plain files, so the repository must keep them in that format.
	environment := append(WithoutRepository(os.Environ()), "GIT_DEFAULT_REF_FORMAT=files")
	exported := Repo{Dir: dir}
	_, err = exported.outputWith(ctx, environment, "", "init", "--quiet", "--template=", "--object-format="+objectFormat)
	if err != nil {
		return err
	}

	gitFiles := map[string]string{
		"objects/info/alternates": objectsDir + "\n",
		"HEAD":                    commit + "\n",
		"packed-refs":             string(tags),
		"shallow":                 string(shallowCommits),
	}
	for name, content := range gitFiles {
		if content == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, ".git", name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
