package git

import (
	"context"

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
	// passed holds what is directly in each folder that was on the way to a path, by the ID of its tree object.
	passed map[string][]treeRecord
}

// Objects returns a reader of the repository's objects. It starts no process until something is read.
func (r Repo) Objects() *Objects {
	return &Objects{repo: r, listings: map[string]folderListing{}, passed: map[string][]treeRecord{}}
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
