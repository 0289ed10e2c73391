package github

import (
	"context"
	"fmt"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// MaxCommentBytes is within both readings of GitHub's limit of 65,536.
const MaxCommentBytes = 65535

// Comment is a comment on a pull request.
type Comment struct {
	ID                int64
	Author, Body, URL string
}

func newComment(c *gh.IssueComment) Comment {
	return Comment{ID: c.GetID(), Author: c.GetUser().GetLogin(), Body: c.GetBody(), URL: c.GetHTMLURL()}
}

// Comments lists a pull request's comments that begin with prefix, oldest first.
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

// CreateComment adds a comment. After a fault, find looks for it before it is sent again.
func (c *Client) CreateComment(ctx context.Context, number int, body string, find func() (Comment, bool, error)) (comment Comment, err error) {
	err = c.writeOnce(ctx, func(ctx context.Context) error {
		created, _, err := c.API.Issues.CreateComment(ctx, c.Owner, c.Name, number, &gh.IssueComment{Body: &body})
		if comment = newComment(created); err == nil && comment.ID == 0 {
			return notGitHub("no comment")
		}
		return err
	}, func() (found bool, err error) {
		comment, found, err = find()
		return found, err
	})
	return comment, err
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, id int64, body string) error {
	_, _, err := c.API.Issues.EditComment(ctx, c.Owner, c.Name, id, &gh.IssueComment{Body: &body})
	return err
}

// DeleteComment removes a comment, if it is still there.
func (c *Client) DeleteComment(ctx context.Context, id int64) error {
	if _, err := c.API.Issues.DeleteComment(ctx, c.Owner, c.Name, id); !IsNotFound(err) {
		return err
	}
	return nil
}

// SameText reports whether a server has stored a text as it was sent. Some trim it, or change its line ends.
func SameText(stored, sent string) bool {
	plain := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return plain(stored) == plain(sent)
}
