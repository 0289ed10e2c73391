package github

import (
	"context"
	"fmt"
	"net/url"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Parents lists the hashes of a commit's parents, in order.
func (c *Client) Parents(ctx context.Context, commit string) ([]string, error) {
	found, _, err := c.API.Git.GetCommit(ctx, c.Owner, c.Name, url.PathEscape(commit))
	if err != nil {
		return nil, err
	}
	return lists.Map(found.Parents, (*gh.Commit).GetSHA), nil
}

// compare asks GitHub how two commits are related. It requests the second page of the
// comparison, since only the first carries the patches, which can be large and are not needed.
func (c *Client) compare(ctx context.Context, base, head string) (*gh.CommitsComparison, error) {
	secondPage := &gh.ListOptions{Page: 2, PerPage: 1}
	comparison, _, err := c.API.Repositories.CompareCommits(ctx, c.Owner, c.Name, base, head, secondPage)
	return comparison, err
}

// Lacks reports whether GitHub says that a tag is not among a commit's ancestors. It is for finding the previous
// release when the clone is too shallow to tell. It returns false if the server cannot say, as Gitea cannot.
func (c *Client) Lacks(ctx context.Context, commit, tag string) (bool, error) {
	comparison, err := c.compare(ctx, tag, commit)
	if IsNotFound(err) {
		return false, nil
	}
	status := comparison.GetStatus()
	return status == "diverged" || status == "behind", err
}

// MergeBase asks the server for the commit at which head branched off from base.
func (c *Client) MergeBase(ctx context.Context, base, head string) (string, error) {
	comparison, err := c.compare(ctx, base, head)
	mergeBase := comparison.GetMergeBaseCommit().GetSHA()
	if err == nil && mergeBase == "" {
		err = fmt.Errorf("the server names no merge base of %s and %s; fetch both, as with fetch-depth: 0", base, head)
	}
	return mergeBase, err
}
