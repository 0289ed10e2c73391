package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// followMoves looks by content for what only one side seems to have, and then gives each old CRD
// or package to the schema that has it now. Otherwise a move would hide what changed, or look like a removal.
func (c *comparer) followMoves(ctx context.Context, pairs []*pair) ([]*pair, error) {
	oldOf, newOf := func(p *pair) *side { return &p.old }, func(p *pair) *side { return &p.new }
	// A schema leaves a file that is edited or deleted, for one that is new. A stale copy must not stand in for what was removed.
	for _, look := range []lookout{
		{c.before, oldOf, newOf, false, func(path string) bool { return c.isEdited(ctx, path) }},
		{c.before, oldOf, newOf, true, func(string) bool { return !c.before.IsRemote() }},
		{c.after, newOf, oldOf, false, func(path string) bool { return !c.before.Has(ctx, path) && c.Config.Owns(path) }},
	} {
		found, err := c.lookFor(ctx, pairs, look)
		if errors.Is(err, discover.ErrTooManyDownloads) {
			c.warn("Schemas that may have moved were not looked for in %s: %v.", look.in, err)
		} else if err != nil {
			return nil, err
		}
		pairs = append(pairs, found...)
	}
	for _, from := range pairs {
		handOver(from, pairs)
	}
	return pairs, nil
}

// isEdited reports whether a file of the old tree is gone from the new one, or differs there.
func (c *comparer) isEdited(ctx context.Context, path string) bool {
	was, _ := c.before.Locate(ctx, path) // What cannot be found or read may differ.
	is, _ := c.after.Locate(ctx, path)
	switch {
	case len(was) != 1 || len(is) != 1:
		return true
	case is[0].Blob != "":
		return is[0].Blob != was[0].Blob
	}
	contents, err := tree.ReadAll(ctx, is)
	return err != nil || !git.IsBlob(was[0].Blob, contents[0])
}

func (c *comparer) missTemplates(in *tree.Tree, chart discover.Source) {
	c.miss("%s has CRDs only as templates, in %s, so they were not compared there. A command in the config can render them.", in, chart.Path)
}

// adviceOnCommand says what to do about a command that fails only at the baseline, which does not list it.
func (c *comparer) adviceOnCommand(ctx context.Context, p *pair) string {
	// Without a search, the last advice still holds.
	switch found, _ := c.Finder.Find(ctx, c.before, discover.Members(p.new.loaded), c.Config.Owns); {
	case len(found) > 0 && found[0].Command != "":
		return fmt.Sprintf("%s has this chart in %s; let the command render that folder where it exists", c.before, found[0].Path)
	case len(found) > 0:
		return fmt.Sprintf("%s has this schema in %s; let the command succeed there and produce nothing, and that is compared with", c.before, found[0].Path)
	}
	return fmt.Sprintf("If the schema is newer than %s, let the command succeed there and produce nothing", c.before)
}

// lookout is one search of a tree for what the other side has.
type lookout struct {
	in          *tree.Tree
	here, there func(*pair) *side
	// wholeOnly limits it to schemas that this tree lacks altogether.
	wholeOnly bool
	keep      func(path string) bool
}

// lookFor gives a pair with one side for each place that has members which the known schemas lack on that side.
func (c *comparer) lookFor(ctx context.Context, pairs []*pair, look lookout) (found []*pair, err error) {
	present := map[string]bool{}
	for _, p := range pairs {
		for _, member := range discover.Members(look.here(p).loaded) {
			present[member] = true
		}
	}
	var wanted []string
	ofWhole := map[string]bool{}
	for _, p := range pairs {
		for _, member := range discover.Members(look.there(p).loaded) {
			if whole := look.here(p).loaded == nil; !present[member] && (whole || !look.wholeOnly) {
				wanted, ofWhole[member] = append(wanted, member), whole
			}
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	known := slices.Concat(c.current, c.earlier)
	sources, err := c.Finder.Find(ctx, look.in, wanted, func(path string) bool { return !known.Hold(path) && look.keep(path) })
	for _, source := range sources {
		// What was put among the examples, or is in a new copy of the other CRDs, has been removed all the same.
		if look.in == c.after && (source.IsAside() || slices.ContainsFunc(source.Members, func(member string) bool { return present[member] })) {
			continue
		}
		if source.Command != "" {
			// Only the search of the whole tree shows that there is nothing better.
			if look.wholeOnly {
				c.missTemplates(look.in, source)
			}
			continue
		}
		p := &pair{name: source.Path}
		own := look.here(p)
		own.Path = source.Path
		if err := c.loadFound(ctx, look.in, own); err != nil {
			c.miss("A schema seems to have moved, and was not compared: %v.", err)
			continue
		}
		// All of a schema's other home counts, but not the strangers beside a single CRD that moved.
		isHome := slices.ContainsFunc(source.Members, func(member string) bool { return ofWhole[member] })
		for _, key := range own.loaded.Keys() {
			if own.loaded.Format == schema.CRD && (present[key.Name] || !isHome && !slices.Contains(wanted, key.Name)) {
				delete(own.loaded.Entries, key)
			}
		}
		if found = append(found, p); look.in == c.after && c.Past == nil {
			c.warn("A schema has moved to %s, and was compared there. List that path in %s, or later changes to it will not be seen.", source.Path, config.File)
		}
	}
	return found, err
}

func (c *comparer) loadFound(ctx context.Context, in *tree.Tree, s *side) error {
	files, err := locate(ctx, in, *s)
	if err != nil {
		return err
	}
	set, err := c.read(ctx, in, *s, files, nil)
	if err != nil {
		return err
	}
	return c.load(s, set)
}

// handOver gives the members that a schema has lost to the schemas that have gained them.
func handOver(from *pair, pairs []*pair) {
	lost := from.old.loaded
	heirOf := func(member string) *pair {
		has := func(s side) bool {
			return s.loaded != nil && s.loaded.Format == lost.Format && declares(s.loaded, member)
		}
		at := slices.IndexFunc(pairs, func(p *pair) bool { return has(p.new) && !has(p.old) })
		if at < 0 || has(from.new) {
			return nil
		}
		return pairs[at]
	}
	var firstHeir *pair
	for _, member := range discover.Members(lost) {
		switch heir := heirOf(member); {
		case heir == nil:
		case lost.Format == schema.CRD:
			if firstHeir == nil {
				firstHeir = heir
			}
			heir.inherit(from, schema.Key{Kind: schema.KindCRD, Name: member})
		case heir.old.loaded == nil && from.new.loaded == nil:
			heir.takeName(from)
			heir.old, from.old = from.old, side{}
		}
	}
	// Of a schema that is gone, what nobody took was removed from the one that took its place.
	if firstHeir != nil && from.new.loaded == nil {
		for _, key := range lost.Keys() {
			firstHeir.inherit(from, key)
		}
		from.old = side{}
	}
}

func declares(loaded *schema.Schema, member string) bool {
	return loaded.Package.Name == member || loaded.Entries[schema.Key{Kind: schema.KindCRD, Name: member}] != nil
}

// inherit moves one CRD to this pair's old side.
func (p *pair) inherit(from *pair, key schema.Key) {
	lost := from.old.loaded
	if p.takeName(from); p.old.loaded == nil {
		p.old.loaded = &schema.Schema{Format: lost.Format, Root: lost.Root, Entries: map[schema.Key]*schema.Entry{}}
	}
	if p.old.loaded.Entries[key] == nil {
		p.old.loaded.Entries[key] = lost.Entries[key]
	}
	delete(lost.Entries, key)
}

// takeName gives a schema that was found by content the name that waivers know it by.
func (p *pair) takeName(from *pair) {
	if p.new.Name == "" {
		p.name = from.name
	}
}
