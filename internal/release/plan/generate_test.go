package plan

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/config"
)

func generatedBy(command, path string) string {
	return "schemas:\n- name: w\n  path: " + path + "\n  command: " + command + "\n"
}

func TestGeneratorCommands(t *testing.T) {
	const cfg = config.File
	both, one := widgets("colour", "size"), widgets("colour")
	for name, c := range map[string]struct {
		before, edits files
		want          string
	}{
		"printed": {files{"in": both}, files{"in": one, cfg: generatedBy("cat in", "")}, "w property-removed size"},
		"written": {files{"in": both}, files{"in": one, cfg: generatedBy("mkdir out && cp in out/w.json", "out")}, "w property-removed size"},
		"built as it was then": {
			files{"then": both, cfg: generatedBy("cat then", "")}, files{"then": "", "now/in": one, cfg: generatedBy("cat now/in", "")}, "w property-removed size",
		},
		"with git at hand":        {files{"in": both}, files{cfg: generatedBy("git describe --tags >&2 && git show HEAD:in", "")}, ""},
		"newer than the baseline": {files{"x": "x"}, files{"in": one, cfg: generatedBy("test ! -f in || cat in", "")}, "w schema-added"},
		"producing nothing now":   {files{"in": both}, files{"in": "", cfg: generatedBy("test ! -f in || cat in", "")}, "error: the command for the schema w succeeded in the working tree, but did not produce any output"},
		"failing":                 {files{"in": both}, files{cfg: generatedBy("echo no compiler >&2; exit 3", "")}, "error: generating the schema w from the working tree: the command failed: exit status 3:\n  no compiler"},
		"failing at the baseline": {
			files{"x": "x"}, files{"in": one, cfg: generatedBy("test -f in; cat in", "")},
			"error: generating the schema w from v1.0.0: the command failed: exit status 1\nIf the schema is newer than v1.0.0, let the command succeed there and produce nothing",
		},
	} {
		if got := outcome(t, edited(t, c.before, c.edits), Options{}); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTheBaselineIsGeneratedOnce(t *testing.T) {
	repo := edited(t, files{"in": widgets("size"), config.File: generatedBy("cat in", "")}, files{"in": widgets()})
	cache := t.TempDir()
	run := func(wantBuilds int) {
		t.Helper()
		var log strings.Builder
		got := outcome(t, repo, Options{Log: &log, Getenv: func(name string) string { return map[string]string{"SCHEMARELEASE_CACHE": cache}[name] }})
		if got != "w property-removed size" || strings.Count(log.String(), "from v1.0.0") != wantBuilds {
			t.Fatalf("%s\n%s", got, log.String())
		}
	}
	run(1)
	run(0)
	slots, _ := filepath.Glob(filepath.Join(cache, "*"))
	if len(slots) != 1 || os.Truncate(slots[0], 100) != nil {
		t.Fatalf("the cache holds %q", slots)
	}
	run(1)
}

func contentsOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		contents[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestAGeneratorLeavesTheRepositoryAsItWas(t *testing.T) {
	command := "cp in w.json && rm in && git add --all && git tag scratch && mkdir -p ro/sub && chmod a-w ro"
	repo := edited(t, files{"in": widgets("size"), config.File: generatedBy(command, "w.json")}, files{"in": widgets(), "staged": "text"})
	repo.Git("add", "staged")
	before, temporary := contentsOf(t, repo.Dir), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	// As git sets it for a hook.
	t.Setenv("GIT_INDEX_FILE", filepath.Join(repo.Dir, ".git", "index"))
	if got := outcome(t, repo, Options{}); got != "w property-removed size" {
		t.Error(got)
	}
	if !maps.Equal(before, contentsOf(t, repo.Dir)) {
		t.Error("the repository changed")
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
