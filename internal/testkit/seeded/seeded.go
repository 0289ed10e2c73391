// Package seeded runs property tests that try the same inputs every time.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property test with rapid. The seed is fixed, so that every run tries the same inputs,
// unless the flag -rapid.seed gives another. A failure writes no file.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := flag.Set("rapid.nofailfile", "true"); err != nil {
		t.Fatal(err)
	}
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
