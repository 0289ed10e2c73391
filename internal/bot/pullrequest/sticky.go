package pullrequest

import (
	"context"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// stickyComment is the one comment that holds a pull request's report. Each run edits it, and posts no further one.
type stickyComment struct {
	client *github.Client
	number int
	// marker begins the comment.
	marker string
	// login owns the token. It is asked for only once a comment has the marker.
	login string
	// ours are the comments with the marker and that author, oldest first.
	ours []github.Comment
}

// commentMarker is the hidden first line by which a run recognises the comment for its report.
func commentMarker(reportID string) string { return "<!-- schemarelease:" + reportID + " -->" }

// find asks GitHub for our comments on the pull request. Anyone can paste the marker, so the author has to match too.
func (s *stickyComment) find(ctx context.Context) error {
	s.ours = nil
	marked, err := s.client.Comments(ctx, s.number, s.marker)
	if err != nil {
		return err
	}
	if len(marked) > 0 && s.login == "" {
		s.login, err = s.client.Login(ctx)
		if err != nil {
			return err
		}
	}
	s.ours = lists.Filter(marked, func(comment github.Comment) bool { return strings.EqualFold(comment.Author, s.login) })
	return nil
}

// first is the oldest of our comments, which is the one that is kept. It is the zero Comment if there is none.
func (s *stickyComment) first() github.Comment {
	if len(s.ours) == 0 {
		return github.Comment{}
	}
	return s.ours[0]
}

// put leaves the pull request with one comment of ours, which holds body, and says for the log what that took.
// isLatestRun reports whether this run's head is still the pull request's. It decides if two runs post at once.
func (s *stickyComment) put(ctx context.Context, body string, isLatestRun func() (bool, error)) (string, error) {
	if len(s.ours) > 0 {
		outcome, err := s.update(ctx, body)
		// A 404 means that someone has just deleted the comment.
		if !github.IsNotFound(err) {
			return outcome, err
		}
	}

	created, err := s.create(ctx, body)
	if err != nil {
		return "", err
	}
	if s.collidesWithAnotherRun(ctx, body) {
		return s.resolveCollision(ctx, created, body, isLatestRun)
	}
	s.ours = []github.Comment{created}
	return "Posted the comment", nil
}

// create posts a new comment, and learns our login from it. A request can fail after
// it has taken effect, so the client looks for the comment before it tries again.
func (s *stickyComment) create(ctx context.Context, body string) (github.Comment, error) {
	findPosted := func() (github.Comment, bool, error) {
		err := s.find(ctx)
		return s.first(), len(s.ours) > 0, err
	}
	created, err := s.client.CreateComment(ctx, s.number, body, findPosted)
	if err != nil {
		return github.Comment{}, err
	}
	s.login = created.Author
	return created, nil
}

// collidesWithAnotherRun reads the comments again after we have posted body, and reports whether another run has posted
// too, because it found no comment at the same moment. If they cannot be read, it reports false: the next run tidies up.
func (s *stickyComment) collidesWithAnotherRun(ctx context.Context, body string) bool {
	if err := s.find(ctx); err != nil || len(s.ours) == 0 {
		return false
	}
	return len(s.ours) > 1 || !github.SameText(s.first().Body, body)
}

// resolveCollision gets back to one comment after two runs have posted at once. The run for the latest head writes
// its body into the oldest comment and deletes the rest. Any other run takes back the one that it created,
// unless that is the oldest, which the latest run will write into.
func (s *stickyComment) resolveCollision(
	ctx context.Context, created github.Comment, body string, isLatestRun func() (bool, error),
) (outcome string, err error) {
	isLatest, err := isLatestRun()
	if err != nil {
		return "", err
	}
	if isLatest {
		return s.update(ctx, body)
	}

	if created.ID != s.first().ID {
		if err := s.client.DeleteComment(ctx, created.ID); err != nil {
			return "", err
		}
	}
	return "A newer run has posted the comment", nil
}

// update writes body into the oldest of our comments, unless
// that has it already, and deletes the others. It says for the log what it did.
func (s *stickyComment) update(ctx context.Context, body string) (outcome string, err error) {
	outcome = "The comment is up to date"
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
