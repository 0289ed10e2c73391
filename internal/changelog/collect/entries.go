package collect

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// readHandWrittenEntries finds the list items that each change added directly to the changelog file, and stores them in
// the change. Such a change has written its own entry, and should not get a second one from its title. Changes that have
// a fragment are skipped, since their titles are not used.
func (c *collector) readHandWrittenEntries(ctx context.Context) error {
	// Each edit needs two copies of a file that may be large, so only a few are read at a time.
	const maxBytes, editsAtOnce = 64 << 20, 8

	if c.Changelog == "" {
		return nil
	}
	edits, err := c.repo.FileChanges(ctx, c.From, c.To, c.Changelog.Root())
	if err != nil {
		return err
	}
	edits = lists.Filter(edits, func(e git.FileChange) bool {
		modifiesFile := e.OldBlob != "" && e.NewBlob != ""
		ch := c.changeOfHash(e.Commit)
		return modifiesFile && c.Changelog.Holds(e.Path) && ch != nil && len(ch.fragmentNotes) == 0
	})

	for batch := range slices.Chunk(edits, editsAtOnce) {
		var files []git.Entry
		for _, e := range batch {
			files = append(files, git.Entry{Path: e.Path, Blob: e.OldBlob}, git.Entry{Path: e.Path, Blob: e.NewBlob})
		}
		blobs, err := c.repo.ReadBlobs(ctx, files, maxBytes)
		if err != nil {
			return err
		}

		for i, e := range batch {
			before, after := blobs[2*i], blobs[2*i+1]
			ch := c.changeOfHash(e.Commit)
			ch.entries = append(ch.entries, addedItems(before, after)...)
		}
	}
	return nil
}

// placeholder matches a list item that only keeps an empty group's place, such as "TODO", "None." or "Nothing yet".
var placeholder = lazyregexp.New(`(?i)^\W*(todo|tbd|none|n/a|nothing( yet)?)\b\W*($|[\[(#])`)

// addedItems returns the first line of each list item that an edit added to the changelog, given the file before and
// after. These are the entries that a change wrote by hand. Placeholders such as "TODO" do not count. If the edit also
// removed items, it is taken to be rewording existing entries, and the result is nil.
func addedItems(before, after []byte) []string {
	before, after = withoutSharedEnd(before, after)
	oldItems := lists.Reject(listItems(before), placeholder.MatchString)
	newItems := lists.Reject(listItems(after), placeholder.MatchString)
	if removed := lists.Without(oldItems, newItems); len(removed) > 0 {
		return nil
	}

	isOld := make(map[string]bool, len(oldItems))
	for _, item := range oldItems {
		isOld[item] = true
	}
	return lists.Reject(newItems, func(item string) bool { return isOld[item] })
}

// withoutSharedEnd removes the identical end from two versions of a changelog, before they are parsed and compared. That
// end holds the old releases, which are most of the file, so this saves most of the parsing. The cut is made at a
// heading, so that no list item is split.
func withoutSharedEnd(before, after []byte) (cutBefore, cutAfter []byte) {
	shared := 0
	for shared < min(len(before), len(after)) && before[len(before)-1-shared] == after[len(after)-1-shared] {
		shared++
	}

	firstHeading := bytes.Index(before[len(before)-shared:], []byte("\n#"))
	if firstHeading < 0 {
		return before, after
	}
	cut := shared - firstHeading
	return before[:len(before)-cut], after[:len(after)-cut]
}

// listItems returns the first line of each list item in a changelog. A file that is not text has none. Comparing these
// before and after a commit shows which entries it added.
func listItems(raw []byte) []string {
	file, err := edit.Parse(raw)
	if err != nil {
		return nil
	}

	var items []string
	for _, entry := range edit.Entries(file.Text()) {
		if entry.Item {
			firstLine, _, _ := strings.Cut(entry.Text, "\n")
			items = append(items, firstLine)
		}
	}
	return items
}
