package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// The exit statuses of both programs.
const (
	ExitPassed      = 0
	ExitFailed      = 1
	ExitCouldNotRun = 2
)

// ErrFailed ends a command with status 1 and no further output: its report has said why.
var ErrFailed = errors.New("check failed")

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus makes err end the program with the given status instead of 2.
// The drop-in commands use it to keep the statuses of the tools they replace.
func WithStatus(err error, status int) error {
	if err == nil {
		return nil
	}
	return statusError{err, status}
}

// Run runs app on args, which exclude the program's name, and returns the exit status.
func Run(ctx context.Context, app *cli.App, env Env, args []string) int {
	return conclude(app.Name, env, execute(ctx, app, env, args))
}

func execute(ctx context.Context, app *cli.App, env Env, args []string) error {
	app.Reader, app.Writer, app.ErrWriter = env.Stdin, env.Stdout, env.Stderr
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.DisableSliceFlagSeparator = true
	app.Action = chooseCommand(app.Commands)
	app.OnUsageError = UsageError
	setDefaults(app.Commands)

	if len(args) == 1 && args[0] == "--version" {
		args = []string{"version"}
	}
	return app.RunContext(ctx, append([]string{app.Name}, flagsFirst(app.Commands, args)...))
}

// conclude says what a command failed of, and gives its exit status.
func conclude(program string, env Env, err error) int {
	switch {
	case err == nil:
		return ExitPassed
	case errors.Is(err, ErrFailed):
		return ExitFailed
	}
	fmt.Fprintf(env.Stderr, "%s: %s\n", program, text.Lines(err.Error()))
	if status := (statusError{}); errors.As(err, &status) {
		return status.status
	}
	return ExitCouldNotRun
}

// UsageError words a bad flag or argument in one line, and keeps the help text off standard output.
func UsageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w (see %s --help)", err, c.Command.HelpName)
}

// Usagef reports arguments that a command cannot use.
func Usagef(c *cli.Context, format string, args ...any) error {
	return UsageError(c, fmt.Errorf(format, args...), false)
}

func setDefaults(commands []*cli.Command) {
	for _, cmd := range commands {
		// Without this, a file named "help" or "h" would print the help and pass.
		cmd.HideHelpCommand = true
		if cmd.OnUsageError == nil {
			cmd.OnUsageError = UsageError
		}
		if cmd.Action == nil {
			cmd.Action = chooseCommand(cmd.Subcommands)
		}
		setDefaults(cmd.Subcommands)
	}
}

// chooseCommand is the action of a group of commands when none of them was named.
func chooseCommand(commands []*cli.Command) cli.ActionFunc {
	return func(c *cli.Context) error {
		var names []string
		for _, cmd := range commands {
			if !cmd.Hidden {
				names = append(names, cmd.Name)
			}
		}
		if !c.Args().Present() {
			return Usagef(c, "name a command: %s", text.List(names, "or"))
		}
		return Usagef(c, "unknown command %q%s", c.Args().First(), text.Suggest(c.Args().First(), names))
	}
}
