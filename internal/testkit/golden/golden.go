// Package golden compares a whole output with an expected text, which the flag -update rewrites.
package golden

import (
	"flag"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

var update = flag.Bool("update", false, "rewrite the expected outputs")

// Updating reports whether the test was asked to rewrite its expected outputs.
func Updating() bool { return *update }

// Check fails the test unless the file at path holds exactly got. With -update, it writes got there instead.
func Check(t testing.TB, path, got string) {
	t.Helper()
	if got == "" {
		t.Fatalf("there is no output to compare with %s", path)
	}
	if Updating() {
		filetest.Write(t, path, got)
		return
	}

	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; run the test with -update to write it", err)
	}
	if got != string(want) {
		changes := diff.Diff(path, want, "output", []byte(got))
		t.Errorf("the output has changed; if that is intended, run the test with -update\n%s", changes)
	}
}
