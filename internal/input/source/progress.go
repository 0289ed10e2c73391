package source

import (
	"fmt"
	"io"
)

// clearLine moves a terminal's cursor to the start of its line, and erases the line.
const clearLine = "\r\x1b[K"

// progress shows on a terminal how much of a download has been written to it. Without one it shows nothing.
type progress struct {
	terminal io.Writer
	name     string
	total    int
}

// Write counts bytes that have arrived. It redraws the line of progress for the first of them, and then every 256 KiB.
func (p *progress) Write(data []byte) (int, error) {
	const step = 256 << 10
	before := p.total
	p.total += len(data)

	isDue := before == 0 || p.total/step > before/step
	if p.terminal != nil && isDue {
		fmt.Fprintf(p.terminal, "%sDownloading %.60s: %.1f MB", clearLine, p.name, float64(p.total)/1e6)
	}
	return len(data), nil
}

// clear erases the line of progress, if one was drawn.
func (p *progress) clear() {
	if p.terminal != nil && p.total > 0 {
		fmt.Fprint(p.terminal, clearLine)
	}
}
