// Package process runs other people's programs, and leaves none of their children behind.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// Program is one run of a program.
type Program struct {
	Path string
	Args []string
	Dir  string
	Env  []string
	// Stdout receives the program's output. When it is nil, the output counts as diagnostics.
	Stdout io.Writer
	// Said, unless nil, receives the last of the diagnostics of a run that succeeds, as they would end an error.
	Said *strings.Builder
}

// pipeGrace is how long a child that outlives the program may keep its output open.
const pipeGrace = 2 * time.Second

// Run waits for the program. When it fails, the error ends with the last of its diagnostics.
func (p Program) Run(ctx context.Context) error {
	defer cleanup.Hold()()
	diagnostics := &tail{}
	cmd := exec.CommandContext(ctx, p.Path, p.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.Dir, p.Env, p.Stdout, diagnostics, pipeGrace
	if p.Stdout == nil {
		cmd.Stdout = diagnostics
	}
	stopWithChildren(cmd)
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // It fails when no child is left, which is the aim.
	}
	said := strings.TrimSpace(string(diagnostics.data))
	if said != "" {
		said = ":\n  " + strings.ReplaceAll(said, "\n", "\n  ")
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("%w%s", err, said)
	case p.Said != nil:
		p.Said.WriteString(said)
	}
	return nil
}

// Without is an environment less the variables of some names.
func Without(environment []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(environment), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

// Confined prepares a program that has dir for its home, none of the user's environment and, where Isolation
// allows, no network. The end of ctx kills it with its children.
func Confined(ctx context.Context, path, dir string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path)
	cmd.Dir, cmd.Env = dir, env
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+dir)
	}
	stopWithChildren(cmd)
	isolate(cmd)
	return cmd
}

// tail keeps the last lines that were written to it.
type tail struct{ data []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 4 << 10
	if t.data = append(t.data, data...); len(t.data) > kept {
		t.data = t.data[len(t.data)-kept:]
		if _, rest, found := bytes.Cut(t.data, []byte("\n")); found && len(rest) > 0 {
			t.data = rest
		}
	}
	return len(data), nil
}
