package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// ChosenProject is the project that is being released, or nil where the repository is released as a whole.
func (w *Workspace) ChosenProject() *config.Project { return w.cfg.Project }

// chooseProject selects which project to release in a repository that has several, and narrows the config
// to it. That is the project that the request names, or the one that the version's tag prefix belongs to.
// If the config lists no projects, those in changie's configuration are used. tool is that configuration, or nil
// without changie.
func (w *Workspace) chooseProject(ctx context.Context, tool *changie.Config, version versioning.Tag) (err error) {
	onlyChangieHasProjects := tool != nil && len(tool.Projects) > 0 && len(w.cfg.Projects) == 0
	if onlyChangieHasProjects {
		err = w.chooseChangieProject(ctx, tool, version)
	} else {
		w.cfg, err = w.cfg.ForProject(w.Project, version)
	}
	return err
}

// chooseChangieProject selects the project to release where only changie's configuration (tool) lists projects. It
// copies them into the config, and narrows that to the one that the request or the version's tag prefix names. It
// leaves the config unchanged if there is only one project, or if the request asks for all of them together
// (AllOfChangie).
func (w *Workspace) chooseChangieProject(ctx context.Context, tool *changie.Config, version versioning.Tag) error {
	name := w.Project
	if named := tool.ProjectNamed(name); named != nil {
		name = named.Key
	} else if name != "" {
		return fmt.Errorf("%s lists no project named %q; give --project %s", tool.File, name, tool.ProjectKeys())
	}

	projects, err := w.projectsOfChangie(ctx, tool)
	if err != nil {
		return err
	}
	// Projects can be read together only while they share their tags.
	shareTags := lists.All(projects, func(project config.Project) bool { return project.TagPrefix == projects[0].TagPrefix })
	readTogether := w.AllOfChangie && name == "" && shareTags
	if len(projects) == 1 || readTogether {
		return nil
	}

	w.cfg.Projects = projects
	w.cfg, err = w.cfg.ForProject(name, version)
	if err != nil && name == "" {
		return tool.NeedsProject()
	}
	return err
}

// projectsOfChangie converts the projects in changie's configuration to the config's projects, so that they can be
// released in the same way. Each covers the folder of its changelog. Its tags begin with its key, as in "cli-v1.2.0",
// if the repository has any such tag, and otherwise with the configured prefix.
func (w *Workspace) projectsOfChangie(ctx context.Context, tool *changie.Config) (config.Projects, error) {
	tags, err := w.repo.Tags(ctx)
	if err != nil {
		return nil, err
	}

	var projects config.Projects
	for _, project := range tool.Projects {
		prefix := project.Key + tool.ProjectSeparator
		if prefix == "" || !hasVersionTagWithPrefix(tags, prefix) {
			prefix = w.cfg.Release.TagPrefix
		}
		folder := path.Dir(project.Changelog)
		projects = append(projects, config.Project{Name: project.Key, TagPrefix: prefix, Paths: []string{folder}})
	}
	return projects, nil
}

// hasVersionTagWithPrefix reports whether any of the tags is a version with the given prefix, as "cli-v1.2.0" is for
// "cli-". That shows that a project has tags of its own.
func hasVersionTagWithPrefix(tags []git.Tag, prefix string) bool {
	return slices.ContainsFunc(tags, func(tag git.Tag) bool {
		version, ok := versioning.ParseTag(tag.Name)
		return ok && version.MatchesPrefix(prefix)
	})
}
