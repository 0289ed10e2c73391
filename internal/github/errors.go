package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Error is an answer of 400 or above.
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
		return fmt.Sprintf("rate limited (%d): %s", e.Status, message)
	}
	return fmt.Sprintf("the server answered %d: %s", e.Status, message)
}

// IsNotFound reports a 404, which is also what a token gets for a repository that it cannot see.
func IsNotFound(err error) bool { return hasStatus(err, http.StatusNotFound) }

// IsRefused reports that the token may not do what was asked.
func IsRefused(err error) bool { return hasStatus(err, http.StatusForbidden) }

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
