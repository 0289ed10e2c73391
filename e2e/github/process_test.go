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
// It also leaves out a committer that the environment names, since that would override a clone's own.
func run(t *testing.T, dir string, env map[string]string, program string, args ...string) commandtest.Outcome {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		isPrefix := func(prefix string) bool { return strings.HasPrefix(variable, prefix) }
		return slices.ContainsFunc([]string{"GITHUB_", "GH_", "RUNNER_", "GIT_COMMITTER_"}, isPrefix)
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
