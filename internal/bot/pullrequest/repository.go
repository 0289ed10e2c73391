package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// readRepository loads what the review of a pull request needs from the repository, and returns it as a run: the
// config, and the files before and after the pull request. Those files are required if the repository's own schemas are
// compared. They are optional if the findings come from --old and --new, or from --report.
func (j job) readRepository(ctx context.Context) (*run, error) {
	if j.comparesRepository() {
		return j.readForComparing(ctx)
	}
	return j.readForGivenFindings(ctx)
}

// readForComparing sets up a run that compares the repository's own schemas. It finds the files before and after the
// pull request, loads the config, and narrows that to one project. It fails if any of those steps does.
func (j job) readForComparing(ctx context.Context) (*run, error) {
	found, err := j.findSides(ctx)
	if err != nil {
		return nil, err
	}
	cfg, err := j.readConfig(ctx, found)
	if err != nil {
		return nil, err
	}
	cfg, err = cfg.ForProject(j.Project, versioning.Tag{})
	if err != nil {
		return nil, err
	}
	return &run{job: j, sides: found, cfg: cfg, reportID: j.reportIDFor(cfg)}, nil
}

// readForGivenFindings sets up a run whose findings come from --old and --new, or from --report, and not from the
// repository's own schemas. It loads the config, and narrows it to a project only if --project is given. It also tries
// to find the files before and after the pull request, which the changelog check needs.
func (j job) readForGivenFindings(ctx context.Context) (*run, error) {
	cfg, err := j.readConfig(ctx, sides{})
	if err != nil {
		return nil, err
	}
	if j.Project != "" {
		cfg, err = cfg.ForProject(j.Project, versioning.Tag{})
		if err != nil {
			return nil, err
		}
	}
	found, err := j.findOptionalSides(ctx, cfg.GitHub)
	if err != nil {
		return nil, err
	}
	return &run{job: j, sides: found, cfg: cfg, reportID: j.reportIDFor(cfg)}, nil
}

// findOptionalSides finds the repository's files before and after the pull request, for a run whose findings come from
// elsewhere. Such a run needs them only to check the release notes and to list config changes. So unless the config
// requires notes, a failure is only a warning, and a job that has no clone does not try. A privileged job (one that may
// hold secrets) does try, since it reads the repository through GitHub anyway.
func (j job) findOptionalSides(ctx context.Context, settings config.GitHub) (sides, error) {
	required := requiresNotesCheck(settings)
	worthTrying := required || j.clone.Head != "" || j.privileged
	if j.pull.BaseSHA == "" || !worthTrying {
		return sides{}, nil
	}

	found, err := j.findSides(ctx)
	if err != nil && !required {
		j.Step.Warn("The changelog and the config's changes were not checked: " + err.Error())
		return found, nil
	}
	return found, err
}

// reportIDFor is the name that keeps this run's comment and check run apart from others:
// the one that --id gives, or else the project's if the config has several, or else DefaultID.
func (j job) reportIDFor(cfg config.Config) string {
	projectName := ""
	if cfg.Project != nil && len(cfg.Projects) > 1 {
		projectName = cfg.Project.Name
	}
	return cmp.Or(j.ID, projectName, DefaultID)
}

// readConfig returns the config that the pull request is judged by, with --comment overriding github.comment. found
// holds the files before and after the pull request, and is the zero value if the run has not looked for them.
func (j job) readConfig(ctx context.Context, found sides) (config.Config, error) {
	cfg, err := j.loadConfig(ctx, found)
	if err != nil {
		return config.Config{}, err
	}
	cfg.GitHub.Comment = cmp.Or(j.Comment, cfg.GitHub.Comment)
	if err := cfg.GitHub.Validate(); err != nil {
		return config.Config{}, fmt.Errorf("--comment %s: %w", j.Comment, err)
	}
	return cfg, nil
}

// loadConfig loads the config that the pull request is judged by. An untrusted pull request gets the base branch's, so
// that it cannot relax its own checks. Any other gets its own version. That is read from disk if --config names it, if
// the pull request is checked out, or if its commits were not found, and otherwise from its commit.
func (j job) loadConfig(ctx context.Context, found sides) (config.Config, error) {
	if j.distrustsHead() {
		return j.configOfBase(ctx)
	}
	isCheckedOut := found.known() && found.afterWithDiskEdits.Commit == "" // The working tree has no commit.
	if j.Config != "" || !found.known() || isCheckedOut {
		return config.LoadFromDisk(ctx, j.Sources.Dir, j.Config)
	}
	return j.configIn(ctx, found.after)
}

// configOfBase loads the config from the tip of the base branch, for judging an untrusted pull request. It does not use
// the merge base, since the author could branch off an old commit that has a laxer config. If the base is not known, it
// uses the commit that the workflow runs on.
func (j job) configOfBase(ctx context.Context) (config.Config, error) {
	base, err := j.clone.Tree(ctx, cmp.Or(j.pull.BaseSHA, j.event.SHA))
	if err != nil {
		return config.Config{}, err
	}
	cfg, err := j.configIn(ctx, base)
	if errors.Is(err, fs.ErrNotExist) {
		return cfg, fmt.Errorf("%s: the config has to come from the base branch here, which has no such file", j.Config)
	}
	return cfg, err
}

// configIn loads a commit's config. It fails with fs.ErrNotExist if --config names a file that the
// commit lacks, or that is outside the repository. Without that flag, a missing config means the defaults.
func (j job) configIn(ctx context.Context, commit *tree.Tree) (config.Config, error) {
	if j.Config == "" {
		return config.Load(ctx, commit, "")
	}
	prefix, _ := j.clone.Repo.Prefix(ctx) // Without a clone, paths start at the root.
	file := path.Join(prefix, filepath.ToSlash(j.Config))
	if filepath.IsAbs(j.Config) || !fs.ValidPath(file) {
		return config.Config{}, fs.ErrNotExist
	}
	return config.Load(ctx, commit, file)
}
