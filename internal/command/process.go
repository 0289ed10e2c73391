package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/progress"
)

// exitClosedPipe is what a shell reports for a program that SIGPIPE ended, as after "| head".
const exitClosedPipe = 128 + 13

const (
	// childGrace is how long an interrupted program waits for the programs that it has killed.
	childGrace = 3 * time.Second
	// cleanupGrace is how long all of its cleaning up may take.
	cleanupGrace = 5 * time.Second
)

// Main runs a program on the process's arguments and returns its exit status. The command runs in a goroutine,
// so that a signal or a closed pipe ends the program at once, even while the command computes or waits for input.
func Main(newApp func(Env) *cli.App) int {
	ctx, stop := context.WithCancelCause(untilSignal())
	defer stop(nil)

	stderr := &stream{file: os.Stderr, ctx: ctx, stop: stop}
	ctx, line := showProgress(ctx, stderr)
	stdout := &stream{file: os.Stdout, ctx: ctx, stop: stop, displaces: line}

	env := ProcessEnv()
	env.Stdout = stdout
	env.Stderr = stderr
	if line != nil {
		env.Stderr = line
	}
	app := newApp(env)
	program := app.Name

	exitStatus := make(chan int, 1)
	go func() {
		err := execute(ctx, app, env, os.Args[1:])
		line.Close()
		exitStatus <- reportError(program, env, orWriteError(err, stdout, stderr))
	}()

	select {
	case status := <-exitStatus:
		if ctx.Err() == nil {
			return status
		}
	case <-ctx.Done():
	}
	return endInterrupted(program, context.Cause(ctx))
}

// orWriteError returns the error that the program should end with. That is commandErr, unless the command ran to its
// end and a write to stdout or stderr failed, as on a full disk: then it is the write's error. Help and warnings are
// printed without checking for errors, so lost output would otherwise go unnoticed.
func orWriteError(commandErr error, stdout, stderr *stream) error {
	writeErr := errors.Join(stdout.firstError(), stderr.firstError())
	ranToEnd := commandErr == nil || errors.Is(commandErr, ErrFailed)
	if ranToEnd && writeErr != nil {
		return writeErr
	}
	return commandErr
}

// endInterrupted cleans up after a run that a signal or a closed pipe has cut short, and returns the exit status. It
// prints "interrupted" for a signal. It prints nothing for a closed pipe, which is normal after "| head".
func endInterrupted(program string, cause error) int {
	if errors.Is(cause, syscall.EPIPE) {
		cleanUpAndSay("")
		return exitClosedPipe
	}

	message := program + ": interrupted\n"
	if IsTerminal(os.Stderr) {
		message = "\n" + message // The current line holds ^C, or progress.
	}
	cleanUpAndSay(message)
	return ExitCouldNotRun
}

// untilSignal returns a context that is cancelled by Ctrl-C, SIGTERM or the closing of the terminal. Further signals
// are ignored, because terminals and timeout(1) may send two at once, and the second must not kill the program while it
// cleans up.
func untilSignal() context.Context {
	// By default SIGPIPE kills the program before it can clean up. Once it is caught, a write to a closed pipe returns
	// an error instead. signal.Ignore would have the same effect, but child processes would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it is ignored, and has to stay so.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	return ctx
}

// cleanUpAndSay undoes the unfinished work of an interrupted command, such as its temporary files, after giving its
// killed child processes time to exit. It then prints message, if any, on standard error. Either step could hang, so it
// waits no longer than cleanupGrace before it lets the program exit.
func cleanUpAndSay(message string) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		cleanup.Run(childGrace)
		if message != "" {
			fmt.Fprint(os.Stderr, message)
		}
	}()

	select {
	case <-done:
	case <-time.After(cleanupGrace):
	}
}

// stream is standard output or standard error. It remembers a write that failed, and ends the run at a closed pipe.
type stream struct {
	file *os.File
	// ctx is that of the run, and stop ends it.
	ctx      context.Context
	stop     context.CancelCauseFunc
	writeErr atomic.Pointer[error]
	// displaces, unless nil, is closed at the first write. Once the report has begun, a pager may have the terminal.
	displaces *progress.Line
}

// Write writes to standard output or standard error. It remembers the first error for the exit status, and cancels the
// run if the reader has closed the pipe. After the run is cancelled it writes nothing, since an interrupted command may
// go on to print an incomplete report.
func (s *stream) Write(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	if len(data) == 0 {
		return 0, nil
	}

	s.displaces.Close()
	n, err := s.file.Write(data)
	if err != nil {
		s.writeErr.CompareAndSwap(nil, &err)
	}
	if errors.Is(err, syscall.EPIPE) {
		s.stop(err)
	}
	return n, err
}

// Fd is the file's descriptor, by which IsTerminal tells whether the stream is a terminal.
func (s *stream) Fd() uintptr { return s.file.Fd() }

// firstError is the error of the first write that failed, or nil.
func (s *stream) firstError() error {
	if err := s.writeErr.Load(); err != nil {
		return *err
	}
	return nil
}
