// Package git reaches repositories through the git program. It never changes a working
// tree, an index or a local branch, and nothing it passes can be read as an option.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// Repo is the repository that holds a directory.
type Repo struct {
	// Dir is any directory inside the repository. Empty means the working directory.
	Dir string
	// Nested marks a submodule, for which the variables that git sets in a hook are not meant.
	Nested bool
}

// ErrUnknownRef marks a ref that names no commit in the repository.
var ErrUnknownRef = errors.New("unknown ref")

// Root is the top directory of the working tree.
func (r Repo) Root(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--show-toplevel")
	return strings.TrimSuffix(string(out), "\n"), err
}

// Resolve is the hash of the commit that ref names.
func (r Repo) Resolve(ctx context.Context, ref string) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if exitStatus(err) == 1 {
		return "", fmt.Errorf("%w %q", ErrUnknownRef, ref)
	}
	return strings.TrimSpace(string(out)), err
}

// Has reports whether there is a repository, and it holds a commit.
func (r Repo) Has(ctx context.Context, commit string) bool {
	_, err := r.Resolve(ctx, commit)
	return err == nil
}

var settings = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	if cmd.Env = append(os.Environ(), settings...); r.Nested {
		cmd.Env = WithoutRepository(cmd.Env)
	}
	return cmd
}

// output runs git and returns its standard output.
func (r Repo) output(ctx context.Context, args ...string) ([]byte, error) {
	return outputOf(r.command(ctx, args...))
}

// feed is output in an environment and with some input, less the last line end.
func (r Repo) feed(ctx context.Context, environment []string, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Env, cmd.Stdin = slices.Concat(environment, settings), strings.NewReader(input)
	out, err := outputOf(cmd)
	return strings.TrimSuffix(string(out), "\n"), err
}

func outputOf(cmd *exec.Cmd) ([]byte, error) {
	defer cleanup.Hold()() // It may be writing into a temporary folder.
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, &runError{verb: verbOf(cmd.Args[1:]), stderr: stderr.String(), cause: err}
	}
	return out, nil
}

// verbOf is the command among git's arguments, which follows any options of git's own.
func verbOf(args []string) string {
	return args[slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") })]
}

type runError struct {
	verb, stderr string
	cause        error
}

func (e *runError) Unwrap() error { return e.cause }

func (e *runError) Error() string {
	said := strings.TrimSpace(e.stderr)
	// A push that is refused names its remote first, and then the cause.
	if strings.HasPrefix(said, "To ") {
		_, said, _ = strings.Cut(said, "\n")
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
	if reason == "" {
		reason = e.cause.Error()
	}
	if strings.Contains(reason, "not a git repository") {
		return "this folder is not in a git repository"
	}
	if advice := safeDirectory.FindString(said); advice != "" {
		reason += "; another user owns it, so if you trust it, run: " + advice
	}
	return "git " + e.verb + ": " + strings.TrimPrefix(reason, "fatal: ")
}

// safeDirectory is the command that git advises for a repository that it refuses to read.
var safeDirectory = regexp.MustCompile(`git config .*safe\.directory .*`)

// IsForeign reports that git refused a repository because another user owns it.
func IsForeign(err error) bool {
	run := (*runError)(nil)
	return errors.As(err, &run) && safeDirectory.MatchString(run.stderr)
}

// exitStatus is the status that git ended with, or -1 when err says something else.
func exitStatus(err error) int {
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return exit.ExitCode()
	}
	return -1
}

// CommonDir is the folder in which git keeps what all of a repository's working trees share.
func (r Repo) CommonDir(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return strings.TrimSuffix(string(out), "\n"), err
}
