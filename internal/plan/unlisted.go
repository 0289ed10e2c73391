package plan

import (
	"context"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/discover"
	"github.com/schemarelease/schemarelease/internal/tree"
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
			found, err = options.Finder.Find(ctx, in, nil, entry.Holds)
			for _, source := range found {
				today[entry.Name] = append(today[entry.Name], source.Members...)
			}
		}
	}
	return today, err
}

// addByContent searches where nobody could have listed the schemas: in past releases, which may
// have kept today's anywhere, and in a project that names only its paths.
func (c *comparer) addByContent(ctx context.Context) (err error) {
	if len(c.Past) > 0 {
		return c.relocate(ctx)
	}
	if c.Past == nil && c.Config.Project == nil || slices.ContainsFunc(slices.Concat(c.current, c.earlier), func(s config.Schema) bool { return !s.Ignore }) {
		return nil
	}
	found, err := c.search(ctx, c.after, nil)
	if c.current = append(c.current, discover.Name(found, nil)...); len(found) == 0 && err == nil {
		found, err = c.search(ctx, c.before, nil)
		c.earlier = discover.Name(found, nil)
	}
	return err
}

// search finds the plain files that have any of the wanted members, outside the schemas that are known.
func (c *comparer) search(ctx context.Context, in *tree.Tree, wanted []string) ([]discover.Source, error) {
	found, err := c.Finder.Find(ctx, in, wanted, func(path string) bool { return c.Config.Owns(path) && !c.current.Hold(path) })
	return slices.DeleteFunc(found, func(s discover.Source) bool { return s.Command != "" }), err
}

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
	found, err := c.search(ctx, c.after, wanted)
	for i, entry := range discover.Name(found, c.current) {
		if at := slices.IndexFunc(missing, func(name string) bool { return slices.ContainsFunc(c.Past[name], found[i].Has) }); at >= 0 {
			entry.Name, missing = missing[at], slices.Delete(slices.Clone(missing), at, at+1)
			c.current = slices.DeleteFunc(c.current, func(s config.Schema) bool { return s.Name == entry.Name })
		}
		c.current = append(c.current, entry)
	}
	return err
}
