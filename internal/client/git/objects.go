package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Objects reads files and listings through one git process. That is faster than a process for each, since git
// keeps unpacked what neighbouring commits share. It has to be closed, and is not safe for concurrent use.
type Objects struct {
	repo Repo
	// process is nil until something is read, and after a failure.
	process *catFile
	// listings holds the last listing of each folder, by its path and a slash.
	listings map[string]folderListing
}

// folderListing is everything under a folder, at any depth, and the ID of the tree object that it came from.
type folderListing struct {
	treeID  string
	entries []Entry
}

// Objects returns a reader of the repository's objects. It starts no process until something is read.
func (r Repo) Objects() *Objects {
	return &Objects{repo: r, listings: map[string]folderListing{}}
}

// ReadBlobs reads the entries' contents, in order, through a git process
// of its own. It refuses a file of more than maxBytes before reading it.
func (r Repo) ReadBlobs(ctx context.Context, entries []Entry, maxBytes int64) ([][]byte, error) {
	objects := r.Objects()
	defer objects.Close()
	return objects.ReadBlobs(ctx, entries, maxBytes)
}

// ReadBlobs reads the entries' contents, in order. It refuses a file of more than maxBytes before reading it.
func (o *Objects) ReadBlobs(ctx context.Context, entries []Entry, maxBytes int64) ([][]byte, error) {
	blobs, err := o.read(ctx, entries, maxBytes)
	return lists.Map(blobs, func(blob object) []byte { return blob.data }), err
}

// Entries lists all the files and submodules of a commit. To make a walk over many releases fast, it reuses the listing
// of each folder that is unchanged since the previous call.
func (o *Objects) Entries(ctx context.Context, commit string) ([]Entry, error) {
	entries, err := o.listFolder(ctx, "", commit+"^{tree}")
	return slices.Clone(entries), err
}

// listFolder lists everything under a folder, at any depth, from its tree object. prefix is the folder's
// path and a slash, or empty for the root. The last listing is reused if the folder has not changed.
func (o *Objects) listFolder(ctx context.Context, prefix, treeID string) ([]Entry, error) {
	if last := o.listings[prefix]; last.treeID == treeID {
		return last.entries, nil
	}

	trees, err := o.read(ctx, []Entry{{Path: "./" + prefix, Blob: treeID}}, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	unread := trees[0].data
	idSize := hex.DecodedLen(len(trees[0].id))

	var entries []Entry
	for len(unread) > 0 {
		// Each record is "MODE NAME", a zero byte, and an ID in binary.
		header, rest, _ := bytes.Cut(unread, []byte{0})
		if len(rest) < idSize {
			return nil, fmt.Errorf("./%s: its listing (%s) is damaged", prefix, treeID)
		}
		mode, name, _ := strings.Cut(string(header), " ")
		id := hex.EncodeToString(rest[:idSize])
		unread = rest[idSize:]

		if strings.TrimPrefix(mode, "0") != modeFolder {
			entries = append(entries, NewEntry(mode, id, prefix+name))
			continue
		}
		nested, err := o.listFolder(ctx, prefix+name+"/", id)
		if err != nil {
			return nil, err
		}
		entries = append(entries, nested...)
	}

	o.listings[prefix] = folderListing{treeID: treeID, entries: entries}
	return entries, nil
}

// Close ends the git process, if one is running.
func (o *Objects) Close() {
	if o.process != nil {
		o.process.stop()
		o.process = nil
	}
}

// read returns the object that each entry's Blob names, in order. It starts
// the git process if none is running, and ends the process after any failure.
func (o *Objects) read(ctx context.Context, entries []Entry, maxBytes int64) ([]object, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	if o.process == nil {
		started, err := startCatFile(ctx, o.repo)
		if err != nil {
			return nil, &runError{subcommand: "cat-file", cause: err}
		}
		o.process = started
	}

	objects, err := o.process.read(entries, maxBytes)
	if err == nil {
		return objects, nil
	}

	// The process cannot be reused: its unread answers would be taken for those to the next request.
	failed := o.process
	o.Close()
	if failed.stderr.Len() > 0 {
		return nil, &runError{subcommand: "cat-file", stderr: failed.stderr.String(), cause: err}
	}
	return nil, err
}
