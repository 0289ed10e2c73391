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

// Show starts a progress line on a terminal, and returns a context that carries it to Begin. The line first appears
// after a delay, so a quick command shows none. The caller has to close the line.
func Show(ctx context.Context, terminal Terminal) (context.Context, *Line) {
	line := &Line{terminal: terminal, started: time.Now()}
	time.AfterFunc(patience, line.draw)
	return context.WithValue(ctx, lineKey{}, line), line
}

// draw writes the progress line anew, as in "[12 s] Checking release 3 of 6", and arranges to be called again until the
// line is closed. It writes nothing while a message has left its line unfinished, or another program uses the terminal.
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
	longest := l.terminal.Width - 1 // A line that fills the last column may wrap, and could then not be erased.
	fmt.Fprintf(l.terminal, "%s%.*s", eraseLine, longest, words)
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

// Write erases the progress line and writes a message in its place, so that the two do not mix. The line is drawn again
// below, once a message has ended with a line break.
func (l *Line) Write(message []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()

	l.erase()
	if len(message) > 0 {
		l.isMidSentence = message[len(message)-1] != '\n'
	}
	return l.terminal.Write(message)
}

// Close erases the progress line, and stops it from being drawn again. Write still passes messages to the terminal.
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
