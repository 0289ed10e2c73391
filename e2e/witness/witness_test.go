//go:build e2e

// Package witness has real engines judge the witnesses in internal/diff/rulecase.
package witness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
)

// trial runs a witness under the old schema and then under the new. It returns the engine's refusals.
type trial func(t *testing.T, w rulecase.Witness) (underOld, underNew error)

// engines prepare a trial for all of their witnesses.
var engines = map[rulecase.Engine]func(*testing.T, []rulecase.Witness) trial{
	rulecase.Tofu:      tofuTrial,
	rulecase.APIServer: apiServerTrial,
	rulecase.GoSDK:     goSDKTrial,
	rulecase.YAMLHost:  yamlHostTrial,
}

func TestEnginesAgreeWithTheWitnesses(t *testing.T) {
	all, err := rulecase.Witnesses()
	must(t, err)
	byEngine := map[rulecase.Engine][]rulecase.Witness{}
	for _, w := range all {
		byEngine[w.Engine] = append(byEngine[w.Engine], w)
	}
	delete(byEngine, rulecase.NoEngine)
	for engine, witnesses := range byEngine {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			if engines[engine] == nil {
				t.Fatalf("%s names an engine that no test drives", witnesses[0].Case.File)
			}
			try := engines[engine](t, witnesses)
			for _, w := range witnesses {
				t.Run(fmt.Sprintf("%s@%s", w.Rule, filepath.Base(w.Case.File)), func(t *testing.T) { judge(t, w, try) })
			}
		})
	}
}

func judge(t *testing.T, w rulecase.Witness, try trial) {
	switch underOld, underNew := try(t, w); {
	case underOld != nil:
		t.Errorf("it fails under the old schema: %v", underOld)
	case w.Refusal == "" && underNew != nil:
		t.Errorf("it fails under the new schema, though the change is %s: %v", w.Severity, underNew)
	case w.Refusal != "" && underNew == nil:
		t.Errorf("it still works under the new schema, though the change is %s", w.Severity)
	case w.Refusal != "" && !strings.Contains(unwrap(underNew.Error()), unwrap(w.Refusal)):
		t.Errorf("it fails for another reason than %q: %v", w.Refusal, underNew)
	}
}

// unwrap undoes the line breaks that an engine, or a case, puts in a message.
func unwrap(message string) string { return strings.Join(strings.Fields(message), " ") }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns an error that holds all that a failed command printed.
func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func asJSON(t *testing.T, schema string) string {
	t.Helper()
	converted, err := yaml.YAMLToJSON([]byte(schema))
	must(t, err)
	return string(converted)
}

// buildPlugin builds a test provider, and returns the folder that holds it.
func buildPlugin(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, run(exec.CommandContext(t.Context(), "go", "build", "-tags=e2e", "-ldflags=-s -w", "-o", dir, "./"+name)))
	return dir
}
