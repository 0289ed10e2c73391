package plan

import (
	"context"
	"errors"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// followMoves makes sure that a schema which moved to another path is compared with its old self, and is not
// reported as removed and added. It searches each tree for the CRDs and Pulumi packages that only the other tree
// seems to have, and adds a pair for each path where it finds some. Then it moves each old CRD or package into the
// pair that has it in the new tree.
func (c *comparer) followMoves(ctx context.Context, pairs []*pair) ([]*pair, error) {
	for _, search := range c.moveSearches(ctx) {
		found, err := c.searchForMoved(ctx, pairs, search)
		if errors.Is(err, discover.ErrTooManyDownloads) {
			c.warn("Schemas that may have moved were not looked for in %s: %v.", search.in, err)
		} else if err != nil {
			return nil, err
		}
		pairs = append(pairs, found...)
	}

	for _, from := range pairs {
		transferMovedMembers(from, pairs)
	}
	pairOnlyAddedWithOnlyRemoved(pairs)
	return pairs, nil
}

// moveSearch is one search of a tree for the members of schemas, which are
// CRDs and Pulumi packages, that the other tree has and this one seems to lack.
type moveSearch struct {
	in *tree.Tree
	// thisSide picks a pair's side in the searched tree, and otherSide its side in the other tree.
	thisSide, otherSide func(*pair) *side
	// wholeSchemasOnly limits the search to the schemas that this tree lacks altogether.
	wholeSchemasOnly bool
	// looksAt picks the files to search.
	looksAt func(path string) bool
}

// moveSearches returns the searches for CRDs and Pulumi packages that have moved, in the order to run them. A move edits
// or deletes an old file and adds a new one. So the old tree's edited files are searched for where something came from,
// and the new tree's added files for where it went. Unchanged files of the new tree are never searched, or a stale copy
// there would hide a real removal.
func (c *comparer) moveSearches(ctx context.Context) []moveSearch {
	editedOldFiles := moveSearch{
		in: c.before, thisSide: (*pair).oldSide, otherSide: (*pair).newSide,
		looksAt: func(path string) bool { return c.isEdited(ctx, path) },
	}
	// A schema that is new as a whole may come from any old file. On GitHub, those are too many to download.
	allOldFiles := moveSearch{
		in: c.before, thisSide: (*pair).oldSide, otherSide: (*pair).newSide, wholeSchemasOnly: true,
		looksAt: func(string) bool { return !c.before.IsRemote() },
	}
	addedFiles := moveSearch{
		in: c.after, thisSide: (*pair).newSide, otherSide: (*pair).oldSide,
		looksAt: func(path string) bool { return !c.before.Has(ctx, path) && c.Config.Owns(path) },
	}
	return []moveSearch{editedOldFiles, allOldFiles, addedFiles}
}

// isEdited reports whether a file of the old tree is gone from the new one, or differs there. A file that
// cannot be found or read counts as edited, since it may differ. Only such a file can be one that a schema
// was moved out of or removed from.
func (c *comparer) isEdited(ctx context.Context, path string) bool {
	oldFiles, _ := c.before.Locate(ctx, path)
	newFiles, _ := c.after.Locate(ctx, path)
	if len(oldFiles) != 1 || len(newFiles) != 1 {
		return true
	}
	if newFiles[0].Blob != "" {
		return newFiles[0].Blob != oldFiles[0].Blob
	}

	// A file in the working tree may have no blob ID, so its content has to tell.
	contents, err := tree.ReadAll(ctx, newFiles)
	return err != nil || !git.IsBlob(oldFiles[0].Blob, contents[0])
}

// memberCensus sorts the members of the known schemas for a search of one tree.
type memberCensus struct {
	// present are those that the searched tree has in known places.
	present map[string]bool
	// missing are those to search for, which only the other tree has.
	missing []string
	// ofMissingSchema are the missing ones whose whole schema the searched tree lacks.
	ofMissingSchema map[string]bool
}

// census prepares a search for moved schemas. It sorts their members, which are the names of CRDs and Pulumi packages,
// into those that the searched tree has at known paths, and those that only the other tree has and that must be searched
// for. thisSide is a pair's side in the searched tree.
func (s moveSearch) census(pairs []*pair) memberCensus {
	census := memberCensus{present: map[string]bool{}, ofMissingSchema: map[string]bool{}}
	for _, p := range pairs {
		for _, member := range discover.Members(s.thisSide(p).loaded) {
			census.present[member] = true
		}
	}

	for _, p := range pairs {
		lacksWholeSchema := s.thisSide(p).loaded == nil
		if s.wholeSchemasOnly && !lacksWholeSchema {
			continue
		}
		for _, member := range discover.Members(s.otherSide(p).loaded) {
			if !census.present[member] {
				census.missing = append(census.missing, member)
				census.ofMissingSchema[member] = lacksWholeSchema
			}
		}
	}
	return census
}

// anyPresent reports whether a file or folder that a search found declares a CRD or Pulumi package that the same tree
// also has at a known path. That suggests that it is a copy, and not the destination of a move.
func (m memberCensus) anyPresent(source discover.Source) bool {
	return slices.ContainsFunc(source.Members, func(member string) bool { return m.present[member] })
}

// dropUnrelatedCRDs deletes from loaded, which is what a search for moved CRDs found at source, the CRDs that are no part
// of the move, so that they are not reported as added or removed. A CRD that the tree also has at a known path is always
// deleted. If only some CRDs moved, their new or old neighbours are deleted too. If a whole schema moved they stay, since
// they were added or removed with the move.
func (m memberCensus) dropUnrelatedCRDs(source discover.Source, loaded *schema.Schema) {
	if loaded.Format != schema.CRD {
		return
	}
	wholeSchemaMoved := slices.ContainsFunc(source.Members, func(member string) bool { return m.ofMissingSchema[member] })
	for _, key := range loaded.Keys() {
		isPartOfMove := wholeSchemaMoved || slices.Contains(m.missing, key.Name)
		if m.present[key.Name] || !isPartOfMove {
			delete(loaded.Entries, key)
		}
	}
}

// searchForMoved searches one tree for the CRDs and Pulumi packages that only the other tree has at known paths, since
// they may have moved. It returns a new pair for each path where it finds some, with only the searched tree's side
// loaded. If the search fails, the error comes with what was found until then.
func (c *comparer) searchForMoved(ctx context.Context, pairs []*pair, search moveSearch) ([]*pair, error) {
	census := search.census(pairs)
	if len(census.missing) == 0 {
		return nil, nil
	}
	known := slices.Concat(c.newSchemas, c.oldSchemas)
	sources, searchErr := c.Finder.Find(ctx, search.in, census.missing, func(path string) bool {
		return !known.Hold(path) && search.looksAt(path)
	})

	var found []*pair
	for _, source := range sources {
		if p := c.pairForMoved(ctx, source, search, census); p != nil {
			found = append(found, p)
		}
	}
	return found, searchErr
}

// pairForMoved loads a file or folder in which a search found moved CRDs or a moved Pulumi package, as one side of a new
// pair. It returns nil if the find does not count as a move, or cannot be loaded.
func (c *comparer) pairForMoved(ctx context.Context, source discover.Source, search moveSearch, census memberCensus) *pair {
	inNewTree := search.in == c.after
	// A CRD that is now only in a folder such as examples/, or in a copy of the known CRDs, still counts as removed.
	if inNewTree && (source.IsAside() || census.anyPresent(source)) {
		return nil
	}
	if needsRendering(source) {
		// The CRDs are Helm templates, which cannot be loaded. That is reported only by the search for whole
		// schemas, which looks at every file and so knows that the tree has no plain copy of them.
		if search.wholeSchemasOnly {
			c.noteUnrenderedChart(search.in, source)
		}
		return nil
	}

	p := &pair{name: source.Path}
	searched := search.thisSide(p)
	searched.Path = source.Path
	if err := c.loadSide(ctx, search.in, searched); err != nil {
		c.noteUnreadableMove(err)
		return nil
	}
	census.dropUnrelatedCRDs(source, searched.loaded)

	if inNewTree && !c.reviewsPast() {
		c.warn("A schema has moved to `%s`, and was compared there. "+
			"List that path in `%s`, or later changes to it will not be seen.", source.Path, config.File)
	}
	return p
}

// loadSide finds, reads and loads the files that a tree has at the path of one side of a pair.
func (c *comparer) loadSide(ctx context.Context, in *tree.Tree, s *side) error {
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
