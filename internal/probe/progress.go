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
	log         io.Writer
	name        string
	done, total int

	mutex sync.Mutex
	shown time.Time
	width int
}

func newProgress(log io.Writer, provider string, total int) *progress {
	p := &progress{log: log, name: text.Line(provider), total: total}
	p.show()
	return p
}

func (p *progress) add(done int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += done
	p.show()
}

func (p *progress) show() {
	const pause = 15 * time.Second
	line := "Probing the provider " + p.name + "."
	if p.done > 0 {
		line += fmt.Sprintf(" %d%% is done.", 100*p.done/p.total)
	}
	switch {
	case command.IsTerminal(p.log):
		p.width = len(line)
		fmt.Fprint(p.log, "\r"+line)
	case p.log != nil && time.Since(p.shown) > pause:
		p.shown = time.Now()
		fmt.Fprintln(p.log, line)
	}
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprint(p.log, "\r"+strings.Repeat(" ", p.width)+"\r")
	}
}
