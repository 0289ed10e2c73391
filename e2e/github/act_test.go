//go:build e2e && linux

package github_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const (
	actionRepository = "schemarelease/schemarelease"
	actionRelease    = "v0.9.0"
)

// publishedAction is the action's own repository, whose main is at a release that has an archive.
type publishedAction struct {
	*gittest.Repo
	// programs holds the archive's, and cacheAction a stand-in for actions/cache that keeps its entries in $CACHE_STORE.
	programs, cacheAction string
	assets                map[string][]byte
}

var archiveName = fmt.Sprintf("schemarelease_%s_linux_%s.tar.gz", actionRelease[1:], runtime.GOARCH)

func publishAction(t *testing.T) *publishedAction {
	a := &publishedAction{Repo: gittest.New(t), programs: filepath.Join(harness.Root(), "bin"), cacheAction: filepath.Join(harness.Root(), "e2e", "github", "testdata", "cache")}
	run(t, harness.Root(), nil, "cp", "-R", "action.yml", "go.mod", "go.sum", "scripts", "cmd", "internal", a.Dir).Expect(t, 0)
	a.Commit("Release")
	a.Git("tag", "--annotate", "--message", "Release", actionRelease)
	files := map[string][]byte{}
	for _, name := range []string{"relbot", "schemadiff"} {
		program, err := os.ReadFile(harness.Build(t, name))
		must(t, err)
		files[name] = program
	}
	a.assets = releaseAssets(tarball(t, files))
	return a
}

func tarball(t *testing.T, programs map[string][]byte) []byte {
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	must(t, err)
	archive := tar.NewWriter(zipper)
	for name, content := range programs {
		must(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}))
		_, err = archive.Write(content)
		must(t, err)
	}
	must(t, archive.Close())
	must(t, zipper.Close())
	return packed.Bytes()
}

// runner has act run workflows of a private repository on the stand-in.
type runner struct {
	*actionstest.Stage
	t      *testing.T
	action *publishedAction
	// env is added to each job's. Its PATH starts with a go that fails.
	env map[string]string
}

func newRunner(t *testing.T, action *publishedAction, files actionstest.Files) *runner {
	r := &runner{Stage: actionstest.New(t, files), t: t, action: action}
	r.ServePublic(actionRepository, action.Dir, action.assets)
	noGo := t.TempDir()
	must(t, os.WriteFile(filepath.Join(noGo, "go"), []byte("#!/bin/sh\nexit 127\n"), 0o755))
	r.env = map[string]string{"PATH": noGo + string(filepath.ListSeparator) + os.Getenv("PATH"), "CACHE_STORE": t.TempDir()}
	return r
}

type workflow struct {
	Permissions map[githubtest.Scope]string
	Jobs        map[string]struct {
		Steps []struct {
			Uses string
			With map[string]string
		}
	}
}

func readYAML[T any](t *testing.T, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, yaml.Unmarshal(data, &value))
	return value
}

func example(name string) string { return filepath.Join(harness.Root(), "examples", "workflows", name) }

// event is what starts a run.
type event struct {
	name, ref, commit string
	pull              *githubtest.Pull
}

func (r *runner) pullRequest() event {
	return event{"pull_request", fmt.Sprintf("refs/pull/%d/merge", r.Pull.Number), r.Merge, r.Pull}
}

func (r *runner) pushOf(ref string) event {
	return event{"push", ref, r.Origin.Git("rev-parse", ref+"^{commit}"), nil}
}

// start runs a workflow with the permissions that it declares. act copies a clone in place of actions/checkout, so that clone is made as the step asks.
func (r *runner) start(path string, e event) commandtest.Outcome {
	t := r.t
	t.Helper()
	declared, clone := readYAML[workflow](t, path), gittest.New(t)
	r.Readable, r.Writable = nil, nil
	for scope, access := range declared.Permissions {
		r.Readable = append(r.Readable, scope)
		if access == "write" {
			r.Writable = append(r.Writable, scope)
		}
	}
	fetch := []string{"-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "--no-tags", r.Origin.Dir, e.commit}
	for _, job := range declared.Jobs {
		if job.Steps[0].With["fetch-depth"] == "0" {
			fetch = []string{"-c", "protocol.version=2", "fetch", "--quiet", "--tags", r.Origin.Dir, e.commit, "+refs/heads/*:refs/remotes/origin/*"}
		}
	}
	clone.Git(fetch...)
	clone.Git("remote", "add", "origin", r.CloneURL())
	clone.Git("checkout", "--quiet", "--detach", e.commit)
	if filepath.Dir(e.ref) == "refs/heads" {
		clone.Git("checkout", "--quiet", "-B", filepath.Base(e.ref))
	}
	payload, err := json.Marshal(struct {
		actionstest.Event
		Ref    string `json:"ref"`
		Number int    `json:"number"`
	}{actionstest.Event{Action: "synchronize", PullRequest: e.pull}, e.ref, actionstest.Number})
	must(t, err)
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "event.json"), payload, 0o600))

	args := []string{
		e.name, "--workflows", path, "--eventpath", filepath.Join(home, "event.json"), "--platform", "ubuntu-latest=-self-hosted",
		"--no-cache-server", "--action-offline-mode", "--action-cache-path", home, "--container-daemon-socket", "-", "--secret", "GITHUB_TOKEN=" + githubtest.Token,
		"--local-repository", "actions/cache@v5=" + r.action.cacheAction, "--env", "GITHUB_REF=" + e.ref, "--env", "SHA_REF=" + e.commit,
	}
	for _, ref := range []string{"main", "next", actionRelease, r.action.Git("rev-parse", "HEAD")} {
		args = append(args, "--local-repository", actionRepository+"@"+ref+"="+r.action.Dir)
	}
	for name, value := range r.Env() {
		if name != "GITHUB_TOKEN" {
			args = append(args, "--env", name+"="+value)
		}
	}
	for name, value := range r.env {
		args = append(args, "--env", name+"="+value)
	}
	return run(t, clone.Dir, map[string]string{"ACT_DISABLE_VERSION_CHECK": "1", "XDG_CONFIG_HOME": home, "PATH": r.env["PATH"]}, harness.Tool(t, "act"), args...)
}

// steps writes a workflow with one job, which has those steps after its checkout.
func (r *runner) steps(steps string) string {
	const opening = "on: [push, pull_request]\npermissions: {contents: write, pull-requests: write}\njobs:\n test:\n  runs-on: ubuntu-latest\n  steps:\n" +
		"  - {uses: actions/checkout@v5, with: {fetch-depth: 0}}\n"
	path := filepath.Join(r.t.TempDir(), "test.yml")
	must(r.t, os.WriteFile(path, []byte(opening+steps), 0o600))
	return path
}
