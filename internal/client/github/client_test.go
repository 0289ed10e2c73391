package github_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

var noon = time.Date(2026, time.January, 15, 12, 0, 0, 0, time.UTC)

// timedClient is a client that records its sleeps instead of taking them.
func timedClient(t *testing.T, options github.Options) (*github.Client, *[]time.Duration) {
	t.Helper()
	var slept []time.Duration
	options.Now = func() time.Time { return noon }
	options.Sleep = func(_ context.Context, delay time.Duration) error {
		slept = append(slept, delay)
		return nil
	}
	client, err := github.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return client, &slept
}

func withPull(t *testing.T) *githubtest.Server {
	server := githubtest.New(t)
	server.OpenPull(7, "base", "head")
	return server
}

func TestReadsAreRetriedWithinABound(t *testing.T) {
	const s = time.Second
	resetIn := func(d time.Duration) map[string]string {
		return map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": strconv.FormatInt(noon.Add(d).Unix(), 10)}
	}
	for name, c := range map[string]struct {
		fault githubtest.Fault
		slept []time.Duration
		err   string
	}{
		"5xx":                 {githubtest.Fault{Status: 502, Times: 2}, []time.Duration{s, 2 * s}, ""},
		"5xx for ever":        {githubtest.Fault{Status: 503, Times: 99}, []time.Duration{s, 2 * s, 4 * s}, "503: Service Unavailable"},
		"429":                 {githubtest.Fault{Status: 429, Header: map[string]string{"Retry-After": "7"}}, []time.Duration{7 * s}, ""},
		"403 until a date":    {githubtest.Fault{Status: 403, Header: map[string]string{"Retry-After": noon.Add(9 * s).Format(http.TimeFormat)}}, []time.Duration{9 * s}, ""},
		"primary limit":       {githubtest.Fault{Status: 403, Header: resetIn(20 * s)}, []time.Duration{21 * s}, ""},
		"primary, far off":    {githubtest.Fault{Status: 403, Header: resetIn(time.Hour)}, nil, "would pass the limit of 5m0s"},
		"bare secondary":      {githubtest.Fault{Status: 403, Message: "You have exceeded a secondary rate limit", Times: 2}, []time.Duration{60 * s, 120 * s}, ""},
		"last allowed answer": {githubtest.Fault{Header: resetIn(100 * 365 * 24 * time.Hour)}, nil, ""},
		"refusal":             {githubtest.Fault{Status: 403, Message: "no " + githubtest.Token}, nil, "403: no ***"},
	} {
		t.Run(name, func(t *testing.T) {
			server := withPull(t)
			server.Inject(c.fault)
			client, slept := timedClient(t, server.Options())
			_, err := client.Comments(t.Context(), 7, "")
			if (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) || !slices.Equal(*slept, c.slept) {
				t.Fatalf("got %v after %v, want %q after %v", err, *slept, c.err, c.slept)
			}
			if github.IsRefused(err) != (name == "refusal") {
				t.Errorf("IsRefused(%v) is wrong", err)
			}
			if _, err := client.Comments(t.Context(), 7, ""); err != nil && c.fault.Times < 99 {
				t.Errorf("the next request: %v", err)
			}
		})
	}
}

func TestGraphQLSaysOfFaultsWithStatus200(t *testing.T) {
	server := githubtest.New(t)
	server.Inject(githubtest.Fault{
		Status: http.StatusOK, Body: `{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}`,
		Header: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": strconv.FormatInt(noon.Unix()+2, 10)},
	})
	client, slept := timedClient(t, server.Options())
	if _, _, err := client.MergedPulls(t.Context(), []int{7}, nil); err != nil || !slices.Equal(*slept, []time.Duration{3 * time.Second}) {
		t.Errorf("a spent limit gave %v after %v", err, *slept)
	}
	server.Private, server.Readable, server.Writable = true, nil, []githubtest.Scope{githubtest.Contents}
	if _, _, err := client.MergedPulls(t.Context(), []int{7}, nil); !github.IsRefused(err) {
		t.Errorf("a missing permission gave %v", err)
	}
}

func TestAnAnswerThatIsNotGitHubsIsAnError(t *testing.T) {
	server := withPull(t)
	client, ctx := server.Client(), t.Context()
	calls := map[string]func() error{
		"list": func() error { _, err := client.Releases(ctx); return err },
		"get":  func() error { _, err := client.Pull(ctx, 7); return err },
		"create": func() error {
			_, err := client.CreateRelease(ctx, github.Release{Tag: "v1.0.0"}, "", false)
			return err
		},
		"edit":    func() error { return client.EditComment(ctx, 1, "text") },
		"GraphQL": func() error { _, _, err := client.MergedPulls(ctx, []int{7}, nil); return err },
		"raw":     func() error { _, err := client.File(ctx, "main", "schema.json"); return err },
	}
	for body, names := range map[string][]string{
		"<!DOCTYPE html><title>Sign in</title>": {"list", "get", "create", "edit", "GraphQL", "raw"},
		"":                                      {"list", "get", "create", "edit", "GraphQL", "raw"},
		"OK":                                    {"list", "get", "create", "edit", "GraphQL"},
		`{"status": "up"}`:                      {"get", "create", "GraphQL"},
	} {
		for _, name := range names {
			server.Inject(githubtest.Fault{Status: http.StatusOK, Body: body})
			if err := calls[name](); !strings.Contains(fmt.Sprint(err), "not from GitHub's API") {
				t.Errorf("%s took %q with the error %v", name, body, err)
			}
		}
	}
}

func TestAWriteIsLookedUpBeforeItIsSentAgain(t *testing.T) {
	for name, fault := range map[string]githubtest.Fault{
		"502 after it was stored":     {Status: 502, Stored: true},
		"502 before it was stored":    {Status: 502},
		"silence after it was stored": {Hang: true, Stored: true},
		"429":                         {Status: 429},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := withPull(t)
			fault.Method = http.MethodPost
			server.Inject(fault)
			options := server.Options()
			if fault.Hang {
				options.Timeout = time.Second
			}
			client, _ := timedClient(t, options)
			comment, err := client.CreateComment(t.Context(), 7, "hello", func() (github.Comment, bool, error) {
				found, err := client.Comments(t.Context(), 7, "hello")
				return append(found, github.Comment{})[0], len(found) > 0, err
			})
			if err != nil || len(server.Comments) != 1 || comment.ID != server.Comments[0].ID {
				t.Errorf("got %+v, %v, with %d comments stored", comment, err, len(server.Comments))
			}
		})
	}
}

func TestWritesAreASecondApartWhereThereAreRateLimits(t *testing.T) {
	server := withPull(t)
	id := server.AddComment(7, "someone", "a").ID
	server.Inject(githubtest.Fault{Header: map[string]string{"X-RateLimit-Remaining": "999"}})
	client, slept := timedClient(t, server.Options())
	for range 3 {
		if err := client.EditComment(t.Context(), id, "b"); err != nil {
			t.Fatal(err)
		}
	}
	if want := []time.Duration{time.Second, time.Second}; !slices.Equal(*slept, want) {
		t.Errorf("slept %v, want %v", *slept, want)
	}
}

func TestTheTokenStaysOnItsHost(t *testing.T) {
	var seen []string
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.Header.Get("Authorization"))
		fmt.Fprint(w, "[]")
	}))
	defer elsewhere.Close()
	server := withPull(t)
	server.Private = true
	server.Inject(githubtest.Fault{Status: http.StatusFound, Header: map[string]string{"Location": elsewhere.URL}})
	if _, err := server.Client().Comments(t.Context(), 7, ""); err != nil || !slices.Equal(seen, []string{""}) {
		t.Errorf("the other host saw %q, error %v", seen, err)
	}
}

func TestLogin(t *testing.T) {
	for _, login := range []string{github.ActionsLogin, "release-app[bot]", "maintainer"} {
		for _, named := range []bool{true, false} {
			server := githubtest.New(t)
			server.Login = login
			options := server.Options()
			if !named {
				options.GraphQLURL = ""
			}
			client, _ := timedClient(t, options)
			if got, err := client.Login(t.Context()); got != login || err != nil {
				t.Errorf("got %q, %v, want %q", got, err, login)
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []github.Options{
		{Repository: "widgets"}, {Repository: "acme/.."}, {Repository: "a/b/c"}, {Repository: "a/b?x"},
		{Repository: "a/b", APIURL: "127.0.0.1"}, {Repository: "a/b", APIURL: "http://user:secret@127.0.0.1"},
	} {
		if _, err := github.New(options); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}
