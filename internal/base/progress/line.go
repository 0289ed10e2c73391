package progress

import (
	"context"
	"fmt"
	"io"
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

// Terminal is where a Line is drawn.
type Terminal struct {
	io.Writer
	// Width is the number of columns. A longer line would wrap, and could then not be erased.
	Width int
	// IsTaken reports whether another program is using the terminal, as a pager does, or ssh when it asks for a passphrase.
	IsTaken func() bool
}

// Line is the last line of a terminal. It is safe for concurrent use, and the nil Line shows nothing.
type Line struct {
	terminal Terminal
	started  time.Time

	mutex   sync.Mutex
	steps   []*Step
	isDrawn bool
	// isMidSentence says that the last message has not ended its line, which therefore must not be drawn over.
	isMidSentence bool
	isClosed      bool
}

// Show begins to draw a line on a terminal, and returns a context that carries it. The caller has to close the line.
func Show(ctx context.Context, terminal Terminal) (context.Context, *Line) {
	line := &Line{terminal: terminal, started: time.Now()}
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

	if l.isMidSentence || l.terminal.IsTaken() {
		return
	}

	// The time comes first, so that it goes on moving where the rest is cut off.
	words := fmt.Sprintf("[%d s] %s", int(time.Since(l.started).Seconds()), l.doing())
	fmt.Fprintf(l.terminal, "%s%.*s", eraseLine, l.terminal.Width-1, words)
	l.isDrawn = true
}

// doing says what is under way: the outermost step, which tells how far the command is, and the innermost, which tells
// what it is waiting for. The caller holds the mutex.
func (l *Line) doing() string {
	switch len(l.steps) {
	case 0:
		return "Working"
	case 1:
		return l.steps[0].doing
	}
	return l.steps[0].doing + ": " + lists.Last(l.steps).doing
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
