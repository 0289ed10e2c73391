package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// loadPair loads both sides at once. It leaves a schema that has not changed unloaded, and counts it as compared.
func (c *comparer) loadPair(ctx context.Context, p *pair) error {
	p.old.probed, p.new.probed = c.probes(p) && p.old.Binary() != "", c.probes(p)
	oldFiles, oldErr := locate(ctx, c.before, p.old)
	newFiles, newErr := locate(ctx, c.after, p.new)
	if err := cmp.Or(newErr, oldErr); err != nil {
		c.NewUnread = c.NewUnread || newErr != nil
		return err
	}
	if !c.Thorough && len(newFiles) > 0 && slices.EqualFunc(oldFiles, newFiles, func(a, b tree.File) bool { return a.Blob != "" && a.Blob == b.Blob }) {
		c.Schemas, c.Paired = append(c.Schemas, p.name), c.Paired+1
		c.noteUnseen(ctx, p, newFiles)
		return nil
	}
	oldFiles, newFiles = c.withoutSameSubmodules(oldFiles, newFiles)
	newSet, err := c.read(ctx, c.after, p.new, newFiles, nil)
	if err != nil {
		c.NewUnread = true
		return err
	}
	oldSet, oldErr := c.read(ctx, c.before, p.old, oldFiles, newSet.Files)
	if oldErr == nil {
		oldErr, newErr = c.loadChanges(p, oldSet, newSet)
	} else {
		newErr = c.load(&p.new, newSet)
	}
	c.NewUnread = c.NewUnread || newErr != nil
	if errors.Is(oldErr, errCommandFailed) && !isListedIn(ctx, c.before, p.old) && c.Past == nil {
		oldErr = fmt.Errorf("%w\n%s", oldErr, c.adviceOnCommand(ctx, p))
	}
	// The schema came into a folder that was there before.
	if errors.Is(oldErr, compare.ErrNothingInFolder) && p.old.Command == "" {
		oldErr = nil
	}
	if err := cmp.Or(newErr, oldErr); err != nil || p.old.loaded != nil || p.new.loaded != nil {
		return err
	}
	if at := slices.IndexFunc(c.Config.Schemas, func(s config.Schema) bool { return s.Name == p.name }); at >= 0 && !c.AllowAbsent {
		return fmt.Errorf("%s: the schema %s is not at %s in %s or in %s; correct the path or, if git ignores the file, give the command that makes it",
			c.Config.Name(), p.name, c.Config.Schemas[at].Path, c.after, c.before)
	}
	return nil
}

// loadChanges loads as little of both sides as their comparison needs, unless more is asked of them.
func (c *comparer) loadChanges(p *pair, oldSet, newSet source.Set) (oldErr, newErr error) {
	if !c.Thorough && c.Inspect == nil && c.Cache == nil {
		was, is, abridged := compare.AbridgeUnchanged(oldSet, newSet)
		// A spec may speak of CRDs too, and there an unchanged entry leads to changed ones.
		if abridged && cmp.Or(c.loadBoth(p, was, is)) == nil && p.old.loaded.Format == schema.CRD && p.new.loaded.Format == schema.CRD {
			return nil, nil
		}
	}
	return c.loadBoth(p, oldSet, newSet)
}

func (c *comparer) loadBoth(p *pair, oldSet, newSet source.Set) (oldErr, newErr error) {
	var loading sync.WaitGroup
	loading.Go(func() { oldErr = c.load(&p.old, oldSet) })
	newErr = c.load(&p.new, newSet)
	loading.Wait()
	return oldErr, newErr
}

// noteUnseen tells what a schema that has not changed cannot show. Only a single JSON file in no usual place may be a Terraform dump.
func (c *comparer) noteUnseen(ctx context.Context, p *pair, files []tree.File) {
	if c.Unseen != "" || len(files) > 1 || !strings.Contains(path.Base(files[0].Path), ".json") || discover.IsPulumiPlace(p.new.Path) {
		return
	}
	if set, err := c.read(ctx, c.after, p.new, files, nil); err == nil && bytes.Contains(set.Files[0].Data, []byte(`"provider_schemas"`)) {
		c.Unseen = diff.UnseenIn(schema.Terraform)
	}
}

// locate finds a side's files. One that a command makes has none yet.
func locate(ctx context.Context, in *tree.Tree, s side) ([]tree.File, error) {
	if s.Path == "" || s.Command != "" {
		return nil, nil
	}
	return in.Locate(ctx, s.Path)
}

// withoutSameSubmodules leaves out the submodules that cannot be read and need not be, since both sides pin one commit.
func (c *comparer) withoutSameSubmodules(before, after []tree.File) ([]tree.File, []tree.File) {
	for _, file := range slices.Clone(after) {
		same := func(other tree.File) bool {
			return other.Submodule && other.Shown == file.Shown && other.Blob == file.Blob
		}
		if file.Submodule && len(after) > 1 && slices.ContainsFunc(before, same) {
			before, after = slices.DeleteFunc(before, same), slices.DeleteFunc(after, same)
			c.notChecked("The submodule " + file.Path + " was not read. It is at the same commit on both sides.")
		}
	}
	return before, after
}

// read gives a side's files, and none when that side lacks the schema.
func (c *comparer) read(ctx context.Context, in *tree.Tree, s side, files []tree.File, known []source.File) (source.Set, error) {
	if s.Command != "" {
		return c.generate(ctx, in, s)
	}
	return source.FromTree(ctx, in, s.Path, files, slices.Concat(known, c.Cache.Files()))
}

func (c *comparer) load(s *side, set source.Set) (err error) {
	if len(set.Files) > 0 {
		s.file = set.Files[0].Path
		s.loaded, err = c.Cache.Load(set)
	}
	return err
}
