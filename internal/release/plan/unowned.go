package plan

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

// RequireProjects fails for each schema that belongs to none of the config's projects, since no project's
// check would ever compare it. It looks at the schemas that a repository without projects would have:
// the listed ones, and those in the usual places.
func RequireProjects(ctx context.Context, in *tree.Tree, cfg config.Config) error {
	if cfg.Project == nil {
		return nil
	}

	// A project's schema loses its name, so that it cannot hide one of the same name at the root.
	var listed config.Schemas
	for _, entry := range cfg.Schemas {
		if projects := cfg.ProjectsOf(entry); !entry.Ignore && len(projects) > 0 {
			entry.Project = projects[0]
			entry.Name = ""
		}
		listed = append(listed, entry)
	}
	all, err := discover.WithUsual(ctx, in, ".", listed)
	if err != nil {
		return err
	}

	var unowned []error
	for _, entry := range all {
		if entry.Ignore || len(cfg.ProjectsOf(entry)) > 0 {
			continue
		}
		unowned = append(unowned, fmt.Errorf(
			`the schema %s (%s) belongs to no project, so nothing checks it; `+
				`in %s, add it to a project's paths, or list it under schemas with "project: NAME" or "ignore: true"`,
			entry.Name, text.Brief(entry.Where(), 80), cfg.Name()))
	}
	return errors.Join(unowned...)
}
