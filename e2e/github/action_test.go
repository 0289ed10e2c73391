//go:build e2e && linux

package github_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []struct{ Run string } }
}

func readAction(t *testing.T) actionFile {
	return readYAML[actionFile](t, filepath.Join(harness.Root(), "action.yml"))
}

func TestNoExpressionIsPartOfAScript(t *testing.T) {
	for _, step := range readAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("%s has an expression", step.Run)
		}
	}
}

func TestTheExamplesUseInputsThatExist(t *testing.T) {
	inputs := readAction(t).Inputs
	paths, err := filepath.Glob(example("*.yml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, path := range paths {
		for _, job := range readYAML[workflow](t, path).Jobs {
			for _, step := range job.Steps {
				for name := range step.With {
					if _, ok := inputs[name]; !ok && strings.HasPrefix(step.Uses, actionRepository) {
						t.Errorf("%s: the action has no input %s", path, name)
					}
				}
			}
		}
	}
}

const downloaded = "and verified its checksum"

func TestOnARealRunner(t *testing.T) {
	if !harness.Offline(t) {
		return
	}
	action := publishAction(t)
	for name, test := range map[string]func(*testing.T, *runner){
		"the pull request example": testPullRequestExample, "the release branch and release examples": testReleaseExamples,
		"the release pull request example": testReleasePullRequestExample, "inputs and outputs": testInputsAndOutputs,
		"a wrong checksum": testWrongChecksum, "a ref without a release": testBuilding,
		"a server in private mode": testPrivateMode,
	} {
		t.Run(name, func(t *testing.T) {
			own := *action
			own.assets = maps.Clone(action.assets)
			test(t, newRunner(t, &own, actionstest.Queue("name", "fifo")))
		})
	}
}

func testPullRequestExample(t *testing.T, r *runner) {
	r.Push(actionstest.Files{"README.md": "Queues\n", ".schemarelease.yaml": "github: {checkRun: true}"})
	r.start(example("pull-request.yml"), r.pullRequest()).Expect(t, 0, downloaded)
	if len(r.Comments) != 0 {
		t.Errorf("a pull request that touches no schema got %q", r.Comments[0].Body)
	}
	r.Push(actionstest.Queue("name"))
	outcome := r.start(example("pull-request.yml"), r.pullRequest()).Expect(t, 1, "Posted the comment", "::error file="+actionstest.SchemaPath)
	if len(r.Comments) != 1 || !strings.Contains(r.Comments[0].Body, "1 breaking change") || len(r.CheckRuns) != 2 || strings.Contains(outcome.Stdout, "::warning") {
		t.Errorf("the comments are %v and the check runs %v, after:\n%s", r.Comments, r.CheckRuns, outcome.Stdout)
	}
}

func testReleaseExamples(t *testing.T, r *runner) {
	r.Origin.Git("checkout", "--quiet", "-b", "release-1.2")
	r.Origin.Write(".github/workflows/old.yml", "name: Old\n")
	r.Origin.Commit("fix: keep the order (#8)")
	r.start(example("release-branch.yml"), r.pushOf("refs/heads/release-1.2")).Expect(t, 0, downloaded, "may ship as v1.2.1")

	r.Origin.Git("tag", "v1.2.1")
	r.connectGH()
	outcome := r.start(example("release.yml"), r.pushOf("refs/tags/v1.2.1")).Expect(t, 0, "The draft of v1.2.1 was created")
	mustBePublishedWith(t, r.Server, "source.tar.gz")
	if len(r.Releases) != 1 || !strings.Contains(r.Releases[0].Body, "eep the order") || strings.Contains(outcome.Stdout, "::warning") || strings.Count(outcome.Stdout, downloaded) != 1 {
		t.Errorf("the releases are %v, after:\n%s", r.Releases, outcome.Stdout)
	}

	r.Origin.Write(actionstest.SchemaPath, actionstest.Schema("name", "fifo", "tags"))
	r.Origin.Commit("feat: add tags (#9)")
	r.start(example("release-branch.yml"), r.pushOf("refs/heads/release-1.2")).Expect(t, 1, "may not ship from release-1.2")
	r.Origin.Git("tag", "v1.2.2")
	r.start(example("release.yml"), r.pushOf("refs/tags/v1.2.2")).Expect(t, 1, "v1.2.2 may not ship")
	if len(r.Releases) != 1 {
		t.Errorf("a refused tag was released: %v", r.Releases)
	}
}

func testReleasePullRequestExample(t *testing.T, r *runner) {
	clear(r.Pulls)
	r.Origin.Commit("fix: keep the order (#8)")
	r.start(example("release-pull-request.yml"), r.pushOf("refs/heads/main")).Expect(t, 0, "The pull request for v1.2.1 was opened")
	for _, pull := range r.Pulls {
		r.Origin.Git("merge", "--quiet", "--no-ff", "--message", fmt.Sprintf("Merge pull request #%d from acme/%s\n\n%s", pull.Number, pull.Head.Ref, pull.Title), pull.Head.Ref)
		r.MarkMerged(pull, r.Origin.Git("rev-parse", "HEAD"))
	}

	// The first upload arrives but is answered with a failure, so the rerun finds a file of that name.
	r.connectGH()
	r.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/assets", Status: http.StatusBadRequest, Stored: true})
	r.start(example("release-pull-request.yml"), r.pushOf("refs/heads/main")).Expect(t, 1, "The draft of v1.2.1 was created", "HTTP 400")
	if !r.Releases[0].Draft || len(r.Releases[0].Assets) != 1 {
		t.Fatalf("the failed upload has left %+v", r.Releases[0])
	}
	r.start(example("release-pull-request.yml"), r.pushOf("refs/heads/main")).Expect(t, 0, "The release v1.2.1 was updated", "Nothing since v1.2.1")
	mustBePublishedWith(t, r.Server, "source.tar.gz")

	// One more rerun must not try to change the files of the published release.
	r.start(example("release-pull-request.yml"), r.pushOf("refs/heads/main")).Expect(t, 0, "The release v1.2.1 is up to date")
	if len(r.Pulls) != 1 || len(r.Releases) != 1 || r.Origin.Git("rev-parse", "v1.2.1") != r.Origin.Git("rev-parse", "main") {
		t.Errorf("the pull requests are %v, and the releases %v", r.Pulls, r.Releases)
	}
}

func testInputsAndOutputs(t *testing.T, r *runner) {
	r.Push(actionstest.Files{
		actionstest.SchemaPath: actionstest.Schema("name"), "sdk/schema.json": actionstest.Schema("name"),
		".schemarelease.yaml": `{projects: [{name: main, paths: [.]}, {name: sdk, tagPrefix: sdk/, paths: [sdk]}],
			schemas: [{name: sdk, command: '! env | grep -q ` + githubtest.Token + ` && cat sdk/schema.json'}]}`,
	})
	r.start(r.steps(fmt.Sprintf(`
  - id: report
    uses: schemarelease/schemarelease@%s
    with: {fail-on: never, working-directory: provider, id: other}
  - run: echo "Outputs ${{ steps.report.outputs.breaking }} ${{ steps.report.outputs.next-version }} ${{ steps.report.outputs.comment-url }}"
  - uses: schemarelease/schemarelease@%s
    with: {command: check, project: sdk, first-release: true, probe: true}
  - id: prepare
    uses: schemarelease/schemarelease@main
    with: {command: prepare, version: v2.0.0, pull-request: false, bin-directory: %q}
  - run: echo "Prepared ${{ steps.prepare.outputs.next-version }} $(grep -c fifo CHANGELOG.md)"
  - continue-on-error: true
    uses: schemarelease/schemarelease@main
    with: {old: 'a b "$(echo c)".json', new: "*"}
  - uses: schemarelease/schemarelease@main
    with: {command: publish}
`, r.action.Git("rev-parse", "HEAD"), actionRelease, r.action.programs)), r.pullRequest()).Expect(t, 1,
		"| Outputs 1 v2.0.0 http", "may ship as sdk/v0.1.0", "Nothing was probed", "| Prepared v2.0.0 1", `relbot: a b "$(echo c)".json`, "takes pr, check, prepare or release")
	if len(r.Comments) != 1 || !strings.HasPrefix(r.Comments[0].Body, "<!-- schemarelease:other -->") {
		t.Errorf("the comments are %v", r.Comments)
	}
}

func testWrongChecksum(t *testing.T, r *runner) {
	r.action.assets[actionRelease+"/"+archiveName] = tarball(t, map[string][]byte{"relbot": []byte("#!/bin/sh\necho It ran.\n")})
	r.Push(actionstest.Queue("name"))
	r.env["PATH"] = os.Getenv("PATH")
	outcome := r.start(example("pull-request.yml"), r.pullRequest()).Expect(t, 1, archiveName+" does not match its published checksum")
	if strings.Contains(outcome.Stdout, "It ran.") || strings.Contains(outcome.Stdout, "Built the programs") {
		t.Errorf("the job went on:\n%s", outcome.Stdout)
	}
}

func testPrivateMode(t *testing.T, r *runner) {
	r.PrivateMode = true
	r.Origin.Commit("fix: keep the order (#8)")
	job := r.steps("  - {uses: schemarelease/schemarelease@main, with: {command: check}}\n")
	r.start(job, r.pushOf("refs/heads/main")).Expect(t, 0, downloaded, "may ship")
}

func testBuilding(t *testing.T, r *runner) {
	const built = "Built the programs for linux/"
	r.Origin.Commit("fix: keep the order (#8)")
	// The job is set up for another platform, and has to be so afterwards.
	r.env["GOOS"], r.env["GOFLAGS"], r.env["GOTOOLCHAIN"] = "plan9", "-mod=vendor", "local"
	job := r.steps(`
  - run: env | grep -E '^(PATH|GO[A-Z0-9]*|CGO_ENABLED)=' | sort >"$RUNNER_TEMP/before"
  - {uses: schemarelease/schemarelease@next, with: {command: check}}
  - {uses: schemarelease/schemarelease@next, with: {command: check}}
  - run: env | grep -E '^(PATH|GO[A-Z0-9]*|CGO_ENABLED)=' | sort | diff "$RUNNER_TEMP/before" -
`)
	start := func() commandtest.Outcome { return r.start(job, r.pushOf("refs/heads/main")) }

	// A runner without Go gets one for the build alone.
	realGo := tarball(t, map[string][]byte{"go/bin/go": []byte("#!/bin/sh\nexec " + harness.Tool(t, "go") + ` "$@"`)})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, ".sha256") {
			fmt.Fprintf(w, "%x", sha256.Sum256(realGo))
		} else {
			_, _ = w.Write(realGo)
		}
	}))
	defer site.Close()
	r.env["GO_DOWNLOAD_BASE_URL"] = site.URL
	if outcome := start().Expect(t, 0, "may ship"); strings.Count(outcome.Stdout, built) != 1 {
		t.Errorf("two steps did not build once:\n%s", outcome.Stdout)
	}
	if outcome := start().Expect(t, 0, "may ship"); strings.Contains(outcome.Stdout, built) {
		t.Errorf("the cache was not used:\n%s", outcome.Stdout)
	}

	site.Close()
	r.env["CACHE_STORE"], r.env["PATH"] = t.TempDir(), os.Getenv("PATH")
	start().Expect(t, 0, built, "may ship")
}
