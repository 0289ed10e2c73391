package programs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

// The README's example runs in the repository that "make demo" makes.
func TestTheREADMEShowsWhatItsExamplePrints(t *testing.T) {
	reader := newReader(t)
	reader.run(step{command: "examples/start pulumi ../acme"})
	reader.run(step{command: "cd ../acme"})
	reader.follow("README.md")
	reader.expectRefusals("schemadiff check --version v1.5.0", "relbot changelog check")
}

func TestTheMaintainersWalkThroughsEndInACommentAndARelease(t *testing.T) {
	const (
		gate      = "schemadiff check"
		noteCheck = "relbot changelog check"
	)
	for _, walk := range []struct {
		page     string
		refusals []string
		// broken is a name that the comment and the release have to tell of.
		broken string
	}{
		{"start-terraform.md", []string{gate, noteCheck}, "`fifo`"},
		{"start-operator.md", []string{gate, noteCheck}, "`self.minWorkers < self.maxWorkers`"},
		{"start-pulumi.md", []string{gate, `sed 's/\["url"\]/[]/' schema.json | schemadiff diff schema.json -`, noteCheck}, "`maxReceives`"},
	} {
		t.Run(walk.page, func(t *testing.T) {
			reader := newReader(t)
			reader.follow("docs/" + walk.page)
			reader.expectRefusals(walk.refusals...)

			reader.run(step{command: "git ls-files .github", output: ".github/workflows/schemarelease.yml"})

			github := reader.github
			if len(github.Comments) != 1 || len(github.Releases) != 1 || github.Latest != "v2.0.0" {
				t.Fatalf("GitHub has %d comments and %d releases, and the latest is %q", len(github.Comments), len(github.Releases), github.Latest)
			}
			for _, body := range []string{github.Comments[0].Body, github.Releases[0].Body} {
				if !strings.Contains(body, walk.broken) {
					t.Errorf("%s is missing from:\n%s", walk.broken, body)
				}
			}
		})
	}
}

func TestTheWalkThroughOfAnUpgradeEndsInFixedFiles(t *testing.T) {
	const impact = "schemadiff impact acme-1.4.0.json acme-2.0.0.json infra"
	reader := newReader(t)
	reader.follow("docs/start-upgrade.md")
	reader.expectRefusals(impact, impact+" --fix", "schemadiff impact crds-1.4.0.yaml crds-2.0.0.yaml manifests")
}

// step is a command of a page's console block, with the output that the page shows for it.
type step struct{ command, output string }

// parseSteps splits a console block at its prompts.
func parseSteps(block string) []step {
	var steps []step
	for _, entry := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
		command, output, _ := strings.Cut(entry, "\n")
		steps = append(steps, step{command, output})
	}
	return steps
}

// matches reports whether a command printed what the page shows, where a line "…" stands for one or more lines.
func (s step) matches(printed string) bool {
	shown := strings.TrimSpace(s.output) + "\n"
	pattern := regexp.MustCompile(`(?m)^…\n`).ReplaceAllLiteralString(regexp.QuoteMeta(shown), `(.*\n)+`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimSpace(printed) + "\n")
}

// pageReader follows a page of the manual as a new user does, starting at the root of a clone of this project.
type pageReader struct {
	t      *testing.T
	dir    string
	env    []string
	github *githubtest.Server
	// refusals are the commands that have exited 1, in order.
	refusals []string
}

func newReader(t *testing.T) *pageReader {
	t.Helper()
	// The pages make their repositories beside the clone, so a scratch folder with the examples stands in for it.
	clone := filepath.Join(t.TempDir(), "schemarelease")
	must(t, os.Mkdir(clone, 0o700))
	examples, err := filepath.Abs("../examples")
	must(t, err)
	must(t, os.Symlink(examples, filepath.Join(clone, "examples")))

	reader := &pageReader{t: t, dir: clone, env: environment(t), github: githubtest.New(t)}
	reader.github.Login = "maintainer"
	reader.env = append(reader.env, goEnvironment(t)...)
	reader.env = append(reader.env, "SCHEMARELEASE_CACHE="+t.TempDir())
	for name, value := range reader.github.Env() {
		// Only a workflow is told its repository. A user names it with --repo.
		if name != "GITHUB_REPOSITORY" {
			reader.env = append(reader.env, name+"="+value)
		}
	}
	return reader
}

// goEnvironment lets Go build the Terraform example from the caches that the tests were built with.
func goEnvironment(t *testing.T) []string {
	t.Helper()
	var variables []string
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS"} {
		value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
		must(t, err)
		variables = append(variables, name+"="+strings.TrimSpace(string(value)))
	}
	return variables
}

// follow goes through a page's code blocks in order. It runs the commands of each console block, and adds each YAML
// block to the config. Blocks of other kinds, such as those that install a program, are passed over.
func (r *pageReader) follow(page string) {
	r.t.Helper()
	source, err := os.ReadFile(filepath.Join("..", page))
	must(r.t, err)

	lines := strings.SplitAfter(string(source), "\n")
	for _, fence := range markdown.Fences(string(source)) {
		content := strings.Join(lines[fence.Start+1:fence.End-1], "")
		switch fence.Info {
		case "console":
			for _, step := range parseSteps(content) {
				r.run(step)
			}
		case "yaml":
			r.addToConfig(content)
		}
	}
}

func (r *pageReader) addToConfig(settings string) {
	r.t.Helper()
	path := filepath.Join(r.dir, ".schemarelease.yaml")
	config, err := os.ReadFile(path)
	must(r.t, err)
	filetest.Write(r.t, path, string(config)+settings)
}

// run runs one command, and ends the test unless it prints what the page shows and exits 0 or 1.
func (r *pageReader) run(s step) {
	r.t.Helper()
	folder, changesFolder := strings.CutPrefix(s.command, "cd ")
	if changesFolder {
		r.dir = filepath.Join(r.dir, folder)
		return
	}
	if strings.Contains(s.command, "--repo ") {
		r.push()
	}

	shell := r.shell(s.command)
	output, err := shell.CombinedOutput()
	printed := strings.ReplaceAll(string(output), r.github.Env()["GITHUB_SERVER_URL"], "https://github.com")
	if shell.ProcessState.ExitCode() == 1 {
		r.refusals = append(r.refusals, s.command)
	} else if err != nil {
		r.t.Fatalf("$ %s\n%s%v", s.command, printed, err)
	}

	if !s.matches(printed) {
		r.t.Fatalf("$ %s\nThe page shows:\n%s\nThe command printed:\n%s", s.command, s.output, printed)
	}
}

func (r *pageReader) shell(command string) *exec.Cmd {
	shell := exec.CommandContext(r.t.Context(), "sh", "-c", command)
	shell.Dir = r.dir
	shell.Env = r.env
	return shell
}

// push does what the pages ask for in words before a command that talks to GitHub. It gives the stand-in the
// example's commits and tags, and the pull request for its branch.
func (r *pageReader) push() {
	r.t.Helper()
	commits, err := r.shell("git rev-parse main rework-queues").Output()
	must(r.t, err)
	base, head, _ := strings.Cut(strings.TrimSpace(string(commits)), "\n")

	r.github.GitDir = r.dir
	r.github.OpenPull(12, base, head)
}

// expectRefusals checks that just these commands have exited 1.
func (r *pageReader) expectRefusals(commands ...string) {
	r.t.Helper()
	difference := cmp.Diff(commands, r.refusals)
	if difference != "" {
		r.t.Errorf("other commands exited 1 (-want +got):\n%s", difference)
	}
}

// must ends the test if there is an error.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
