package cleanup

import (
	"os"
	"slices"
	"testing"
	"time"
)

func TestRunWaitsForStepsAndUndoesWhatIsLeftOnce(t *testing.T) {
	defer gate.Unlock() // A program would end with it locked.
	var events []string
	note := func(event string) func() { return func() { events = append(events, event) } }
	dir, _, err := TempDir("")
	if err != nil {
		t.Fatal(err)
	}
	older := Defer(note("older"))
	Defer(note("done early"))()
	Defer(note("newer"))
	release := Hold()
	go func() {
		for gate.TryRLock() { // Until Run has begun.
			gate.RUnlock()
		}
		note("step")()
		release()
	}()
	Run(time.Hour)
	older()
	if _, err := os.Stat(dir); err == nil || !slices.Equal(events, []string{"done early", "step", "newer", "older"}) {
		t.Errorf("the folder: %v; events: %q", err, events)
	}
}
