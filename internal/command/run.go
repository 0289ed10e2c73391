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

// statusError is an error that ends the program with an exit status of its own.
type statusError struct {
	error
	status int
}

// Unwrap gives the error that the status was added to.
func (e statusError) Unwrap() error { return e.error }

// WithStatus makes err end the program with the given status instead of 2.
// The drop-in commands use it to keep the statuses of the tools they replace.
func WithStatus(err error, status int) error {
	if err == nil {
		return nil
	}
	return statusError{error: err, status: status}
}

// Run runs app on args, which exclude the program's name, and returns the exit status.
func Run(ctx context.Context, app *cli.App, env Env, args []string) int {
	return reportError(app.Name, env, execute(ctx, app, env, args))
}

// execute configures urfave/cli to use env's streams and to return errors without exiting, and then runs the command
// that args name. It accepts flags after positional arguments, and --version for the "version" command.
func execute(ctx context.Context, app *cli.App, env Env, args []string) error {
	app.Reader = env.Stdin
	app.Writer = env.Stdout
	app.ErrWriter = env.Stderr
	app.ExitErrHandler = func(*cli.Context, error) {} // The library's own would exit the process.
	app.DisableSliceFlagSeparator = true              // A comma in a flag's value does not split it.
	app.Action = missingCommandAction(app.Commands)
	app.OnUsageError = UsageError
	setDefaults(app.Commands)

	if len(args) == 1 && args[0] == "--version" {
		args = []string{"version"}
	}
	return app.RunContext(ctx, append([]string{app.Name}, flagsFirst(app.Commands, args)...))
}

// reportError gives the exit status for the error that a command ended with, and prints that error.
// It prints nothing for nil, or for ErrFailed, whose report has said why.
func reportError(program string, env Env, err error) int {
	switch {
	case err == nil:
		return ExitPassed
	case errors.Is(err, ErrFailed):
		return ExitFailed
	}

	fmt.Fprintf(env.Stderr, "%s: %s\n", program, text.Lines(err.Error()))
	var withStatus statusError
	if errors.As(err, &withStatus) {
		return withStatus.status
	}
	return ExitCouldNotRun
}

// UsageError turns an error about a flag or an argument into a one-line error that points to --help. It has the
// signature of urfave/cli's OnUsageError, and replaces the library's default of printing the whole help on standard
// output.
func UsageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w (see %s --help)", err, c.Command.HelpName)
}

// Usagef formats an error about a command's flags or arguments, and adds a pointer to that command's --help.
func Usagef(c *cli.Context, format string, args ...any) error {
	return UsageError(c, fmt.Errorf(format, args...), false)
}

// setDefaults gives every command and subcommand the same one-line errors for a bad flag and a missing subcommand,
// unless it has its own, and takes away the "help" subcommand that urfave/cli would add.
func setDefaults(commands []*cli.Command) {
	for _, cmd := range commands {
		// Without this, a file named "help" or "h" would print the help and pass.
		cmd.HideHelpCommand = true
		if cmd.OnUsageError == nil {
			cmd.OnUsageError = UsageError
		}
		if cmd.Action == nil {
			cmd.Action = missingCommandAction(cmd.Subcommands)
		}
		setDefaults(cmd.Subcommands)
	}
}

// missingCommandAction is the action of a group of commands, which runs when none of them was named.
// It fails with the list of commands or, for a misspelt one, with a suggestion.
func missingCommandAction(commands []*cli.Command) cli.ActionFunc {
	return func(c *cli.Context) error {
		names := visibleNames(commands)
		if !c.Args().Present() {
			return Usagef(c, "name a command: %s", text.List(names, "or"))
		}
		unknown := c.Args().First()
		return Usagef(c, "unknown command %q%s", unknown, text.Suggest(unknown, names))
	}
}

// visibleNames lists the names of the commands that are not hidden.
func visibleNames(commands []*cli.Command) []string {
	var names []string
	for _, cmd := range commands {
		if !cmd.Hidden {
			names = append(names, cmd.Name)
		}
	}
	return names
}
