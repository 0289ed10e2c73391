package programs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/testkit/golden"
)

// TestOutputs runs the scripts that compare whole outputs. With -update, it rewrites the texts that they expect.
func TestOutputs(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/outputs/*.txtar")
	params := scriptParams(t, scripts)
	params.UpdateScripts = golden.Updating()
	params.Cmds["inputs"] = copyInputs
	params.Cmds["mask"] = mask
	params.Condition = func(name string) (bool, error) {
		if name != "isolation" {
			return false, fmt.Errorf("unknown condition %q", name)
		}
		return process.Isolation() == nil, nil
	}

	makeRepository := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := makeRepository(env)
		if err != nil {
			return err
		}
		// The expected texts stay out of the commits, so that rewriting one cannot change another output.
		info := filepath.Join(env.WorkDir, ".git", "info")
		err = os.MkdirAll(info, 0o755)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(info, "exclude"), []byte("/want/\n"), 0o644)
	}
	testscript.Run(t, params)
}

// copyInputs is the script command "inputs NAME". It copies the files of testdata/outputs/inputs/NAME into the script's folder.
func copyInputs(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: inputs NAME")
	}
	folder := filepath.Join("testdata", "outputs", "inputs", args[0])
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(folder)))
}

// mask is the script command "mask PATTERN TEXT". It replaces each match in the last standard output, such as a commit's hash.
func mask(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: mask PATTERN TEXT")
	}
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)

	output := ts.ReadFile("stdout")
	if !pattern.MatchString(output) {
		ts.Fatalf("the output has no match for %s", pattern)
	}
	fmt.Fprint(ts.Stdout(), pattern.ReplaceAllString(output, args[1]))
}
