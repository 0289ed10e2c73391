package plan

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// pair is one schema in the old tree and in the new one.
type pair struct {
	name     string
	old, new side
	// isUnchanged says that both trees have the same files, which were therefore not loaded.
	isUnchanged bool
	// isAbridged says that the files which both trees have alike were cut down to the names of their CRDs.
	isAbridged bool
}

// side says where a tree has a schema. One that lacks it has the zero Schema.
type side struct {
	config.Schema
	// loaded is nil until it is read, and where nothing is there. file is its first file.
	loaded *schema.Schema
	file   string
	// probed says that the provider's binary is needed, beside its schema.
	probed bool
	// inputsKey, unless empty, stands for all the files that the provider is built from.
	inputsKey string
}

// oldSide returns the schema as the old tree has it. It is a method so that a search can be told which side to work on.
func (p *pair) oldSide() *side { return &p.old }

// newSide returns the schema as the new tree has it. It is a method so that a search can be told which side to work on.
func (p *pair) newSide() *side { return &p.new }

// isAdded reports whether only the new tree has the schema. The pair has to be loaded.
func (p *pair) isAdded() bool { return p.old.loaded == nil && p.new.loaded != nil }

// isRemoved reports whether only the old tree has the schema. The pair has to be loaded.
func (p *pair) isRemoved() bool { return p.old.loaded != nil && p.new.loaded == nil }

// listSchemas finds out which schemas each of the two trees has.
// The old tree's own config counts, so that taking a schema off the list cannot hide its removal.
func (c *comparer) listSchemas(ctx context.Context) error {
	listedBefore, err := config.ListedSchemas(ctx, c.before)
	if err != nil {
		c.warn("The schemas that the config of %s lists are not known: %v.", c.before, err)
	}

	c.newSchemas, err = schemasIn(ctx, c.after, c.Config.Schemas, c.Config)
	if err != nil {
		return err
	}
	oldSchemas, err := schemasIn(ctx, c.before, listedBefore, c.Config)
	if err != nil {
		return err
	}
	c.oldSchemas = lists.Filter(oldSchemas, func(entry config.Schema) bool {
		return !entry.Ignore && c.hasSchema(ctx, c.before, entry)
	})

	if err := c.addRelocated(ctx); err != nil {
		return err
	}
	return c.addUnlisted(ctx)
}

// schemasIn returns a tree's schemas: those that the config lists, and then those at conventional paths such as
// config/crd/bases. If the run is for one of the config's projects, it returns only that project's schemas, and also
// looks for the conventional paths below the project's folders.
func schemasIn(ctx context.Context, in *tree.Tree, listed config.Schemas, cfg config.Config) (config.Schemas, error) {
	if cfg.Project == nil {
		return discover.WithUsual(ctx, in, ".", listed)
	}
	isOfOtherProject := func(entry config.Schema) bool {
		return !entry.Ignore && !slices.Contains(cfg.ProjectsOf(entry), cfg.Project.Name)
	}

	all := slices.Clone(listed)
	for _, folder := range slices.Concat(cfg.Project.Paths, []string{"."}) {
		// WithUsual skips a schema whose name or path is in the list. Another project's schema stays in the list,
		// so that its path is not found again, but without its name, which this project may use too.
		for i := range all {
			if isOfOtherProject(all[i]) {
				all[i].Name = ""
			}
		}

		var err error
		all, err = discover.WithUsual(ctx, in, folder, all)
		if err != nil {
			return nil, err
		}
	}
	return lists.Reject(all, func(entry config.Schema) bool {
		lostItsName := entry.Name == "" && !entry.Ignore
		return isOfOtherProject(entry) || lostItsName
	}), nil
}

// pairSchemas matches each schema of the new tree with its counterpart in the old one. Then it adds a pair for each old
// schema that is left over, which was either removed or only taken off the config's list. An entry with Ignore set gets
// no pair, and neither does an old schema that it overlaps.
func (c *comparer) pairSchemas(ctx context.Context) []*pair {
	var pairs []*pair
	unpaired := c.oldSchemas
	for _, entry := range c.newSchemas {
		if entry.Ignore {
			unpaired = lists.Reject(unpaired, entry.Overlaps)
			continue
		}

		p := &pair{name: entry.Name, old: side{Schema: c.counterpart(ctx, entry)}}
		if c.hasSchema(ctx, c.after, entry) {
			p.new.Schema = entry
		}
		pairs = append(pairs, p)
		unpaired = lists.Reject(unpaired, p.covers)
	}

	for _, entry := range unpaired {
		p := &pair{name: entry.Name, old: side{Schema: entry}}
		if entry.Command == "" && c.hasSchema(ctx, c.after, entry) {
			p.new.Schema = entry
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// covers reports whether this pair already accounts for a schema of the old tree, which then must not be reported
// as removed. It does if the schema is the pair's old side, is in that side's folder, or was generated by a
// command under the pair's name.
func (p *pair) covers(old config.Schema) bool {
	generatedUnderSameName := old.Name == p.name && old.Command != ""
	return old == p.old.Schema || p.old.Holds(old.Path) || generatedUnderSameName
}

// hasSchema reports whether a tree has a schema's files, or a command generates them. In a review of past releases,
// c.Past has the CRD names of each of today's schemas. A folder that has CRDs today may have held only other files then,
// and does not count in that case.
func (c *comparer) hasSchema(ctx context.Context, in *tree.Tree, entry config.Schema) bool {
	if !discover.Offers(ctx, in, entry) {
		return false
	}
	hasCRDsToday := slices.ContainsFunc(c.Past[entry.Name], discover.IsCRDName)
	if hasCRDsToday && entry.Command == "" {
		return !c.Finder.LacksCRDs(ctx, in, entry.Path)
	}
	return true
}

// counterpart returns the old tree's schema that a schema of the new tree is to be compared with. In order of preference,
// that is the files at the same path, a schema of the same name, one with the same path and command, or the output of the
// new command on the old tree. It returns the zero Schema if there is none, so that the schema counts as added.
func (c *comparer) counterpart(ctx context.Context, entry config.Schema) config.Schema {
	if entry.Command == "" && c.hasSchema(ctx, c.before, entry) {
		return entry
	}

	// The old config's entry is preferred to the new command, so that the old release is built the way it was then.
	for _, old := range c.oldSchemas {
		if old.Name == entry.Name {
			return old
		}
	}
	for _, old := range c.oldSchemas {
		if old.Path == entry.Path && old.Command == entry.Command {
			return old
		}
	}

	// Before a first release, there are no files to run the command on.
	oldTreeExists := c.before.Store != nil
	if entry.Command != "" && oldTreeExists {
		return entry
	}
	return config.Schema{}
}
