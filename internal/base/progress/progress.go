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

// Begin adds a step, such as "Checking releases", to the progress line that the context carries. The format and its
// arguments give the step's text. The caller has to end the step. If the context has no line, the step does nothing.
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

// IsShown reports whether the step is on a progress line that is still open. If not, a caller may log its progress
// instead.
func (s *Step) IsShown() bool {
	if s.line == nil {
		return false
	}
	s.line.mutex.Lock()
	defer s.line.mutex.Unlock()
	return !s.line.isClosed
}

// Set changes the step's text on the progress line, as from "release 1 of 6" to "release 2 of 6".
func (s *Step) Set(format string, args ...any) {
	if s.line == nil {
		return
	}
	s.line.mutex.Lock()
	defer s.line.mutex.Unlock()
	s.doing = text.Line(fmt.Sprintf(format, args...))
}

// End takes the step off the progress line, once its work is done.
func (s *Step) End() {
	if s.line == nil {
		return
	}
	s.line.mutex.Lock()
	defer s.line.mutex.Unlock()
	s.line.steps = slices.DeleteFunc(s.line.steps, func(other *Step) bool { return other == s })
}
