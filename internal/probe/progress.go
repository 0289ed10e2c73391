package probe

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// meter shows how much of a probe is done: on a terminal's line of progress, or else now and then in the log.
type meter struct {
	step *progress.Step
	// log may be nil.
	log      io.Writer
	provider string
	// total is the size of all the work, in the unit of prober.workSize.
	total int

	mutex      sync.Mutex
	done       int
	lastLogged time.Time
}

// newMeter starts the display of a probe's progress. total is the size of all the work, of which it shows a percentage.
// log gets the progress where no terminal shows it, and may be nil. The caller has to end the meter's step.
func newMeter(ctx context.Context, log io.Writer, provider string, total int) *meter {
	escapedName := text.Line(provider) // The name is untrusted, and may hold control characters.
	m := &meter{step: progress.Begin(ctx, "Probing"), log: log, provider: escapedName, total: total}
	m.add(0) // This shows the first message, before any work is done.
	return m
}

// add counts some more work as done, and shows that. Trials may call it at the same time.
func (m *meter) add(done int) {
	const logInterval = 15 * time.Second
	m.mutex.Lock()
	defer m.mutex.Unlock()

	m.done += done
	message := "Probing the provider " + m.provider + "."
	if m.done > 0 {
		message += fmt.Sprintf(" %d%% is done.", 100*m.done/m.total)
	}

	switch {
	case m.step.IsShown():
		m.step.Set("%s", message)
	case m.log != nil && time.Since(m.lastLogged) > logInterval:
		m.lastLogged = time.Now()
		fmt.Fprintln(m.log, message)
	}
}
