//go:build e2e && unix

// Package github_test runs relbot against a real Gitea, and the action on the real runner act, against the stand-in for GitHub.
package github_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a program with env, and without the variables of a workflow that may be running this test.
func run(t *testing.T, dir string, env map[string]string, program string, args ...string) commandtest.Outcome {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GITHUB_") || strings.HasPrefix(variable, "GH_") || strings.HasPrefix(variable, "RUNNER_")
	})
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return commandtest.Outcome{Status: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}
