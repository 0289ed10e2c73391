package githubtest

import (
	"fmt"
	"net/http"
	"slices"
)

// Comment is a comment on a pull request.
type Comment struct {
	ID   int64  `json:"id"`
	Pull int    `json:"-"`
	User User   `json:"user"`
	Body string `json:"body"`
	URL  string `json:"html_url"`
}

// AddComment stores a comment.
func (s *Server) AddComment(pull int, author, body string) *Comment {
	id := s.nextID()
	comment := &Comment{ID: id, Pull: pull, User: User{author}, Body: body,
		URL: fmt.Sprintf("%s/%s/pull/%d#issuecomment-%d", s.Env()["GITHUB_SERVER_URL"], Repository, pull, id)}
	s.Comments = append(s.Comments, comment)
	return comment
}

func (s *Server) routeComments() {
	s.route(http.MethodGet, "/issues/{number}/comments", PullRequests, s.onPull(func(w http.ResponseWriter, r *http.Request, pull *Pull) {
		ReplyPage(w, r, slices.DeleteFunc(slices.Clone(s.Comments), func(c *Comment) bool { return c.Pull != pull.Number }))
	}))
	s.route(http.MethodPost, "/issues/{number}/comments", PullRequests, s.onPull(func(w http.ResponseWriter, r *http.Request, pull *Pull) {
		if body, ok := commentBody(w, r); ok {
			Reply(w, http.StatusCreated, s.AddComment(pull.Number, s.Login, body))
		}
	}))
	// As on GitHub, write access is enough to edit or delete anyone's comment.
	id := func(c *Comment) int64 { return c.ID }
	s.route(http.MethodPatch, "/issues/comments/{id}", PullRequests, func(w http.ResponseWriter, r *http.Request) {
		at, found := byID(w, r, s.Comments, id)
		if !found {
			return
		}
		if body, ok := commentBody(w, r); ok {
			s.Comments[at].Body = body
			Reply(w, http.StatusOK, s.Comments[at])
		}
	})
	s.route(http.MethodDelete, "/issues/comments/{id}", PullRequests, func(w http.ResponseWriter, r *http.Request) {
		if at, found := byID(w, r, s.Comments, id); found {
			s.Comments = slices.Delete(s.Comments, at, at+1)
			w.WriteHeader(http.StatusNoContent)
		}
	})
}

func commentBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	var comment Comment
	switch {
	case !decode(w, r, &comment):
	case comment.Body == "":
		Fail(w, http.StatusUnprocessableEntity, "Body cannot be blank")
	case len(comment.Body) > 65536:
		Fail(w, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
	default:
		return comment.Body, true
	}
	return "", false
}
