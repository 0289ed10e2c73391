package probe

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
)

// progress shows how much is done: on one line in a terminal, and now and then in a log.
type progress struct {
	// log may be nil, and then nothing is shown.
	log      io.Writer
	provider string
	// total is the size of all the work, in the unit of prober.workSize.
	total int

	mutex sync.Mutex
	done  int
	// lastLogged is when a line last went to a log that is no terminal.
	lastLogged time.Time
	// lineWidth is the length of the line that a terminal shows, which clear has to overwrite.
	lineWidth int
}

// newProgress shows that the probe of a provider has begun.
func newProgress(log io.Writer, provider string, total int) *progress {
	p := &progress{log: log, provider: text.Line(provider), total: total}
	p.show()
	return p
}

// add counts some more work as done, and shows that. Trials may call it at the same time.
func (p *progress) add(done int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()

	p.done += done
	p.show()
}

// show rewrites the line in a terminal. Any other log gets a new line, unless it has had one lately.
func (p *progress) show() {
	const logInterval = 15 * time.Second
	line := "Probing the provider " + p.provider + "."
	if p.done > 0 {
		line += fmt.Sprintf(" %d%% is done.", 100*p.done/p.total)
	}

	switch {
	case command.IsTerminal(p.log):
		p.lineWidth = len(line)
		fmt.Fprint(p.log, "\r"+line)
	case p.log != nil && time.Since(p.lastLogged) > logInterval:
		p.lastLogged = time.Now()
		fmt.Fprintln(p.log, line)
	}
}

// clear erases the line from a terminal, so that the report can take its place.
func (p *progress) clear() {
	if p.lineWidth > 0 {
		fmt.Fprint(p.log, "\r"+strings.Repeat(" ", p.lineWidth)+"\r")
	}
}
