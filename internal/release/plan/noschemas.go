package plan

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

// NoSchemas is the error for a tree in which no schema is listed or in a usual place.
// It searches the tree, to say what "schemadiff init" would find.
func NoSchemas(ctx context.Context, in *tree.Tree, options Options) error {
	if project := options.Config.Project; project != nil {
		return fmt.Errorf("no schema was found in %s, the paths of the project %s; list its schemas in the config",
			text.List(project.Paths, "or"), project.Name)
	}

	const cause = "no schema was found in the config or in a usual place"
	proposals, _, err := options.Finder.Propose(ctx, in)
	if err != nil || len(proposals) == 0 {
		return errors.New(cause + "; list yours in the config that schemadiff init starts, " +
			"with the command that makes it if it is not committed")
	}
	places := lists.Map(proposals, discover.Proposal.Where)
	return fmt.Errorf(`%s; run "schemadiff init", which would list %s`, cause, text.Some(places, 5))
}
