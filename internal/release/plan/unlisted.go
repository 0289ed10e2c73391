package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/install"
)

// Today gives the members of each schema that a repository has now, by the schema's name. A member is
// the name of a CRD or of a Pulumi package, by which the schema can be recognised at any other path.
type Today map[string][]string

// ForPast returns the options for reading a series of past releases. today is the repository's current tree. Its schemas
// are looked for in each release by content, since they may have been at other paths then, or may not have existed yet.
// The caller must close the options.
func (o Options) ForPast(ctx context.Context, today *tree.Tree) (Options, error) {
	schemas, err := readToday(ctx, today, o)
	o.Past = schemas
	o.AllowAbsent = true
	o.WholeRelease = true // Each is judged under its version, which can make even an unchanged Go SDK wrong.
	o.Cache = compare.NewCache()
	o.Installs = &install.Reader{}
	o.sharedCheckout = &checkout{}
	return o, err // Even after an error, the options are whole, and safe to close.
}

// Close deletes the temporary files of a series of releases that was read with the options from ForPast.
func (o Options) Close() { o.sharedCheckout.remove() }

// readToday returns the names of the CRDs or the Pulumi package in each schema of a repository's current tree. A review
// of past releases uses those names to find the same schemas at whatever paths they had then. Schemas that a command
// generates are left out.
func readToday(ctx context.Context, in *tree.Tree, options Options) (Today, error) {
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

// addRelocated serves a review of past releases, where a schema may have been at another path than today. It
// searches the newer of the two compared trees for each of today's schemas that is not at today's path, and lists
// what it finds under today's name. c.Past has the CRD or package names of each of today's schemas. Outside such a
// review it is empty, and nothing happens.
func (c *comparer) addRelocated(ctx context.Context) error {
	missing := c.missingOfToday(ctx)
	if len(missing) == 0 {
		return nil
	}
	found, err := c.findRelocated(ctx, missing)

	for i, entry := range discover.Name(found, c.newSchemas) {
		// The first find that shares a CRD or a package with a missing schema replaces that schema's entry.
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

// missingOfToday serves a review of past releases. It returns the sorted names of the schemas that the repository has
// today (the keys of c.Past), and that the newer of the two compared releases does not have at their expected paths.
func (c *comparer) missingOfToday(ctx context.Context) []string {
	return lists.Reject(slices.Sorted(maps.Keys(c.Past)), func(name string) bool {
		return slices.ContainsFunc(c.newSchemas, func(entry config.Schema) bool {
			return entry.Name == name && c.hasSchema(ctx, c.after, entry)
		})
	})
}

// findRelocated searches a past release for schemas that were at other paths than today. It recognises them by the names
// of their CRDs or Pulumi package, which c.Past has for each schema's name. Helm charts whose CRDs are templates are left
// out, since they cannot be loaded.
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

// addUnlisted searches all files of both trees for schemas, and adds what it finds to each tree's list. It
// does so only where needsSearch says that the config and the conventional paths are not enough, as for a
// project that lists no schemas.
func (c *comparer) addUnlisted(ctx context.Context) error {
	if !c.needsSearch() {
		return nil
	}
	if err := c.addFound(ctx, c.after, c.isUnlisted, &c.newSchemas); err != nil {
		return err
	}

	// A schema that only the old tree has was removed, so it can only be in a file that was edited or deleted.
	mayBeRemoved := func(path string) bool {
		return c.isUnlisted(path) && !c.oldSchemas.Hold(path) && c.isEdited(ctx, strings.TrimSuffix(path, "/"))
	}
	return c.addFound(ctx, c.before, mayBeRemoved, &c.oldSchemas)
}

// needsSearch reports whether schemas have to be found by reading all the files of a tree. That is never needed if the
// config lists a schema. Otherwise it is needed for a project, whose config then gives only its folders, and in a review
// of past releases if today's tree has no schema that shows what to look for.
func (c *comparer) needsSearch() bool {
	isListed := func(entry config.Schema) bool { return !entry.Ignore && slices.Contains(c.Config.Schemas, entry) }
	if slices.ContainsFunc(c.newSchemas, isListed) {
		return false
	}
	noneKnownToday := c.reviewsPast() && len(c.Past) == 0
	return c.Config.Project != nil || noneKnownToday
}

// addFound searches those files of a tree that keep accepts for schemas, and appends them to into. It skips copies of
// schemas that the new tree has at known paths, so that nothing is compared twice. Helm charts that would need rendering,
// and submodules and links that were not entered, are reported as not checked.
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
