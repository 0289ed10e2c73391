package programs_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/eventually"
)

// running counts the processes whose environment holds a text.
func running(marker string) (count int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if environment, _ := os.ReadFile(file); bytes.Contains(environment, []byte(marker)) {
			count++
		}
	}
	return count
}

func TestNoProcessOfAProviderOutlivesTheRun(t *testing.T) {
	if err := process.Isolation(); err != nil {
		t.Skip(err)
	}
	for _, signal := range []os.Signal{nil, os.Interrupt, os.Kill} {
		// The homes are below this folder, so each process has it in its environment.
		homes, err := os.MkdirTemp("", "")
		if err != nil {
			t.Fatal(err)
		}
		defer os.RemoveAll(homes)
		record, provider := filepath.Join(t.TempDir(), "record"), filepath.Join(t.TempDir(), "terraform-provider-acme")
		script := acme.Script(acme.Dump(fmt.Sprintf("provider: {block: {}, code: {record: %s}}\nresource_schemas: {acme_queue: {block: {}, code: {plan: %s}}}",
			record, map[bool]string{true: "{hang: true}", false: "{panic: boom}"}[signal != nil])))
		// The child leaves the process group, and keeps the provider's output open.
		if err := acme.WriteProgram(provider, strings.Replace(script, "\n", "\nsetsid sleep 600 &\n", 1)); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(filepath.Join(binDir, "schemadiff"), "diff", "--probe", "tfprovider:"+provider, "tfprovider:"+provider)
		cmd.Dir, cmd.Env = t.TempDir(), append(environment(t), "TMPDIR="+homes)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if signal != nil {
			eventually.Holds(t, "the provider hangs", func() bool { calls, _ := os.ReadFile(record); return bytes.Contains(calls, []byte(`"plan"`)) })
			if running("HOME="+homes) < 2 || cmd.Process.Signal(signal) != nil {
				t.Fatal("the provider and its child are not running")
			}
		}
		if err := cmd.Wait(); (err == nil) != (signal == nil) {
			t.Errorf("%v: %v", signal, err)
		}
		eventually.Holds(t, "the provider's processes have ended", func() bool { return running("HOME="+homes) == 0 })
		if left, _ := os.ReadDir(homes); len(left) > 0 && signal != os.Kill {
			t.Errorf("%v: %d folders were left", signal, len(left))
		}
	}
}
