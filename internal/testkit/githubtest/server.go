// Package githubtest is a stateful stand-in for GitHub's API on loopback. It enforces the
// documented limits, paging and permissions, and fails the test on a request that it does not know.
package githubtest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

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

// The scopes.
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
	// mux has the API, and web all else.
	mux, web *http.ServeMux
	faults   []*Fault
	lastID   int64
}

// New starts a stand-in whose token is a workflow's, with every write permission.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{
		Login: github.ActionsLogin, Readable: []Scope{Contents, PullRequests, Checks}, Writable: []Scope{Contents, PullRequests, Checks},
		MaxTreeEntries: 100_000, Pulls: map[int]*Pull{}, t: t, mux: http.NewServeMux(), web: http.NewServeMux(),
	}
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the GitHub stand-in does not know %s %s", r.Method, r.URL)
		Fail(w, http.StatusNotImplemented, "unknown request")
	})
	s.web.HandleFunc("/"+Repository+".git/", s.transfer)
	s.Handle("GET /user", s.getUser)
	s.mux.HandleFunc("POST /api/graphql", s.query)
	s.routePulls()
	s.routeComments()
	s.routeChecks()
	s.routeGit()
	s.routeReleases()
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + apiRoot
	return s
}

// Env is the variables that point a program at the stand-in.
func (s *Server) Env() map[string]string {
	root := s.site()
	return map[string]string{
		"GITHUB_API_URL": s.URL, "GITHUB_GRAPHQL_URL": root + "/api/graphql", "GITHUB_SERVER_URL": root,
		"GITHUB_REPOSITORY": Repository, "GITHUB_TOKEN": Token,
	}
}

// Options are those of a client of the stand-in that never sleeps.
func (s *Server) Options() github.Options {
	env := s.Env()
	options := github.OptionsFromEnv(func(name string) string { return env[name] })
	options.Sleep = func(context.Context, time.Duration) error { return nil }
	return options
}

// Client is a client made from Options.
func (s *Server) Client() *github.Client {
	client, err := github.New(s.Options())
	if err != nil {
		s.t.Fatal(err)
	}
	return client
}

// Handle adds a route, as a ServeMux pattern below the API root: "GET " + RepoPath + "/commits/{sha}/pulls".
func (s *Server) Handle(pattern string, handler http.HandlerFunc) {
	method, path, _ := strings.Cut(pattern, " ")
	s.mux.HandleFunc(method+" "+apiRoot+path, handler)
}

// route adds a route of the repository, which needs the scope.
func (s *Server) route(method, path string, scope Scope, handler http.HandlerFunc) {
	s.Handle(method+" "+RepoPath+path, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case method == http.MethodGet && s.mayRead(scope), s.mayWrite(r, scope):
			handler(w, r)
		case r.Header.Get("Authorization") == "":
			Fail(w, http.StatusUnauthorized, "Requires authentication")
		default:
			Fail(w, http.StatusForbidden, notAccessible)
		}
	})
}

const notAccessible = "Resource not accessible by integration"

func (s *Server) mayRead(scope Scope) bool {
	return !s.Private || slices.Contains(s.Readable, scope) || slices.Contains(s.Writable, scope)
}

func (s *Server) mayWrite(r *http.Request, scope Scope) bool {
	return r.Header.Get("Authorization") != "" && slices.Contains(s.Writable, scope)
}

// Writes lists the logged requests that could have changed something.
func (s *Server) Writes() []string {
	return slices.DeleteFunc(slices.Clone(s.Requests), func(request string) bool {
		return strings.HasPrefix(request, "GET ") || strings.HasSuffix(request, "/graphql") || strings.HasSuffix(request, "/git-upload-pack")
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := r.Method + " " + strings.TrimPrefix(r.URL.Path, apiRoot)
	s.Requests = append(s.Requests, request)
	switch authorization := r.Header.Get("Authorization"); {
	case !strings.HasPrefix(r.URL.Path, "/api/"):
		if !s.injectFault(w, r, request) {
			s.web.ServeHTTP(w, r)
		}
	case authorization != "" && authorization != "Bearer "+Token:
		Fail(w, http.StatusUnauthorized, "Bad credentials")
	case authorization == "" && s.Private:
		Fail(w, http.StatusNotFound, "Not Found")
	case !s.injectFault(w, r, request):
		s.mux.ServeHTTP(w, r)
	}
}

func (s *Server) getUser(w http.ResponseWriter, _ *http.Request) {
	if strings.HasSuffix(s.Login, "[bot]") {
		Fail(w, http.StatusForbidden, notAccessible)
		return
	}
	Reply(w, http.StatusOK, User{s.Login})
}

func (s *Server) query(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables map[string]string
	}
	switch {
	case !decode(w, r, &request):
	case r.Header.Get("Authorization") == "":
		Fail(w, http.StatusUnauthorized, "Requires authentication")
	case strings.Contains(request.Query, "viewer { login }"):
		fmt.Fprintf(w, `{"data": {"viewer": {"login": %q}}}`, s.Login)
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

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

// User is an account.
type User struct {
	Login string `json:"login"`
}

// Reply answers with a value as JSON.
func Reply[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // It fails only once the client has gone.
}

// Fail answers with an error in GitHub's form.
func Fail(w http.ResponseWriter, status int, message string) {
	Reply(w, status, map[string]string{"message": message})
}

// ReplyPage answers with the page of items that was asked for, and a link to the next.
func ReplyPage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	if size <= 0 {
		size = 30
	}
	size = min(size, 100)
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	Reply(w, http.StatusOK, append([]T{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

func decode[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	data, err := io.ReadAll(r.Body)
	if err != nil || json.Unmarshal(data, into) != nil {
		Fail(w, http.StatusBadRequest, "Problems parsing JSON")
		return false
	}
	return true
}

// byID finds the item that the path's {id} names, or answers 404.
func byID[T any](w http.ResponseWriter, r *http.Request, items []*T, id func(*T) int64) (int, bool) {
	at := slices.IndexFunc(items, func(item *T) bool { return strconv.FormatInt(id(item), 10) == r.PathValue("id") })
	if at < 0 {
		Fail(w, http.StatusNotFound, "Not Found")
	}
	return at, at >= 0
}
