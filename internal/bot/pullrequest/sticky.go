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
	// botComments are the comments with the marker and that author, oldest first.
	botComments []github.Comment
}

// commentMarker is the hidden first line by which a run recognises the comment for its report.
func commentMarker(reportID string) string { return "<!-- schemarelease:" + reportID + " -->" }

// find fetches relbot's comments on the pull request into s.botComments. Those begin with the hidden marker, and were
// written by the token's own account. The author has to match because anyone can paste the marker.
func (s *stickyComment) find(ctx context.Context) error {
	s.botComments = nil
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
	s.botComments = lists.Filter(marked, func(comment github.Comment) bool { return strings.EqualFold(comment.Author, s.login) })
	return nil
}

// oldest returns the oldest of relbot's comments on the pull request, or the zero Comment if there is none. If
// concurrent runs have posted duplicates, this is the one that is kept.
func (s *stickyComment) oldest() github.Comment {
	if len(s.botComments) == 0 {
		return github.Comment{}
	}
	return s.botComments[0]
}

// put makes sure that the pull request has exactly one comment from relbot, with the text body. It edits the existing
// comment or posts a new one, and returns a sentence for the log that says which. If another run posts at the same
// moment, it calls isLatestRun to learn whether this run is the one for the current head, whose text should win.
func (s *stickyComment) put(ctx context.Context, body string, isLatestRun func() (bool, error)) (string, error) {
	if len(s.botComments) > 0 {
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
	s.botComments = []github.Comment{created}
	return "Posted the comment", nil
}

// create posts a new comment, and remembers its author as the token's login, which saves asking for that later. A
// failed request may have been stored all the same, so the client is given a way to look for the comment before it
// retries.
func (s *stickyComment) create(ctx context.Context, body string) (github.Comment, error) {
	findPosted := func() (github.Comment, bool, error) {
		err := s.find(ctx)
		return s.oldest(), len(s.botComments) > 0, err
	}
	created, err := s.client.CreateComment(ctx, s.number, body, findPosted)
	if err != nil {
		return github.Comment{}, err
	}
	s.login = created.Author
	return created, nil
}

// collidesWithAnotherRun reads relbot's comments again just after this run has posted body, and reports whether a
// concurrent run has posted one too: there are several, or the only one has another text. If they cannot be read, it
// reports false, and leaves any duplicate for the next run to delete.
func (s *stickyComment) collidesWithAnotherRun(ctx context.Context, body string) bool {
	if err := s.find(ctx); err != nil || len(s.botComments) == 0 {
		return false
	}
	return len(s.botComments) > 1 || !github.SameText(s.oldest().Body, body)
}

// resolveCollision reduces relbot's comments to one after two runs have posted at once, and returns a sentence for the
// log. The run for the pull request's current head writes its body into the oldest comment, and deletes the rest. An
// outdated run deletes the comment that it created, unless that is the oldest, which the other run will overwrite.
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

	if created.ID != s.oldest().ID {
		if err := s.client.DeleteComment(ctx, created.ID); err != nil {
			return "", err
		}
	}
	return "A newer run has posted the comment", nil
}

// update writes body into the oldest of relbot's comments on the pull request, unless that has the text already, and
// deletes any duplicates. It returns a sentence for the log that says what it did.
func (s *stickyComment) update(ctx context.Context, body string) (outcome string, err error) {
	outcome = "The comment is up to date"
	if !github.SameText(s.oldest().Body, body) {
		if err := s.client.EditComment(ctx, s.oldest().ID, body); err != nil {
			return "", err
		}
		outcome = "Updated the comment"
	}

	for _, duplicate := range s.botComments[1:] {
		if err := s.client.DeleteComment(ctx, duplicate.ID); err != nil {
			return "", err
		}
	}
	return outcome, nil
}
