package command

import (
	"context"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/schemarelease/schemarelease/internal/base/progress"
)

// showProgress gives the context a line of progress, if standard error is a terminal that can redraw one. Otherwise the
// line is nil, so that logs stay clean. There is none either where it would erase what the user types for the source "-".
func showProgress(ctx context.Context, stderr *stream) (context.Context, *progress.Line) {
	descriptor := int(stderr.Fd())
	modes, err := term.GetState(descriptor)
	canRedraw := err == nil && os.Getenv("TERM") != "dumb"
	readsKeyboard := slices.Contains(os.Args, "-") && IsTerminal(os.Stdin)
	if !canRedraw || readsKeyboard {
		return ctx, nil
	}

	width, _, err := term.GetSize(descriptor)
	if err != nil || width <= 0 {
		width = 80 // Some terminals do not tell their size.
	}

	// A program that asks for a passphrase turns the echo off, and a pager takes each key as it comes.
	hasOtherModes := func() bool {
		current, err := term.GetState(descriptor)
		return err != nil || *current != *modes
	}
	return progress.Show(ctx, progress.Terminal{Writer: stderr, Width: width, IsTaken: hasOtherModes})
}
