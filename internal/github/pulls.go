package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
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
