package githubtest

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Comment is a comment on a pull request.
type Comment struct {
	ID   int64  `json:"id"`
	Pull int    `json:"-"`
	User User   `json:"user"`
	Body string `json:"body"`
	URL  string `json:"html_url"`
}

// AddComment stores a comment on a pull request, as if its author had posted it.
func (s *Server) AddComment(pull int, author, body string) *Comment {
	id := s.nextID()
	comment := &Comment{
		ID:   id,
		Pull: pull,
		User: User{Login: author},
		Body: body,
		URL:  fmt.Sprintf("%s/%s/pull/%d#issuecomment-%d", s.webURL(), Repository, pull, id),
	}
	s.Comments = append(s.Comments, comment)
	return comment
}

// routeComments adds the API's routes for the comments on pull requests to the stand-in.
func (s *Server) routeComments() {
	s.route(http.MethodGet, "/issues/{number}/comments", PullRequests, s.withPull(s.listComments))
	s.route(http.MethodPost, "/issues/{number}/comments", PullRequests, s.withPull(s.createComment))
	s.route(http.MethodPatch, "/issues/comments/{id}", PullRequests, s.updateComment)
	s.route(http.MethodDelete, "/issues/comments/{id}", PullRequests, s.deleteComment)
}

// listComments answers with a page of a pull request's comments, the oldest first.
func (s *Server) listComments(w http.ResponseWriter, r *http.Request, pull *Pull) {
	ReplyPage(w, r, lists.Filter(s.Comments, func(c *Comment) bool { return c.Pull == pull.Number }))
}

// createComment serves a request to post a comment on a pull request. Its author is the token's owner.
func (s *Server) createComment(w http.ResponseWriter, r *http.Request, pull *Pull) {
	if body, ok := readCommentBody(w, r); ok {
		Reply(w, http.StatusCreated, s.AddComment(pull.Number, s.Login, body))
	}
}

// updateComment serves a request to edit a comment. As on GitHub, write access is enough to edit anyone's.
func (s *Server) updateComment(w http.ResponseWriter, r *http.Request) {
	index, found := indexByID(w, r, s.Comments, func(c *Comment) int64 { return c.ID })
	if !found {
		return
	}
	if body, ok := readCommentBody(w, r); ok {
		s.Comments[index].Body = body
		Reply(w, http.StatusOK, s.Comments[index])
	}
}

// deleteComment serves a request to delete a comment. As on GitHub, write access is enough to delete anyone's.
func (s *Server) deleteComment(w http.ResponseWriter, r *http.Request) {
	index, found := indexByID(w, r, s.Comments, func(c *Comment) int64 { return c.ID })
	if !found {
		return
	}
	s.Comments = slices.Delete(s.Comments, index, index+1)
	w.WriteHeader(http.StatusNoContent)
}

// readCommentBody returns the text in a request to post or edit a comment.
// If GitHub would refuse the text, it answers with GitHub's error and reports false.
func readCommentBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	var comment Comment
	if !decode(w, r, &comment) {
		return "", false
	}
	if comment.Body == "" {
		Fail(w, http.StatusUnprocessableEntity, "Body cannot be blank")
		return "", false
	}
	if len(comment.Body) > 65536 {
		Fail(w, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
		return "", false
	}
	return comment.Body, true
}
