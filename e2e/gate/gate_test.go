//go:build e2e && unix

// Package gate runs the built schemadiff against real OpenTofu, real providers and real signals.
package gate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// program runs schemadiff with a temporary folder and a cache of its own.
type program struct{ path, dir, temporary, cache string }

func newProgram(t *testing.T, dir string) program {
	return program{path: harness.Build(t, "schemadiff"), dir: dir, temporary: t.TempDir(), cache: t.TempDir()}
}

func (p program) command(args ...string) (cmd *exec.Cmd, stdout, stderr *bytes.Buffer) {
	cmd, stdout, stderr = exec.Command(p.path, args...), &bytes.Buffer{}, &bytes.Buffer{}
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, stdout, stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.cache, "TMPDIR=" + p.temporary, "TF_CLI_ARGS=-no-such-flag"}
	return cmd, stdout, stderr
}

func (p program) run(t *testing.T, status int, args ...string) (string, string) {
	t.Helper()
	cmd, stdout, stderr := p.command(args...)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v, want status %d\n%s\n%s", args, err, status, stdout, stderr)
	}
	p.expectNothingLeft(t)
	return stdout.String(), stderr.String()
}

func (p program) expectNothingLeft(t *testing.T) {
	t.Helper()
	if left, _ := os.ReadDir(p.temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// breaks runs a command that fails, and lists its breaking findings.
func (p program) breaks(t *testing.T, args ...string) []string {
	t.Helper()
	stdout, _ := p.run(t, 1, append(args, "--format", "json")...)
	verdict, err := report.ReadJSON(source.File{Name: "the report", Data: []byte(stdout)})
	if err != nil {
		t.Fatal(err)
	}
	var breaks []string
	for _, f := range verdict.Findings {
		if f.Severity == finding.Breaking {
			breaks = append(breaks, fmt.Sprint(f.Rule, " ", f.Subject.Kind, " ", f.Subject.Name, ": ", phrase.Message(&f)))
		}
	}
	return breaks
}

func helm(t *testing.T, version string) string {
	return harness.Tool(t, "terraform-provider-helm-"+version)
}

func TestBuiltProvidersAreCompared(t *testing.T) {
	p := newProgram(t, t.TempDir())
	got := p.breaks(t, "diff", "tfprovider:"+helm(t, "2.17.0"), "tfprovider:"+helm(t, "3.0.0"))
	if len(got) != 15 || !slices.Contains(got, "property-removed resource helm_release: attribute upgrade_install was removed, and had not been deprecated") {
		t.Errorf("got %d breaks:\n%s", len(got), strings.Join(got, "\n"))
	}

	// Only the binary tells what a deprecated block's warning recommends.
	const successor = "; use set"
	last := len(got) - 1
	if !strings.HasSuffix(got[last], "set_string was removed, after being deprecated"+successor) {
		t.Errorf("the last break is %q", got[last])
	}
	got[last] = strings.TrimSuffix(got[last], successor)

	t.Run("as their published dumps are", func(t *testing.T) {
		before, after := corpus.Path(t, "terraform/helm-2.17.0.json"), corpus.Path(t, "terraform/helm-3.0.0.json")
		for _, newSide := range []string{after, "tfprovider:" + helm(t, "3.0.0")} {
			if want := p.breaks(t, "diff", before, newSide); !slices.Equal(got, want) {
				t.Errorf("against %s:\n%s", newSide, strings.Join(want, "\n"))
			}
		}
	})
}

func TestWhatIsNoProviderIsRefused(t *testing.T) {
	p := newProgram(t, t.TempDir())
	if err := os.WriteFile(filepath.Join(p.dir, "script"), []byte("#!/bin/sh\necho hello\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for binary, want := range map[string]string{"script": "did not start as a Terraform provider", "missing": "no such file", ".": "not a program"} {
		if _, stderr := p.run(t, 2, "diff", "tfprovider:"+binary, "tfprovider:"+helm(t, "3.0.0")); !strings.Contains(stderr, "tfprovider:"+binary+": ") || !strings.Contains(stderr, want) {
			t.Errorf("%s: %s", binary, stderr)
		}
	}
}

func TestCheckBuildsATerraformProvider(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(config.File, "schemas:\n- name: helm\n  path: tfprovider:bin/terraform-provider-helm\n  command: mkdir bin && ln -s \"$(cat built)\" bin/terraform-provider-helm\n")
	repo.Write("built", helm(t, "2.17.0"))
	repo.Commit("Release")
	repo.Git("tag", "v2.17.0")
	repo.Write("built", helm(t, "3.0.0"))
	repo.Commit("Move to the plugin framework")

	p := newProgram(t, repo.Dir)
	if got := p.breaks(t, "check", "--version", "v2.18.0"); len(got) != 15 {
		t.Errorf("got %d breaks", len(got))
	}
	if _, stderr := p.run(t, 0, "check", "--version", "v3.0.0"); strings.Contains(stderr, "from v2.17.0") {
		t.Errorf("the baseline was built again:\n%s", stderr)
	}
	if status := repo.Git("status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("the working tree changed:\n%s", status)
	}
}

func TestAnInterruptedCheckLeavesNothingBehind(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	repo := gittest.New(t)
	repo.Write(config.File, "schemas: [{name: slow, command: sh generate}]")
	repo.Write("generate", "sleep 600 & echo $! >'"+pidFile+"'; wait")
	repo.Commit("Release")
	repo.Git("tag", "v1.0.0")
	repo.Write("generate", `echo '{"name": "slow", "resources": {}}'`)
	state := func() string {
		return repo.Git("status", "--porcelain") + repo.Git("for-each-ref") + repo.Git("worktree", "list") + repo.Git("ls-files", "--stage")
	}
	before, p := state(), newProgram(t, repo.Dir)

	cmd, _, stderr := p.command("check")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	eventually.Holds(t, "the baseline's generator runs", func() bool {
		written, _ := os.ReadFile(pidFile)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(written)))
		return pid > 0
	})
	if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "interrupted") {
		t.Fatalf("%v\n%s", err, stderr)
	}
	eventually.Holds(t, "the generator's child has ended", func() bool { return hasEnded(pid) })
	p.expectNothingLeft(t)
	if state() != before {
		t.Errorf("the repository changed:\n%s", state())
	}
}

// hasEnded also counts a zombie, which a container without an init process never reaps.
func hasEnded(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
}
