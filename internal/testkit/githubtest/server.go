// Package githubtest is a stateful stand-in for GitHub's API on loopback. It enforces the
// documented limits, paging and permissions, and fails the test on a request that it does not know.
package githubtest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// The one repository that is served, and the one token that is accepted.
const (
	Repository = "acme/widgets"
	Token      = "stand-in-token"
	// RepoPath begins the path of the repository's routes.
	RepoPath = "/repos/" + Repository
	// apiRoot is that of an Enterprise Server, so a client that drops the given path fails.
	apiRoot = "/api/v3"
)

// Scope is a workflow permission.
type Scope string

// These are the permissions that the stand-in knows.
const (
	Contents     Scope = "contents"
	PullRequests Scope = "pull-requests"
	Checks       Scope = "checks"
)

// Server is the stand-in. Its fields may be read and set between requests.
type Server struct {
	// URL is the REST root.
	URL string
	// Login owns the token. A name that ends in [bot] makes it an installation's token.
	Login string
	// Readable and Writable are the token's scopes. One that it may write, it may read.
	Readable, Writable []Scope
	// Private refuses requests without the token, and reads outside its scopes.
	Private bool
	// PrivateMode hides even the public repositories from requests without the token, as an Enterprise Server can.
	PrivateMode bool
	// GitDir is a git repository whose objects and refs are served, through the API and to git.
	GitDir string
	// MaxTreeEntries is where a recursive tree is truncated.
	MaxTreeEntries int
	// GraphQL answers the queries other than that for the viewer, with the JSON of the whole response.
	// Without it, no commit has a pull request.
	GraphQL func(query string, variables map[string]string) string

	Pulls     map[int]*Pull
	Comments  []*Comment
	CheckRuns []*CheckRun
	Releases  []*Release
	// Latest is the tag of the release marked Latest.
	Latest string
	// Requests logs each request as "METHOD PATH", without the API root and the query.
	Requests []string

	t  testing.TB
	mu sync.Mutex
	// api serves REST and GraphQL, and web serves git and downloads.
	api, web *http.ServeMux
	faults   []*Fault
	lastID   int64
	// public names the repositories that ServePublic has added.
	public []string
}

// New starts a GitHub stand-in, which stops when the test ends. Its token is a workflow's, with every write permission.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{
		Login:          github.ActionsLogin,
		Readable:       []Scope{Contents, PullRequests, Checks},
		Writable:       []Scope{Contents, PullRequests, Checks},
		MaxTreeEntries: 100_000,
		Pulls:          map[int]*Pull{},
		t:              t,
		api:            http.NewServeMux(),
		web:            http.NewServeMux(),
	}

	s.api.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the GitHub stand-in does not know %s %s", r.Method, r.URL)
		Fail(w, http.StatusNotImplemented, "unknown request")
	})
	s.web.HandleFunc("/"+Repository+".git/", s.serveGit)
	s.Handle("GET /user", s.getUser)
	s.api.HandleFunc("POST /api/graphql", s.serveGraphQL)
	s.routePulls()
	s.routeComments()
	s.routeChecks()
	s.routeGit()
	s.routeReleases()
	s.routeAssets()

	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + apiRoot
	return s
}

// Env returns the environment variables that point a program at the stand-in, as a GitHub runner would set them.
func (s *Server) Env() map[string]string {
	root := s.webURL()
	return map[string]string{
		"GITHUB_API_URL":     s.URL,
		"GITHUB_GRAPHQL_URL": root + "/api/graphql",
		"GITHUB_SERVER_URL":  root,
		"GITHUB_REPOSITORY":  Repository,
		"GITHUB_TOKEN":       Token,
	}
}

// Options returns the options for a GitHub client that talks to the stand-in, and never sleeps between retries.
func (s *Server) Options() github.Options {
	env := s.Env()
	options := github.OptionsFromEnv(func(name string) string { return env[name] })
	options.Sleep = func(context.Context, time.Duration) error { return nil }
	return options
}

// Client returns a GitHub client that talks to the stand-in, and never sleeps between retries.
func (s *Server) Client() *github.Client {
	client, err := github.New(s.Options())
	if err != nil {
		s.t.Fatal(err)
	}
	return client
}

// Handle adds a route to the stand-in's REST API. The pattern is a ServeMux pattern below the API root,
// such as "GET " + RepoPath + "/commits/{sha}/pulls".
func (s *Server) Handle(pattern string, handler http.HandlerFunc) {
	method, path, _ := strings.Cut(pattern, " ")
	s.api.HandleFunc(method+" "+apiRoot+path, handler)
}

// route adds an endpoint below /repos/OWNER/NAME to the fake GitHub. The handler runs only if the token has the
// workflow permission in scope, such as "contents": to read for a GET, and to write for any other method. Otherwise the
// request is refused as on GitHub.
func (s *Server) route(method, path string, scope Scope, handler http.HandlerFunc) {
	s.Handle(method+" "+RepoPath+path, func(w http.ResponseWriter, r *http.Request) {
		isAllowedRead := method == http.MethodGet && s.mayRead(scope)
		switch {
		case isAllowedRead || s.mayWrite(r, scope):
			handler(w, r)
		case r.Header.Get("Authorization") == "":
			Fail(w, http.StatusUnauthorized, "Requires authentication")
		default:
			Fail(w, http.StatusForbidden, notAccessible)
		}
	})
}

// notAccessible is GitHub's message for a token that lacks a permission.
const notAccessible = "Resource not accessible by integration"

// mayRead reports whether the fake GitHub's token has a workflow permission, such as "contents", for reading. Anyone
// may read a public repository, and permission to write includes reading.
func (s *Server) mayRead(scope Scope) bool {
	return !s.Private || slices.Contains(s.Readable, scope) || slices.Contains(s.Writable, scope)
}

// mayWrite reports whether a request to the fake GitHub carries the token, and the token has a workflow permission,
// such as "contents", for writing.
func (s *Server) mayWrite(r *http.Request, scope Scope) bool {
	return r.Header.Get("Authorization") != "" && slices.Contains(s.Writable, scope)
}

// isInstallationToken reports whether the token is a GitHub App's, as a workflow's is, rather than a person's.
func (s *Server) isInstallationToken() bool { return strings.HasSuffix(s.Login, "[bot]") }

// Writes returns the requests to the fake GitHub that could have changed something: all but GETs, GraphQL queries and
// git fetches. Tests use it to check what a run changed, or that it changed nothing.
func (s *Server) Writes() []string {
	return lists.Reject(s.Requests, func(request string) bool {
		return strings.HasPrefix(request, "GET ") ||
			strings.HasSuffix(request, "/graphql") ||
			strings.HasSuffix(request, "/git-upload-pack")
	})
}

// serve takes every request to the stand-in, one at a time. It logs the request, checks the token of an API call,
// applies any fault that the test has queued, and otherwise passes the request to its route.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := r.Method + " " + strings.TrimPrefix(r.URL.Path, apiRoot)
	s.Requests = append(s.Requests, request)

	routes := s.web
	if strings.HasPrefix(r.URL.Path, "/api/") {
		if !s.authenticate(w, r) {
			return
		}
		routes = s.api
	}

	answered := s.answerWithFault(w, r, request)
	if !answered {
		routes.ServeHTTP(w, r)
	}
}

// authenticate reports whether an API request may go on. If not, it answers as GitHub does:
// with 401 for a wrong token or for none in private mode, and with 404 for a private repository and no token.
func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) bool {
	authorization := r.Header.Get("Authorization")
	if authorization != "" && authorization != "Bearer "+Token && authorization != "token "+Token {
		Fail(w, http.StatusUnauthorized, "Bad credentials")
		return false
	}
	if authorization == "" && s.PrivateMode {
		Fail(w, http.StatusUnauthorized, "Must authenticate to access this API.")
		return false
	}
	isPublic := func(repository string) bool {
		return strings.HasPrefix(r.URL.Path+"/", apiRoot+"/repos/"+repository+"/")
	}
	if authorization == "" && s.Private && !slices.ContainsFunc(s.public, isPublic) {
		Fail(w, http.StatusNotFound, "Not Found")
		return false
	}
	return true
}

// getUser answers with the account that owns the token. As on GitHub, an App's token may not ask.
func (s *Server) getUser(w http.ResponseWriter, _ *http.Request) {
	if s.isInstallationToken() {
		Fail(w, http.StatusForbidden, notAccessible)
		return
	}
	Reply(w, http.StatusOK, User{Login: s.Login})
}

// serveGraphQL answers a GraphQL query. It knows the queries for the token's owner and for a release, and leaves the
// others to the test's GraphQL function. Without one, a query about the repository finds nothing, and any other fails
// the test.
func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables map[string]string
	}
	if !decode(w, r, &request) {
		return
	}

	switch {
	case r.Header.Get("Authorization") == "":
		Fail(w, http.StatusUnauthorized, "Requires authentication")
	case strings.Contains(request.Query, "viewer { login }"):
		fmt.Fprintf(w, `{"data": {"viewer": {"login": %q}}}`, s.Login)
	case strings.Contains(request.Query, "release(tagName:"):
		s.findReleaseForGraphQL(w, request.Variables["tagName"])
	case !s.mayRead(PullRequests):
		fmt.Fprintf(w, `{"data": {"repository": {}}, "errors": [{"type": "FORBIDDEN", "message": %q}]}`, notAccessible)
	case s.GraphQL != nil:
		fmt.Fprint(w, s.GraphQL(request.Query, request.Variables))
	case strings.Contains(request.Query, "repository(owner:"):
		fmt.Fprint(w, `{"data": {"repository": {}}}`)
	default:
		s.t.Errorf("the GitHub stand-in does not know the query %s", request.Query)
		Fail(w, http.StatusNotImplemented, "unknown query")
	}
}

// nextID returns a new ID for a comment, a check run, a release or an asset.
func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

// User is an account.
type User struct {
	Login string `json:"login"`
}
