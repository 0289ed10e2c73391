// Package command holds what schemadiff and relbot share as programs: the
// process environment, argument handling and exit statuses.
package command

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Env is everything a command takes from the outside, so tests can supply their own.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Now            func() time.Time
	// Dir is the working directory. Empty means that of the process.
	Dir string
}

// ProcessEnv is the environment of the running process.
func ProcessEnv() Env {
	return Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now}
}

// Path resolves a path that the user gave against the working directory.
func (e Env) Path(path string) string { return tree.Disk(e.Dir).Path(path) }

// Color reports whether standard output should be coloured: on a terminal that can, unless NO_COLOR is set.
func (e Env) Color() bool {
	return IsTerminal(e.Stdout) && e.Getenv("NO_COLOR") == "" && e.Getenv("TERM") != "dumb"
}

// Sources returns the reader for a command's SOURCE arguments, which name a schema as a file, a folder, a URL,
// git:REF:PATH and so on. The reader uses this environment's directory, streams and variables.
func (e Env) Sources() *source.Reader {
	return &source.Reader{Dir: e.Dir, Stdin: e.Stdin, Getenv: e.Getenv, Log: e.Stderr}
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}
