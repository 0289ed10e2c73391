package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Pull is a pull request.
type Pull struct {
	Number           int
	Title, Body      string
	Author           string
	Created          time.Time
	BaseRef, BaseSHA string
	HeadSHA          string
	// DefaultBranch is that of the base's repository, and empty when it is not known.
	DefaultBranch string
	// HeadRepository is OWNER/NAME, and empty once a fork is deleted.
	HeadRepository string
	Labels         []string
	URL            string
	Closed         bool
	// MergeCommit is the merge, the squash or the last rebased commit, and empty for one that was not merged.
	MergeCommit string
	// MergeBase is given only by Gitea, whose comparisons lack it.
	MergeBase string
}

// NewPull converts a pull request from the API or from an event. nil gives the zero Pull.
func NewPull(pull *gh.PullRequest) Pull {
	if pull == nil {
		return Pull{}
	}

	converted := Pull{
		Number:         pull.GetNumber(),
		Title:          pull.GetTitle(),
		Body:           pull.GetBody(),
		Author:         pull.GetUser().GetLogin(),
		Created:        pull.GetCreatedAt().Time,
		BaseRef:        pull.GetBase().GetRef(),
		BaseSHA:        pull.GetBase().GetSHA(),
		DefaultBranch:  pull.GetBase().GetRepo().GetDefaultBranch(),
		HeadSHA:        pull.GetHead().GetSHA(),
		HeadRepository: pull.GetHead().GetRepo().GetFullName(),
		Labels:         lists.Map(pull.Labels, (*gh.Label).GetName),
		URL:            pull.GetHTMLURL(),
		Closed:         pull.GetState() == "closed",
	}
	// Before the merge, GitHub puts the hash of a trial merge in this field.
	if !pull.GetMergedAt().IsZero() {
		converted.MergeCommit = pull.GetMergeCommitSHA()
	}
	return converted
}

// Pull fetches the current state of a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	// The request is made by hand, since go-github does not know Gitea's merge_base.
	var answer struct {
		gh.PullRequest
		MergeBase string `json:"merge_base"`
	}
	err := c.call(ctx, http.MethodGet, fmt.Sprintf("repos/%s/pulls/%d", c.Repository(), number), nil, &answer)
	if err == nil && answer.GetNumber() != number {
		err = notGitHubError("no pull request")
	}

	pull := NewPull(&answer.PullRequest)
	pull.MergeBase = answer.MergeBase
	return pull, err
}

// OpenPulls lists the open pull requests from a branch, written OWNER:BRANCH, or all of them for "".
func (c *Client) OpenPulls(ctx context.Context, head string) ([]Pull, error) {
	pulls, err := AllPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		options := &gh.PullRequestListOptions{State: "open", Head: head, ListOptions: page}
		return c.API.PullRequests.List(ctx, c.Owner, c.Name, options)
	})
	return lists.Map(pulls, NewPull), err
}

// OpenPullFrom finds the open pull request from branch into base, and reports whether there is one. Pull requests from
// forks do not count. relbot finds its release pull request in this way.
func (c *Client) OpenPullFrom(ctx context.Context, branch, base string) (Pull, bool, error) {
	return c.newestPull(ctx, "open", branch, base)
}

// LastMerged finds the newest merged pull request from branch into base, and reports whether there is one. Pull
// requests from forks do not count. relbot finds its last release pull request in this way.
func (c *Client) LastMerged(ctx context.Context, branch, base string) (Pull, bool, error) {
	return c.newestPull(ctx, "closed", branch, base)
}

// newestPull finds the newest pull request in a state, "open" or "closed", from one of the repository's
// branches into base. It passes over one that was closed without a merge, and reads no more pages than it needs.
func (c *Client) newestPull(ctx context.Context, state, branch, base string) (Pull, bool, error) {
	options := &gh.PullRequestListOptions{
		State:       state,
		Head:        c.Owner + ":" + branch,
		Base:        base,
		ListOptions: gh.ListOptions{Page: 1, PerPage: pageSize},
	}
	for {
		page, response, err := c.API.PullRequests.List(ctx, c.Owner, c.Name, options)
		if err != nil {
			return Pull{}, false, err
		}

		// Gitea ignores the filters, so they are applied again here.
		for _, listed := range page {
			pull := NewPull(listed)
			abandoned := pull.Closed && pull.MergeCommit == ""
			if c.isFromBranch(listed, branch) && pull.BaseRef == base && !abandoned {
				return pull, true, nil
			}
		}

		if response.NextPage <= options.Page {
			return Pull{}, false, nil
		}
		options.Page = response.NextPage
	}
}

// isFromBranch reports whether a pull request comes from the given branch of this repository, and not of a fork.
func (c *Client) isFromBranch(pull *gh.PullRequest, branch string) bool {
	head := pull.GetHead()
	// Gitea has the name of a deleted branch only in the label.
	nameMatches := head.GetRef() == branch || head.GetLabel() == branch
	return nameMatches && strings.EqualFold(head.GetRepo().GetFullName(), c.Repository())
}

// CreatePull opens a pull request from one of the repository's branches into
// another. After a failure it looks for the pull request before it tries again.
func (c *Client) CreatePull(ctx context.Context, branch, base, title, body string) (Pull, error) {
	request := &gh.NewPullRequest{Title: &title, Body: &body, Head: &branch, Base: &base}

	var created Pull
	send := func(ctx context.Context) error {
		answer, _, err := c.API.PullRequests.Create(ctx, c.Owner, c.Name, request)
		created = NewPull(answer)
		if err == nil && created.Number == 0 {
			return notGitHubError("no pull request")
		}
		return err
	}
	wasStored := func() (found bool, err error) {
		created, found, err = c.OpenPullFrom(ctx, branch, base)
		return found, err
	}
	err := c.writeOnce(ctx, send, wasStored)
	return created, err
}

// EditPull stores a pull request's title and description, and closes it if pull.Closed is set. It never reopens one.
func (c *Client) EditPull(ctx context.Context, pull Pull) error {
	edit := &gh.PullRequest{Title: &pull.Title, Body: &pull.Body}
	if pull.Closed {
		edit.State = gh.String("closed")
	}
	_, _, err := c.API.PullRequests.Edit(ctx, c.Owner, c.Name, pull.Number, edit)
	return err
}

// AddLabels puts labels on a pull request. GitHub creates those that the repository lacks.
func (c *Client) AddLabels(ctx context.Context, number int, labels []string) error {
	// An empty list would clear every label.
	if len(labels) == 0 {
		return nil
	}
	_, _, err := c.API.Issues.AddLabelsToIssue(Repeatable(ctx), c.Owner, c.Name, number, labels)
	return err
}

// RemoveLabel takes a label off a pull request, if it is still there.
func (c *Client) RemoveLabel(ctx context.Context, number int, label string) error {
	_, err := c.API.Issues.RemoveLabelForIssue(ctx, c.Owner, c.Name, number, url.PathEscape(label))
	if IsNotFound(err) {
		return nil
	}
	return err
}
