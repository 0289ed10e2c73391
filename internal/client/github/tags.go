package github

import (
	"context"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Tags lists the names of the repository's tags.
func (c *Client) Tags(ctx context.Context) ([]string, error) {
	refs, err := AllPages(func(page gh.ListOptions) ([]*gh.Reference, *gh.Response, error) {
		page.PerPage = 0 // Unless it is asked for pages, this endpoint gives everything at once.
		return c.API.Git.ListMatchingRefs(ctx, c.Owner, c.Name, &gh.ReferenceListOptions{Ref: "tags/", ListOptions: page})
	})
	if IsNotFound(err) {
		return c.tagsByPage(ctx)
	}

	tagName := func(ref *gh.Reference) string { return strings.TrimPrefix(ref.GetRef(), "refs/tags/") }
	return lists.Map(refs, tagName), err
}

// tagsByPage lists the names of the repository's tags one page at a
// time. It is for Gitea, which lacks the endpoint that gives all at once.
func (c *Client) tagsByPage(ctx context.Context) ([]string, error) {
	tags, err := AllPages(func(page gh.ListOptions) ([]*gh.RepositoryTag, *gh.Response, error) {
		return c.API.Repositories.ListTags(ctx, c.Owner, c.Name, &page)
	})
	return lists.Map(tags, (*gh.RepositoryTag).GetName), err
}

// HasTag reports whether the repository on the server has a tag of this name.
func (c *Client) HasTag(ctx context.Context, tag string) (bool, error) {
	tags, err := c.Tags(ctx)
	return slices.Contains(tags, tag), err
}

// CreateTag puts a lightweight tag on a commit. After a failure it looks for the tag before it tries again.
func (c *Client) CreateTag(ctx context.Context, tag, commit string) error {
	send := func(ctx context.Context) error {
		ref := &gh.Reference{Ref: gh.String("refs/tags/" + tag), Object: &gh.GitObject{SHA: &commit}}
		_, _, err := c.API.Git.CreateRef(ctx, c.Owner, c.Name, ref)
		if !hasStatus(err, http.StatusMethodNotAllowed) {
			return err
		}

		// Gitea has an endpoint of its own.
		body := map[string]string{"tag_name": tag, "target": commit}
		return c.call(ctx, http.MethodPost, "repos/"+c.Repository()+"/tags", body, nil)
	}
	wasStored := func() (bool, error) { return c.HasTag(ctx, tag) }
	return c.writeOnce(ctx, send, wasStored)
}
