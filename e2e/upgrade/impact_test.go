//go:build e2e

package upgrade

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/finding"
)

var programFlag = flag.String("schemadiff", "", "the absolute path of a schemadiff to test, in place of a fresh build")

// impactCommand runs `schemadiff impact` on one pair of sources.
type impactCommand struct {
	program, oldSource, newSource string
}

func newImpactCommand(t *testing.T, oldSource, newSource string) impactCommand {
	t.Helper()
	program := *programFlag
	if program == "" {
		program = harness.Build(t, "schemadiff")
	}
	return impactCommand{program: program, oldSource: oldSource, newSource: newSource}
}

// outcome is how a run of impact ended.
type outcome struct {
	status int
	Hits   []hit `json:"findings"`
}

// hit has the fields of a hit in the JSON report that these tests look at.
type hit struct {
	Severity  finding.Severity
	Message   string
	File      string
	Line      int
	Uncertain bool
	Fixed     bool
}

// String lists the exit status and the hits, for a failure's message.
func (o outcome) String() string {
	lines := []string{fmt.Sprintf("impact exited %d with %d hits", o.status, len(o.Hits))}
	for _, h := range o.Hits {
		const format = "  %s:%d: %v: %s (uncertain: %t, fixed: %t)"
		lines = append(lines, fmt.Sprintf(format, h.File, h.Line, h.Severity, h.Message, h.Uncertain, h.Fixed))
	}
	return strings.Join(lines, "\n")
}

// run runs impact on dir. It ends the test unless impact gives a whole report, which it does with the status 0 or 1.
func (c impactCommand) run(t *testing.T, dir string, flags ...string) outcome {
	t.Helper()
	args := append([]string{"impact", c.oldSource, c.newSource, ".", "--format", "json"}, flags...)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), c.program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()

	result := outcome{status: cmd.ProcessState.ExitCode()}
	if result.status != 0 && result.status != 1 {
		t.Fatalf("impact %v: %v\n%s%s\n%s", flags, err, stdout, &stderr, readFiles(t, dir))
	}
	must(t, json.Unmarshal(stdout, &result))
	return result
}

// mustStayFixed fails the test if another --fix changes a file in dir, or finds something to fail on.
func (c impactCommand) mustStayFixed(t *testing.T, dir string) {
	t.Helper()
	once := readFiles(t, dir)
	again := c.run(t, dir, "--fix")
	twice := readFiles(t, dir)
	if again.status != 0 || !maps.Equal(once, twice) {
		t.Errorf("a second --fix has work to do: %s\nAfter the first:\n%s\nAfter the second:\n%s", again, once, twice)
	}
}

// mustFix runs --fix on dir, where every break can be mended by an edit. It checks what holds for any such run: a dry
// run writes nothing, the real one passes and marks its hits as fixed, comments survive, and a second one does nothing.
func (c impactCommand) mustFix(t *testing.T, dir string) {
	t.Helper()
	before := readFiles(t, dir)
	c.run(t, dir, "--fix", "--dry-run")
	if !maps.Equal(before, readFiles(t, dir)) {
		t.Fatal("--dry-run changed the files")
	}

	result := c.run(t, dir, "--fix")
	after := readFiles(t, dir)
	isFixed := func(h hit) bool { return h.Fixed }
	if result.status != 0 || !slices.ContainsFunc(result.Hits, isFixed) {
		t.Fatalf("--fix has to mend everything and say so, but %s\n%s", result, after.inNativeSyntax())
	}

	for name, content := range before.inNativeSyntax() {
		for _, comment := range commentPattern.FindAllString(content, -1) {
			if strings.Count(after[name], comment) != strings.Count(content, comment) {
				t.Errorf("%s has lost or repeats the comment %q:\n%s", name, comment, after[name])
			}
		}
	}
	c.mustStayFixed(t, dir)
}

// commentPattern matches a comment of each of the three styles. The space keeps it from matching in a URL.
var commentPattern = regexp.MustCompile(`(#|//) .*|/\*.*?\*/`)
