package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// exportedIndex is the file, in an export's .git folder, in which git notes the files that it has written. Commands get
// a copy as their index, so whatever they do to that, the next export knows which files they have touched.
const exportedIndex = "exported-index"

// Export checks a commit out into dir, so that a build or a schema generator can run on it. The result is a separate
// repository that shares this one's objects and has its tags. Unlike "git worktree add" it records nothing in this
// repository and runs no hook, so a killed run leaves nothing to prune.
//
// dir is empty, or holds an earlier export. Only the files that differ from that are written, and all others are removed.
// Such an update fails if .gitattributes has changed, since git might then write even an unchanged file differently.
// The caller can try again with an empty folder.
func (r Repo) Export(ctx context.Context, commit, dir string) error {
	if err := r.replaceGitFolder(ctx, commit, dir); err != nil {
		return err
	}

	gitDir := filepath.Join(dir, ".git")
	indexFile := filepath.Join(gitDir, exportedIndex)
	onExport := []string{
		"--work-tree=" + dir,
		"-c", "core.sparseCheckout=false",
		"-c", "core.splitIndex=false",
		"-c", "core.fsmonitor=false",
		"-c", "core.hooksPath=" + os.DevNull,
		// The user's own settings must not keep git from seeing that a command has edited a file.
		"-c", "core.ignoreStat=false",
		"-c", "core.trustctime=true",
		"-c", "core.checkStat=default",
	}

	// First remove each file that the earlier export did not write, even if it is ignored or in a nested repository.
	clean := slices.Concat(onExport, []string{"--git-dir=" + gitDir, "clean", "--quiet", "-ffdx"})
	environment := append(WithoutRepository(os.Environ()), "GIT_INDEX_FILE="+indexFile)
	if _, err := (Repo{Dir: dir}).outputWith(ctx, environment, "", clean...); err != nil {
		return err
	}

	if err := r.requireUnchangedGitattributes(ctx, indexFile, commit); err != nil {
		return err
	}

	// This repository writes the files, since only it can fetch what a partial clone lacks.
	write := slices.Concat(onExport, []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", "--end-of-options", commit})
	environment = append(os.Environ(), "GIT_INDEX_FILE="+indexFile)
	if _, err := r.outputWith(ctx, environment, "", write...); err != nil {
		return err
	}

	// Commands get a copy of the index, so that the next export can trust the original whatever they do.
	index, err := os.ReadFile(indexFile)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, "index"), index, 0o600)
}

// requireUnchangedGitattributes fails if a commit has other .gitattributes than the earlier export that wrote
// indexFile, if there was one. Those decide how git writes a file, as with its line endings, so even an unchanged file
// could not be kept.
func (r Repo) requireUnchangedGitattributes(ctx context.Context, indexFile, commit string) error {
	if _, err := os.Stat(indexFile); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	environment := append(os.Environ(), "GIT_INDEX_FILE="+indexFile)
	changed, err := r.outputWith(ctx, environment, "", "diff-index", "--cached", "--name-only", "-z", "--no-relative", commit, "--")
	if err == nil && strings.Contains(changed, ".gitattributes\x00") {
		return errors.New("the earlier checkout has other .gitattributes")
	}
	return err
}

// replaceGitFolder gives the checkout in dir a new .git folder with HEAD at a commit, since a build that ran there may
// have changed the old one in any way. It keeps only the index in which an earlier Export noted the files that it
// wrote, so that the next can skip those that are unchanged.
func (r Repo) replaceGitFolder(ctx context.Context, commit, dir string) error {
	// The index is moved, and not copied, since git goes by its time to tell which files may have changed unseen.
	indexFile := filepath.Join(dir, ".git", exportedIndex)
	aside := filepath.Join(dir, ".git-"+exportedIndex)
	hasIndex := os.Rename(indexFile, aside) == nil

	if err := os.RemoveAll(filepath.Join(dir, ".git")); err != nil {
		return err
	}
	// The new repository reads r's objects in place, so nothing is cloned.
	if err := r.initBorrowingRepo(ctx, commit, dir); err != nil {
		return err
	}
	if !hasIndex {
		return nil
	}
	return os.Rename(aside, indexFile)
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
