package tree

import (
	"context"
	"maps"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Changed lists, in no order, the files that may differ between two trees. A file that both have is listed as each has it.
func Changed(ctx context.Context, before, after *Tree) ([]git.Entry, error) {
	was, err := before.identify(ctx)
	if err != nil {
		return nil, err
	}
	is, err := after.identify(ctx)
	if err != nil {
		return nil, err
	}

	var changed []git.Entry
	for _, sides := range [][2]map[string]git.Entry{{was, is}, {is, was}} {
		for path, entry := range sides[0] {
			if entry.Blob == "" || entry != sides[1][path] {
				changed = append(changed, entry)
			}
		}
	}
	return changed, nil
}

// identify returns the tree's files by their paths. Only those with uncommitted changes lack an object ID.
func (t *Tree) identify(ctx context.Context) (map[string]git.Entry, error) {
	entries, err := t.Entries(ctx)
	if err != nil {
		return nil, err
	}
	files := make(map[string]git.Entry, len(entries))
	for _, entry := range entries {
		files[entry.Path] = entry
	}
	working, isWorking := t.Store.(workingStore)
	if !isWorking {
		return files, nil
	}

	// A working tree lists no IDs, so its files are taken from HEAD, as they are for a command's checkout.
	committed, err := At(working.repo, "HEAD", "HEAD").identify(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted, err := working.repo.ChangedPaths(ctx)
	for _, path := range uncommitted {
		delete(committed, path)
	}
	maps.Copy(files, committed)
	return files, err
}
