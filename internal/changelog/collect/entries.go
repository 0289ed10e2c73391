package collect

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/client/git"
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
	editor := func(one git.FileChange) *change { return c.changeOf[c.commitByHash[one.Commit]] }
	edits = slices.DeleteFunc(edits, func(one git.FileChange) bool {
		return one.OldBlob == "" || one.NewBlob == "" || editor(one) == nil || len(editor(one).fragments) > 0
	})
	for batch := range slices.Chunk(edits, editsAtOnce) {
		var files []git.Entry
		for _, one := range batch {
			files = append(files, git.Entry{Path: one.Path, Blob: one.OldBlob}, git.Entry{Path: one.Path, Blob: one.NewBlob})
		}
		blobs, err := c.repo.ReadBlobs(ctx, files, maxBytes)
		if err != nil {
			return err
		}
		for i, one := range batch {
			editor(one).entries = append(editor(one).entries, addedItems(blobs[2*i], blobs[2*i+1])...)
		}
	}
	return nil
}

// placeholder matches an item that keeps an empty group's place.
var placeholder = regexp.MustCompile(`(?i)^\W*(todo|tbd|none|n/a|nothing( yet)?)\b\W*($|[\[(#])`)

// addedItems is the first lines of new list items. An edit that also takes some away only rewords, and gives none.
func addedItems(before, after []byte) (added []string) {
	before, after = withoutSharedEnd(before, after)
	old := map[string]bool{}
	for _, item := range items(before) {
		if !placeholder.MatchString(item) {
			old[item] = true
		}
	}
	kept := map[string]bool{}
	for _, item := range items(after) {
		if old[item] {
			kept[item] = true
		} else if !placeholder.MatchString(item) {
			added = append(added, item)
		}
	}
	if len(kept) < len(old) {
		return nil
	}
	return added
}

// withoutSharedEnd cuts off the old releases that two states of a changelog share, which are most of it.
func withoutSharedEnd(before, after []byte) (_, _ []byte) {
	shared := 0
	for shared < min(len(before), len(after)) && before[len(before)-1-shared] == after[len(after)-1-shared] {
		shared++
	}
	if at := bytes.Index(before[len(before)-shared:], []byte("\n#")); at >= 0 {
		return before[:len(before)-shared+at], after[:len(after)-shared+at]
	}
	return before, after
}

// items is the first lines of a changelog's list items. One that is not text has none.
func items(raw []byte) (found []string) {
	file, err := edit.Parse(raw)
	if err != nil {
		return nil
	}
	for _, entry := range edit.Entries(file.Text()) {
		if first, _, _ := strings.Cut(entry.Text, "\n"); entry.Item {
			found = append(found, first)
		}
	}
	return found
}
