package programs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// The README's example runs in the repository that "make demo" makes.
func TestTheREADMEShowsWhatItsExamplePrints(t *testing.T) {
	terminal := newTerminal(t)
	terminal.run(step{command: "examples/start pulumi ../acme"})
	terminal.run(step{command: "cd ../acme"})
	terminal.follow("README.md")
	terminal.expectRefusals("schemadiff check --version v1.5.0", "relbot changelog check")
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

// terminal follows a page as its reader does, from the root of a clone of this project.
type terminal struct {
	t   *testing.T
	dir string
	env []string
	// refusals are the commands that have exited 1, in order.
	refusals []string
}

func newTerminal(t *testing.T) *terminal {
	t.Helper()
	// The pages make their repositories beside the clone, so a scratch folder with the examples stands in for it.
	clone := t.TempDir()
	examples, err := filepath.Abs("../examples")
	must(t, err)
	must(t, os.Symlink(examples, filepath.Join(clone, "examples")))
	return &terminal{t: t, dir: clone, env: environment(t)}
}

// follow runs the commands of a page's console blocks in order.
func (term *terminal) follow(page string) {
	term.t.Helper()
	source, err := os.ReadFile(filepath.Join("..", page))
	must(term.t, err)

	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		block, isBlock := node.(*ast.FencedCodeBlock)
		if !isBlock || string(block.Language(source)) != "console" {
			continue
		}
		for _, step := range parseSteps(string(block.Lines().Value(source))) {
			term.run(step)
		}
	}
}

// run runs one command, and ends the test unless it prints what the page shows and exits 0 or 1.
func (term *terminal) run(s step) {
	term.t.Helper()
	folder, isChangeOfFolder := strings.CutPrefix(s.command, "cd ")
	if isChangeOfFolder {
		term.dir = filepath.Join(term.dir, folder)
		return
	}

	shell := exec.CommandContext(term.t.Context(), "sh", "-c", s.command)
	shell.Dir = term.dir
	shell.Env = term.env
	printed, err := shell.CombinedOutput()
	if shell.ProcessState.ExitCode() == 1 {
		term.refusals = append(term.refusals, s.command)
	} else if err != nil {
		term.t.Fatalf("$ %s\n%s%v", s.command, printed, err)
	}

	if !s.matches(string(printed)) {
		term.t.Fatalf("$ %s\nThe page shows:\n%s\nThe command printed:\n%s", s.command, s.output, printed)
	}
}

// expectRefusals checks that just these commands have exited 1.
func (term *terminal) expectRefusals(commands ...string) {
	term.t.Helper()
	difference := cmp.Diff(commands, term.refusals)
	if difference != "" {
		term.t.Errorf("other commands exited 1 (-want +got):\n%s", difference)
	}
}

// must ends the test if there is an error.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
