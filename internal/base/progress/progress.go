// Package progress shows, on one line of a terminal, what a slow command is doing. The line travels in the context, and
// any code may begin a step on it. Without a line, as in a log or a pipe, steps do nothing.
package progress

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// lineKey is the key of the Line in a context.
type lineKey struct{}

// Step is a piece of work that is under way. The line names the outermost step and the innermost, as in
// "Reviewing release 12 of 50: Generating the schema crds from v1.2.0". A Step is safe for concurrent use.
type Step struct {
	// line is nil where no progress is shown.
	line *Line
	// doing is guarded by the line's mutex.
	doing string
}

// Begin puts a step on the context's line, and the caller has to end it. The format says what is being done.
func Begin(ctx context.Context, format string, args ...any) *Step {
	line, _ := ctx.Value(lineKey{}).(*Line)
	step := &Step{line: line}
	if line == nil {
		return step
	}
	step.Set(format, args...)

	line.mutex.Lock()
	defer line.mutex.Unlock()
	line.steps = append(line.steps, step)
	return step
}

// IsShown reports whether the step is on a terminal's line.
func (s *Step) IsShown() bool {
	if s.line == nil {
		return false
	}
	s.line.mutex.Lock()
	defer s.line.mutex.Unlock()
	return !s.line.isClosed
}

// Set changes what the step says.
func (s *Step) Set(format string, args ...any) {
	if s.line == nil {
		return
	}
	s.line.mutex.Lock()
	defer s.line.mutex.Unlock()
	s.doing = text.Line(fmt.Sprintf(format, args...))
}

// End takes the step off the line.
func (s *Step) End() {
	if s.line == nil {
		return
	}
	s.line.mutex.Lock()
	defer s.line.mutex.Unlock()
	s.line.steps = slices.DeleteFunc(s.line.steps, func(other *Step) bool { return other == s })
}
