// Package commandtest runs a program's commands inside a test.
package commandtest

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

// Call is the surroundings of a run. The process's own environment is never consulted.
type Call struct {
	Dir   string
	Stdin string
	Env   map[string]string
	// Now defaults to a fixed day, 2026-01-15.
	Now time.Time
}

// Outcome is what a run printed, and its exit status.
type Outcome struct {
	Status         int
	Stdout, Stderr string
}

// Run runs the program that newApp makes inside the test's process, with the given arguments and with the call's
// folder, input, environment and clock. It returns what the program printed, and its exit status.
func (c Call) Run(t testing.TB, newApp func(command.Env) *cli.App, args ...string) Outcome {
	t.Helper()
	if c.Now.IsZero() {
		c.Now = time.Date(2026, time.January, 15, 12, 0, 0, 0, time.UTC)
	}

	var stdout, stderr bytes.Buffer
	env := command.Env{
		Stdin:  strings.NewReader(c.Stdin),
		Stdout: &stdout,
		Stderr: &stderr,
		Dir:    c.Dir,
		Getenv: func(name string) string { return c.Env[name] },
		Now:    func() time.Time { return c.Now },
	}
	status := command.Run(t.Context(), newApp(env), env, args)
	return Outcome{Status: status, Stdout: stdout.String(), Stderr: stderr.String()}
}

// Expect fails the test unless the run ended with status and printed each of parts, on either stream.
func (o Outcome) Expect(t testing.TB, status int, parts ...string) Outcome {
	t.Helper()
	if o.Status != status {
		t.Fatalf("exit status %d, want %d\nstdout:\n%s\nstderr:\n%s", o.Status, status, o.Stdout, o.Stderr)
	}
	for _, part := range parts {
		if !strings.Contains(o.Stdout, part) && !strings.Contains(o.Stderr, part) {
			t.Errorf("the output lacks %q\nstdout:\n%s\nstderr:\n%s", part, o.Stdout, o.Stderr)
		}
	}
	return o
}
