package github

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Error is an answer of 400 or above, or what GraphQL says in place of one.
type Error struct {
	Status int
	// Message is the server's own, and may be empty.
	Message     string
	RateLimited bool
}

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

// IsNotFound reports a 404, which is also what a token gets for a repository that it cannot see.
func IsNotFound(err error) bool { return hasStatus(err, http.StatusNotFound) }

// IsRefused reports that the token may not do what was asked.
func IsRefused(err error) bool { return hasStatus(err, http.StatusForbidden) }

// Needing adds the permission to grant, where err may come from its lack.
func Needing(permission string, err error) error {
	if IsRefused(err) || IsNotFound(err) {
		return fmt.Errorf("%w; the token needs %q", err, permission)
	}
	return err
}

func hasStatus(err error, status int) bool {
	var answer *Error
	return errors.As(err, &answer) && answer.Status == status && !answer.RateLimited
}

// connectionError is a request that got no whole answer.
type connectionError struct{ error }

func (e connectionError) Unwrap() error { return e.error }

// isTransient reports a fault that may pass, and after which a write may have landed.
func isTransient(err error) bool {
	var answer *Error
	if errors.As(err, &answer) {
		return answer.Status >= http.StatusInternalServerError && answer.Status != http.StatusNotImplemented
	}
	return errors.As(err, &connectionError{})
}

// faultIn is the error that an answer stands for, or nil.
func faultIn(request *http.Request, response *http.Response, body []byte, token string) error {
	status, trimmed := response.StatusCode, bytes.TrimSpace(body)
	isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	switch {
	case status >= http.StatusBadRequest:
		return newError(response, body, token)
	case status >= http.StatusMultipleChoices, status == http.StatusNoContent, status == http.StatusResetContent:
		return nil
	case strings.Contains(request.Header.Get("Accept"), ".raw") && !isPage:
		return nil
	case len(trimmed) == 0:
		return notGitHub("empty")
	case trimmed[0] == '<':
		return notGitHub("an HTML page")
	case trimmed[0] != '{' && trimmed[0] != '[':
		return notGitHub("not JSON")
	case isQuery(request):
		return faultInQuery(body)
	}
	return nil
}

// notGitHub is the error for an answer that a proxy, a sign-in page or another kind of server gave.
func notGitHub(what string) error {
	return fmt.Errorf("the answer is not from GitHub's API: it is %s; check the API's URL, and any proxy on the way", what)
}

func newError(response *http.Response, body []byte, token string) *Error {
	var parsed struct {
		Message string
		Errors  []struct{ Field, Code, Message string }
	}
	// Proxies answer in HTML, and then the status has to do.
	_ = json.Unmarshal(body, &parsed)
	message := parsed.Message
	for _, detail := range parsed.Errors {
		message += "; " + strings.Join(strings.Fields(detail.Field+" "+detail.Code+" "+detail.Message), " ")
	}
	if token != "" {
		message = strings.ReplaceAll(message, token, "***")
	}
	limited := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusForbidden &&
		(response.Header.Get("Retry-After") != "" || response.Header.Get(headerRemaining) == "0" ||
			strings.Contains(strings.ToLower(message), "rate limit"))
	return &Error{Status: response.StatusCode, Message: message, RateLimited: limited}
}
