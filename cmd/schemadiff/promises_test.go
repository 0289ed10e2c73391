package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

// promisedCase is some input with what a release printed for it. It has its own copy of the
// input, so a rule's case can be edited without touching the promise.
type promisedCase struct {
	Name string
	// Files maps paths to their contents, and Providers maps the paths of test providers to their dumps.
	Files, Providers map[string]string
	Runs             []promisedRun
}

// promisedRun is one command on the input of a case.
type promisedRun struct {
	Command string
	// Causes has a line for each finding, which is its cause's ID and then its name.
	Causes  []string
	Waivers []promisedWaiver
}

// promisedWaiver is a waiver as the release printed it, with the names of the findings that it waived.
type promisedWaiver struct {
	Printed string
	Waives  []string
}

// reportedFinding is read from the JSON report, so these tests depend only on what users see.
type reportedFinding struct {
	Rule, SubjectKind, Subject, Path, Address, Cause string
	OtherCauses                                      []string
	Waived                                           bool
}

// name leaves out the message, since a release may reword it.
func (f reportedFinding) name() string {
	name := f.Rule + " " + f.SubjectKind + " " + f.Subject
	if f.Path != "" {
		name += " " + f.Path
	}
	if f.Address != "" {
		name += " in " + f.Address
	}
	return name
}

// Users' configs hold the IDs of causes, so each finding has to keep the one that a release gave it.
// Where several causes have become one, it is among the finding's other causes.
func TestPromisedCausesKeepTheirIDs(t *testing.T) {
	t.Parallel()
	eachPromisedRun(t, func(t *testing.T, dir string, run promisedRun) {
		var causes []string
		for _, f := range reportedFindings(t, dir, run.Command) {
			for _, cause := range append(f.OtherCauses, f.Cause) {
				causes = append(causes, cause+" "+f.name())
			}
		}
		for _, promised := range run.Causes {
			if !slices.Contains(causes, promised) {
				t.Errorf("%s no longer gives\n%s\nIt gives:\n%s", run.Command, promised, strings.Join(causes, "\n"))
			}
		}
	})
}

// A later release may print other waivers, but those that users have pasted must waive what they did, and no more.
func TestPromisedWaiversWaiveTheSameFindings(t *testing.T) {
	t.Parallel()
	eachPromisedRun(t, func(t *testing.T, dir string, run promisedRun) {
		for _, waiver := range run.Waivers {
			config := "waivers:\n" + strings.Replace(waiver.Printed, `reason: ""`, "reason: accepted", 1)
			filetest.Write(t, filepath.Join(dir, "waiver.yaml"), config)

			var waived []string
			for _, f := range reportedFindings(t, dir, run.Command+" --config waiver.yaml") {
				if f.Waived {
					waived = append(waived, f.name())
				}
			}
			slices.Sort(waived)
			difference := cmp.Diff(waiver.Waives, waived)
			if difference != "" {
				t.Errorf("under %s, the waiver\n%swaives other findings (-then +now):\n%s", run.Command, waiver.Printed, difference)
			}
		}
	})
}

// eachPromisedRun writes the input of each release's cases to a folder, and calls check for each of their runs.
func eachPromisedRun(t *testing.T, check func(t *testing.T, dir string, run promisedRun)) {
	t.Helper()
	records, _ := filepath.Glob("../../test/testdata/promises/*/waivers-*.yaml")
	if len(records) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, record := range records {
		release := filepath.Base(filepath.Dir(record))
		for _, c := range readPromisedCases(t, record) {
			t.Run(release+"/"+filepath.Base(record)+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				dir := writePromisedInput(t, c)
				for _, run := range c.Runs {
					check(t, dir, run)
				}
			})
		}
	}
}

func readPromisedCases(t *testing.T, path string) []promisedCase {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	// A misspelt key would otherwise leave a case with nothing to check.
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	var cases []promisedCase
	err = decoder.Decode(&cases)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return cases
}

func writePromisedInput(t *testing.T, c promisedCase) string {
	t.Helper()
	dir := filetest.Folder(t, c.Files)
	for path, dump := range c.Providers {
		err := acme.WriteProgram(filepath.Join(dir, path), acme.Script(dump))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func reportedFindings(t *testing.T, dir, command string) []reportedFinding {
	t.Helper()
	args := strings.Fields(command + " --fail-on never --all --format json")
	outcome := commandtest.Call{Dir: dir}.Run(t, newApp, args...)
	outcome.Expect(t, 0)

	var report struct{ Findings []reportedFinding }
	err := json.Unmarshal([]byte(outcome.Stdout), &report)
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}
