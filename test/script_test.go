// Package programs_test runs the built programs, on the scripts under testdata and on whole repositories.
package programs_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

var binDir string

func TestMain(m *testing.M) {
	acme.Serve()
	var err error
	binDir, err = os.MkdirTemp("", "schemarelease-bin-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var build = sync.OnceValue(func() error {
	// go test keeps a result until a file that the test has looked at changes.
	for _, dir := range []string{"../cmd", "../internal", "../examples", "../go.sum"} {
		if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { _, err := os.Stat(path); return err }); err != nil {
			return err
		}
	}
	if out, err := exec.Command("go", "build", "-o", binDir+string(filepath.Separator), "../cmd/schemadiff", "../cmd/relbot").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

// environment has the built programs on PATH, and nothing of the user's settings or of a CI system.
func environment(t *testing.T) []string {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return append(gittest.Environment(), "PATH="+binDir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// TestScripts runs every script but those of TestOutputs. -update leaves these alone, since some hold what a release stored.
func TestScripts(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/*/*.txtar")
	scripts = slices.DeleteFunc(scripts, func(path string) bool { return filepath.Base(filepath.Dir(path)) == "outputs" })
	testscript.Run(t, scriptParams(t, scripts))
}

// scriptParams runs each script in a new repository on main, which holds the script's files. testdata/README.md lists the commands.
func scriptParams(t *testing.T, scripts []string) testscript.Params {
	t.Helper()
	if len(scripts) == 0 {
		t.Fatal("there are no scripts")
	}
	variables := environment(t)
	return testscript.Params{
		Files: scripts, RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, append(variables, "SCHEMARELEASE_CACHE="+filepath.Join(env.WorkDir, ".git", "cache"))...)
			create := exec.Command("git", "init", "--quiet", "--initial-branch=main")
			create.Dir, create.Env = env.WorkDir, variables
			return create.Run()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "commit": commit, "pulumi": writePulumi, "crd": writeCRD, "provider": writeProvider, "keeps-report": keepsReport,
		},
	}
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", args[0]))
	for _, tag := range args[1:] {
		ts.Check(ts.Exec("git", "tag", tag))
	}
}

func writePulumi(ts *testscript.TestScript, _ bool, args []string) {
	writeFile(ts, args[0], actionstest.Schema(args[1:]...))
}

func writeCRD(ts *testscript.TestScript, _ bool, args []string) {
	var documents []string
	for kind := range strings.SplitSeq(args[1], ",") {
		documents = append(documents, crdtest.YAML(kind, args[2:]...))
	}
	writeFile(ts, args[0], strings.Join(documents, "---\n"))
}

func writeProvider(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(acme.WriteProgram(ts.MkAbs(args[0]), acme.Script(acme.Dump(ts.ReadFile(args[1])))))
}

func writeFile(ts *testscript.TestScript, path, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(path)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(path), []byte(content), 0o644))
}
