// Package actionstest stages a pull request on the GitHub stand-in, and the jobs that a runner would start for it.
package actionstest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// Number is the pull request's.
const Number = 7

// Files maps paths to their contents. An empty content deletes the file.
type Files map[string]string

// Stage is a repository with one pull request, from the branch "change" into main.
type Stage struct {
	*githubtest.Server
	Pull *githubtest.Pull
	// Origin is the repository behind the stand-in.
	Origin *gittest.Repo
	// Merge is the test merge commit.
	Merge string

	t testing.TB
}

// New commits files to main as v1.2.0, and opens a pull request that has no commits yet.
func New(t testing.TB, files Files) *Stage {
	t.Helper()
	s := &Stage{Server: githubtest.New(t), Origin: gittest.New(t), t: t}
	base := s.commit(files)
	s.Origin.Git("tag", "v1.2.0")
	s.Origin.Git("branch", "change")
	s.GitDir, s.Private, s.Pull = s.Origin.Dir, true, s.OpenPull(Number, base, base)
	return s
}

func (s *Stage) commit(files Files) string {
	for path, content := range files {
		if content == "" {
			s.Origin.Git("rm", "--quiet", "--", path)
		} else {
			s.Origin.Write(path, content)
		}
	}
	return s.Origin.Commit("Change files")
}

// Push adds a commit to the pull request, with whatever else is in Origin's working tree.
func (s *Stage) Push(files Files) {
	s.Origin.Git("checkout", "--quiet", "change")
	s.Pull.Head.SHA = s.commit(files)
	s.Origin.Git("checkout", "--quiet", "--detach", "main")
	s.Origin.Git("merge", "--quiet", "--no-ff", "--message", "Test merge", "change")
	s.Merge = s.Origin.Git("rev-parse", "HEAD")
}

// PushToMain adds a commit to main.
func (s *Stage) PushToMain(files Files) {
	s.Origin.Git("checkout", "--quiet", "main")
	s.Pull.Base.SHA = s.commit(files)
}

// FromFork moves the pull request's branch to a fork.
func (s *Stage) FromFork() { s.Pull.Head.Repo = &githubtest.Repo{FullName: "contributor/widgets"} }

// Event is a webhook's payload.
type Event struct {
	Name        string            `json:"-"`
	Action      string            `json:"action"`
	Label       *githubtest.Label `json:"label,omitempty"`
	PullRequest *githubtest.Pull  `json:"pull_request,omitempty"`
	WorkflowRun *WorkflowRun      `json:"workflow_run,omitempty"`
	MergeGroup  map[string]string `json:"merge_group,omitempty"`
}

// WorkflowRun is the run that a workflow_run event follows.
type WorkflowRun struct {
	HeadSHA        string           `json:"head_sha"`
	HeadBranch     string           `json:"head_branch"`
	HeadRepository *githubtest.Repo `json:"head_repository"`
}

// Job is a workspace and an environment.
type Job struct {
	Dir string
	Env map[string]string

	t testing.TB
}

// PullRequest is the job that a push to the pull request starts.
func (s *Stage) PullRequest() Job {
	return s.Job(Event{Name: "pull_request", Action: "synchronize", PullRequest: s.Pull}, s.Merge, s.Merge)
}

// Label adds a label, and gives the job that this starts.
func (s *Stage) Label(name string) Job {
	s.Pull.Labels = append(s.Pull.Labels, githubtest.Label{Name: name})
	return s.Job(Event{Name: "pull_request", Action: "labeled", Label: &githubtest.Label{Name: name}, PullRequest: s.Pull}, s.Merge, s.Merge)
}

// PullRequestTarget is a job with the base branch checked out.
func (s *Stage) PullRequestTarget() Job {
	return s.Job(Event{Name: "pull_request_target", Action: "synchronize", PullRequest: s.Pull}, s.Pull.Base.SHA, s.Pull.Base.SHA)
}

// WorkflowRun is a job, with nothing checked out, that follows the pull request's own.
func (s *Stage) WorkflowRun() Job {
	head := s.Pull.Head
	return s.Job(Event{Name: "workflow_run", Action: "completed", WorkflowRun: &WorkflowRun{head.SHA, head.Ref, head.Repo}}, s.Pull.Base.SHA, "")
}

// Job is a job whose GITHUB_SHA is sha. Like actions/checkout, it fetches one commit and no tags, unless checkout is empty.
func (s *Stage) Job(event Event, sha, checkout string) Job {
	s.t.Helper()
	temp := s.t.TempDir()
	job := Job{Dir: s.t.TempDir(), Env: s.Env(), t: s.t}
	for name, value := range map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event.Name, "GITHUB_SHA": sha, "RUNNER_TEMP": temp,
		"GITHUB_EVENT_PATH": filepath.Join(temp, "event.json"), "GITHUB_OUTPUT": filepath.Join(temp, "output"),
		"GITHUB_STEP_SUMMARY": filepath.Join(temp, "summary"),
	} {
		job.Env[name] = value
	}
	payload, err := json.Marshal(event)
	if err == nil {
		err = os.WriteFile(job.Env["GITHUB_EVENT_PATH"], payload, 0o600)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	if checkout != "" {
		clone := gittest.New(s.t)
		clone.Git("-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "--no-tags", s.Origin.Dir, checkout)
		clone.Git("checkout", "--quiet", "--detach", checkout)
		job.Dir = clone.Dir
	}
	return job
}

func (j Job) read(variable string) string {
	j.t.Helper()
	data, err := os.ReadFile(j.Env[variable])
	if err != nil && !os.IsNotExist(err) {
		j.t.Fatal(err)
	}
	return string(data)
}

// Summary is the job summary.
func (j Job) Summary() string { return j.read("GITHUB_STEP_SUMMARY") }

// Outputs are the step's outputs. It fails the test on one of more than a line.
func (j Job) Outputs() map[string]string {
	j.t.Helper()
	outputs := map[string]string{}
	for line := range strings.Lines(j.read("GITHUB_OUTPUT")) {
		name, value, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if !ok {
			j.t.Fatalf("a malformed output: %q", line)
		}
		outputs[name] = value
	}
	return outputs
}

// SchemaPath is where a Pulumi provider keeps its schema.
const SchemaPath = "provider/cmd/pulumi-resource-acme/schema.json"

// Schema is a Pulumi schema whose one resource, acme:index:Queue, has the given inputs, one to a line.
func Schema(inputs ...string) string {
	lines := make([]string, len(inputs))
	for i, input := range inputs {
		name, _ := json.Marshal(input) // Strings always encode.
		lines[i] = fmt.Sprintf(`%s: {"type": "string"}`, name)
	}
	return `{"name": "acme", "resources": {` + "\n" + `"acme:index:Queue": {` + "\n" + `"inputProperties": {` + "\n" + strings.Join(lines, ",\n") + "\n}}}}\n"
}

// Queue is that schema as a commit's one file.
func Queue(inputs ...string) Files { return Files{SchemaPath: Schema(inputs...)} }
