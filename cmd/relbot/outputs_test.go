package main

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/golden"
)

// outputsDir is shared with the scripts that compare whole outputs.
const outputsDir = "../../test/testdata/outputs"

var commitHash = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

// checkOutput compares a text for GitHub with its file. The stand-in's port and the commits' hashes differ in each run, so they are replaced.
func checkOutput(t *testing.T, server *githubtest.Server, name, got string) {
	t.Helper()
	got = strings.ReplaceAll(got, server.Env()["GITHUB_SERVER_URL"], "https://github.example")
	got = commitHash.ReplaceAllString(got, "COMMIT")
	golden.Check(t, filepath.Join(outputsDir, "github", name), got)
}

// stageInputs is a pull request that makes the changes of a folder under testdata/outputs/inputs.
func stageInputs(t *testing.T, folder string) *actionstest.Stage {
	t.Helper()
	dir := filepath.Join(outputsDir, "inputs", folder)
	stage := actionstest.New(t, actionstest.Files{
		".schemarelease.yaml": filetest.Read(t, dir, ".schemarelease.yaml"),
		"schema.yaml":         filetest.Read(t, dir, "old.yaml"),
	})
	stage.Push(actionstest.Files{"schema.yaml": filetest.Read(t, dir, "new.yaml")})
	return stage
}

// queueWith adds the schema of a queue with those inputs to other files.
func queueWith(others actionstest.Files, inputs ...string) actionstest.Files {
	files := actionstest.Queue(inputs...)
	maps.Copy(files, others)
	return files
}

func TestOutputsForEachSchemaFormat(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"pulumi", "terraform", "crd", "openapi"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			stage := stageInputs(t, folder)
			job := stage.PullRequest()
			runPR(t, job).Expect(t, 1)
			checkOutput(t, stage.Server, "comment-"+folder+".md", onlyComment(t, stage))
			checkOutput(t, stage.Server, "summary-"+folder+".md", job.Summary())
		})
	}
}

const changieConfig = `changesDir: .changes
unreleasedDir: unreleased
changelogPath: CHANGELOG.md
versionExt: md
versionFormat: '## {{.Version}}'
kindFormat: '{{.Kind}}:'
changeFormat: '* {{.Body}} (#{{.Custom.Issue}})'
custom: [{key: Issue, type: int}]
kinds: [{label: BREAKING CHANGES, auto: major}, {label: BUG FIXES, auto: patch}]
`

func TestOutputsForEachStateOfAComment(t *testing.T) {
	t.Parallel()
	const config = ".schemarelease.yaml"
	const bugNote = "```release-note:bug\nKeep the order\n```\n"
	const breakNote = "```release-note:breaking-change\n`acme:index:Queue`: Remove `fifo`\n```\n"

	// The base has a queue with the inputs name and fifo, and the files in base. The pull request commits head.
	cases := map[string]struct {
		base, head actionstest.Files
		status     int
	}{
		"no-changes": {head: actionstest.Files{"README.md": "Hello\n"}},
		"safe":       {head: actionstest.Queue("name", "fifo", "tags")},
		"planned": {
			base: actionstest.Files{config: "release: {next: v2.0.0}"},
			head: actionstest.Queue("name"),
		},
		"waived-by-the-pull-request": {
			head: queueWith(actionstest.Files{config: `waivers: [{subject: "acme:index:Queue", path: fifo, reason: It never had any effect.}]`}, "name"),
		},
		"with-its-note": {
			head:   queueWith(actionstest.Files{".changelog/7.txt": breakNote}, "name"),
			status: 1,
		},
		"with-a-faulty-note": {
			base:   actionstest.Files{config: "github: {requireNotes: true}"},
			head:   actionstest.Files{".changelog/7.txt": "```release-note:bugfix\nKeep the order\n```\n"},
			status: 1,
		},
		"without-a-required-entry": {
			base:   actionstest.Files{config: "github: {requireEntry: true}"},
			head:   actionstest.Files{"queue.go": "package queue\n"},
			status: 1,
		},
		"draft-for-the-description": {head: actionstest.Queue("name"), status: 1},
		"draft-of-a-fragment": {
			base:   actionstest.Files{".changelog/5.txt": bugNote},
			head:   actionstest.Queue("name"),
			status: 1,
		},
		"draft-for-changie": {
			base:   actionstest.Files{".changie.yaml": changieConfig, ".changes/1.2.0.md": "## 1.2.0\n"},
			head:   actionstest.Queue("name"),
			status: 1,
		},
		"draft-of-a-footer": {
			base:   actionstest.Files{"release-please-config.json": `{"packages": {".": {}}}`},
			head:   actionstest.Queue("name"),
			status: 1,
		},
		"draft-for-the-changelog": {
			base:   actionstest.Files{"CHANGELOG.md": "# Changelog\n\n## Unreleased\n\n## 1.2.0 (2026-01-01)\n\n### Added\n\n- Queues (#5)\n"},
			head:   actionstest.Queue("name"),
			status: 1,
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stage := actionstest.New(t, queueWith(c.base, "name", "fifo"))
			stage.Push(c.head)
			runPR(t, stage.PullRequest()).Expect(t, c.status)
			checkOutput(t, stage.Server, "comment-"+name+".md", onlyComment(t, stage))
		})
	}
}

func TestOutputsForALabelThatAcceptsBreaks(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accepted}")
	runPR(t, stage.PullRequest()).Expect(t, 1)
	checkOutput(t, stage.Server, "comment-label-offered.md", onlyComment(t, stage))

	runPR(t, stage.Label("accepted")).Expect(t, 0)
	checkOutput(t, stage.Server, "comment-label-accepted.md", onlyComment(t, stage))

	stage.Push(actionstest.Queue("name"))
	runPR(t, stage.PullRequest()).Expect(t, 1)
	checkOutput(t, stage.Server, "comment-label-lapsed.md", onlyComment(t, stage))
}

func TestOutputsForAForksOwnReport(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	stage.FromFork()
	report := filepath.Join(t.TempDir(), "report.json")
	runPR(t, stage.PullRequest(), "--dry-run", "--output", report).Expect(t, 1)

	runPR(t, stage.WorkflowRun(), "--report", report).Expect(t, 1)
	checkOutput(t, stage.Server, "comment-unverified.md", onlyComment(t, stage))
}

func TestOutputsForADroppedKubernetesAPI(t *testing.T) {
	t.Parallel()
	stage := actionstest.New(t, actionstest.Files{
		actionstest.SchemaPath: `{"name": "kubernetes", "resources": {"kubernetes:batch/v1:CronJob": {}, "kubernetes:batch/v1beta1:CronJob": {}}}`,
	})
	stage.Push(actionstest.Files{actionstest.SchemaPath: `{"name": "kubernetes", "resources": {"kubernetes:batch/v1:CronJob": {}}}`})
	runPR(t, stage.PullRequest()).Expect(t, 1)
	checkOutput(t, stage.Server, "comment-kubernetes-support.md", onlyComment(t, stage))
}

func TestOutputsForAReleasePullRequest(t *testing.T) {
	t.Parallel()
	s := stageTrunk(t)
	s.land("fix: keep the order (#1)", nil)
	s.land("feat: add tags (#2)", actionstest.Queue("name", "fifo", "tags"))
	s.propose().Expect(t, 0)
	checkOutput(t, s.Server, "release-pull-request.md", s.open(1).Body)

	// relbot cannot carry an amended commit along, so the next change leaves the branch behind.
	s.asPerson(func() {
		s.Origin.Write("NOTICE", "Ours.\n")
		s.Origin.Git("add", "NOTICE")
		s.Origin.Git("commit", "--quiet", "--amend", "--no-edit")
	})
	s.land("fix: drain (#3)", nil)
	s.propose().Expect(t, 0)
	checkOutput(t, s.Server, "release-pull-request-behind.md", s.open(1).Body)

	s.land("fix: simplify (#4)", actionstest.Queue("name", "tags"))
	s.propose().Expect(t, 1)
	checkOutput(t, s.Server, "release-pull-request-on-hold.md", s.open(1).Body)
}

func TestOutputsForARelease(t *testing.T) {
	t.Parallel()
	changelogs := map[string]string{
		"release-with-generated-notes.md": firstSection,
		// This section names one break, so the text has to add the others.
		"release-with-a-section.md": "# Changelog\n\n## 2.0.0 (2026-01-10)\n\n### Removed\n\n- `acme:index:Mailbox` is gone. Use queues.\n",
	}
	for name, changelog := range changelogs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := trunk{stageInputs(t, "pulumi"), t}
			s.Origin.Git("checkout", "--quiet", "main")
			s.Origin.Git("merge", "--quiet", "--squash", "change")
			s.land("Rework queues (#7)", actionstest.Files{"CHANGELOG.md": changelog})
			s.Origin.Git("tag", "v2.0.0")

			s.run(s.job(), "release", "--tag", "v2.0.0").Expect(t, 0, "was created")
			checkOutput(t, s.Server, name, s.Releases[0].Body)
		})
	}
}
