package plan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Load reads one schema of a tree as a comparison would, for a caller that has nothing to compare it with. If the
// config's entry has a command, it runs that in a temporary checkout. It returns nil if the tree or the command gives
// no file.
func Load(ctx context.Context, in *tree.Tree, entry config.Schema) (*schema.Schema, error) {
	options := Options{AllowAbsent: true}
	c := &comparer{Options: options, built: options.newBuilds(), after: in}
	defer c.built.remove()

	only := side{Schema: entry}
	err := c.loadSide(ctx, in, &only)
	return only.loaded, err
}

// loadPairs loads both sides of each schema, and returns the pairs that loaded. If one fails, the comparison stops with
// that error, unless maySkip allows the schema to be listed as not compared.
func (c *comparer) loadPairs(ctx context.Context, pairs []*pair) ([]*pair, error) {
	var loaded []*pair
	for _, p := range pairs {
		err := c.loadPair(ctx, p)
		switch {
		case err == nil:
			loaded = append(loaded, p)
		case c.maySkip(ctx, err):
			c.noteSkipped(p, err)
		default:
			return nil, err
		}
	}
	return loaded, nil
}

// loadPair finds, reads and loads both sides of a schema. If its files have not changed, or those that its provider is
// built from, it counts the schema as compared without loading it, unless Thorough is set. It sets NewUnread if the new side is at
// fault, which tells a review of releases that comparing with an older release would not help.
func (c *comparer) loadPair(ctx context.Context, p *pair) error {
	p.new.probed = c.probes(p)
	p.old.probed = p.new.probed && p.old.Binary() != ""

	newFiles, err := locate(ctx, c.after, p.new)
	if err != nil {
		c.NewUnread = true
		return err
	}
	oldFiles, err := locate(ctx, c.before, p.old)
	if err != nil {
		return err
	}

	c.identifyInputs(ctx, p)
	if !c.Thorough && (haveSameBlobs(oldFiles, newFiles) || c.buildsAlike(ctx, p)) {
		p.isUnchanged = true
		c.Schemas = append(c.Schemas, p.name)
		c.Paired++
		c.noteUnseen(ctx, p, newFiles)
		return nil
	}

	oldFiles, newFiles = c.withoutSameSubmodules(oldFiles, newFiles)
	oldErr, newErr := c.readAndLoad(ctx, p, oldFiles, newFiles)
	if newErr != nil {
		c.NewUnread = true
		return newErr
	}
	if oldErr != nil && !isFolderBeforeSchema(p.old, oldErr) {
		return c.withAdviceOnCommand(ctx, p, oldErr)
	}
	return c.requireListedSchema(p)
}

// locate finds the files that a tree has for one side of a schema. A schema that a command generates has none yet.
func locate(ctx context.Context, in *tree.Tree, s side) ([]tree.File, error) {
	if s.Path == "" || s.Command != "" {
		return nil, nil
	}
	return in.Locate(ctx, s.Path)
}

// haveSameBlobs reports whether git knows two lists of files to have the same contents.
// It is false if there are no files, or one has no blob ID because it was edited on disk.
func haveSameBlobs(before, after []tree.File) bool {
	sameBlob := func(a, b tree.File) bool { return a.Blob != "" && a.Blob == b.Blob }
	return len(after) > 0 && slices.EqualFunc(before, after, sameBlob)
}

// noteUnseen handles a schema that is unchanged, and so was not loaded. If it is a Terraform dump, the report's
// headline must still say that changes to defaults and replacement were not checked, which setting c.Unseen does. To
// learn the format cheaply, it reads only what may be a dump: a single JSON file, outside the paths where Pulumi
// providers keep their schema.
func (c *comparer) noteUnseen(ctx context.Context, p *pair, files []tree.File) {
	isSingleJSON := len(files) == 1 && strings.Contains(path.Base(files[0].Path), ".json")
	if c.Unseen != "" || !isSingleJSON || discover.IsPulumiPlace(p.new.Path) {
		return
	}
	set, err := c.read(ctx, c.after, p.new, files, nil)
	if err == nil && bytes.Contains(set.Files[0].Data, []byte(`"provider_schemas"`)) {
		c.Unseen = finding.UnseenIn(schema.Terraform)
	}
}

// withoutSameSubmodules removes from a schema's old and new files each submodule that is not checked out and that both
// sides pin to the same commit, and records it as a gap. It cannot have changed, and reading it would fail. The last of
// the new files is never removed, or the schema would look deleted.
func (c *comparer) withoutSameSubmodules(before, after []tree.File) ([]tree.File, []tree.File) {
	for _, file := range slices.Clone(after) {
		isSame := func(other tree.File) bool {
			return other.Submodule && other.Shown == file.Shown && other.Blob == file.Blob
		}
		if file.Submodule && len(after) > 1 && slices.ContainsFunc(before, isSame) {
			before = slices.DeleteFunc(before, isSame)
			after = slices.DeleteFunc(after, isSame)
			c.noteUnreadSubmodule(file.Path)
		}
	}
	return before, after
}

// readAndLoad reads both sides of a schema, and loads them into the pair. The new side is loaded even if the old one
// cannot be read, since a fault there matters more, and advice on the old side depends on what the new one has. The
// result has an error for each side.
func (c *comparer) readAndLoad(ctx context.Context, p *pair, oldFiles, newFiles []tree.File) (oldErr, newErr error) {
	newSet, newErr := c.read(ctx, c.after, p.new, newFiles, nil)
	if newErr != nil {
		return nil, newErr
	}
	oldSet, oldErr := c.read(ctx, c.before, p.old, oldFiles, newSet.Files)
	if oldErr != nil {
		return oldErr, c.load(&p.new, newSet)
	}

	// Inspect is shown whole schemas, the cache keeps them for later comparisons, and Thorough asks to check every file.
	needsWholeSchemas := c.Thorough || c.Inspect != nil || c.Cache != nil
	if !needsWholeSchemas && c.loadOnlyChangedCRDs(p, oldSet, newSet) {
		p.isAbridged = true
		return nil, nil
	}
	return c.loadBoth(p, oldSet, newSet)
}

// loadOnlyChangedCRDs is a shortcut for loading a large folder of CRDs. Files that are the same on both sides can
// give no finding, so only the names of their CRDs are loaded. It reports whether that worked. If not, the caller
// has to load the whole files.
func (c *comparer) loadOnlyChangedCRDs(p *pair, oldSet, newSet source.Set) bool {
	oldAbridged, newAbridged, abridged := compare.AbridgeUnchanged(oldSet, newSet)
	if !abridged {
		return false
	}
	oldErr, newErr := c.loadBoth(p, oldAbridged, newAbridged)
	if oldErr != nil || newErr != nil {
		return false
	}
	// The shortcut is only valid for CRDs. An OpenAPI spec can look like them, but its files refer to each other.
	return p.old.loaded.Format == schema.CRD && p.new.loaded.Format == schema.CRD
}

// loadBoth loads the two sides of a pair in parallel.
func (c *comparer) loadBoth(p *pair, oldSet, newSet source.Set) (oldErr, newErr error) {
	var loading sync.WaitGroup
	loading.Go(func() { oldErr = c.load(&p.old, oldSet) })
	newErr = c.load(&p.new, newSet)
	loading.Wait()
	return oldErr, newErr
}

// read gives the contents of one side of a schema: what its command generates, or else its located files. The set is
// empty if that side lacks the schema. Files that are among known, or in the cache, are not read a second time.
func (c *comparer) read(
	ctx context.Context, in *tree.Tree, s side, files []tree.File, known []source.File,
) (source.Set, error) {
	if s.Command != "" {
		return c.generate(ctx, in, s)
	}
	return source.FromTree(ctx, in, s.Path, files, slices.Concat(known, c.Cache.Files()))
}

// load parses a set of files into one side of a pair. Without any file, the side stays unloaded.
func (c *comparer) load(s *side, set source.Set) (err error) {
	if len(set.Files) == 0 {
		return nil
	}
	s.file = set.Files[0].Path
	s.loaded, err = c.Cache.Load(set)
	return err
}

// loadUnchanged loads a schema that both trees have alike, and that the comparison has therefore not loaded. It returns
// nil if that fails, since a fault in such a file is reported only when the file next changes.
func (c *comparer) loadUnchanged(ctx context.Context, in *tree.Tree, s side) *schema.Schema {
	if err := c.loadSide(ctx, in, &s); err != nil {
		return nil
	}
	return s.loaded
}

// isFolderBeforeSchema reports whether the old side failed to load only because its
// folder had no schema in it yet. That is no fault: the schema was added since.
func isFolderBeforeSchema(old side, err error) bool {
	return errors.Is(err, compare.ErrNothingInFolder) && old.Command == ""
}

// requireListedSchema fails if the config lists a schema that neither tree has, since its path is probably wrong.
func (c *comparer) requireListedSchema(p *pair) error {
	if p.old.loaded != nil || p.new.loaded != nil || c.AllowAbsent {
		return nil
	}
	for _, listed := range c.Config.Schemas {
		if listed.Name == p.name {
			return fmt.Errorf("%s: the schema %s is not at %s in %s or in %s; "+
				"correct the path or, if git ignores the file, give the command that makes it",
				c.Config.Name(), p.name, listed.Path, c.after, c.before)
		}
	}
	return nil
}
