package tree

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// Clone is a CI job's clone, which may be shallow or absent. It asks GitHub only for what it lacks.
type Clone struct {
	Repo git.Repo
	// Head is the commit that is checked out, and empty when there is no clone.
	Head string

	// client is nil when no repository was named.
	client *github.Client
	trees  map[string]*Tree
	// listings and blobs hold what was downloaded, by commit and by object ID.
	listings map[string][]git.Entry
	blobs    map[string][]byte
}

// OpenClone opens the clone that holds dir, if there is one. client fetches what the clone lacks, and may be nil.
func OpenClone(ctx context.Context, dir string, client *github.Client) *Clone {
	repo := git.Repo{Dir: dir}
	head, _ := repo.Resolve(ctx, "HEAD") // Without a clone, everything comes from GitHub.
	return &Clone{
		Repo:     repo,
		Head:     head,
		client:   client,
		trees:    map[string]*Tree{},
		listings: map[string][]git.Entry{},
		blobs:    map[string][]byte{},
	}
}

// Tree returns the files of a commit: from the clone if that has the
// commit, and otherwise from GitHub. Nothing is downloaded until it is needed.
func (c *Clone) Tree(ctx context.Context, commit string) (*Tree, error) {
	if known := c.trees[commit]; known != nil {
		return known, nil
	}

	shortHash := commit[:min(len(commit), 12)]
	tree := At(c.Repo, commit, shortHash)
	if !c.Repo.Has(ctx, commit) {
		if c.client == nil {
			return nil, fmt.Errorf("the commit %s: the clone lacks it, and no repository on GitHub is named to ask", tree)
		}
		tree.Store = remoteStore{Clone: c, tree: tree}
	}
	if c.Head == "" {
		tree.clone = nil // There is no clone in which to look for submodules or Git LFS content.
	}

	c.trees[commit] = tree
	return tree, nil
}

// checkedOutFiles lists the files of the commit that is checked out, or none if there is no clone. Files that another
// commit shares with it need not be downloaded from GitHub.
func (c *Clone) checkedOutFiles(ctx context.Context) ([]git.Entry, error) {
	if c.Head == "" {
		return nil, nil
	}
	head, err := c.Tree(ctx, c.Head)
	if err != nil {
		return nil, err
	}
	return head.Entries(ctx)
}

// download fetches a file's content from GitHub, at most once, and checks it against its object ID.
func (c *Clone) download(ctx context.Context, blob string) ([]byte, error) {
	if data, ok := c.blobs[blob]; ok {
		return data, nil
	}

	data, err := c.client.Blob(ctx, blob)
	if err != nil {
		return nil, err
	}
	if !git.IsBlob(blob, data) {
		// Gitea sends the content wrapped in JSON.
		var wrapped struct{ Content []byte }
		err := json.Unmarshal(data, &wrapped)
		if err != nil || !git.IsBlob(blob, wrapped.Content) {
			return nil, fmt.Errorf("what the server sent is not the blob %s", blob)
		}
		data = wrapped.Content
	}

	c.blobs[blob] = data
	return data, nil
}
