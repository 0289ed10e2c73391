// Package checkout reads commits for a job whose clone may be shallow or absent.
// It takes what the clone has, and asks GitHub only for the rest.
package checkout

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/source"
)

// Checkout is a job's clone, with GitHub behind it.
type Checkout struct {
	Repo git.Repo
	// Head is the commit that is checked out, and empty when there is no clone.
	Head string

	// client is nil when no repository was named.
	client *github.Client
	files  map[string][]github.File
	// blobs holds what was downloaded.
	blobs map[string][]byte
}

var errNoClient = errors.New("the clone lacks it, and no repository on GitHub is named to ask")

// Open looks for a clone around dir. client may be nil.
func Open(ctx context.Context, dir string, client *github.Client) *Checkout {
	c := &Checkout{Repo: git.Repo{Dir: dir}, client: client, files: map[string][]github.File{}, blobs: map[string][]byte{}}
	c.Head, _ = c.Repo.Resolve(ctx, "HEAD") // Without a clone, everything comes from GitHub.
	return c
}

func (c *Checkout) has(ctx context.Context, commit string) bool {
	if c.Head == "" {
		return false
	}
	_, err := c.Repo.Resolve(ctx, commit)
	return err == nil
}

// isWhole reports whether there is a clone with all its history.
func (c *Checkout) isWhole(ctx context.Context) bool {
	shallow, err := c.Repo.IsShallow(ctx)
	return c.Head != "" && err == nil && !shallow
}

// Parents lists a commit's parents, the first first.
func (c *Checkout) Parents(ctx context.Context, commit string) ([]string, error) {
	switch {
	case c.has(ctx, commit):
		return c.Repo.Parents(ctx, commit)
	case c.client == nil:
		return nil, fmt.Errorf("the commit %s: %w", commit, errNoClient)
	}
	return c.client.Parents(ctx, commit)
}

// MergeBase is the commit at which head left base.
func (c *Checkout) MergeBase(ctx context.Context, base, head string) (string, error) {
	switch {
	// A shallow clone could name an ancestor that is not the best one.
	case c.isWhole(ctx) && c.has(ctx, base) && c.has(ctx, head):
		return c.Repo.MergeBase(ctx, base, head)
	case c.client == nil:
		return "", errNoClient
	}
	return c.client.MergeBase(ctx, base, head)
}

// Tags lists the names of the repository's tags.
func (c *Checkout) Tags(ctx context.Context) ([]string, error) {
	switch {
	case c.isWhole(ctx):
		return c.Repo.Tags(ctx)
	case c.client == nil:
		return nil, nil
	}
	return c.client.Tags(ctx)
}

// Tree is the files of a commit. Nothing is downloaded until it is needed.
func (c *Checkout) Tree(ctx context.Context, commit string) (plan.Tree, error) {
	name := commit[:min(len(commit), 12)]
	switch {
	case c.has(ctx, commit):
		tree, err := plan.AtRef(ctx, c.Repo, commit)
		return namedTree{tree, name}, err
	case c.client == nil:
		return nil, fmt.Errorf("the commit %s: %w", name, errNoClient)
	case c.Head == "":
		return remoteTree{c, name, commit}, nil
	}
	return patchedTree{remoteTree{c, name, commit}}, nil
}

// read gives the files' contents. It downloads only the blobs that the checked-out commit lacks, each once.
func (c *Checkout) read(ctx context.Context, files []git.Entry) ([][]byte, error) {
	local, err := c.headFiles(ctx)
	if err != nil {
		return nil, err
	}
	inClone := map[string]bool{}
	for _, file := range local {
		inClone[file.Blob] = true
	}
	contents := make([][]byte, len(files))
	var near []git.Entry
	for i, file := range files {
		if inClone[file.Blob] {
			near = append(near, file)
		} else if contents[i], err = c.download(ctx, file.Blob); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	blobs, err := c.Repo.ReadBlobs(ctx, near, source.MaxBytes)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if inClone[file.Blob] {
			contents[i], blobs = blobs[0], blobs[1:]
		}
	}
	return contents, nil
}

func (c *Checkout) headFiles(ctx context.Context) ([]git.Entry, error) {
	if c.Head == "" {
		return nil, nil
	}
	return c.Repo.Files(ctx, c.Head)
}

func (c *Checkout) download(ctx context.Context, blob string) ([]byte, error) {
	if data, ok := c.blobs[blob]; ok {
		return data, nil
	}
	data, err := c.client.Blob(ctx, blob)
	if err != nil {
		return nil, err
	}
	if !plan.IsBlob(blob, data) {
		var wrapped struct{ Content []byte }
		if json.Unmarshal(data, &wrapped) != nil || !plan.IsBlob(blob, wrapped.Content) {
			return nil, fmt.Errorf("what the server sent is not the blob %s", blob)
		}
		data = wrapped.Content
	}
	c.blobs[blob] = data
	return data, nil
}
