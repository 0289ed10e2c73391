//go:build e2e && linux

package github_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// offerRelease has a server host a repository whose main is at a release. The relbot in its archive is only the mark,
// which tells where a download came from.
func offerRelease(t *testing.T, server *githubtest.Server, repository, mark string) map[string][]byte {
	source := gittest.New(t)
	source.Commit("Release")
	source.Git("tag", actionRelease)
	assets := releaseAssets(tarball(t, map[string][]byte{"relbot": []byte(mark)}))
	server.ServePublic(repository, source.Dir, assets)
	return assets
}

// releaseAssets returns the files of the action's release, with the given archive.
func releaseAssets(archive []byte) map[string][]byte {
	return map[string][]byte{
		actionRelease + "/" + archiveName: archive,
		actionRelease + "/checksums.txt":  fmt.Appendf(nil, "%x  other.zip\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256(archive), archiveName),
	}
}

// downloadStep runs the action's first step in a job on jobServer, with public in place of github.com.
// It returns the content of the relbot that was downloaded, or "" if the programs are to be built.
func downloadStep(t *testing.T, jobServer, public *githubtest.Server, repository string) string {
	t.Helper()
	const realPublicServer = "public_server=https://github.com\n"
	before, after, found := strings.Cut(filetest.Read(t, harness.Root(), "scripts", "action", "download"), realPublicServer)
	if !found {
		t.Fatalf("the script lacks the line %q", realPublicServer)
	}
	action := filetest.Folder(t, map[string]string{
		"scripts/action/download": before + "public_server=" + public.Env()["GITHUB_SERVER_URL"] + "\n" + after,
		"scripts/action/common":   filetest.Read(t, harness.Root(), "scripts", "action", "common"),
		"go.mod":                  "", "go.sum": "", "cmd/main.go": "", "internal/a.go": "",
	})

	temp := t.TempDir()
	env := jobServer.Env()
	env["ACTION_REPOSITORY"], env["ACTION_REF"], env["GITHUB_ACTION_PATH"] = repository, "main", action
	env["RUNNER_OS"], env["RUNNER_ARCH"], env["RUNNER_TEMP"] = "Linux", runtime.GOARCH, temp
	env["GITHUB_OUTPUT"] = filepath.Join(temp, "output")
	run(t, temp, env, "bash", filepath.Join(action, "scripts", "action", "download")).Expect(t, 0)

	outputs := filetest.Read(t, env["GITHUB_OUTPUT"])
	if strings.Contains(outputs, "\nsource=") {
		return ""
	}
	relbot, err := os.ReadFile(filepath.Join(strings.TrimSpace(strings.TrimPrefix(outputs, "bin=")), "relbot"))
	must(t, err)
	return string(relbot)
}

func TestTheArchiveComesFromWhereTheActionDid(t *testing.T) {
	const fromServer, fromPublic, built = "the job's server", "github.com", ""
	const copyName = "acme/schemarelease"
	cases := map[string]struct {
		repository  string
		privateMode bool
		// status is what the job's server answers for the repository, which it hosts if that is 200.
		status          int
		withoutReleases bool
		want            string
	}{
		"GitHub Connect":                     {repository: actionRepository, status: http.StatusNotFound, want: fromPublic},
		"GitHub Connect in private mode":     {repository: actionRepository, privateMode: true, status: http.StatusNotFound, want: fromPublic},
		"a copy":                             {repository: actionRepository, status: http.StatusOK, want: fromServer},
		"a copy in private mode":             {repository: copyName, privateMode: true, status: http.StatusOK, want: fromServer},
		"a copy without releases":            {repository: actionRepository, privateMode: true, status: http.StatusOK, withoutReleases: true, want: built},
		"a copy that the token may not read": {repository: copyName, status: http.StatusNotFound, want: built},
		"a server that will not say":         {repository: actionRepository, status: http.StatusForbidden, want: built},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			server, public := githubtest.New(t), githubtest.New(t)
			server.PrivateMode = c.privateMode
			offerRelease(t, public, c.repository, fromPublic)
			if c.status == http.StatusOK {
				assets := offerRelease(t, server, c.repository, fromServer)
				if c.withoutReleases {
					clear(assets)
				}
			} else {
				server.Handle("GET /repos/"+c.repository, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(c.status) })
			}

			if got := downloadStep(t, server, public, c.repository); got != c.want {
				t.Errorf("the programs are from %q, want %q", got, c.want)
			}
			if c.want != fromPublic && len(public.Requests) > 0 {
				t.Errorf("github.com was asked for %v", public.Requests)
			}
		})
	}
}

func TestOnGitHubItselfTheDownloadSpendsNoRequestOfTheAPI(t *testing.T) {
	public := githubtest.New(t)
	offerRelease(t, public, "fork/schemarelease", "the fork")
	if got := downloadStep(t, public, public, "fork/schemarelease"); got != "the fork" {
		t.Errorf("the programs are from %q", got)
	}
	if requests := strings.Join(public.Requests, "\n"); strings.Contains(requests, "/repos/") {
		t.Errorf("the requests were:\n%s", requests)
	}
}
