package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"
)

// treeRecord is one item of a tree object: a file, a link, a submodule or a folder.
type treeRecord struct{ mode, name, id string }

// isFolder reports whether the record is another tree. Some old tools wrote that mode with a leading zero.
func (r treeRecord) isFolder() bool { return strings.TrimPrefix(r.mode, "0") == modeFolder }

// folderListing is everything under a folder, at any depth, and the ID of the tree object that it came from.
type folderListing struct {
	treeID  string
	entries []Entry
}

// Entries lists all the files and submodules of a commit. To make a walk over many releases fast, it reuses the listing
// of each folder that is unchanged since the previous call.
func (o *Objects) Entries(ctx context.Context, commit string) ([]Entry, error) {
	entries, err := o.listFolder(ctx, "", commit+"^{tree}")
	return slices.Clone(entries), err
}

// EntriesAt lists the files that a commit has at a path below its root. For a folder, those are all that it holds at
// any depth. If the path or one of its parents is a file, a link or a submodule, the result is that one entry: for
// "a/b/c", it may be the link "a/b". It reads no other folder, so a large vendor folder costs nothing.
func (o *Objects) EntriesAt(ctx context.Context, commit, path string) ([]Entry, error) {
	prefix := ""
	treeID := commit + "^{tree}"
	for name := range strings.SplitSeq(path, "/") {
		records, err := o.readTreeOnce(ctx, prefix, treeID)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(records, func(record treeRecord) bool { return record.name == name })
		if at < 0 {
			return nil, nil
		}

		found := records[at]
		if !found.isFolder() {
			return []Entry{NewEntry(found.mode, found.id, prefix+name)}, nil
		}
		prefix += name + "/"
		treeID = found.id
	}

	entries, err := o.listFolder(ctx, prefix, treeID)
	return slices.Clone(entries), err
}

// readTreeOnce is readTree with a cache, for the folders on the way to a path. Many paths share such a folder.
func (o *Objects) readTreeOnce(ctx context.Context, prefix, treeID string) ([]treeRecord, error) {
	if records, isKnown := o.passed[treeID]; isKnown {
		return records, nil
	}
	records, err := o.readTree(ctx, prefix, treeID)
	if err != nil {
		return nil, err
	}
	o.passed[treeID] = records
	return records, nil
}

// listFolder lists everything under a folder, at any depth, from its tree object. prefix is the folder's
// path and a slash, or empty for the root. The last listing is reused if the folder has not changed.
func (o *Objects) listFolder(ctx context.Context, prefix, treeID string) ([]Entry, error) {
	if last := o.listings[prefix]; last.treeID == treeID {
		return last.entries, nil
	}
	records, err := o.readTree(ctx, prefix, treeID)
	if err != nil {
		return nil, err
	}

	var entries []Entry
	for _, record := range records {
		if !record.isFolder() {
			entries = append(entries, NewEntry(record.mode, record.id, prefix+record.name))
			continue
		}
		nested, err := o.listFolder(ctx, prefix+record.name+"/", record.id)
		if err != nil {
			return nil, err
		}
		entries = append(entries, nested...)
	}

	o.listings[prefix] = folderListing{treeID: treeID, entries: entries}
	return entries, nil
}

// readTree returns what is directly in a folder, from its tree object. prefix names the folder in errors.
func (o *Objects) readTree(ctx context.Context, prefix, treeID string) ([]treeRecord, error) {
	// read wants a limit on an object's size. A folder's listing needs none, so this one is far beyond any real size.
	const maxBytes = math.MaxInt32
	trees, err := o.read(ctx, []Entry{{Path: "./" + prefix, Blob: treeID}}, maxBytes)
	if err != nil {
		return nil, err
	}
	unread := trees[0].data
	idSize := hex.DecodedLen(len(trees[0].id))

	var records []treeRecord
	for len(unread) > 0 {
		// Each record is "MODE NAME", a zero byte, and an ID in binary.
		header, rest, _ := bytes.Cut(unread, []byte{0})
		if len(rest) < idSize {
			return nil, fmt.Errorf("./%s: its listing (%s) is damaged", prefix, treeID)
		}
		mode, name, _ := strings.Cut(string(header), " ")
		records = append(records, treeRecord{mode: mode, name: name, id: hex.EncodeToString(rest[:idSize])})
		unread = rest[idSize:]
	}
	return records, nil
}
