package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

// Today gives the members of each schema that a repository has now, by its name.
type Today map[string][]string

// ReadToday looks at the schemas that a tree has as files.
func ReadToday(ctx context.Context, in *tree.Tree, options Options) (Today, error) {
	schemas, err := (&comparer{Options: options}).schemasOf(ctx, in, options.Config.Schemas)
	today := Today{}
	for _, entry := range schemas {
		if !entry.Ignore && entry.Command == "" && err == nil {
			var found []discover.Source
			found, _, err = options.Finder.FindAll(ctx, in, entry.Holds)
			for _, source := range found {
				if len(source.Members) > 0 {
					today[entry.Name] = append(today[entry.Name], source.Members...)
				}
			}
		}
	}
	return today, err
}

// addByContent searches where nobody could have listed the schemas: in past releases, which may
// have kept today's anywhere, and in a project that names only its paths.
func (c *comparer) addByContent(ctx context.Context) error {
	if err := c.relocate(ctx); err != nil {
		return err
	}
	isListed := func(s config.Schema) bool { return !s.Ignore && slices.Contains(c.Config.Schemas, s) }
	if c.Config.Project == nil && (c.Past == nil || len(c.Past) > 0) || slices.ContainsFunc(c.current, isListed) {
		return nil
	}
	if err := c.addFound(ctx, c.after, c.isUnlisted, &c.current); err != nil {
		return err
	}
	// What only the old side has was removed.
	return c.addFound(ctx, c.before, func(path string) bool {
		return c.isUnlisted(path) && !c.earlier.Hold(path) && c.isEdited(ctx, strings.TrimSuffix(path, "/"))
	}, &c.earlier)
}

// addFound adds the schemas among the files that keep accepts, except copies of those that the new tree is known to have.
func (c *comparer) addFound(ctx context.Context, in *tree.Tree, keep func(path string) bool, into *config.Schemas) error {
	found, notSearched, err := c.Finder.FindAll(ctx, in, keep)
	var known []discover.Source
	if len(found) > 0 && err == nil {
		known, _, err = c.Finder.FindAll(ctx, c.after, c.current.Hold)
	}
	found = slices.DeleteFunc(found, func(s discover.Source) bool {
		isCopy := s.CopiedFrom(known) != ""
		if s.Command != "" && !isCopy {
			c.missTemplates(in, s)
		}
		return isCopy || s.Command != ""
	})
	*into = append(*into, discover.Name(found, slices.Concat(c.current, c.earlier))...)
	for _, path := range slices.DeleteFunc(notSearched, into.Hold) {
		c.notChecked("The submodule or linked folder " + path + " was not searched for schemas. The config can list a path in it.")
	}
	return err
}

func (c *comparer) isUnlisted(path string) bool { return c.Config.Owns(path) && !c.current.Hold(path) }

// relocate points today's schemas at the places where a past release kept them.
func (c *comparer) relocate(ctx context.Context) error {
	var missing, wanted []string
	for _, name := range slices.Sorted(maps.Keys(c.Past)) {
		if !slices.ContainsFunc(c.current, func(s config.Schema) bool { return s.Name == name && c.offers(ctx, c.after, s) }) {
			missing, wanted = append(missing, name), append(wanted, c.Past[name]...)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	// What a schema in a known place has is not looked for again, or its copies would be compared too.
	known, err := c.Finder.Find(ctx, c.after, wanted, c.current.Hold)
	for _, source := range known {
		wanted = slices.DeleteFunc(wanted, source.Has)
	}
	if len(wanted) == 0 || err != nil {
		return err
	}
	found, err := c.Finder.Find(ctx, c.after, wanted, c.isUnlisted)
	found = slices.DeleteFunc(found, func(s discover.Source) bool { return s.Command != "" })
	for i, entry := range discover.Name(found, c.current) {
		if at := slices.IndexFunc(missing, func(name string) bool { return slices.ContainsFunc(c.Past[name], found[i].Has) }); at >= 0 {
			entry.Name, missing = missing[at], slices.Delete(slices.Clone(missing), at, at+1)
			c.current = slices.DeleteFunc(c.current, func(s config.Schema) bool { return s.Name == entry.Name })
		}
		c.current = append(c.current, entry)
	}
	return err
}
