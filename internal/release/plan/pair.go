package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// pair is one schema on both sides.
type pair struct {
	name     string
	old, new side
}

// side says where a tree has a schema. One that lacks it has the zero Schema.
type side struct {
	config.Schema
	// loaded is nil until it is read, and where nothing is there. file is its first file.
	loaded *schema.Schema
	file   string
	// probed says that its binary is needed, beside its schema.
	probed bool
}

// schemasOf lists a tree's schemas, or those of the chosen project: the listed ones, then those in the usual places.
func (c *comparer) schemasOf(ctx context.Context, in *tree.Tree, listed config.Schemas) (all config.Schemas, err error) {
	project := c.Config.Project
	if project == nil {
		return discover.WithUsual(ctx, in, ".", listed)
	}
	isOthers := func(s config.Schema) bool { return !s.Ignore && !slices.Contains(c.Config.ProjectsOf(s), project.Name) }
	all = slices.Clone(listed)
	for _, folder := range append(slices.Clip(project.Paths), ".") {
		// Another project's schema must not hide its namesake here, and keeps its own path.
		for i := range all {
			if isOthers(all[i]) {
				all[i].Name = ""
			}
		}
		if all, err = discover.WithUsual(ctx, in, folder, all); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(all, func(s config.Schema) bool { return isOthers(s) || s.Name == "" && !s.Ignore }), nil
}

// pairSchemas matches the schemas of two trees by path, and by name where one has moved.
// The old tree's own config counts, so that taking a schema off the list cannot hide its removal.
func (c *comparer) pairSchemas(ctx context.Context) ([]*pair, error) {
	var oldErr, newErr error
	listedBefore, listErr := config.ListedSchemas(ctx, c.before)
	if listErr != nil {
		c.warn("The schemas that the config of %s lists are not known: %v.", c.before, listErr)
	}
	c.current, newErr = c.schemasOf(ctx, c.after, c.Config.Schemas)
	c.earlier, oldErr = c.schemasOf(ctx, c.before, listedBefore)
	if err := cmp.Or(newErr, oldErr); err != nil {
		return nil, err
	}
	c.earlier = slices.DeleteFunc(c.earlier, func(s config.Schema) bool { return s.Ignore || !c.offers(ctx, c.before, s) })
	if err := c.addByContent(ctx); err != nil {
		return nil, err
	}
	var pairs []*pair
	left := slices.Clone(c.earlier)
	for _, entry := range c.current {
		if entry.Ignore {
			left = slices.DeleteFunc(left, entry.Overlaps)
			continue
		}
		p := &pair{name: entry.Name, old: side{Schema: c.counterpart(ctx, entry)}}
		if c.offers(ctx, c.after, entry) {
			p.new.Schema = entry
		}
		left = slices.DeleteFunc(left, func(s config.Schema) bool {
			return s == p.old.Schema || p.old.Holds(s.Path) || s.Name == entry.Name && s.Command != ""
		})
		pairs = append(pairs, p)
	}
	for _, entry := range left {
		p := &pair{name: entry.Name, old: side{Schema: entry}}
		if entry.Command == "" && c.offers(ctx, c.after, entry) {
			p.new.Schema = entry
		}
		pairs = append(pairs, p)
	}
	if others := c.Config.Unchosen; len(others) > 0 {
		c.notChecked(fmt.Sprintf("Every project but %s. Give --project %s.", c.Config.Project.Name, text.List(others, "or")))
	}
	return pairs, nil
}

// offers reports whether a tree has a schema. In a past release, the place that has CRDs today may have had other things.
func (c *comparer) offers(ctx context.Context, in *tree.Tree, entry config.Schema) bool {
	hasCRDs := slices.ContainsFunc(c.Past[entry.Name], discover.IsCRDName)
	return discover.Offers(ctx, in, entry) && (entry.Command != "" || !hasCRDs || !c.Finder.LacksCRDs(ctx, in, entry.Path))
}

// counterpart is where the old tree has a schema of the new one.
func (c *comparer) counterpart(ctx context.Context, entry config.Schema) config.Schema {
	if entry.Command == "" && c.offers(ctx, c.before, entry) {
		return entry
	}
	// A release is built as it was built then.
	if at := slices.IndexFunc(c.earlier, func(s config.Schema) bool { return s.Name == entry.Name }); at >= 0 {
		return c.earlier[at]
	}
	if at := slices.IndexFunc(c.earlier, func(s config.Schema) bool { return s.Path == entry.Path && s.Command == entry.Command }); at >= 0 {
		return c.earlier[at]
	}
	if entry.Command != "" && c.before.Store != nil {
		return entry
	}
	return config.Schema{}
}

func (c *comparer) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}
