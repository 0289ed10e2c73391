package github

import (
	"context"
)

// ActionsLogin is the author of what is written with a workflow's own token.
const ActionsLogin = "github-actions[bot]"

// Login returns the name of the account that the token writes as, by which relbot recognises its own comments.
//
// The REST API cannot name an app's token, such as a workflow's, and GraphQL can, but not every server has GraphQL. So
// GraphQL is asked first if its URL was configured, and otherwise only after REST has refused. If neither can name the
// token, it is taken to be a workflow's.
func (c *Client) Login(ctx context.Context) (string, error) {
	if c.graphQLIsKnown {
		if login, ok := c.loginFromGraphQL(ctx); ok {
			return login, nil
		}
	}

	user, _, err := c.API.Users.Get(ctx, "")
	if !IsRefused(err) {
		return user.GetLogin(), err
	}

	// REST refuses only the token of an app's installation, such as a workflow's. Only GraphQL can name that.
	if !c.graphQLIsKnown {
		if login, ok := c.loginFromGraphQL(ctx); ok {
			return login, nil
		}
	}
	return ActionsLogin, nil
}

// loginFromGraphQL asks GraphQL which account the token belongs to, and reports whether it got an answer.
func (c *Client) loginFromGraphQL(ctx context.Context) (string, bool) {
	data, err := Query[struct{ Viewer struct{ Login string } }](ctx, c, "query { viewer { login } }", nil)
	return data.Viewer.Login, err == nil && data.Viewer.Login != ""
}
