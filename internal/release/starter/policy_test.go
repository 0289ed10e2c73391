package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// widget returns a CRD with one version, whose spec or status has a field for each letter.
func widget(version, part, letters string) string {
	var fields []string
	for _, letter := range letters {
		fields = append(fields, string(letter)+": {type: string}")
	}
	return strings.NewReplacer(
		"name: v1\n", "name: "+version+"\n",
		"properties: {}", "properties: {"+part+": {type: object, properties: {"+strings.Join(fields, ", ")+"}}}",
	).Replace(crdtest.YAML("Widget"))
}

// release tags a release of the widget for each word of history, which has the form TAG:LETTERS.
func release(repo *gittest.Repo, version, part, history string) {
	for word := range strings.FieldsSeq(history) {
		tag, letters, _ := strings.Cut(word, ":")
		repo.Write("config/crd/bases/widget.yaml", widget(version, part, letters))
		repo.Write("VERSION", tag)
		repo.Commit("Release " + tag)
		repo.Git("tag", tag)
	}
}

// start returns the text of a repository's first config, its settings, and the sentence on what was learnt.
func start(t *testing.T, dir string) (written, settings, learnt string) {
	t.Helper()
	found, err := For(t.Context(), git.Repo{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	written, err = config.Starter(found.Schemas, found.Policy, "")
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Parse(config.File, []byte(written))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, written)
	}
	return written, fmt.Sprintf("%t,%s,%s", cfg.Release.PatchAdditions, cfg.Alpha, cfg.Status), found.Learnt
}

func TestThePolicyFollowsTheHabits(t *testing.T) {
	const breaksOften = "v1.0.0:abcd v1.1.0:abc v1.2.0:abce v1.3.0:abe"
	for name, c := range map[string]struct {
		version, part, history string
		hasStableKind          bool
		// want has the values of patchAdditions, alpha and status, and says is part of a comment.
		want, says string
	}{
		"patches often add": {
			version: "v1", part: "spec", history: "v1.0.0:a v1.0.1:ab v1.0.2:ab v1.1.0:abc v1.1.1:abcd",
			want: "true,,", says: "# 2 of the 3 patch releases from v1.0.1 to v1.1.1 added",
		},
		"one patch added":     {version: "v1", part: "spec", history: "v1.0.0:a v1.0.1:ab v1.1.0:abc v1.2.0:abcd", want: "false,,"},
		"a spec breaks often": {version: "v1", part: "spec", history: breaksOften, want: "false,,"},
		"patches seldom add": {
			version: "v1", part: "spec", want: "false,,",
			history: "v1.0.0:a v1.0.1:ab v1.0.2:abc v1.0.3:abc v1.0.4:abc v1.0.5:abc v1.0.6:abc v1.0.7:abc v1.0.8:abc " +
				"v1.0.9:abc v1.0.10:abc v1.0.11:abc",
		},
		"a status breaks often": {version: "v1", part: "status", history: breaksOften, want: "false,,risky", says: "# 2 of the 3 minor"},
		"a status breaks only in majors": {
			version: "v1", part: "status", history: "v1.0.0:abc v2.0.0:ab v3.0.0:a", want: "false,,",
		},
		"a preview breaks often": {
			version: "v1alpha1", part: "spec", history: breaksOften, hasStableKind: true, want: "false,risky,", says: "# 2 of the 3 minor",
		},
		"the only API is an alpha": {
			version: "v1alpha1", part: "spec", history: breaksOften, want: "false,,", says: "# acme.example, where only alpha versions",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			if c.hasStableKind {
				repo.Write("config/crd/bases/gadget.yaml", crdtest.YAML("Gadget"))
			}
			release(repo, c.version, c.part, c.history)
			if written, settings, _ := start(t, repo.Dir); settings != c.want || !strings.Contains(written, c.says) {
				t.Errorf("want the settings %s and %q, got:\n%s", c.want, c.says, written)
			}
		})
	}
}

func TestOnlyRecentReleasesCount(t *testing.T) {
	repo := gittest.New(t)
	release(repo, "v1", "spec", "v1.0.0:a v1.0.1:ab v1.0.2:abc")
	for minor := 1; minor <= recentReleases; minor++ {
		release(repo, "v1", "spec", fmt.Sprintf("v1.%d.0:abc", minor))
	}
	if _, settings, learnt := start(t, repo.Dir); settings != "false,," || !strings.Contains(learnt, "30 releases from v1.1.0") {
		t.Errorf("the settings are %s: %s", settings, learnt)
	}
}

func TestInitTellsOnlyOfWhatTheReleasesDid(t *testing.T) {
	for history, want := range map[string]string{
		"v1.0.0:a v1.1.0:ab": "Compared v1.1.0 with the release before it. The config keeps the default release policy.",
		"v1.0.0:a v1.0.1:ab v1.0.2:abc v1.1.0:ab": "Compared 3 releases from v1.0.1 to v1.1.0, each with the one before. " +
			"2 of 2 patch releases added to a schema. 1 release broke a CRD's status.",
	} {
		repo := gittest.New(t)
		release(repo, "v1", "status", history)
		if _, _, learnt := start(t, repo.Dir); learnt != want {
			t.Errorf("for %s, got %q", history, learnt)
		}
	}
}

func TestNothingIsSaidOfThePolicyOfATerraformProvider(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("go.mod", "module example.com/terraform-provider-acme\n")
	repo.Write("main.go", "package main\n")
	repo.Commit("Start")
	repo.Git("tag", "v1.0.0")
	repo.Git("tag", "v1.1.0")
	if written, _, learnt := start(t, repo.Dir); learnt != "" || !strings.Contains(written, "tfprovider:") {
		t.Errorf("got %q with:\n%s", learnt, written)
	}
}

func TestTheExamplesNameTheNextMajorVersion(t *testing.T) {
	repo := gittest.New(t)
	release(repo, "v1", "spec", "v6.2.0:a v7.0.0-rc.1:a")
	written, _, _ := start(t, repo.Dir)
	if !strings.Contains(written, "next: v7.0.0\n") || !strings.Contains(written, "until: v7.0.0\n") {
		t.Errorf("got:\n%s", written)
	}
}

func TestNothingIsLearntFromPartOfAHistory(t *testing.T) {
	repo := gittest.New(t)
	release(repo, "v1", "spec", "v1.0.0:a")
	if _, _, learnt := start(t, repo.Dir); learnt != "" {
		t.Errorf("with one tag: %s", learnt)
	}

	release(repo, "v1", "spec", "v1.0.1:ab v1.0.2:abc v1.0.3:abcd")
	shallow := t.TempDir()
	repo.Git("clone", "--quiet", "--depth=3", "file://"+filepath.ToSlash(repo.Dir), shallow)
	if _, settings, learnt := start(t, shallow); settings != "false,," || !strings.Contains(learnt, "--unshallow") {
		t.Errorf("in a shallow clone, the settings are %s: %s", settings, learnt)
	}
}

func TestTheCommandsOfOldConfigsAreNotRun(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "ran")
	repo := gittest.New(t)
	repo.Write(config.File, fmt.Sprintf("schemas: [{name: generated, command: %q}]\n", "touch "+filepath.ToSlash(trace)))
	release(repo, "v1", "spec", "v1.0.0:a v1.0.1:ab v1.0.2:abc")

	if _, settings, learnt := start(t, repo.Dir); settings != "true,," {
		t.Errorf("the settings are %s: %s", settings, learnt)
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("the command was run")
	}
}
