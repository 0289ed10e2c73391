// Package eventually lets a test wait for what another process does.
package eventually

import (
	"testing"
	"time"
)

// Holds waits until a condition is true. If two minutes pass first, it fails the test and says what it waited for.
func Holds(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !condition() {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting: %s", what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}
