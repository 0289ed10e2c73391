// Package eventually lets a test wait for what another process does.
package eventually

import (
	"testing"
	"time"
)

// Holds waits until something is so, and ends the test if two minutes pass first.
func Holds(t testing.TB, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !isSo(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting: %s", what)
		}
	}
}
