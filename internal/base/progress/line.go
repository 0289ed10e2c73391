package progress

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

const (
	// patience is how long a command may take before the line appears. A quick one thus never flickers.
	patience = 2 * time.Second
	// interval is the time between two drawings of the line.
	interval = 250 * time.Millisecond
	// eraseLine moves a terminal's cursor to the start of its line, and empties the line.
	eraseLine = "\r\x1b[K"
)

// Line is the last line of a terminal. It is safe for concurrent use, and the nil Line shows nothing.
type Line struct {
	terminal io.Writer
	// width is the terminal's number of columns. A longer line would wrap, and could then not be erased.
	width   int
	started time.Time

	mutex   sync.Mutex
	steps   []*Step
	isDrawn bool
	// isMidSentence says that the last message has not ended its line, which therefore must not be drawn over.
	isMidSentence bool
	isClosed      bool
}

// Show begins to draw a line on a terminal, and returns a context that carries it. The caller has to close the line.
func Show(ctx context.Context, terminal io.Writer, width int) (context.Context, *Line) {
	line := &Line{terminal: terminal, width: width, started: time.Now()}
	time.AfterFunc(patience, line.draw)
	return context.WithValue(ctx, lineKey{}, line), line
}

// draw writes the line anew, and arranges to be called again.
func (l *Line) draw() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.isClosed {
		return
	}
	time.AfterFunc(interval, l.draw)

	steps := lists.Map(l.steps, func(step *Step) string { return step.doing })
	isPaused := slices.Contains(steps, "")
	if isPaused || l.isMidSentence {
		return
	}
	if len(steps) == 0 {
		steps = []string{"Working"}
	}

	// The time comes first, so that it goes on moving where the rest is cut off.
	words := fmt.Sprintf("[%d s] %s", int(time.Since(l.started).Seconds()), strings.Join(steps, ": "))
	fmt.Fprintf(l.terminal, "%s%.*s", eraseLine, l.width-1, words)
	l.isDrawn = true
}

// Write writes a message to the terminal, in the line's place. The line comes back below it.
func (l *Line) Write(message []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()

	l.erase()
	if len(message) > 0 {
		l.isMidSentence = message[len(message)-1] != '\n'
	}
	return l.terminal.Write(message)
}

// Close erases the line for good. Messages can still be written.
func (l *Line) Close() {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()

	l.erase()
	l.isClosed = true
}

// erase takes the line off the terminal, if it is there. The caller holds the mutex.
func (l *Line) erase() {
	if l.isDrawn {
		fmt.Fprint(l.terminal, eraseLine)
		l.isDrawn = false
	}
}
