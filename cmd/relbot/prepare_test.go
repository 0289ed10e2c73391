package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const (
	releaseBranch = "relbot/prepare/main"
	firstSection  = "# Changelog\n\n## 1.2.0 (2026-01-01)\n\n### Added\n\n- Queues\n"
)

// trunk is a repository at v1.2.0 whose release pull requests relbot keeps.
type trunk struct {
	*actionstest.Stage
	t *testing.T
}

func stageTrunk(t *testing.T) trunk {
	files := actionstest.Queue("name", "fifo")
	files["CHANGELOG.md"], files["VERSION"], files[".schemarelease.yaml"] = firstSection, "1.2.0\n", "release: {versionFiles: [VERSION]}"
	s := trunk{actionstest.New(t, files), t}
	delete(s.Pulls, actionstest.Number)
	return s
}

// land commits files to the branch that is checked out.
func (s trunk) land(subject string, files actionstest.Files) {
	for path, content := range files {
		s.Origin.Write(path, content)
	}
	s.Origin.Commit(subject)
}

// job is the whole clone that a push starts with. Like actions/checkout, it leaves a header in git's config.
func (s trunk) job() actionstest.Job {
	job, clone := s.Job(actionstest.Event{Name: "push"}, "", ""), gittest.New(s.t)
	branch := s.Origin.Git("branch", "--show-current")
	clone.Git("fetch", "--quiet", "--tags", s.Origin.Dir, "+refs/heads/"+branch+":refs/remotes/origin/"+branch)
	clone.Git("checkout", "--quiet", "-B", branch, "origin/"+branch)
	clone.Git("remote", "add", "origin", s.CloneURL())
	clone.Git("config", "commit.gpgSign", "false") // relbot must not sign with the key of whoever runs the tests.
	clone.Git("config", "http."+job.Env["GITHUB_SERVER_URL"]+"/.extraheader", "AUTHORIZATION: basic c3RhbGU=")
	job.Dir, job.Env["GITHUB_REF"] = clone.Dir, "refs/heads/"+branch
	return job
}

func (s trunk) run(job actionstest.Job, args ...string) commandtest.Outcome {
	outcome := commandtest.Call{Dir: job.Dir, Env: job.Env}.Run(s.t, newApp, args...)
	mustLack(s.t, outcome.Stdout+outcome.Stderr, githubtest.Token)
	return outcome
}

func (s trunk) propose(args ...string) commandtest.Outcome {
	return s.run(s.job(), append([]string{"prepare", "--pr"}, args...)...)
}

// open fails the test unless there are that many open pull requests, and gives the newest.
func (s trunk) open(count int) (newest *githubtest.Pull) {
	s.t.Helper()
	for _, pull := range s.Pulls {
		if pull.State == "open" {
			count--
			if newest == nil || pull.Number > newest.Number {
				newest = pull
			}
		}
	}
	if count != 0 {
		s.t.Fatalf("the open pull requests are off by %d: %+v", -count, s.Pulls)
	}
	return newest
}

func (s trunk) onBranch(path string) string { return s.Origin.Git("show", releaseBranch+":"+path) }

// asPerson works on the release's branch, and gives its new tip.
func (s trunk) asPerson(work func()) string {
	s.Origin.Git("checkout", "--quiet", releaseBranch)
	defer s.Origin.Git("checkout", "--quiet", "main")
	work()
	return s.Origin.Git("rev-parse", "HEAD")
}

func (s trunk) reword(from, to string) func() {
	return func() {
		before, after, found := strings.Cut(s.onBranch("CHANGELOG.md"), from)
		if !found {
			s.t.Errorf("the changelog lacks %q", from)
		}
		s.land("Reword", actionstest.Files{"CHANGELOG.md": before + to + after + "\n"})
	}
}

// squash merges a pull request as GitHub does, with its description in the message, and keeps its branch.
func (s trunk) squash(pull *githubtest.Pull) string {
	s.Origin.Git("merge", "--quiet", "--squash", pull.Head.Ref)
	merge := s.Origin.Commit(pull.Title + " (#100)\n\n" + pull.Body)
	s.MarkMerged(pull, merge)
	return merge
}

func TestOneReleasePullRequestStaysCurrentAndIsReleased(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.propose().Expect(t, 0, "nothing to release")
	s.run(s.job(), "release").Expect(t, 0, "No release pull request has been merged")
	mustNotWrite(t, s.Server)

	s.land("fix: keep the order (#1)", nil)
	s.Inject(githubtest.Fault{Method: http.MethodPost, PathSuffix: "/pulls", Status: http.StatusBadGateway, Stored: true})
	job := s.job()
	s.run(job, "prepare", "--pr").Expect(t, 0, "for v1.2.1 was opened")
	pull := s.open(1)
	if outputs := job.Outputs(); outputs["next-version"] != "v1.2.1" || outputs["pull-request-url"] != pull.URL {
		t.Errorf("the outputs are %v", outputs)
	}
	if onDisk, _ := os.ReadFile(filepath.Join(job.Dir, "VERSION")); string(onDisk) != "1.2.0\n" {
		t.Errorf("the working tree has the version %q", onDisk)
	}
	s.Requests = nil
	s.propose().Expect(t, 0, "is up to date")
	mustNotWrite(t, s.Server)

	pull.Body = "Ship on Monday.\r\n\r\n" + pull.Body
	s.land("feat: add tags (#2)", actionstest.Queue("name", "fifo", "tags"))
	s.propose().Expect(t, 0, "for v1.3.0 was updated")
	mustHave(t, s.open(1).Title+pull.Body, "chore: release v1.3.0", "Ship on Monday.", "eep the order", "dd tags")
	mustLack(t, s.onBranch("CHANGELOG.md")+s.onBranch("VERSION"), "1.2.1")
	if commits := s.Origin.Git("rev-list", "--count", "main.."+releaseBranch); commits != "1" || s.onBranch("VERSION") != "1.3.0" {
		t.Errorf("the branch has %s commits, and the version %s", commits, s.onBranch("VERSION"))
	}

	merge := s.squash(pull)
	s.propose().Expect(t, 0, "v1.3.0 is prepared already")
	job = s.job()
	s.run(job, "release", "--dry-run").Expect(t, 0, "dd tags")
	s.run(job, "release").Expect(t, 0, "as v1.3.0", "was created, as Latest")
	s.run(job, "prepare", "--pr").Expect(t, 0, "Nothing since v1.3.0")
	s.run(s.job(), "release").Expect(t, 0, "is up to date")
	s.open(0)
	if len(s.Releases) != 1 || s.Origin.Git("rev-parse", "v1.3.0") != merge || job.Outputs()["tag"] != "v1.3.0" {
		t.Errorf("the releases are %+v, and the outputs %v", s.Releases, job.Outputs())
	}

	s.land("fix: drain (#3)", nil)
	job = s.job()
	s.run(job, "release").Expect(t, 0, "v1.3.0 has its release")
	s.run(job, "prepare", "--pr").Expect(t, 0, "for v1.3.1 was opened")
	if job.Outputs()["tag"] != "" {
		t.Error("a later run has the output tag")
	}
}

func TestAPersonsCommitsAreCarriedAlong(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.propose().Expect(t, 0)
	theirs := s.asPerson(func() {
		s.reword("eep the order", "eep every message in order")()
		s.land("Add the guide", actionstest.Files{"docs/upgrading.md": "Read this.\n"})
	})
	s.propose().Expect(t, 0, "was updated")
	s.land("fix: drain (#2)", actionstest.Files{"queue.go": "package queue\n"})
	s.propose().Expect(t, 0, "for v1.2.1 was updated")
	s.land("chore: tidy", actionstest.Files{"queue.go": "package queues\n"})
	s.asPerson(func() { s.Origin.Git("merge", "--quiet", "--no-edit", "main") })
	s.land("feat: add tags (#3)", actionstest.Files{"queue.go": "package tagged\n"})
	s.propose().Expect(t, 0, "for v1.3.0 was updated")
	s.propose().Expect(t, 0, "is up to date")

	s.Origin.Git("merge-base", "--is-ancestor", theirs, releaseBranch)
	s.Origin.Git("merge-base", "--is-ancestor", "main", releaseBranch)
	for _, text := range []string{s.onBranch("CHANGELOG.md"), s.open(1).Body} {
		mustHave(t, text, "eep every message in order", "rain", "dd tags", "1.3.0")
		mustLack(t, text, "eep the order", "1.2.1")
	}
	mustHave(t, s.onBranch("docs/upgrading.md")+s.onBranch("queue.go"), "Read this.", "package tagged")

	// What was merged does not haunt the next pull request.
	s.squash(s.open(1))
	s.run(s.job(), "release", "--tag", "v1.3.0").Expect(t, 0, "was created")
	mustHave(t, s.Releases[0].Body, "eep every message in order")
	s.land("fix: retry (#4)", nil)
	s.propose().Expect(t, 0, "for v1.3.1 was opened")
	if commits := s.Origin.Git("rev-list", "--count", "main.."+releaseBranch); commits != "1" {
		t.Errorf("the new branch has %s commits", commits)
	}
}

func TestWhatCannotBeCarriedAlongIsLeftAlone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		work      func(trunk)
		why, want string
		// status is that of the release, which lacks a feature.
		status int
	}{
		"another version": {func(s trunk) {
			s.reword("1.2.1", "1.4.0")()
			s.land("Raise the version", actionstest.Files{"VERSION": "1.4.0\n"})
		}, "clash in CHANGELOG.md", "v1.4.0", 0},
		"an amended commit": {func(s trunk) {
			s.Origin.Write("NOTICE", "Ours.\n")
			s.Origin.Git("add", "NOTICE")
			s.Origin.Git("commit", "--quiet", "--amend", "--no-edit")
		}, "was amended", "v1.2.1", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := stageTrunk(t)
			s.land("fix: keep the order (#1)", nil)
			s.propose().Expect(t, 0)
			theirs := s.asPerson(func() { c.work(s) })
			mustLack(t, s.propose().Expect(t, 0).Stderr, "::warning")
			s.land("feat: add tags (#2)", nil)
			s.propose().Expect(t, 0, "::warning::The release's branch was not brought up to date", c.why)
			mustHave(t, s.open(1).Body+s.open(1).Title, "is behind", "release "+c.want)
			if s.Origin.Git("rev-parse", releaseBranch) != theirs {
				t.Error("the branch has moved")
			}
			s.squash(s.open(1))
			s.run(s.job(), "release").Expect(t, c.status, "lacks a change that came before the merge: add tags (#2)")
			if tags := s.Origin.Git("tag", "--list", c.want); (tags != "") != (c.status == 0) {
				t.Errorf("the tag is %q", tags)
			}
		})
	}
}

func TestAPushDuringARunIsKept(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.propose().Expect(t, 0)
	s.land("fix: drain (#2)", nil)
	older := s.job()
	s.land("fix: retry (#3)", nil)
	s.run(older, "prepare", "--pr").Expect(t, 0, "left to the newer run")

	s.Inject(githubtest.Fault{Method: http.MethodGet, PathSuffix: "/pulls", Before: func() { s.asPerson(s.reword("eep the order", "eep all in order")) }})
	s.propose().Expect(t, 0, "was updated")
	mustHave(t, s.onBranch("CHANGELOG.md"), "eep all in order", "etry")
}

func TestAReleasePullRequestIsClosedWhenNothingIsLeft(t *testing.T) {
	t.Parallel()
	for _, personal := range []bool{false, true} {
		s := stageTrunk(t)
		s.land("fix: keep the order (#1)", actionstest.Files{"queue.go": "package queue\n"})
		s.propose().Expect(t, 0)
		if personal {
			s.asPerson(s.reword("eep the order", "eep all in order"))
		}
		s.Origin.Git("revert", "--no-edit", "HEAD")
		s.propose().Expect(t, 0, "was closed")
		s.open(0)
		if (s.Origin.Git("branch", "--list", releaseBranch) != "") != personal {
			t.Errorf("with a person's commit: %v; the branches are %s", personal, s.Origin.Git("branch"))
		}
	}
}

func TestTheGateHoldsAReleasePullRequestAndItsMerge(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.propose().Expect(t, 0)
	s.land("fix: simplify (#2)", actionstest.Queue("name"))
	s.propose().Expect(t, 1, "::error file="+actionstest.SchemaPath, "set release.next to v2.0.0", "on hold")
	mustHave(t, s.open(1).Body, "Do not merge this yet", "`fifo`")

	s.squash(s.open(1))
	s.run(s.job(), "release").Expect(t, 1, "v1.2.1 may not ship")
	if tags := s.Origin.Git("tag"); tags != "v1.2.0" || len(s.Releases) > 0 {
		t.Errorf("the tags are %q, and the releases %v", tags, s.Releases)
	}

	// A later pull request takes its place. Its description has a heading that could pass for a footer.
	s.land("chore: plan the major", actionstest.Files{".schemarelease.yaml": "release: {next: v2.0.0, versionFiles: [VERSION]}\nchangelog: {style: hashicorp}"})
	s.propose().Expect(t, 0, "for v2.0.0 was opened")
	mustHave(t, s.open(1).Body, "\nBREAKING CHANGES:\n", "eep the order", "so its section becomes that of")
	mustLack(t, s.onBranch("CHANGELOG.md"), "1.2.1")
	s.squash(s.open(1))
	s.propose().Expect(t, 0, "v2.0.0 is prepared already")
	s.run(s.job(), "release").Expect(t, 0, "The release v2.0.0 was created")
}

func TestEachBranchAndProjectHasItsOwnPullRequest(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.land("Add the SDK", actionstest.Files{
		"sdk/VERSION":         "v0.1.0\n",
		".schemarelease.yaml": "release: {versionFiles: [VERSION, sdk/VERSION]}\nprojects: [{name: main, paths: [.]}, {name: sdk, tagPrefix: sdk/, paths: [sdk]}]",
	})
	s.Origin.Git("tag", "sdk/v0.1.0")
	s.land("Fix the order (#1)", actionstest.Files{"queue.go": "package queue\n", "sdk/queue.go": "package queue\n"})
	s.propose("--project", "main").Expect(t, 0, "for v1.2.1 was opened")
	s.propose("--project", "sdk").Expect(t, 0, "for sdk/v0.1.1 was opened")
	sdk := s.open(2)
	if changed := s.Origin.Git("diff", "--name-only", "main", sdk.Head.Ref); changed != "sdk/CHANGELOG.md\nsdk/VERSION" || sdk.Title != "Release sdk/v0.1.1" {
		t.Errorf("%q changes %q", sdk.Title, changed)
	}
	// Without its record, the release's version must not be taken for the other project's.
	sdk.Body = "Rewritten."
	s.Origin.Git("tag", "v0.1.1", "v1.2.0")
	s.squash(sdk)
	s.propose("--project", "sdk").Expect(t, 0, "is prepared already")
	s.run(s.job(), "release", "--project", "main").Expect(t, 0, "No release pull request")
	s.run(s.job(), "release", "--project", "sdk").Expect(t, 0, "The release sdk/v0.1.1 was created")

	s.Origin.Git("checkout", "--quiet", "-b", "release-1.1", "v1.2.0")
	s.Origin.Git("tag", "v1.1.0")
	s.land("Fix a leak (#2)", actionstest.Files{".github/workflows/old.yml": "name: Old\n", "VERSION": "1.1.0\n"})
	s.propose().Expect(t, 0, "for v1.1.1 was opened")
	s.squash(s.open(2))
	s.run(s.job(), "release").Expect(t, 0, "The release v1.1.1 was created")
}

func TestAReleasePullRequestSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.Writable = []githubtest.Scope{githubtest.PullRequests}
	s.propose().Expect(t, 2, "contents: write")
	s.Writable = []githubtest.Scope{githubtest.Contents}
	s.propose().Expect(t, 2, "pull-requests: write", "let GitHub Actions create pull requests")

	job := s.job()
	delete(job.Env, "GITHUB_ACTIONS")
	delete(job.Env, "GITHUB_EVENT_NAME")
	if err := os.WriteFile(filepath.Join(job.Dir, "CHANGELOG.md"), []byte(firstSection+"- Private\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	s.run(job, "prepare", "--pr").Expect(t, 2, "CHANGELOG.md has changes that are not committed")
	s.Origin.Git("tag", "v1.2.1")
	s.run(job, "prepare", "--pr").Expect(t, 2, "git fetch --tags")
	s.land("fix: drain (#2)", nil)
	s.run(job, "prepare", "--pr").Expect(t, 2, "push or pull first")
	delete(job.Env, "GITHUB_TOKEN")
	s.run(job, "prepare", "--pr").Expect(t, 2, "set GITHUB_TOKEN")
	s.run(job, "prepare", "--pr", "--dry-run").Expect(t, 0, "+## 1.2.1")
}
