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
	"regexp"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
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

// OptionsFromEnv reads the variables that Actions sets, and GITHUB_TOKEN or GH_TOKEN.
func OptionsFromEnv(getenv func(string) string) Options {
	return Options{
		APIURL:     getenv("GITHUB_API_URL"),
		GraphQLURL: getenv("GITHUB_GRAPHQL_URL"),
		Repository: getenv("GITHUB_REPOSITORY"),
		Token:      strings.TrimSpace(cmp.Or(getenv("GITHUB_TOKEN"), getenv("GH_TOKEN"))),
	}
}

// WithoutToken drops the variables that hold the token. Some runners also export an action's inputs.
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
	// hasGraphQL says that the endpoint was named, not guessed.
	hasGraphQL bool
}

var repositoryName = regexp.MustCompile(`^([\w-][\w.-]*)/([\w.-]*[\w-][\w.-]*)$`)

// New makes a client. It sends nothing.
func New(options Options) (*Client, error) {
	names := repositoryName.FindStringSubmatch(options.Repository)
	if names == nil {
		return nil, fmt.Errorf("write the repository as OWNER/NAME, not %q", options.Repository)
	}
	// WithEnterpriseURLs would append api/v3, which Gitea and proxies do not have.
	base, err := url.Parse(strings.TrimSuffix(cmp.Or(options.APIURL, defaultAPIURL), "/") + "/")
	if err != nil || base.Host == "" || base.User != nil || base.Scheme != "https" && base.Scheme != "http" {
		return nil, errors.New("the API URL must look like https://HOST/PATH, with no user or password")
	}
	transport := newTransport(base, options)
	api := gh.NewClient(&http.Client{Transport: transport})
	api.BaseURL, api.UploadURL, api.UserAgent = base, base, "relbot/"+buildinfo.String()
	return &Client{
		API: api, Owner: names[1], Name: names[2], transport: transport,
		graphQLURL: cmp.Or(options.GraphQLURL, strings.TrimSuffix(base.String(), "v3/")+"graphql"),
		hasGraphQL: options.GraphQLURL != "",
	}, nil
}

// Repository is OWNER/NAME.
func (c *Client) Repository() string { return c.Owner + "/" + c.Name }

// Site is the root of the server's web pages and git repositories: the only place but the API that may see the token.
func (c *Client) Site() string {
	base, host := c.transport.base, c.transport.base.Host
	if base.Path == "/" {
		host = strings.TrimPrefix(host, "api.")
	}
	return base.Scheme + "://" + host + "/"
}

// GitHeader is the HTTP header that signs git in at Site.
func (c *Client) GitHeader() string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+c.transport.token))
}

// HasToken reports whether requests are signed in.
func (c *Client) HasToken() bool { return c.transport.token != "" }

// AllPages gathers every page of a list.
func AllPages[T any](list func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	for page := 1; ; {
		items, response, err := list(gh.ListOptions{Page: page, PerPage: pageSize})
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

// writeOnce sends a write that must not happen twice. After a fault that leaves its fate
// unknown, it asks landed before sending it again.
func (c *Client) writeOnce(ctx context.Context, send func(context.Context) error, landed func() (bool, error)) error {
	for attempt := 1; ; attempt++ {
		err := send(withRepeat(ctx, false))
		if err == nil || ctx.Err() != nil || !isTransient(err) {
			return err
		}
		if err := c.transport.wait(ctx, backoff(attempt), err); err != nil {
			return err
		}
		if done, lookupErr := landed(); done || lookupErr != nil {
			return lookupErr
		}
		if attempt == maxAttempts {
			return err
		}
	}
}
