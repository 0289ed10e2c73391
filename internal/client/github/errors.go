package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Error is an answer with a status of 400 or above, or a GraphQL error that means the same.
type Error struct {
	Status int
	// Message is the server's own, and may be empty.
	Message     string
	RateLimited bool
}

// Error gives the server's message, or else the name of the status.
func (e *Error) Error() string {
	message := e.Message
	if message == "" {
		message = http.StatusText(e.Status)
	}
	if e.RateLimited {
		return "rate limited: " + message
	}
	return fmt.Sprintf("the server answered %d: %s", e.Status, message)
}

// IsNotFound reports whether the server answered 404, which a token also gets for a repository that it cannot see.
func IsNotFound(err error) bool { return hasStatus(err, http.StatusNotFound) }

// IsRefused reports whether the server answered 403 because the token may not do what was asked.
func IsRefused(err error) bool { return hasStatus(err, http.StatusForbidden) }

// Needing adds to err the permission that the token needs, such as "contents: write",
// if err is of a kind that a missing permission causes. Other errors stay as they are.
func Needing(permission string, err error) error {
	if IsRefused(err) || IsNotFound(err) {
		return fmt.Errorf("%w; the token needs %q", err, permission)
	}
	return err
}

// hasStatus reports whether err is the server's answer with the given HTTP
// status. A rate limit does not count, although it too may come as a 403.
func hasStatus(err error, status int) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && answer.Status == status && !answer.RateLimited
}

// isRateLimited reports whether the server refused a request because of a rate limit.
func isRateLimited(err error) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && answer.RateLimited
}

// connectionError is a request that got no whole answer.
type connectionError struct{ error }

func (e connectionError) Unwrap() error { return e.error }

// newConnectionError marks err as the failure of a request that got no complete response, which makes it eligible for a
// retry. If the request's context was cancelled, it wraps the cause instead, since "the server was silent for 30s" says
// more than "context canceled".
func newConnectionError(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return connectionError{cause}
	}
	return connectionError{err}
}

// isTransient reports whether err is a server error (5xx, except 501 Not Implemented) or a lost connection. A retry may
// succeed after such a failure, but a write may also have been stored in spite of it.
func isTransient(err error) bool {
	if answer, ok := errors.AsType[*Error](err); ok {
		return answer.Status >= http.StatusInternalServerError && answer.Status != http.StatusNotImplemented
	}
	_, lostConnection := errors.AsType[connectionError](err)
	return lostConnection
}

// checkResponse returns an error if a response is a failure, and otherwise nil. Besides a status of 400 or above, it
// catches an error in a GraphQL result, and a "successful" answer that cannot be the API's, such as a proxy's sign-in
// page. token is passed only so that it can be masked in the error's message.
func checkResponse(request *http.Request, response *http.Response, body []byte, token string) error {
	status := response.StatusCode
	if status >= http.StatusBadRequest {
		return parseErrorResponse(response, body, token)
	}

	isRedirect := status >= http.StatusMultipleChoices
	hasNoContent := status == http.StatusNoContent || status == http.StatusResetContent
	wantsRawFile := strings.Contains(request.Header.Get("Accept"), ".raw")
	isHTML := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	if isRedirect || hasNoContent || (wantsRawFile && !isHTML) {
		return nil
	}

	// Every other answer has to be a JSON object or array.
	content := bytes.TrimSpace(body)
	switch {
	case len(content) == 0:
		return notGitHubError("empty")
	case content[0] == '<':
		return notGitHubError("an HTML page")
	case content[0] != '{' && content[0] != '[':
		return notGitHubError("not JSON")
	case isGraphQLQuery(request):
		return checkGraphQLResponse(body)
	}
	return nil
}

// notGitHubError returns the error for an answer that a proxy, a sign-in page or another
// kind of server gave. what says what the answer is instead, such as "an HTML page".
func notGitHubError(what string) error {
	return fmt.Errorf(
		"the answer is not from GitHub's API: it is %s; check the API's URL, and any proxy on the way", what)
}

// parseErrorResponse turns a response with a status of 400 or above into an Error. It joins the server's
// message with its details, hides the token if the server repeated it, and tells a rate limit from a refusal.
func parseErrorResponse(response *http.Response, body []byte, token string) *Error {
	var parsed struct {
		Message string
		Errors  []struct{ Field, Code, Message string }
	}
	// Proxies answer in HTML, and then the status has to do.
	_ = json.Unmarshal(body, &parsed)

	message := parsed.Message
	for _, detail := range parsed.Errors {
		words := strings.Fields(detail.Field + " " + detail.Code + " " + detail.Message)
		message += "; " + strings.Join(words, " ")
	}
	if token != "" {
		message = strings.ReplaceAll(message, token, "***")
	}
	return &Error{Status: response.StatusCode, Message: message, RateLimited: isRateLimitResponse(response, message)}
}

// isRateLimitResponse reports whether a response tells of a rate limit. GitHub sends
// one either as a 429, or as a 403 that its headers or its message mark as such.
func isRateLimitResponse(response *http.Response, message string) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	return response.Header.Get("Retry-After") != "" ||
		response.Header.Get(headerRemaining) == "0" ||
		strings.Contains(strings.ToLower(message), "rate limit")
}
