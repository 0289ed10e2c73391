//go:build unix

package programs_test

import (
	"bytes"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
)

// generating is a check whose generator has started a child, and waits for the file "go".
type generating struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	notes, temp    string
}

func newGenerating(t *testing.T, before ...string) *generating {
	t.Helper()
	g, repo := &generating{notes: t.TempDir(), temp: t.TempDir()}, newWorkRepo(t)
	repo.write("schema.json", actionstest.Schema("name"))
	repo.write(".schemarelease.yaml", `schemas:
- name: acme
  command: |
    sleep 600 >/dev/null 2>&1 &
    touch "$NOTES/started"
    until [ -e "$NOTES/go" ]; do sleep 0.05; done
    cat schema.json
`)
	for _, line := range []string{"git add .", "git commit -m One", "git tag v1.0.0", "git commit --allow-empty -m Two"} {
		repo.run(line)
	}
	words := slices.Concat(before, []string{filepath.Join(binDir, "schemadiff"), "check"})
	g.Cmd = exec.CommandContext(t.Context(), words[0], words[1:]...)
	g.Dir, g.Env, g.Stdout, g.Stderr = repo.dir, append(environment(t), "TMPDIR="+g.temp, "NOTES="+g.notes), &g.stdout, &g.stderr
	t.Cleanup(func() { g.letGo(t) })
	return g
}

func (g *generating) start(t *testing.T) {
	t.Helper()
	if err := g.Start(); err != nil {
		t.Fatal(err)
	}
	eventually.Holds(t, "the generator runs", func() bool {
		_, err := os.Stat(filepath.Join(g.notes, "started"))
		return err == nil
	})
}

func (g *generating) letGo(t *testing.T) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(g.notes, "go"), nil, 0o600); err != nil {
		t.Error(err)
	}
}

func (g *generating) endsClean(t *testing.T, status int) {
	t.Helper()
	_ = g.Wait() // Its error only repeats the status.
	if g.ProcessState.ExitCode() != status {
		t.Errorf("%v, want the status %d\n%s", g.ProcessState, status, &g.stderr)
	}
	eventually.Holds(t, "the generator's processes have ended", func() bool { return running("NOTES="+g.notes) == 0 })
	if left, _ := os.ReadDir(g.temp); len(left) > 0 {
		t.Errorf("%s was left", left[0].Name())
	}
}

func TestEverySignalCleansUp(t *testing.T) {
	// Go gives a child the default for a signal that it handles, even if the tests run under nohup.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	for _, signals := range [][]os.Signal{{os.Interrupt}, {syscall.SIGTERM}, {syscall.SIGHUP}, {syscall.SIGHUP, os.Interrupt, syscall.SIGHUP, syscall.SIGTERM}} {
		g := newGenerating(t)
		g.start(t)
		for _, sent := range signals {
			_ = g.Process.Signal(sent) // It may have ended at the first.
		}
		g.endsClean(t, 2)
		if g.stdout.Len() > 0 || !strings.HasSuffix(g.stderr.String(), ".\nschemadiff: interrupted\n") {
			t.Errorf("%v printed %q and %q", signals, &g.stdout, &g.stderr)
		}
	}
}

func TestARunUnderNohupGoesOn(t *testing.T) {
	g := newGenerating(t, "nohup")
	g.start(t)
	if err := g.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	g.letGo(t)
	g.endsClean(t, 0)
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	for _, isStderr := range []bool{false, true} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer writer.Close()
		g := newGenerating(t)
		g.Stdout = writer
		if isStderr {
			g.Stderr = writer
		}
		g.start(t)
		reader.Close()
		g.letGo(t)
		g.endsClean(t, 141)
		if strings.Contains(g.stderr.String(), "schemadiff:") {
			t.Error(g.stderr.String())
		}
	}
}

// A read of standard input heeds no context, just as a long comparison does not.
func TestACommandThatDoesNotReturnIsInterrupted(t *testing.T) {
	variables := environment(t)
	cmd := exec.CommandContext(t.Context(), filepath.Join(binDir, "schemadiff"), "diff", "-", os.DevNull)
	var printed bytes.Buffer
	cmd.Dir = t.TempDir()
	cmd.Env = variables
	cmd.Stdout, cmd.Stderr = &printed, &printed
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}

	// This is more than a pipe holds, so the command is reading when the write returns.
	if _, err := input.Write(bytes.Repeat([]byte(" "), 4<<20)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}

	_ = cmd.Wait() // Its error only repeats the status.
	if cmd.ProcessState.ExitCode() != 2 || printed.String() != "schemadiff: interrupted\n" {
		t.Errorf("%v: %q", cmd.ProcessState, &printed)
	}
}
