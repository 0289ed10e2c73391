package github

import (
	"context"
	"fmt"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// MaxCommentBytes is within GitHub's limit of 65,536 on a comment, whether that counts bytes or characters.
const MaxCommentBytes = 65535

// Comment is a comment on a pull request.
type Comment struct {
	ID                int64
	Author, Body, URL string
}

// newComment converts a comment from the API's form. nil gives the zero Comment.
func newComment(comment *gh.IssueComment) Comment {
	return Comment{
		ID:     comment.GetID(),
		Author: comment.GetUser().GetLogin(),
		Body:   comment.GetBody(),
		URL:    comment.GetHTMLURL(),
	}
}

// Comments lists a pull request's comments whose text begins with prefix, oldest first. relbot finds its own comment in
// this way, by the hidden marker on its first line.
func (c *Client) Comments(ctx context.Context, number int, prefix string) ([]Comment, error) {
	// For 0, go-github would list the comments of the whole repository.
	if number <= 0 {
		return nil, fmt.Errorf("%d is not the number of a pull request", number)
	}

	all, err := AllPages(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.API.Issues.ListComments(ctx, c.Owner, c.Name, number, &gh.IssueListCommentsOptions{ListOptions: page})
	})

	var comments []Comment
	for _, comment := range all {
		if strings.HasPrefix(comment.GetBody(), prefix) {
			comments = append(comments, newComment(comment))
		}
	}
	return comments, err
}

// CreateComment adds a comment to a pull request. After a failure it calls
// find to look for the comment before it tries again, so that it is never posted twice.
func (c *Client) CreateComment(
	ctx context.Context, number int, body string, find func() (Comment, bool, error),
) (Comment, error) {
	var created Comment
	send := func(ctx context.Context) error {
		answer, _, err := c.API.Issues.CreateComment(ctx, c.Owner, c.Name, number, &gh.IssueComment{Body: &body})
		created = newComment(answer)
		if err == nil && created.ID == 0 {
			return notGitHubError("no comment")
		}
		return err
	}
	wasStored := func() (found bool, err error) {
		created, found, err = find()
		return found, err
	}
	err := c.writeOnce(ctx, send, wasStored)
	return created, err
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, id int64, body string) error {
	_, _, err := c.API.Issues.EditComment(ctx, c.Owner, c.Name, id, &gh.IssueComment{Body: &body})
	return err
}

// DeleteComment removes a comment, if it is still there.
func (c *Client) DeleteComment(ctx context.Context, id int64) error {
	_, err := c.API.Issues.DeleteComment(ctx, c.Owner, c.Name, id)
	if IsNotFound(err) {
		return nil
	}
	return err
}

// SameText reports whether the text that a server has stored is the one that was sent, so that
// it needs no edit. Some servers trim a text or change its line ends, which does not count.
func SameText(stored, sent string) bool {
	normalize := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return normalize(stored) == normalize(sent)
}
