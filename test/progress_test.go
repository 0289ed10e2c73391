//go:build unix

package programs_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
)

func TestATerminalShowsWhatASlowCommandIsDoing(t *testing.T) {
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	defer terminal.Close()

	transcript, err := os.Create(filepath.Join(t.TempDir(), "transcript"))
	if err != nil {
		t.Fatal(err)
	}
	defer transcript.Close()
	go func() { _, _ = io.Copy(transcript, screen) }() // It ends with an error, when the terminal is closed.
	shows := func(text string) func() bool {
		return func() bool {
			shown, _ := os.ReadFile(transcript.Name())
			return strings.Contains(string(shown), text)
		}
	}

	g := newGenerating(t)
	g.Stdout = terminal
	g.Stderr = terminal
	g.Env = append(g.Env, "TERM=xterm", "NO_COLOR=1")
	g.start(t)
	eventually.Holds(t, "the line names the steps", shows(" s] Comparing the working tree with v1.0.0: Generating the schema acme"))

	g.letGo(t)
	g.endsClean(t, 0)
	eventually.Holds(t, "the next message takes the line's place", shows("\r\x1b[KGenerating the schema acme from v1.0.0."))
}
