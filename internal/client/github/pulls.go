package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"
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

// NewPull converts a pull request from the API or from an event.
func NewPull(pull *gh.PullRequest) Pull {
	converted := Pull{
		Number: pull.GetNumber(), Title: pull.GetTitle(), Body: pull.GetBody(), Author: pull.GetUser().GetLogin(), Created: pull.GetCreatedAt().Time,
		BaseRef: pull.GetBase().GetRef(), BaseSHA: pull.GetBase().GetSHA(), DefaultBranch: pull.GetBase().GetRepo().GetDefaultBranch(),
		HeadSHA: pull.GetHead().GetSHA(), HeadRepository: pull.GetHead().GetRepo().GetFullName(),
	}
	if converted.URL, converted.Closed = pull.GetHTMLURL(), pull.GetState() == "closed"; !pull.GetMergedAt().IsZero() {
		converted.MergeCommit = pull.GetMergeCommitSHA()
	}
	if pull != nil {
		for _, label := range pull.Labels {
			converted.Labels = append(converted.Labels, label.GetName())
		}
	}
	return converted
}

// Pull is a pull request as it is now.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	var answer struct {
		gh.PullRequest
		MergeBase string `json:"merge_base"`
	}
	request, err := c.API.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/pulls/%d", c.Repository(), number), nil)
	if err == nil {
		_, err = c.API.Do(ctx, request, &answer)
	}
	if err == nil && answer.GetNumber() != number {
		err = notGitHub("no pull request")
	}
	pull := NewPull(&answer.PullRequest)
	pull.MergeBase = answer.MergeBase
	return pull, err
}

// OpenPulls lists the open pull requests from a branch, written OWNER:BRANCH, or all of them for "".
func (c *Client) OpenPulls(ctx context.Context, head string) ([]Pull, error) {
	all, err := AllPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return c.API.PullRequests.List(ctx, c.Owner, c.Name, &gh.PullRequestListOptions{State: "open", Head: head, ListOptions: page})
	})
	var pulls []Pull
	for _, pull := range all {
		pulls = append(pulls, NewPull(pull))
	}
	return pulls, err
}

// OpenPullFrom finds the open pull request from one of the repository's branches into another.
func (c *Client) OpenPullFrom(ctx context.Context, branch, base string) (Pull, bool, error) {
	return c.newestFrom(ctx, "open", branch, base)
}

// LastMerged finds the newest pull request from one of the repository's branches that was merged into another.
func (c *Client) LastMerged(ctx context.Context, branch, base string) (Pull, bool, error) {
	return c.newestFrom(ctx, "closed", branch, base)
}

// newestFrom passes over a pull request that was closed and not merged.
func (c *Client) newestFrom(ctx context.Context, state, branch, base string) (found Pull, ok bool, err error) {
	_, err = AllPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		pulls, response, err := c.API.PullRequests.List(ctx, c.Owner, c.Name, &gh.PullRequestListOptions{State: state, Head: c.Owner + ":" + branch, Base: base, ListOptions: page})
		// Gitea ignores the filters, and has the name of a deleted branch only in the label.
		for _, listed := range pulls {
			pull, head := NewPull(listed), listed.GetHead()
			if (head.GetRef() == branch || head.GetLabel() == branch) && strings.EqualFold(pull.HeadRepository, c.Repository()) &&
				pull.BaseRef == base && (!pull.Closed || pull.MergeCommit != "") {
				found, ok, response.NextPage = pull, true, 0
				break
			}
		}
		return nil, response, err
	})
	return found, ok, err
}

// CreatePull opens a pull request from one of the repository's branches into another.
func (c *Client) CreatePull(ctx context.Context, branch, base, title, body string) (created Pull, err error) {
	err = c.writeOnce(ctx, func(ctx context.Context) error {
		answer, _, err := c.API.PullRequests.Create(ctx, c.Owner, c.Name, &gh.NewPullRequest{Title: &title, Body: &body, Head: &branch, Base: &base})
		if created = NewPull(answer); err == nil && created.Number == 0 {
			return notGitHub("no pull request")
		}
		return err
	}, func() (found bool, err error) {
		created, found, err = c.OpenPullFrom(ctx, branch, base)
		return found, err
	})
	return created, err
}

// EditPull stores a pull request's title and description, and closes it if that is asked. It never reopens one.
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
	if _, err := c.API.Issues.RemoveLabelForIssue(ctx, c.Owner, c.Name, number, url.PathEscape(label)); !IsNotFound(err) {
		return err
	}
	return nil
}
