package collect

import (
	"context"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/git"
)

// readEntries gives each change that has no fragment the list items that it added to the changelog.
func (c *collector) readEntries(ctx context.Context) error {
	const maxBytes, editsAtOnce = 64 << 20, 8
	if c.Changelog == "" {
		return nil
	}
	edits, err := c.repo.FileChanges(ctx, c.From, c.To, c.Changelog)
	if err != nil {
		return err
	}
	editor := func(edit git.FileChange) *change { return c.changeOf[c.commitByHash[edit.Commit]] }
	edits = slices.DeleteFunc(edits, func(edit git.FileChange) bool {
		return edit.OldBlob == "" || edit.NewBlob == "" || editor(edit) == nil || len(editor(edit).fragments) > 0
	})
	for batch := range slices.Chunk(edits, editsAtOnce) {
		var files []git.Entry
		for _, edit := range batch {
			files = append(files, git.Entry{Path: edit.Path, Blob: edit.OldBlob}, git.Entry{Path: edit.Path, Blob: edit.NewBlob})
		}
		blobs, err := c.repo.ReadBlobs(ctx, files, maxBytes)
		if err != nil {
			return err
		}
		for i, edit := range batch {
			editor(edit).entries = append(editor(edit).entries, addedItems(string(blobs[2*i]), string(blobs[2*i+1]))...)
		}
	}
	return nil
}

// addedItems is the first lines of new list items. An edit that also takes some away only rewords, and gives none.
func addedItems(before, after string) (added []string) {
	old := map[string]bool{}
	for _, item := range items(before) {
		old[item] = true
	}
	kept := map[string]bool{}
	for _, item := range items(after) {
		if old[item] {
			kept[item] = true
		} else {
			added = append(added, item)
		}
	}
	if len(kept) < len(old) {
		return nil
	}
	return added
}

func items(changelog string) (found []string) {
	for line := range strings.Lines(changelog) {
		if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			found = append(found, strings.TrimSpace(line[2:]))
		}
	}
	return found
}
