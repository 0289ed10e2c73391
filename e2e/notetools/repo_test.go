//go:build e2e

// Package notetools holds what relbot writes against the real tools whose files it follows.
package notetools

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

type repo struct {
	*gittest.Repo
	t *testing.T
}

func (r repo) run(program string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.t.TempDir(), "TZ=UTC", "ACME_TEAM=queues"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return string(out)
}

// state is the ID of all the files as they are on disk.
func (r repo) state() string {
	r.Git("add", "--all")
	return r.Git("write-tree")
}

func (r repo) expectState(want, what string) {
	r.t.Helper()
	if got := r.state(); got != want {
		r.t.Fatalf("%s:\n%s", what, r.Git("diff", want, got))
	}
}
