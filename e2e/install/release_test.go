//go:build e2e && linux

package install_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const (
	repository = "schemarelease/schemarelease"
	// tag is the version in the examples of docs/install.md, and in the scripts.
	tag = "v0.1.0"
)

// run runs a program that has to succeed, and returns what it prints.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// tagWorkingTree returns a new repository whose one commit has the tag and holds the project's files, edits included.
func tagWorkingTree(t *testing.T) *gittest.Repo {
	source := gittest.New(t)
	source.Git("--work-tree", harness.Root(), "add", "--all")
	source.Git("commit", "--quiet", "--message", "Release")
	source.Git("reset", "--quiet", "--hard")
	source.Git("tag", tag)
	source.Git("remote", "add", "origin", "https://github.com/"+repository)
	return source
}

// buildRelease has GoReleaser make the release's files for this machine alone, and returns their folder.
func buildRelease(t *testing.T, source *gittest.Repo) string {
	var config struct {
		Builds []map[string]any
		Rest   map[string]any `yaml:",inline"`
	}
	if err := yaml.Unmarshal([]byte(filetest.Read(t, source.Dir, ".goreleaser.yaml")), &config); err != nil {
		t.Fatal(err)
	}

	for _, build := range config.Builds {
		build["goos"] = []string{runtime.GOOS}
		build["goarch"] = []string{runtime.GOARCH}
		// With the release's flags, Helm and Pulumi would be compiled a second time, which takes minutes.
		if build["id"] == "refkube" {
			delete(build, "env")
			delete(build, "flags")
		}
	}
	narrowed, err := yaml.Marshal(config)
	if err != nil {
		t.Fatal(err)
	}

	path := filetest.Write(t, filepath.Join(t.TempDir(), "goreleaser.yaml"), string(narrowed))
	run(t, source.Dir, harness.Tool(t, "goreleaser"), "release", "--skip", "publish", "--config", path)
	return filepath.Join(source.Dir, "dist")
}

// serveRelease offers the release's files as GitHub's API does, and returns the API's address.
func serveRelease(t *testing.T, dist string) string {
	entries, err := os.ReadDir(dist)
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	var assets []map[string]string
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		address := server.URL + "/download/" + entry.Name()
		assets = append(assets, map[string]string{"name": entry.Name(), "url": address, "browser_download_url": address})
	}
	release := map[string]any{
		"tag_name": tag, "draft": false, "prerelease": false, "created_at": "2026-01-15T12:00:00Z", "assets": assets,
	}

	mux.Handle("GET /download/", http.StripPrefix("/download/", http.FileServer(http.Dir(dist))))
	mux.HandleFunc("GET /repos/"+repository+"/releases", func(w http.ResponseWriter, _ *http.Request) {
		githubtest.Reply(w, http.StatusOK, []any{release})
	})
	mux.HandleFunc("GET /repos/"+repository+"/releases/tags/"+tag, func(w http.ResponseWriter, _ *http.Request) {
		githubtest.Reply(w, http.StatusOK, release)
	})
	return server.URL
}
