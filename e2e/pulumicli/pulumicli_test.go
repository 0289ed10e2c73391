//go:build e2e

package pulumicli

import (
	"strings"
	"testing"
)

func TestAProgramRunsAndKeepsItsState(t *testing.T) {
	project := NewProject(t)
	project.SetProgram("outputs:\n  greeting: hello\n")
	project.Up()
	if got := strings.TrimSpace(project.Run("stack", "output", "greeting")); got != "hello" {
		t.Errorf("greeting = %q", got)
	}
}
