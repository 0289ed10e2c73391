package plan

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// build is a command after which a checkout may be reused.
const build = "go build -o acme ."

func TestACheckoutKeepsNothingOfTheLastCommand(t *testing.T) {
	repo := gittest.New(t)
	files{"same": "same", "api/edited": "old", "api/deleted": "old", ".gitignore": "bin/\n"}.apply(t, repo)
	older := tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Older"), "v1")
	files{"api/edited": "new", "api/deleted": "", "added": "new"}.apply(t, repo)
	newer := tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Newer"), "v2")
	want := map[string]string{"same": "same", "api/edited": "new", "added": "new", ".gitignore": "bin/\n"}

	for name, command := range map[string]string{
		"nothing":                  "true",
		"an edit of the same size": "printf SAME >same",
		"a deleted file":           "rm same",
		"new and ignored files":    "mkdir bin && touch bin/schema.json api/new",
		"an edit hidden from git":  "git update-index --assume-unchanged same && printf other >same",
		"a commit":                 "touch new && git add new && git -c user.name=a -c user.email=a@example.com commit -qm new",
		"another repository":       "git init -q tools && touch tools/file",
		"a link for a folder":      "mv api moved && ln -s moved api",
		"a link for .git":          "rm -rf .git && ln -s " + repo.Dir + "/.git .git",
		"a read-only folder":       "mkdir cache && touch cache/file && chmod 500 cache",
	} {
		t.Run(name, func(t *testing.T) {
			reused := &checkout{}
			defer reused.remove()
			dir, err := reused.prepare(t.Context(), older, build)
			if err != nil {
				t.Fatal(err)
			}
			runIn(t, dir, command)

			dir, err = reused.prepare(t.Context(), newer, build)
			if err != nil {
				t.Fatal(err)
			}
			got := map[string]string{}
			for path, content := range contentsOf(t, dir) {
				got[strings.TrimPrefix(path, dir+"/")] = content
			}
			maps.DeleteFunc(got, func(path, _ string) bool { return strings.HasPrefix(path, ".git/") })
			if difference := cmp.Diff(want, got); difference != "" {
				t.Errorf("the checkout's files (-want +got):\n%s", difference)
			}
			if seen := runIn(t, dir, "git status --porcelain && git rev-parse HEAD"); seen != newer.Commit+"\n" {
				t.Errorf("git sees %q in the checkout", seen)
			}
			if head := repo.Git("rev-parse", "HEAD"); head != newer.Commit {
				t.Errorf("the user's repository is now at %s", head)
			}
		})
	}
}

// A file that is kept has an older time than one that is written, and the line endings of the tree before.
func TestFilesAreWrittenAgainWhereKeepingThemCouldShow(t *testing.T) {
	for name, c := range map[string]struct {
		first, second string
		edits         files
		isKept        bool
	}{
		"two builds":              {build, build, files{"other": "new"}, true},
		"a chart after a build":   {build, "helm template release charts/acme --set crds=true", files{"other": "new"}, true},
		"make":                    {"make schema", "make schema", files{"other": "new"}, false},
		"a build after a script":  {"./fetch.sh", build, files{"other": "new"}, false},
		"a build, and then more":  {build + " && make", build + " && make", files{"other": "new"}, false},
		"other attributes of git": {build, build, files{"api/.gitattributes": "* text eol=crlf\n"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			files{"api/same": "same\n"}.apply(t, repo)
			older := tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Older"), "v1")
			c.edits.apply(t, repo)
			newer := tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Newer"), "v2")

			reused := &checkout{}
			defer reused.remove()
			dir, err := reused.prepare(t.Context(), older, c.first)
			if err != nil {
				t.Fatal(err)
			}
			// An open file keeps its identity from passing to a new one.
			opened, err := os.Open(filepath.Join(dir, "api/same"))
			if err != nil {
				t.Fatal(err)
			}
			defer opened.Close()

			dir, err = reused.prepare(t.Context(), newer, c.second)
			before, beforeErr := opened.Stat()
			after, afterErr := os.Stat(filepath.Join(dir, "api/same"))
			if err := errors.Join(err, beforeErr, afterErr); err != nil {
				t.Fatal(err)
			}
			if isKept := os.SameFile(before, after); isKept != c.isKept {
				t.Errorf("the file was kept: %t, want %t", isKept, c.isKept)
			}
		})
	}
}

// runIn runs a shell command in a folder, and returns what it printed.
func runIn(t *testing.T, dir, command string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-ec", command)
	shell.Dir = dir
	shell.Env = gittest.Environment()
	printed, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return string(printed)
}
