package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const (
	pleaseConfig   = "release-please-config.json"
	pleaseManifest = ".release-please-manifest.json"
)

// newPleaseRepo has released a version with release-please, under the given settings for its root package.
// Its Queue has the inputs name and maxSize.
func newPleaseRepo(t *testing.T, version, settings string) *notesRepo {
	t.Parallel()
	r := &notesRepo{Repo: gittest.New(t), t: t}
	r.Write(pleaseConfig, `{"release-type": "go", "packages": {".": {`+settings+`}}}`)
	r.Write(pleaseManifest, `{".": "`+version+`"}`)
	r.queueInputs("name", "maxSize")
	r.Commit("chore: start")
	r.Git("tag", "v"+version)
	return r
}

func (r *notesRepo) prepareOffline(args ...string) commandtest.Outcome {
	r.t.Helper()
	return commandtest.Call{Dir: r.Dir}.Run(r.t, newApp, append([]string{"prepare", "--offline"}, args...)...)
}

func (r *notesRepo) mustHold(files actionstest.Files) {
	r.t.Helper()
	for path, want := range files {
		if got := r.read(path); got != want {
			r.t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestReleasePleaseChoosesTheVersion(t *testing.T) {
	const (
		minorForBreaks   = `"bump-minor-pre-major": true`
		patchForFeatures = `"bump-patch-for-minor-pre-major": true`
	)
	added, removed := []string{"name", "maxSize", "fifo"}, []string{"name"}

	for name, c := range map[string]struct {
		previous, settings, config string
		inputs, commits            []string
		want, says                 string
	}{
		"a break leads to 1.0":     {previous: "0.4.0", commits: []string{"feat!: a"}, want: "1.0.0", says: "and not to v0.5.0"},
		"or to a minor":            {previous: "0.4.0", settings: minorForBreaks, commits: []string{"feat!: a"}, want: "0.5.0"},
		"a feature is a patch":     {previous: "0.4.0", settings: patchForFeatures, commits: []string{"feat: a"}, want: "0.4.1"},
		"but not from 1.0 on":      {previous: "1.4.0", settings: patchForFeatures, commits: []string{"feat: a"}, want: "1.5.0"},
		"a footer alone":           {previous: "0.4.0", commits: []string{"chore: a\n\nRelease-As: 1.0.0"}, want: "1.0.0"},
		"a footer below a feature": {previous: "1.4.0", commits: []string{"feat: a\n\nRelease-As: 1.4.1"}, want: "1.4.1"},
		"nor with a new input": {
			previous: "0.4.0", settings: patchForFeatures, inputs: added, commits: []string{"feat: a"},
			want: "0.5.0", says: "but the schema changes need v0.5.0",
		},
		"a planned release takes the break": {
			previous: "0.4.0", config: "release: {next: v0.5.0}", inputs: removed, commits: []string{"feat!: a"}, want: "0.5.0",
		},
		"the newest footer": {
			previous: "1.4.0", commits: []string{"fix: a\n\nRelease-As: 3.0.0", "fix: b\n\nRelease-As: 1.5.0"}, want: "1.5.0",
		},
		"a footer below a declared break": {
			previous: "1.4.0", commits: []string{"feat!: a\n\nRelease-As: 1.5.0"}, want: "1.5.0", says: "which need v2.0.0",
		},
		"a footer below a declared break before 1.0": {
			previous: "0.4.0", commits: []string{"feat!: a\n\nRelease-As: 0.5.0"}, want: "0.5.0", says: "which need v1.0.0",
		},
		"a footer below a schema break": {
			previous: "1.4.0", config: "release: {next: v2.0.0}", inputs: removed, commits: []string{"fix: a\n\nRelease-As: 1.5.0"},
			want: "2.0.0", says: "the schema changes need a major release",
		},
		"a patch that may add": {
			previous: "1.4.0", config: "release: {patchAdditions: true}", inputs: added,
			commits: []string{"feat: a\n\nRelease-As: 1.4.1"}, want: "1.4.1",
		},
		"a release candidate": {
			previous: "1.4.0", inputs: added, commits: []string{"feat: a\n\nRelease-As: 1.5.0-rc.1"}, want: "1.5.0-rc.1",
		},
		"a footer with no version": {
			previous: "1.4.0", commits: []string{"fix: a\n\nRelease-As: soon"}, want: "1.4.1", says: `"soon" is not a version`,
		},
		"a footer that goes back": {
			previous: "1.4.0", commits: []string{"fix: a\n\nRelease-As: 1.2.0"}, want: "1.4.1", says: "the previous release is v1.4.0",
		},
		"the setting before a footer": {
			previous: "1.4.0", settings: `"release-as": "2.0.0"`, commits: []string{"fix: a\n\nRelease-As: 1.5.0"}, want: "2.0.0",
		},
		"a setting that was left behind": {
			previous: "1.4.0", settings: `"release-as": "1.4.0"`, commits: []string{"fix: a"},
			want: "1.4.1", says: "release-as in " + pleaseConfig + ":1, since that is tagged already",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newPleaseRepo(t, c.previous, c.settings)
			r.Write(".schemarelease.yaml", c.config)
			if c.inputs != nil {
				r.queueInputs(c.inputs...)
			}
			for _, message := range c.commits {
				r.Commit(message)
			}

			if got := r.release("--offline").Version; got != c.want {
				t.Errorf("the changelog is for %s", got)
			}
			outcome := r.prepareOffline().Expect(t, 0, "The next release is v"+c.want+".", c.says)
			mustLack(t, outcome.Stderr, "skips")
			r.mustHold(actionstest.Files{pleaseManifest: `{".": "` + c.want + `"}`})
			r.prepareOffline().Expect(t, 0, "v"+c.want+" is prepared already")
		})
	}
}

func TestReleaseAsDoesNotOpenTheGate(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.queueInputs("name")
	r.Commit("fix: drop maxSize\n\nRelease-As: 2.0.0")
	r.prepareOffline().Expect(t, 1)
	r.mustHold(actionstest.Files{pleaseManifest: `{".": "1.4.0"}`})
}

func TestReleaseAsYieldsToAFlagATagAndARevert(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.Commit("fix: a\n\nRelease-As: 2.0.0-rc.1")
	r.prepareOffline("--version", "1.4.1", "--dry-run").Expect(t, 0, "The next release is v1.4.1.")

	r.prepareOffline().Expect(t, 0)
	r.Commit("chore: release 2.0.0-rc.1")
	r.Git("tag", "v2.0.0-rc.1")
	r.Write("b.txt", "b")
	r.Commit("fix: b\n\nRelease-As: 3.0.0")
	r.Git("revert", "--no-edit", "HEAD")
	mustLack(t, r.prepareOffline().Expect(t, 0, "The next release is v2.0.0.").Stderr, "Release-As")
}

func TestAReleaseAsThatLowersTheVersionSaysSo(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.Commit("feat!: a (#1)\n\nRelease-As: 1.5.0")
	outcome := r.changelog("--offline").Expect(t, 0, "not raised to v2.0.0", "the Release-As footer of #1 sets it to v1.5.0")
	mustLack(t, outcome.Stderr, "is raised")
}

func TestReleaseAsNeedsReleasePlease(t *testing.T) {
	r := newNotesRepo(t)
	r.Commit("fix: a\n\nRelease-As: 3.0.0")
	r.prepareOffline().Expect(t, 0, "The next release is v1.0.1.")
}

func TestTheNextVersionInTheManifestWasPrepared(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.Write(pleaseManifest, `{".": "1.5.0"}`)
	r.Commit("fix: a")
	mustLack(t, r.prepareOffline().Expect(t, 0, "The next release is v1.5.0.").Stderr, "has no tag")
}

func TestAFartherVersionInTheManifestWasReleased(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.Write(pleaseManifest, `{".": "1.7.0"}`)
	r.Commit("fix: a")
	r.prepareOffline().Expect(t, 0, "has 1.7.0, which has no tag", "The next release is v1.7.1.")
	r.prepareOffline().Expect(t, 0, "v1.7.1 is prepared already")
}

func TestPrepareEditsReleasePleasesFiles(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", `"release-type": "simple", "changelog-path": "docs/NEWS.md", "extra-files": [
		"Makefile", "README.md", "gone.txt",
		{"type": "yaml", "path": "charts/*/Chart.yaml", "glob": true, "jsonpath": "$.appVersion"}]`)
	r.Write("version.txt", "1.4.0\n")
	r.Write("Makefile", "V = 1.4.0 # x-release-please-version\r\nTOOL = 1.4.0\r\n")
	r.Write("README.md", "Get 1.4.0.\n")
	r.Write("charts/a/Chart.yaml", "version: 0.1.0\nappVersion: v1.4.0\n")
	r.Write("charts/library/Chart.yaml", "version: 0.1.0\n")
	r.Commit("feat: add tags")

	outcome := r.prepareOffline().Expect(t, 0, "Wrote 1.5.0 to docs/NEWS.md,",
		pleaseConfig+":2 lists README.md, which is not updated: it has no annotation",
		"lists gone.txt, which is not updated: there is no such file")
	mustLack(t, outcome.Stderr, "lists charts", "does not follow")
	r.mustHold(actionstest.Files{
		"version.txt":         "1.5.0\n",
		"Makefile":            "V = 1.5.0 # x-release-please-version\r\nTOOL = 1.4.0\r\n",
		"README.md":           "Get 1.4.0.\n",
		"charts/a/Chart.yaml": "version: 0.1.0\nappVersion: v1.5.0\n",
	})
}

func TestAnExtraFileMayNotLinkOutOfTheRepository(t *testing.T) {
	const annotated = "1.4.0 # x-release-please-version\n"
	r := newPleaseRepo(t, "1.4.0", `"extra-files": ["link.txt"]`)
	outside := t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "file"), []byte(annotated), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(outside, "file"), filepath.Join(r.Dir, "link.txt")); err != nil {
		t.Skip("symbolic links are not available:", err)
	}
	r.Commit("fix: a")

	r.prepareOffline().Expect(t, 2, "leads out of the repository")
	if got := filetest.Read(t, outside, "file"); got != annotated {
		t.Errorf("the file outside holds %q", got)
	}
}

func TestWhatIsNotFollowedOfReleasePleaseIsNamed(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", `"release-type": "python", "versioning": "always-bump-patch", "draft": false, "signoff": "A"`)
	r.Write("pyproject.toml", "[project]\nversion = \"1.4.0\"\n")
	r.Commit("fix: a")
	r.prepareOffline("--dry-run").Expect(t, 0, "does not follow versioning in "+pleaseConfig, "any version in pyproject.toml.")

	r.Write(".schemarelease.yaml", "release: {versionFiles: [pyproject.toml]}")
	mustLack(t, r.prepareOffline().Expect(t, 0).Stderr, "any version in")
}

func TestTheSettingsOfReleasePleasesAppAreNamed(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".github/release-please.yml", "handleGHRelease: true\nreleaseType: go\nbumpMinorPreMajor: true\n")
	r.Commit("fix: a")
	r.changelog("--offline").Expect(t, 0, "does not follow releaseType and bumpMinorPreMajor in .github/release-please.yml")

	r.Write(pleaseConfig, "{}")
	r.Write(".github/release-please.yml", "manifest: true\nmanifestConfig: "+pleaseConfig+"\n")
	mustLack(t, r.changelog("--offline").Expect(t, 0).Stderr, "does not follow")
}

func TestReleasePleasesOnlyPackageIsFollowed(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.Write(pleaseConfig, `{"packages": {"op": {"release-type": "simple"}}}`)
	r.Write(pleaseManifest, `{"op": "1.4.0"}`)
	r.Write("op/version.txt", "1.4.0\n")
	r.Commit("fix: a")
	r.prepareOffline().Expect(t, 0, "releases only op")
	r.mustHold(actionstest.Files{pleaseManifest: `{"op": "1.4.1"}`, "op/version.txt": "1.4.1\n"})
	mustHave(t, r.read("op/CHANGELOG.md"), "1.4.1")
}

func TestReleasePleasesPackagesNeedProjects(t *testing.T) {
	r := newPleaseRepo(t, "1.4.0", "")
	r.Write(pleaseConfig, `{"packages": {".": {}, "chart": {"release-type": "helm", "changelog-path": "NEWS.md"}}}`)
	r.Write(pleaseManifest, `{".": "1.4.0", "chart": "0.1.0"}`)
	r.Write("chart/Chart.yaml", "version: 0.1.0\n")
	r.Commit("chore: add a chart")
	r.Git("tag", "chart-v0.1.0")
	r.Write("chart/values.yaml", "a: 1\n")
	r.Commit("fix: set a")
	r.Write("main.go", "package main\n")
	r.Commit("fix: start\n\nRelease-As: 2.0.0")
	r.changelog("--offline").Expect(t, 0, "releases chart separately")

	r.Write(".schemarelease.yaml", "projects: [{name: root, paths: [.]}, {name: chart, tagPrefix: chart-, paths: [chart]}]")
	mustLack(t, r.prepareOffline("--project", "chart").Expect(t, 0, "Wrote 0.1.1 to chart/NEWS.md,").Stderr, "separately")
	r.mustHold(actionstest.Files{pleaseManifest: `{".": "1.4.0", "chart": "0.1.1"}`, "chart/Chart.yaml": "version: 0.1.1\n"})

	r.Commit("chore: release the chart")
	r.Commit("chore: call everything stable\n\nRelease-As: 3.0.0")
	r.changelog("--offline", "--project", "chart").Expect(t, 0, "3.0.0")
}

func TestTheReleasePullRequestHasReleasePleasesFiles(t *testing.T) {
	s := stageTrunk(t)
	s.land("fix: keep the order", actionstest.Files{
		pleaseConfig:   `{"packages": {".": {"release-type": "go", "signoff": "A", "extra-files": ["Makefile"]}}}`,
		pleaseManifest: `{".": "1.2.0"}`,
		"Makefile":     "V = 1.2.0 # x-release-please-version\n",
	})
	s.propose().Expect(t, 0, "does not follow signoff")
	if got := s.onBranch(pleaseManifest); got != `{".": "1.2.1"}` {
		t.Errorf("the manifest holds %s", got)
	}

	s.asPerson(func() { s.land("Undo", actionstest.Files{"Makefile": "V = 1.2.0 # x-release-please-version\n"}) })
	s.squash(s.open(1))
	s.run(s.job(), "release").Expect(t, 1, "Makefile does not hold 1.2.1")
}
