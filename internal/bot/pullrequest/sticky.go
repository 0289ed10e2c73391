package pullrequest

import (
	"context"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/github"
)

// sticky is the one comment that holds a pull request's report.
type sticky struct {
	client *github.Client
	number int
	// marker begins the comment.
	marker string
	// login owns the token. It is asked for only once a comment has the marker.
	login string
	// ours are the comments with the marker and that author, oldest first.
	ours []github.Comment
}

func marker(id string) string { return "<!-- schemarelease:" + id + " -->" }

// find lists our comments. Anyone can paste the marker, so the author has to match too.
func (s *sticky) find(ctx context.Context) error {
	marked, err := s.client.Comments(ctx, s.number, s.marker)
	if err == nil && len(marked) > 0 && s.login == "" {
		s.login, err = s.client.Login(ctx)
	}
	s.ours = slices.DeleteFunc(marked, func(c github.Comment) bool { return !strings.EqualFold(c.Author, s.login) })
	return err
}

// first is the comment that is kept, or the zero comment.
func (s *sticky) first() github.Comment {
	if len(s.ours) == 0 {
		return github.Comment{}
	}
	return s.ours[0]
}

// put leaves one comment, which holds body, and says what that took. current reports
// whether the run's head is still the pull request's.
func (s *sticky) put(ctx context.Context, body string, current func() (bool, error)) (outcome string, err error) {
	if len(s.ours) > 0 {
		outcome, err = s.update(ctx, body)
		// A 404 means that someone has just deleted the comment.
		if !github.IsNotFound(err) {
			return outcome, err
		}
	}
	created, err := s.client.CreateComment(ctx, s.number, body, func() (github.Comment, bool, error) {
		err := s.find(ctx)
		return s.first(), len(s.ours) > 0, err
	})
	if err != nil {
		return "", err
	}
	// Another run may have found no comment at the same moment. If this look fails, the next run tidies up.
	s.login = created.Author
	if looked := s.find(ctx) == nil; !looked || len(s.ours) == 0 || len(s.ours) == 1 && github.SameText(s.first().Body, body) {
		s.ours = []github.Comment{created}
		return "Posted the comment", nil
	}
	switch isCurrent, err := current(); {
	case err != nil:
		return "", err
	case isCurrent:
		return s.update(ctx, body)
	case created.ID != s.first().ID:
		err = s.client.DeleteComment(ctx, created.ID)
		return "A newer run has posted the comment", err
	}
	return "A newer run has posted the comment", nil
}

func (s *sticky) update(ctx context.Context, body string) (string, error) {
	outcome := "The comment is up to date"
	if !github.SameText(s.first().Body, body) {
		if err := s.client.EditComment(ctx, s.first().ID, body); err != nil {
			return "", err
		}
		outcome = "Updated the comment"
	}
	for _, duplicate := range s.ours[1:] {
		if err := s.client.DeleteComment(ctx, duplicate.ID); err != nil {
			return "", err
		}
	}
	return outcome, nil
}
