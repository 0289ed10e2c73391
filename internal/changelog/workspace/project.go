package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// ChosenProject is nil where the repository is released as a whole.
func (w *Workspace) ChosenProject() *config.Project { return w.cfg.Project }

// chooseProject narrows the config, and changie's, to one project. Where the config lists none, changie's serve.
func (w *Workspace) chooseProject(ctx context.Context, tool *changie.Config, version versioning.Tag) (err error) {
	name := w.Project
	if tool == nil || len(tool.Projects) == 0 || len(w.cfg.Projects) > 0 {
		if w.cfg, err = w.cfg.ForProject(name, version); err == nil {
			changelog.JoinChangie(&w.cfg, tool)
		}
		return err
	}
	if named := tool.ProjectNamed(name); named != nil {
		name = named.Key
	} else if name != "" {
		return fmt.Errorf("%s lists no project named %q; give --project %s", tool.File, name, tool.ProjectKeys())
	}
	tags, err := w.repo.Tags(ctx)
	if err != nil {
		return err
	}
	var projects config.Projects
	for _, project := range tool.Projects {
		prefix := cmp.Or(prefixOf(project.Key+tool.ProjectSeparator, tags), w.cfg.Release.TagPrefix)
		projects = append(projects, config.Project{Name: project.Key, TagPrefix: prefix, Paths: []string{path.Dir(project.Changelog)}})
	}
	// Projects can be read together only while they share their tags.
	together := w.AllOfChangie && name == "" && !slices.ContainsFunc(projects, func(p config.Project) bool { return p.TagPrefix != projects[0].TagPrefix })
	if len(projects) > 1 && !together {
		w.cfg.Projects = projects
		if w.cfg, err = w.cfg.ForProject(name, version); err != nil && name == "" {
			return tool.NeedsProject()
		} else if err != nil {
			return err
		}
	}
	changelog.JoinChangie(&w.cfg, tool)
	return nil
}

// prefixOf is the prefix of the tags that begin with a project's name, or "" if there are none.
func prefixOf(name string, tags []git.Tag) string {
	if slices.ContainsFunc(tags, func(one git.Tag) bool {
		tag, ok := versioning.ParseTag(one.Name)
		return ok && tag.MatchesPrefix(name)
	}) {
		return name
	}
	return ""
}
