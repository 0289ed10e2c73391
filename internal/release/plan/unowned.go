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

// RequireProjects returns an error for each schema that belongs to none of the config's projects, since no project's
// check would ever compare it. It considers the schemas that the config lists, and those at conventional paths such as
// config/crd/bases. A config without projects always passes.
func RequireProjects(ctx context.Context, in *tree.Tree, cfg config.Config) error {
	if cfg.Project == nil {
		return nil
	}

	// WithUsual skips a schema whose name is in the list. So the names of the projects' schemas are cleared,
	// or one of them could hide an unowned schema of the same name.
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
