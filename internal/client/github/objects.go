package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Parents lists a commit's parents, the first first.
func (c *Client) Parents(ctx context.Context, commit string) ([]string, error) {
	found, _, err := c.API.Git.GetCommit(ctx, c.Owner, c.Name, url.PathEscape(commit))
	if err != nil {
		return nil, err
	}
	var parents []string
	for _, parent := range found.Parents {
		parents = append(parents, parent.GetSHA())
	}
	return parents, nil
}

func (c *Client) compare(ctx context.Context, base, head string) (*gh.CommitsComparison, error) {
	// Only the first page carries the patches, which can be large.
	comparison, _, err := c.API.Repositories.CompareCommits(ctx, c.Owner, c.Name, base, head, &gh.ListOptions{Page: 2, PerPage: 1})
	return comparison, err
}

// Lacks reports whether a commit is known not to descend from a tag. Gitea does not tell.
func (c *Client) Lacks(ctx context.Context, commit, tag string) (bool, error) {
	comparison, err := c.compare(ctx, tag, commit)
	if IsNotFound(err) {
		return false, nil
	}
	return comparison.GetStatus() == "diverged" || comparison.GetStatus() == "behind", err
}

// MergeBase is the commit at which head left base.
func (c *Client) MergeBase(ctx context.Context, base, head string) (string, error) {
	comparison, err := c.compare(ctx, base, head)
	mergeBase := comparison.GetMergeBaseCommit().GetSHA()
	if err == nil && mergeBase == "" {
		err = fmt.Errorf("the server names no merge base of %s and %s; fetch both, as with fetch-depth: 0", base, head)
	}
	return mergeBase, err
}

// Tags lists the names of the repository's tags.
func (c *Client) Tags(ctx context.Context) ([]string, error) {
	refs, err := AllPages(func(page gh.ListOptions) ([]*gh.Reference, *gh.Response, error) {
		page.PerPage = 0 // Unless it is asked for pages, this endpoint gives everything at once.
		return c.API.Git.ListMatchingRefs(ctx, c.Owner, c.Name, &gh.ReferenceListOptions{Ref: "tags/", ListOptions: page})
	})
	if IsNotFound(err) {
		return c.tagsByPage(ctx)
	}
	var tags []string
	for _, ref := range refs {
		tags = append(tags, strings.TrimPrefix(ref.GetRef(), "refs/tags/"))
	}
	return tags, err
}

// tagsByPage is for Gitea, which lacks the endpoint that takes one request.
func (c *Client) tagsByPage(ctx context.Context) ([]string, error) {
	all, err := AllPages(func(page gh.ListOptions) ([]*gh.RepositoryTag, *gh.Response, error) {
		return c.API.Repositories.ListTags(ctx, c.Owner, c.Name, &page)
	})
	var tags []string
	for _, tag := range all {
		tags = append(tags, tag.GetName())
	}
	return tags, err
}

// Files lists every file and submodule of a commit. It takes one request, unless the tree is too large for one answer.
func (c *Client) Files(ctx context.Context, commit string) ([]git.Entry, error) {
	return c.filesUnder(ctx, "", commit)
}

func (c *Client) filesUnder(ctx context.Context, folder, sha string) ([]git.Entry, error) {
	tree, _, err := c.API.Git.GetTree(ctx, c.Owner, c.Name, url.PathEscape(sha), true)
	byFolder := tree.GetTruncated()
	if byFolder {
		tree, _, err = c.API.Git.GetTree(ctx, c.Owner, c.Name, url.PathEscape(sha), false)
	}
	if err != nil {
		return nil, err
	}
	if tree.GetTruncated() {
		return nil, fmt.Errorf("the folder %q holds more files than the API lists; fetch the commit, as with fetch-depth: 0", folder)
	}
	var files []git.Entry
	for _, entry := range tree.Entries {
		name := path.Join(folder, entry.GetPath())
		switch {
		case entry.GetType() != "tree":
			files = append(files, git.NewEntry(entry.GetMode(), entry.GetSHA(), name))
		case byFolder:
			inner, err := c.filesUnder(ctx, name, entry.GetSHA())
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		}
	}
	return files, nil
}

// Blob is a file's content, up to 100 MB. Gitea ignores the request for raw bytes, and wraps them in JSON.
func (c *Client) Blob(ctx context.Context, sha string) ([]byte, error) {
	data, _, err := c.API.Git.GetBlobRaw(ctx, c.Owner, c.Name, url.PathEscape(sha))
	return data, err
}

// File is the content of a file at a ref, up to 100 MB. It is meant for files that cannot be empty.
func (c *Client) File(ctx context.Context, ref, path string) ([]byte, error) {
	address := url.URL{Path: "repos/" + c.Repository() + "/contents/" + path, RawQuery: url.Values{"ref": {ref}}.Encode()}
	request, err := c.API.NewRequest(http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.github.raw+json")
	var content bytes.Buffer
	if _, err = c.API.Do(ctx, request, &content); err == nil && content.Len() == 0 {
		err = errors.New("the file is empty, or the answer is not from GitHub's API")
	}
	return content.Bytes(), err
}

// CreateTag puts a lightweight tag on a commit.
func (c *Client) CreateTag(ctx context.Context, tag, commit string) error {
	return c.writeOnce(ctx, func(ctx context.Context) error {
		_, _, err := c.API.Git.CreateRef(ctx, c.Owner, c.Name, &gh.Reference{Ref: gh.String("refs/tags/" + tag), Object: &gh.GitObject{SHA: &commit}})
		if !hasStatus(err, http.StatusMethodNotAllowed) {
			return err
		}
		// Gitea has an endpoint of its own.
		request, err := c.API.NewRequest(http.MethodPost, "repos/"+c.Repository()+"/tags", map[string]string{"tag_name": tag, "target": commit})
		if err == nil {
			_, err = c.API.Do(ctx, request, nil)
		}
		return err
	}, func() (bool, error) { return c.HasTag(ctx, tag) })
}

// HasTag reports whether the server has a tag.
func (c *Client) HasTag(ctx context.Context, tag string) (bool, error) {
	tags, err := c.Tags(ctx)
	return slices.Contains(tags, tag), err
}
