package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// graphQLQueryKey is the key of a context value that marks a POST as a GraphQL query, which only reads.
type graphQLQueryKey struct{}

// Query runs a GraphQL query, which is retried like a GET, and decodes its data.
// Objects that do not exist come back as null, and are no error.
func Query[Data any](ctx context.Context, c *Client, query string, variables map[string]string) (Data, error) {
	body := struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables,omitempty"`
	}{query, variables}

	var answer struct{ Data Data }
	ctx = context.WithValue(Repeatable(ctx), graphQLQueryKey{}, true)
	err := c.call(ctx, http.MethodPost, c.graphQLURL, body, &answer)
	return answer.Data, err
}

// isGraphQLQuery reports whether a request was made by Query, and so only reads although it is a POST.
func isGraphQLQuery(request *http.Request) bool {
	return request.Context().Value(graphQLQueryKey{}) != nil
}

// checkGraphQLResponse returns the first error that GraphQL reported in a body, which it sends with
// status 200. Rate limits and missing permissions become the same errors as those of the REST API.
func checkGraphQLResponse(body []byte) error {
	var answer struct {
		Data   json.RawMessage
		Errors []struct{ Type, Message string }
	}
	err := json.Unmarshal(body, &answer)
	if err != nil || (answer.Data == nil && answer.Errors == nil) {
		return notGitHubError("no GraphQL result")
	}

	for _, problem := range answer.Errors {
		switch problem.Type {
		case "NOT_FOUND":
			continue // The object is null in the data, and the caller decides what that means.
		case "RATE_LIMITED", "RATE_LIMIT":
			return &Error{Status: http.StatusTooManyRequests, Message: problem.Message, RateLimited: true}
		case "FORBIDDEN", "INSUFFICIENT_SCOPES":
			return &Error{Status: http.StatusForbidden, Message: problem.Message}
		default:
			return fmt.Errorf("GraphQL: %s", problem.Message)
		}
	}
	return nil
}
