package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// queryKey marks a POST that only reads.
type queryKey struct{}

// Query runs a GraphQL query, which is retried like a GET, and decodes its data.
// Objects that do not exist come back as null, and are no error.
func Query[Data any](ctx context.Context, c *Client, query string, variables map[string]string) (Data, error) {
	var answer struct{ Data Data }
	request, err := c.API.NewRequest(http.MethodPost, c.graphQLURL, struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables,omitempty"`
	}{query, variables})
	if err != nil {
		return answer.Data, err
	}
	_, err = c.API.Do(context.WithValue(Repeatable(ctx), queryKey{}, true), request, &answer)
	return answer.Data, err
}

func isQuery(request *http.Request) bool { return request.Context().Value(queryKey{}) != nil }

// faultInQuery reads the errors that GraphQL sends with status 200.
func faultInQuery(body []byte) error {
	var answer struct {
		Data   json.RawMessage
		Errors []struct{ Type, Message string }
	}
	if json.Unmarshal(body, &answer) != nil || answer.Data == nil && answer.Errors == nil {
		return notGitHub("no GraphQL result")
	}
	for _, problem := range answer.Errors {
		switch problem.Type {
		case "NOT_FOUND":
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

// ActionsLogin is the author of what is written with a workflow's own token.
const ActionsLogin = "github-actions[bot]"

// Login is the author of what the token writes.
func (c *Client) Login(ctx context.Context) (string, error) {
	if c.hasGraphQL {
		if login, err := c.viewer(ctx); err == nil {
			return login, nil
		}
	}
	user, _, err := c.API.Users.Get(ctx, "")
	if !IsRefused(err) {
		return user.GetLogin(), err
	}
	// Only an installation's token is refused here, and only GraphQL names it.
	if !c.hasGraphQL {
		if login, err := c.viewer(ctx); err == nil {
			return login, nil
		}
	}
	return ActionsLogin, nil
}

func (c *Client) viewer(ctx context.Context) (string, error) {
	data, err := Query[struct{ Viewer struct{ Login string } }](ctx, c, "query { viewer { login } }", nil)
	if err == nil && data.Viewer.Login == "" {
		err = errors.New("GraphQL named no viewer")
	}
	return data.Viewer.Login, err
}
