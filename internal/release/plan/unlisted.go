package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

// Today gives the members of each schema that a repository has now, by the schema's name. A member is
// the name of a CRD or of a Pulumi package, by which the schema can be recognised at any other path.
type Today map[string][]string

// ReadToday notes the members of each schema that a tree has as files, so that a review of
// past releases can find those schemas wherever they were kept. It runs no command.
func ReadToday(ctx context.Context, in *tree.Tree, options Options) (Today, error) {
	schemas, err := schemasIn(ctx, in, options.Config.Schemas, options.Config)
	if err != nil {
		return nil, err
	}

	today := Today{}
	for _, entry := range schemas {
		if entry.Ignore || entry.Command != "" {
			continue
		}
		sources, _, err := options.Finder.FindAll(ctx, in, entry.Holds)
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			if len(source.Members) > 0 {
				today[entry.Name] = append(today[entry.Name], source.Members...)
			}
		}
	}
	return today, nil
}

// addRelocated finds today's schemas in a past release that kept them at other paths, and adds those paths to the
// new tree's schemas under today's names. It does nothing outside a review of past releases.
func (c *comparer) addRelocated(ctx context.Context) error {
	missing := c.missingOfToday(ctx)
	if len(missing) == 0 {
		return nil
	}
	found, err := c.findRelocated(ctx, missing)

	for i, entry := range discover.Name(found, c.newSchemas) {
		at := slices.IndexFunc(missing, func(name string) bool { return slices.ContainsFunc(c.Past[name], found[i].Has) })
		if at >= 0 {
			entry.Name = missing[at]
			missing = slices.Delete(missing, at, at+1)
			c.newSchemas = lists.Reject(c.newSchemas, func(other config.Schema) bool { return other.Name == entry.Name })
		}
		c.newSchemas = append(c.newSchemas, entry)
	}
	return err
}

// missingOfToday names, in order, those of today's schemas that the new tree does not have in their expected places.
func (c *comparer) missingOfToday(ctx context.Context) []string {
	return lists.Reject(slices.Sorted(maps.Keys(c.Past)), func(name string) bool {
		return slices.ContainsFunc(c.newSchemas, func(entry config.Schema) bool {
			return entry.Name == name && c.hasSchema(ctx, c.after, entry)
		})
	})
}

// findRelocated searches the new tree for the files that declare the members of some of today's schemas.
// It leaves out the charts that would have to be rendered.
func (c *comparer) findRelocated(ctx context.Context, schemaNames []string) ([]discover.Source, error) {
	var wanted []string
	for _, name := range schemaNames {
		wanted = append(wanted, c.Past[name]...)
	}

	// What a schema in a known place has is not looked for again, or its copies would be compared too.
	known, err := c.Finder.Find(ctx, c.after, wanted, c.newSchemas.Hold)
	if err != nil {
		return nil, err
	}
	for _, source := range known {
		wanted = lists.Reject(wanted, source.Has)
	}
	if len(wanted) == 0 {
		return nil, nil
	}

	found, err := c.Finder.Find(ctx, c.after, wanted, c.isUnlisted)
	return lists.Reject(found, needsRendering), err
}

// needsRendering reports whether a source is a Helm chart that has its CRDs only as templates.
func needsRendering(source discover.Source) bool { return source.Command != "" }

// addUnlisted searches both trees for schemas by their content, if nobody could have listed them.
func (c *comparer) addUnlisted(ctx context.Context) error {
	if !c.needsSearch() {
		return nil
	}
	if err := c.addFound(ctx, c.after, c.isUnlisted, &c.newSchemas); err != nil {
		return err
	}

	// What only the old side has was removed.
	mayBeRemoved := func(path string) bool {
		return c.isUnlisted(path) && !c.oldSchemas.Hold(path) && c.isEdited(ctx, strings.TrimSuffix(path, "/"))
	}
	return c.addFound(ctx, c.before, mayBeRemoved, &c.oldSchemas)
}

// needsSearch reports whether all schemas have to be looked for by content. That is so for a project that names only
// its paths, and for past releases when today's tree has no schema to recognise. One listed schema rules it out.
func (c *comparer) needsSearch() bool {
	isListed := func(entry config.Schema) bool { return !entry.Ignore && slices.Contains(c.Config.Schemas, entry) }
	if slices.ContainsFunc(c.newSchemas, isListed) {
		return false
	}
	noneKnownToday := c.reviewsPast() && len(c.Past) == 0
	return c.Config.Project != nil || noneKnownToday
}

// addFound searches those files of a tree that keep accepts, and adds the schemas that it finds to a list.
// It leaves out copies of those that the new tree is known to have, and notes what it could not search or read.
func (c *comparer) addFound(ctx context.Context, in *tree.Tree, keep func(path string) bool, into *config.Schemas) error {
	found, notSearched, err := c.Finder.FindAll(ctx, in, keep)
	if err != nil {
		return err
	}
	if len(found) > 0 {
		known, _, err := c.Finder.FindAll(ctx, c.after, c.newSchemas.Hold)
		if err != nil {
			return err
		}
		found = lists.Filter(found, func(source discover.Source) bool { return source.CopiedFrom(known) == "" })
	}

	for _, chart := range lists.Filter(found, needsRendering) {
		c.noteUnrenderedChart(in, chart)
	}
	readable := lists.Reject(found, needsRendering)
	*into = append(*into, discover.Name(readable, slices.Concat(c.newSchemas, c.oldSchemas))...)

	for _, path := range lists.Reject(notSearched, into.Hold) {
		c.noteUnsearchedFolder(path)
	}
	return nil
}

// isUnlisted reports whether a file belongs to the chosen project, and to none of the new tree's known schemas.
func (c *comparer) isUnlisted(path string) bool {
	return c.Config.Owns(path) && !c.newSchemas.Hold(path)
}
