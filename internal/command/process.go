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
)

// exitClosedPipe is what a shell reports for a program that SIGPIPE ended, as after "| head".
const exitClosedPipe = 128 + 13

// An interrupted program waits stepGrace for the programs that it has killed, and cleanupGrace in all.
const (
	stepGrace    = 3 * time.Second
	cleanupGrace = 5 * time.Second
)

// Main runs a program on the process's arguments and returns its exit status.
func Main(newApp func(Env) *cli.App) int {
	ctx, stop := context.WithCancelCause(untilSignal())
	defer stop(nil)
	boundGarbage()
	stdout, stderr := &stream{file: os.Stdout, ctx: ctx, stop: stop}, &stream{file: os.Stderr, ctx: ctx, stop: stop}
	env := ProcessEnv()
	env.Stdout, env.Stderr = stdout, stderr
	app := newApp(env)
	name := app.Name
	done := make(chan int, 1)
	go func() {
		err := execute(ctx, app, env, os.Args[1:])
		// Help, warnings and the like are written without a look at the error.
		if lost := errors.Join(stdout.failure(), stderr.failure()); lost != nil && (err == nil || errors.Is(err, ErrFailed)) {
			err = lost
		}
		done <- conclude(name, env, err)
	}()
	select {
	case status := <-done:
		if ctx.Err() == nil {
			return status
		}
	case <-ctx.Done():
	}
	if errors.Is(context.Cause(ctx), syscall.EPIPE) {
		abandon("")
		return exitClosedPipe
	}
	lastWords := name + ": interrupted\n"
	if IsTerminal(stderr) {
		lastWords = "\n" + lastWords // The line holds ^C, or progress.
	}
	abandon(lastWords)
	return ExitCouldNotRun
}

// untilSignal ends at Ctrl-C, SIGTERM or the closing of the terminal. Later signals do nothing:
// terminals and timeout(1) send two at once, and the second must not cut the cleaning up short.
func untilSignal() context.Context {
	// This turns the signal, which would kill at once, into an error of the write. Children would inherit Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // It is under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	return ctx
}

// abandon cleans up behind a command that may still be computing, or blocked on a read.
func abandon(lastWords string) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		if cleanup.Run(stepGrace); lastWords != "" {
			fmt.Fprint(os.Stderr, lastWords)
		}
	}()
	select {
	case <-done:
	case <-time.After(cleanupGrace):
	}
}

// stream is standard output or standard error. It remembers a write that failed, and ends the run at a closed pipe.
// It takes nothing once the run has ended, as a command may then go on with parts of its answer missing.
type stream struct {
	file   *os.File
	ctx    context.Context
	stop   context.CancelCauseFunc
	failed atomic.Pointer[error]
}

func (s *stream) Write(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil || len(data) == 0 {
		return 0, err
	}
	n, err := s.file.Write(data)
	if err != nil {
		s.failed.CompareAndSwap(nil, &err)
	}
	if errors.Is(err, syscall.EPIPE) {
		s.stop(err)
	}
	return n, err
}

func (s *stream) Fd() uintptr { return s.file.Fd() }

func (s *stream) failure() error {
	if err := s.failed.Load(); err != nil {
		return *err
	}
	return nil
}
