//go:build e2e && unix

package github_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

type step struct {
	ID, If, Uses, Run, Shell string
	Env, With                map[string]string
	WorkingDirectory         string `yaml:"working-directory"`
}

// action is action.yml, with as much of a runner as its steps need.
type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

func readYAML[T any](t *testing.T, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, yaml.Unmarshal(data, &value))
	return value
}

func readAction(t *testing.T) action {
	return readYAML[action](t, filepath.Join(harness.Root(), "action.yml"))
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func expand(text string, context map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string { return context[expression.FindStringSubmatch(match)[1]] })
}

// use runs the action's shell steps. It gives the last one's outcome, and the action's outputs that are not empty.
func (a action) use(t *testing.T, job actionstest.Job, with map[string]string) (outcome commandtest.Outcome, outputs map[string]string) {
	t.Helper()
	context := map[string]string{"github.token": githubtest.Token}
	for name, input := range a.Inputs {
		context["inputs."+name] = expand(input.Default, context)
	}
	for name, value := range with {
		context["inputs."+name] = value
	}
	for _, step := range a.Runs.Steps {
		unset, _ := strings.CutSuffix(step.If, " == ''")
		if step.Uses != "" || context[unset] != "" {
			continue
		}
		env := maps.Clone(job.Env)
		delete(env, "GITHUB_TOKEN") // A runner does not set it.
		env["GITHUB_ACTION_PATH"] = harness.Root()
		for name, value := range step.Env {
			env[name] = expand(value, context)
		}
		dir := filepath.Join(job.Dir, expand(step.WorkingDirectory, context))
		outcome = run(t, dir, env, step.Shell, "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		for name, value := range job.Outputs() {
			context["steps."+step.ID+".outputs."+name] = value
		}
		if outcome.Status != 0 {
			break
		}
	}
	outputs = map[string]string{}
	for name, output := range a.Outputs {
		if value := expand(output.Value, context); value != "" {
			outputs[name] = value
		}
	}
	return outcome, outputs
}

func TestNoExpressionIsPartOfAScript(t *testing.T) {
	for _, step := range readAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %s has an expression in its script", step.ID)
		}
	}
}

func TestTheExamplesUseInputsThatExist(t *testing.T) {
	inputs := readAction(t).Inputs
	paths, err := filepath.Glob(filepath.Join(harness.Root(), "examples", "workflows", "*.yml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	type job struct{ Steps []step }
	for _, path := range paths {
		for _, job := range readYAML[struct{ Jobs map[string]job }](t, path).Jobs {
			for _, step := range slices.DeleteFunc(job.Steps, func(s step) bool { return !strings.HasPrefix(s.Uses, "schemarelease/") }) {
				for name := range step.With {
					if _, ok := inputs[name]; !ok {
						t.Errorf("%s: the action has no input %s", path, name)
					}
				}
			}
		}
	}
}

func TestTheActionsSteps(t *testing.T) {
	a := readAction(t)
	stage := actionstest.New(t, actionstest.Files{actionstest.SchemaPath: actionstest.Schema("name", "fifo")})
	stage.Push(actionstest.Files{actionstest.SchemaPath: actionstest.Schema("name"), "CHANGELOG.md": "## 2.0.0\n\n- No more FIFO.\n"})

	job := stage.PullRequest()
	outcome, outputs := a.use(t, job, nil)
	outcome.Expect(t, 1, "Posted the comment", "::error file=")
	if !maps.Equal(outputs, job.Outputs()) || outputs["next-version"] != "v2.0.0" {
		t.Errorf("the action's outputs are %v, and the step's %v", outputs, job.Outputs())
	}
	use := func(job actionstest.Job, with map[string]string) commandtest.Outcome {
		with["bin-directory"] = filepath.Join(filepath.Dir(outputs["report-path"]), "..", "schemarelease-bin")
		outcome, _ := a.use(t, job, with)
		return outcome
	}

	use(stage.PullRequest(), map[string]string{"fail-on": "never", "working-directory": "provider"}).Expect(t, 0, "1 breaking change")
	use(stage.PullRequest(), map[string]string{"dry-run": "true", "id": "other"}).Expect(t, 1, "<!-- schemarelease:other -->")
	use(stage.PullRequest(), map[string]string{"old": `a b "$(echo c)".json`, "new": "*"}).Expect(t, 2, `a b "$(echo c)".json`)
	use(stage.PullRequest(), map[string]string{"command": "publish"}).Expect(t, 2, "takes pr, check or release")
	stage.FromFork()
	use(stage.WorkflowRun(), map[string]string{"report": outputs["report-path"]}).Expect(t, 1, "Updated the comment")
	if len(stage.Comments) != 1 || !strings.Contains(stage.Comments[0].Body, "Unverified") {
		t.Errorf("the comments are %+v", stage.Comments)
	}

	tagged := stage.Job(actionstest.Event{Name: "push"}, stage.Merge, "")
	tagged.Dir, tagged.Env["GITHUB_REF"] = stage.Origin.Dir, "refs/tags/v2.0.0"
	use(tagged, map[string]string{"command": "check", "version": "v1.2.1"}).Expect(t, 1, "::error")
	stage.Origin.Git("tag", "v2.0.0")
	use(tagged, map[string]string{"command": "check", "version": "v2.0.0"}).Expect(t, 0)
	use(tagged, map[string]string{"command": "release", "draft": "true"}).Expect(t, 0, "The draft of v2.0.0")
	use(tagged, map[string]string{"command": "release", "draft": "false"}).Expect(t, 0, "as Latest")
	if len(stage.Releases) != 1 || tagged.Outputs()["release-url"] != stage.Releases[0].URL {
		t.Errorf("the releases are %+v, and the outputs %v", stage.Releases, tagged.Outputs())
	}
}
