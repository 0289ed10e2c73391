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

// readRepository gets what a review needs from the repository: its files without and with
// the pull request, and the config. How much of that it can do without depends on where the findings come from.
func (j job) readRepository(ctx context.Context) (*run, error) {
	if j.comparesRepository() {
		return j.readForComparing(ctx)
	}
	return j.readForGivenFindings(ctx)
}

// readForComparing prepares a run that compares the repository's own
// schemas. That needs both sides, and the config of exactly one project.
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

// readForGivenFindings prepares a run whose findings come from --old and
// --new, or from --report. That needs no project, and can usually do without the sides.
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

// findOptionalSides finds the sides for a run that compares something else, and wants them only for the changelog
// check and the list of config changes. Unless the config requires notes, a failure costs only
// a warning, and an ordinary job without a clone does not try.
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

// readConfig gives the config that the pull request is judged by, with --comment in place of its github.comment.
// found may be the zero value.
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

// loadConfig loads the base branch's config if the pull request's head is not trusted, and otherwise the head's own.
// That comes from disk if --config names it, if the head is checked out, or if the sides are not known.
func (j job) loadConfig(ctx context.Context, found sides) (config.Config, error) {
	if j.distrustsHead() {
		return j.configOfBase(ctx)
	}
	if j.Config != "" || !found.known() || found.current.Commit == "" {
		return config.LoadFromDisk(ctx, j.Sources.Dir, j.Config)
	}
	return j.configIn(ctx, found.after)
}

// configOfBase loads the config at the tip of the base branch. The merge base will
// not do, since the pull request's author could choose an old one for its laxer config.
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
