package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/process"
)

// fixedVariables are added to the environment of every git command. They keep git from locking the
// index, from reading paths as patterns, from prompting for a password and from translating its messages.
var fixedVariables = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}

// command prepares a git command that runs in the repository.
func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	cmd.Env = append(os.Environ(), fixedVariables...)
	if r.Nested {
		cmd.Env = WithoutRepository(cmd.Env)
	}
	return cmd
}

// output runs git and returns its standard output.
func (r Repo) output(ctx context.Context, args ...string) ([]byte, error) {
	return run(r.command(ctx, args...))
}

// outputLines runs git and returns the lines of its output that are not empty. It is
// only for output such as ref names and hashes, since a path may itself hold a line break.
func (r Repo) outputLines(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	return strings.FieldsFunc(string(out), func(char rune) bool { return char == '\n' }), err
}

// outputWith runs git in the given environment, with stdin as its standard
// input. It returns the standard output without the final line break.
func (r Repo) outputWith(ctx context.Context, environment []string, stdin string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Env = slices.Concat(environment, fixedVariables)
	cmd.Stdin = strings.NewReader(stdin)

	out, err := run(cmd)
	return strings.TrimSuffix(string(out), "\n"), err
}

// run runs a prepared git command and returns its standard output. On failure, the error holds git's own message.
func run(cmd *exec.Cmd) ([]byte, error) {
	// Git may be writing into a temporary folder, which an interrupt must not remove under it.
	release := cleanup.Hold()
	defer release()

	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, &runError{subcommand: subcommandOf(cmd.Args[1:]), stderr: stderr.String(), cause: err}
	}
	return out, nil
}

// subcommandOf finds the subcommand among git's arguments, so that an error can name it. It skips git's own options: in
// "-c core.fsmonitor=false read-tree -u" it is "read-tree".
func subcommandOf(args []string) string {
	isSubcommand := func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }
	return args[slices.IndexFunc(args, isSubcommand)]
}

// WithoutRepository returns an environment without the variables, such as GIT_DIR, that git sets
// in a hook. They would point every git command at the user's repository, wherever it runs.
func WithoutRepository(environment []string) []string {
	return process.Without(environment,
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
}

// environmentWithConfig returns this process's environment with extra git settings, each given as
// KEY=VALUE. They are numbered after any that the user has set through GIT_CONFIG_COUNT.
func environmentWithConfig(settings ...string) []string {
	environment := os.Environ()
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // Without the variable there are none.
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		environment = append(environment,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value),
		)
		count++
	}
	return append(environment, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// runError is a git command that failed.
type runError struct {
	subcommand, stderr string
	cause              error
}

func (e *runError) Unwrap() error { return e.cause }

// Error gives the reason on one line, taken from what git printed: for example, "git log: bad revision 'v9'".
func (e *runError) Error() string {
	stderr := strings.TrimSpace(e.stderr)
	// A push that is refused names its remote on the first line, and the cause on the next.
	if strings.HasPrefix(stderr, "To ") {
		_, stderr, _ = strings.Cut(stderr, "\n")
	}

	reason, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
	if reason == "" {
		reason = e.cause.Error()
	}
	if strings.Contains(reason, "not a git repository") {
		return "this folder is not in a git repository"
	}

	if advice := safeDirectoryAdvice.FindString(stderr); advice != "" {
		reason += "; another user owns it, so if you trust it, run: " + advice
	}
	return "git " + e.subcommand + ": " + strings.TrimPrefix(reason, "fatal: ")
}

// safeDirectoryAdvice matches the command that git suggests when it refuses to read another
// user's repository, such as "git config --global --add safe.directory /src/app".
var safeDirectoryAdvice = lazyregexp.New(`git config .*safe\.directory .*`)

// IsForeign reports whether git refused a repository because another user owns it.
func IsForeign(err error) bool {
	failure, ok := errors.AsType[*runError](err)
	return ok && safeDirectoryAdvice.MatchString(failure.stderr)
}

// statusNotFound is the exit status by which rev-parse, merge-base and config say that a look-up found nothing.
const statusNotFound = 1

// exitStatus returns the status that git exited with, or -1 if err is nil or some other failure.
func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}
