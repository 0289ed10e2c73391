//go:build e2e && linux

package github_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

// mustBePublishedWith fails the test unless there is one release, which is published and has exactly these files.
func mustBePublishedWith(t *testing.T, server *githubtest.Server, files ...string) {
	t.Helper()
	if len(server.Releases) != 1 {
		t.Fatalf("there are %d releases, want 1", len(server.Releases))
	}
	release := server.Releases[0]
	names := lists.Map(release.Assets, func(asset *githubtest.Asset) string { return asset.Name })
	slices.Sort(names)
	if release.Draft || !slices.Equal(names, files) {
		t.Errorf("the release is a draft: %v; its files are %v, want %v", release.Draft, names, files)
	}
}

// connectGH has the real gh in later jobs talk to the stand-in. gh wants HTTPS for an Enterprise Server, but it can
// send plain HTTP to a Unix socket, so a proxy on one passes its requests on.
func (r *runner) connectGH() {
	t := r.t
	harness.Tool(t, "gh")
	standIn, err := url.Parse(r.Env()["GITHUB_SERVER_URL"])
	must(t, err)

	// A test's own folder has too long a name for a socket.
	dir, err := os.MkdirTemp("", "gh-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	must(t, err)
	proxy := &httptest.Server{Listener: listener, Config: &http.Server{Handler: httputil.NewSingleHostReverseProxy(standIn)}}
	proxy.Start()
	t.Cleanup(proxy.Close)

	filetest.Write(t, filepath.Join(dir, "config.yml"), "version: 1\nhttp_unix_socket: "+socket+"\n")
	r.env["GH_CONFIG_DIR"] = dir
	r.env["GH_REPO"] = standIn.Hostname() + "/" + githubtest.Repository
	r.env["GH_ENTERPRISE_TOKEN"] = githubtest.Token
	r.env["GH_NO_UPDATE_NOTIFIER"], r.env["GH_TELEMETRY"] = "1", "false"
}

// goreleaserConfig writes a config with the settings by which this project's own uploads its files. In place of the
// programs, which take minutes to build, it packs the source.
func goreleaserConfig(t *testing.T, server *githubtest.Server) string {
	own := readYAML[map[string]yaml.Node](t, filepath.Join(harness.Root(), ".goreleaser.yaml"))
	kept := map[string]yaml.Node{}
	for _, key := range []string{"version", "project_name", "checksum", "changelog", "release"} {
		kept[key] = own[key]
	}
	config, err := yaml.Marshal(kept)
	must(t, err)

	config = append(config, "builds: [{skip: true}]\nsource: {enabled: true, name_template: source}\n"...)
	config = fmt.Appendf(config, "github_urls: {api: %[1]q, upload: %[1]q}\n", server.URL+"/")
	return filetest.Write(t, filepath.Join(t.TempDir(), "goreleaser.yaml"), string(config))
}

// This takes the steps of .github/workflows/release.yml by hand, since the actions that it uses need the network.
func TestOurOwnReleaseCanBeRunAgainAfterAFailedUpload(t *testing.T) {
	if !harness.Offline(t) {
		return
	}
	stage := actionstest.New(t, actionstest.Files{".gitignore": "dist\n", actionstest.SchemaPath: actionstest.Schema("name")})
	stage.Handle("GET /rate_limit", http.NotFound) // GoReleaser asks, and an Enterprise Server has no limits by default.
	stage.Origin.Git("remote", "add", "origin", stage.CloneURL())
	stage.Origin.Commit("fix: keep the order (#8)")
	stage.Origin.Git("tag", "v1.2.1")

	relbot, config := harness.Build(t, "relbot"), goreleaserConfig(t, stage.Server)
	release := func(flag string) commandtest.Outcome {
		return run(t, stage.Origin.Dir, stage.Env(), relbot, "release", "--tag", "v1.2.1", flag)
	}
	upload := func() commandtest.Outcome {
		return run(t, stage.Origin.Dir, stage.Env(), harness.Tool(t, "goreleaser"), "release", "--clean", "--config", config)
	}

	release("--draft").Expect(t, 0, "The draft of v1.2.1 was created")
	// The first file arrives and the second is refused. GoReleaser then looks for a file to replace, and is refused too.
	stage.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/assets", Before: func() {
		stage.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/assets", Status: http.StatusUnprocessableEntity})
		stage.Inject(githubtest.Fault{Method: http.MethodGet, PathSuffix: "/assets", Status: http.StatusUnauthorized})
	}})
	upload().Expect(t, 1)
	if len(stage.Releases) != 1 || len(stage.Releases[0].Assets) != 1 {
		t.Fatalf("the failed upload has left %+v, want a draft with one file", stage.Releases)
	}

	release("--draft").Expect(t, 0, "The draft of v1.2.1 is up to date")
	upload().Expect(t, 0)
	release("--draft=false").Expect(t, 0, "The release v1.2.1 was updated")
	mustBePublishedWith(t, stage.Server, "checksums.txt", "source.tar.gz")
	if notes := stage.Releases[0].Body; !strings.Contains(notes, "eep the order") {
		t.Errorf("the notes are %q", notes)
	}
}
