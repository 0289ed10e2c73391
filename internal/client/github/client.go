// Package github is a thin adapter over go-github for one repository. It adds what that
// library leaves out: timeouts, bounded retries, escaped paths, and a token that stays on its host.
package github

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/process"
)

const (
	defaultAPIURL  = "https://api.github.com"
	defaultTimeout = 30 * time.Second
	pageSize       = 100
)

// Options say which repository to reach, and how.
type Options struct {
	// APIURL is the REST root, used as given. Empty means github.com.
	APIURL string
	// GraphQLURL is the GraphQL endpoint. Empty means the one beside APIURL.
	GraphQLURL string
	// Repository is OWNER/NAME.
	Repository string
	// Token may be empty, for public data.
	Token string
	// Timeout is how long a server may stay silent. Zero means 30 seconds.
	Timeout time.Duration
	// Log, unless nil, gets a line for each retry.
	Log io.Writer
	// Progress, unless nil, gets a copy of each answer as it comes.
	Progress io.Writer
	// Now and Sleep default to the real clock.
	Now   func() time.Time
	Sleep func(context.Context, time.Duration) error
}

// OptionsFromEnv reads the options from the variables that GitHub Actions sets, and the token from
// GITHUB_TOKEN or GH_TOKEN.
func OptionsFromEnv(getenv func(string) string) Options {
	return Options{
		APIURL:     getenv("GITHUB_API_URL"),
		GraphQLURL: getenv("GITHUB_GRAPHQL_URL"),
		Repository: getenv("GITHUB_REPOSITORY"),
		Token:      strings.TrimSpace(cmp.Or(getenv("GITHUB_TOKEN"), getenv("GH_TOKEN"))),
	}
}

// WithoutToken returns an environment without the variables that hold the GitHub token, for running
// other people's programs. INPUT_TOKEN is among them because some runners also export an action's inputs.
func WithoutToken(environment []string) []string {
	return process.Without(environment, "GITHUB_TOKEN", "GH_TOKEN", "INPUT_TOKEN")
}

// Client reaches one repository. Its requests go one at a time, as GitHub asks.
type Client struct {
	// API is go-github, for the calls that this package does not wrap.
	API         *gh.Client
	Owner, Name string

	transport  *transport
	graphQLURL string
	// graphQLIsKnown says that graphQLURL was given in the options, and not guessed.
	graphQLIsKnown bool
}

// repositoryName matches OWNER/NAME, such as "acme/widgets", and captures both
// parts. It refuses a part such as "..", which would change the path of a request.
var repositoryName = lazyregexp.New(`^([\w-][\w.-]*)/([\w.-]*[\w-][\w.-]*)$`)

// New checks the options and makes a client. It sends no request.
func New(options Options) (*Client, error) {
	match := repositoryName.FindStringSubmatch(options.Repository)
	if match == nil {
		return nil, fmt.Errorf("write the repository as OWNER/NAME, not %q", options.Repository)
	}
	base, err := parseAPIURL(cmp.Or(options.APIURL, defaultAPIURL))
	if err != nil {
		return nil, err
	}

	transport := newTransport(base, options)
	api := gh.NewClient(&http.Client{Transport: transport})
	// WithEnterpriseURLs would append api/v3, which Gitea and proxies do not have.
	api.BaseURL = base
	api.UploadURL = base
	api.UserAgent = "relbot/" + buildinfo.String()

	graphQLURL := options.GraphQLURL
	if graphQLURL == "" {
		// An Enterprise Server has api/graphql beside api/v3/, and github.com has it at the root.
		graphQLURL = strings.TrimSuffix(base.String(), "v3/") + "graphql"
	}
	return &Client{
		API:            api,
		Owner:          match[1],
		Name:           match[2],
		transport:      transport,
		graphQLURL:     graphQLURL,
		graphQLIsKnown: options.GraphQLURL != "",
	}, nil
}

// parseAPIURL checks the address of the REST API, and ends it with the slash
// that go-github needs. The error leaves the address out, since it may hold a password.
func parseAPIURL(address string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSuffix(address, "/") + "/")
	isHTTP := err == nil && (base.Scheme == "https" || base.Scheme == "http")
	if !isHTTP || base.Host == "" || base.User != nil {
		return nil, errors.New("the API URL must look like https://HOST/PATH, with no user or password")
	}
	return base, nil
}

// Repository returns the repository's full name, OWNER/NAME.
func (c *Client) Repository() string { return c.Owner + "/" + c.Name }

// Site returns the root URL of the server's web pages and git repositories, such as "https://github.com/" for the API
// at "https://api.github.com/". git is told to send the token only to this address.
func (c *Client) Site() string {
	base := c.transport.base
	host := base.Host
	// An API without a path has an "api." subdomain. One with a path, such as /api/v3/, shares the site's host.
	if base.Path == "/" {
		host = strings.TrimPrefix(host, "api.")
	}
	return base.Scheme + "://" + host + "/"
}

// GitHeader returns the HTTP header with which git signs in to the server, using the client's token.
func (c *Client) GitHeader() string {
	credentials := "x-access-token:" + c.transport.token
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
}

// HasToken reports whether the client has a token to authenticate with. Without one, it can only read public data.
func (c *Client) HasToken() bool { return c.transport.token != "" }

// call sends a request for which go-github has no fitting method. It encodes
// body as JSON and decodes the answer into result. Either may be nil.
func (c *Client) call(ctx context.Context, method, address string, body, result any) error {
	request, err := c.API.NewRequest(method, address, body)
	if err != nil {
		return err
	}
	_, err = c.API.Do(ctx, request, result)
	return err
}

// AllPages calls one of go-github's list methods for each page in turn, and returns the items of all the pages.
func AllPages[T any](listPage func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	page := 1
	for {
		items, response, err := listPage(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)

		if response.NextPage <= page {
			return all, nil
		}
		page = response.NextPage
	}
}

// writeOnce sends a request that must not take effect twice, such as posting a comment, and retries it safely. After a
// timeout or a server error, the server may have stored the write all the same. So it calls wasStored to look for the
// result, and calls send again only if that is not there.
func (c *Client) writeOnce(ctx context.Context, send func(context.Context) error, wasStored func() (bool, error)) error {
	for attempt := 1; ; attempt++ {
		sendErr := send(notRepeatable(ctx))
		if sendErr == nil || ctx.Err() != nil || !isTransient(sendErr) {
			return sendErr
		}
		if err := c.transport.waitToRetry(ctx, backoff(attempt), sendErr); err != nil {
			return err
		}

		stored, err := wasStored()
		if stored || err != nil {
			return err
		}
		if attempt == maxAttempts {
			return sendErr
		}
	}
}
