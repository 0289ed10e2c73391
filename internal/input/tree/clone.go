package tree

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// Clone is a job's clone, which may be shallow or absent. It asks GitHub only for what it lacks.
type Clone struct {
	Repo git.Repo
	// Head is the commit that is checked out, and empty when there is no clone.
	Head string

	// client is nil when no repository was named.
	client *github.Client
	trees  map[string]*Tree
	// listings and blobs hold what was downloaded.
	listings map[string][]git.Entry
	blobs    map[string][]byte
}

// OpenClone looks for a clone around dir. client may be nil.
func OpenClone(ctx context.Context, dir string, client *github.Client) *Clone {
	c := &Clone{Repo: git.Repo{Dir: dir}, client: client, trees: map[string]*Tree{}, listings: map[string][]git.Entry{}, blobs: map[string][]byte{}}
	c.Head, _ = c.Repo.Resolve(ctx, "HEAD") // Without a clone, everything comes from GitHub.
	return c
}

// Tree is the files of a commit. Nothing is downloaded until it is needed.
func (c *Clone) Tree(ctx context.Context, commit string) (*Tree, error) {
	if known := c.trees[commit]; known != nil {
		return known, nil
	}
	t := At(c.Repo, commit, commit[:min(len(commit), 12)])
	if !c.Repo.Has(ctx, commit) {
		if c.client == nil {
			return nil, fmt.Errorf("the commit %s: the clone lacks it, and no repository on GitHub is named to ask", t)
		}
		t.Store = remoteStore{c, t}
	}
	if c.Head == "" {
		t.clone = nil
	}
	c.trees[commit] = t
	return t, nil
}

// checkedOut lists the files of the commit that is checked out.
func (c *Clone) checkedOut(ctx context.Context) ([]git.Entry, error) {
	if c.Head == "" {
		return nil, nil
	}
	head, err := c.Tree(ctx, c.Head)
	if err != nil {
		return nil, err
	}
	return head.Entries(ctx)
}

func (c *Clone) download(ctx context.Context, blob string) ([]byte, error) {
	if data, ok := c.blobs[blob]; ok {
		return data, nil
	}
	data, err := c.client.Blob(ctx, blob)
	if err != nil {
		return nil, err
	}
	if !git.IsBlob(blob, data) {
		var wrapped struct{ Content []byte }
		if json.Unmarshal(data, &wrapped) != nil || !git.IsBlob(blob, wrapped.Content) {
			return nil, fmt.Errorf("what the server sent is not the blob %s", blob)
		}
		data = wrapped.Content
	}
	c.blobs[blob] = data
	return data, nil
}
