package progress_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/progress"
)

// screen is what a terminal shows. It knows only the one control sequence that erases the last line.
type screen struct {
	written strings.Builder
	isTaken atomic.Bool
}

// terminal returns the screen as a terminal of some width.
func (s *screen) terminal(width int) progress.Terminal {
	return progress.Terminal{Writer: s, Width: width, IsTaken: s.isTaken.Load}
}

func (s *screen) Write(data []byte) (int, error) { return s.written.Write(data) }

// expectAfter lets the test's clock run on, and then compares what is on the screen.
func (s *screen) expectAfter(t *testing.T, wait time.Duration, want string) {
	t.Helper()
	time.Sleep(wait)
	synctest.Wait()

	lines := strings.Split(s.written.String(), "\n")
	for i, line := range lines {
		drawings := strings.Split(line, "\r\x1b[K")
		lines[i] = drawings[len(drawings)-1]
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("the screen shows %q, want %q", got, want)
	}
}

func TestTheLineFollowsTheSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := &screen{}
		ctx, line := progress.Show(t.Context(), terminal.terminal(50))
		terminal.expectAfter(t, time.Second, "")
		terminal.expectAfter(t, time.Second, "[2 s] Working")

		review := progress.Begin(ctx, "Reviewing release %d of %d", 1, 9)
		comparison := progress.Begin(ctx, "Comparing")
		build := progress.Begin(ctx, "Generating %s", "a schema with a long name")
		terminal.expectAfter(t, time.Second, "[3 s] Reviewing release 1 of 9: Generating a sche")

		build.End()
		comparison.End()
		review.Set("Reviewing %s", "v1\n\x1b[2J")
		terminal.expectAfter(t, time.Second, `[4 s] Reviewing v1\n\u001b[2J`)

		line.Close()
		terminal.expectAfter(t, time.Minute, "")
	})
}

func TestTheLineKeepsOutOfTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := &screen{}
		_, line := progress.Show(t.Context(), terminal.terminal(80))
		defer line.Close()
		terminal.expectAfter(t, 3*time.Second, "[3 s] Working")

		fmt.Fprint(line, "Warning: ")
		terminal.expectAfter(t, time.Second, "Warning: ")
		fmt.Fprintln(line, "no tag.")
		terminal.expectAfter(t, time.Second, "Warning: no tag.\n[5 s] Working")

		terminal.isTaken.Store(true)
		fmt.Fprint(terminal, "\r\x1b[KPassphrase: ")
		terminal.expectAfter(t, time.Second, "Warning: no tag.\nPassphrase: ")
		fmt.Fprintln(terminal)
		terminal.isTaken.Store(false)
		terminal.expectAfter(t, time.Second, "Warning: no tag.\nPassphrase: \n[7 s] Working")
	})
}

func TestStepsNeedNoLine(t *testing.T) {
	step := progress.Begin(t.Context(), "Comparing")
	step.Set("Still comparing")
	step.End()
	if step.IsShown() {
		t.Error("a step without a terminal counts as shown")
	}
}
