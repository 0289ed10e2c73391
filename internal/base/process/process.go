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

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Program is one run of a program.
type Program struct {
	Path string
	Args []string
	Dir  string
	Env  []string
	// Stdout receives the program's output. When it is nil, the output counts as diagnostics.
	Stdout io.Writer
	// Said, unless nil, receives the last lines of diagnostics when the run
	// succeeds. They are in the form in which they would be appended to an error.
	Said *strings.Builder
}

// pipeGrace is how long a child that outlives the program may keep its output open.
const pipeGrace = 2 * time.Second

// Run runs the program to its end, and then kills any children that it left
// behind. If it fails, the error ends with the last lines of its diagnostics.
func (p Program) Run(ctx context.Context) error {
	release := cleanup.Hold()
	defer release()

	diagnostics := &tail{}
	cmd := exec.CommandContext(ctx, p.Path, p.Args...)
	cmd.Dir = p.Dir
	cmd.Env = p.Env
	cmd.WaitDelay = pipeGrace
	cmd.Stderr = diagnostics
	cmd.Stdout = p.Stdout
	if p.Stdout == nil {
		cmd.Stdout = diagnostics
	}
	stopWithChildren(cmd)

	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // This kills the remaining children. An error only means that there were none.
	}

	if ctx.Err() != nil {
		return ctx.Err()
	}
	// ErrWaitDelay means that the program succeeded, and only a child kept its output open.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%w%s", err, diagnostics.asMessageSuffix())
	}
	if p.Said != nil { // The caller wants the diagnostics of a successful run too.
		p.Said.WriteString(diagnostics.asMessageSuffix())
	}
	return nil
}

// Without returns a copy of an environment without the variables of the given names.
func Without(environment []string, names ...string) []string {
	kept := lists.Reject(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
	if kept == nil && environment != nil {
		return []string{} // To os/exec, nil would mean this process's whole environment.
	}
	return kept
}

// Confined prepares a command for a program that should see neither the user's credentials nor the network, such as a
// Terraform provider. The program gets dir as its working, home and temporary folder, and only env as the rest of its
// environment. It has no network if the system allows that (see Isolation). The end of ctx kills it with its children.
func Confined(ctx context.Context, path, dir string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path)
	cmd.Dir = dir
	cmd.Env = env
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+dir)
	}

	stopWithChildren(cmd)
	isolate(cmd)
	return cmd
}

// tail keeps the last lines that were written to it.
type tail struct{ data []byte }

// maxTailBytes is the most that a tail keeps.
const maxTailBytes = 4 << 10

// Write collects a program's output for an error message, and keeps only its last maxTailBytes. It also drops the line
// that this limit cuts in half, unless nothing else would be left.
func (t *tail) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	if len(t.data) <= maxTailBytes {
		return len(data), nil
	}

	t.data = t.data[len(t.data)-maxTailBytes:]
	_, wholeLines, _ := bytes.Cut(t.data, []byte("\n"))
	if len(wholeLines) > 0 {
		t.data = wholeLines
	}
	return len(data), nil
}

// asMessageSuffix formats the kept output for the end of a message: a
// colon, and then each line indented. It is empty if there was no output.
func (t *tail) asMessageSuffix() string {
	output := strings.TrimSpace(string(t.data))
	if output == "" {
		return ""
	}
	return ":\n  " + strings.ReplaceAll(output, "\n", "\n  ")
}
