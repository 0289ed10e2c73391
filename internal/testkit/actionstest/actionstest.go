// Package actionstest stages a pull request on the GitHub stand-in, and the jobs that a runner would start for it.
package actionstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// Number is the number of the staged pull request.
const Number = 7

// Files maps paths to their contents. An empty content deletes the file.
type Files map[string]string

// Stage is a repository with one pull request, from the branch "change" into main.
type Stage struct {
	*githubtest.Server
	Pull *githubtest.Pull
	// Origin is the repository behind the stand-in.
	Origin *gittest.Repo
	// Merge is the commit that GitHub makes to try the merge, and that a pull_request job checks out.
	Merge string

	t testing.TB
}

// New sets up a test of the GitHub action: a fake GitHub with a private repository, whose main branch has the files and
// the tag v1.2.0, and an open pull request that has no commits yet.
func New(t testing.TB, files Files) *Stage {
	t.Helper()
	s := &Stage{Server: githubtest.New(t), Origin: gittest.New(t), t: t}
	base := s.commit(files)
	s.Origin.Git("tag", "v1.2.0")
	s.Origin.Git("branch", "change")

	s.GitDir = s.Origin.Dir
	s.Private = true
	s.Pull = s.OpenPull(Number, base, base)
	return s
}

// commit commits files to the branch that is checked out in the fake GitHub's repository, and returns the commit's
// hash. An empty content deletes its file.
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

// Push adds a commit to the pull request, with the files and whatever else is in Origin's working tree.
// As GitHub does, it then makes a new test merge of the pull request into main.
func (s *Stage) Push(files Files) {
	s.Origin.Git("checkout", "--quiet", "change")
	s.Pull.Head.SHA = s.commit(files)

	s.Origin.Git("checkout", "--quiet", "--detach", "main")
	s.Origin.Git("merge", "--quiet", "--no-ff", "--message", "Test merge", "change")
	s.Merge = s.Origin.Git("rev-parse", "HEAD")
}

// PushToMain adds a commit to main, which moves the pull request's base.
func (s *Stage) PushToMain(files Files) {
	s.Origin.Git("checkout", "--quiet", "main")
	s.Pull.Base.SHA = s.commit(files)
}

// FromFork makes the test's pull request come from a contributor's fork, rather than from the repository itself.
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

// Job is what a step of a GitHub Actions job runs in: a workspace and environment variables.
type Job struct {
	Dir string
	Env map[string]string

	t testing.TB
}

// PullRequest returns the workspace and variables of the GitHub Actions job that a push to the test's pull request
// starts. As on GitHub, the job has the trial merge of the pull request into main checked out.
func (s *Stage) PullRequest() Job {
	event := Event{Name: "pull_request", Action: "synchronize", PullRequest: s.Pull}
	return s.Job(event, s.Merge, s.Merge)
}

// Label adds a label to the test's pull request. It returns the workspace and variables of the GitHub Actions job that
// the "labeled" event starts.
func (s *Stage) Label(name string) Job {
	label := githubtest.Label{Name: name}
	s.Pull.Labels = append(s.Pull.Labels, label)

	event := Event{Name: "pull_request", Action: "labeled", Label: &label, PullRequest: s.Pull}
	return s.Job(event, s.Merge, s.Merge)
}

// PullRequestTarget returns the workspace and variables of a GitHub Actions job for a pull_request_target event. As on
// GitHub, the job has the base branch checked out, and not the pull request's code.
func (s *Stage) PullRequestTarget() Job {
	event := Event{Name: "pull_request_target", Action: "synchronize", PullRequest: s.Pull}
	return s.Job(event, s.Pull.Base.SHA, s.Pull.Base.SHA)
}

// WorkflowRun returns the workspace and variables of a GitHub Actions job for a workflow_run event, which GitHub sends
// when the pull request's own workflow has ended. The job has nothing checked out.
func (s *Stage) WorkflowRun() Job {
	head := s.Pull.Head
	run := &WorkflowRun{HeadSHA: head.SHA, HeadBranch: head.Ref, HeadRepository: head.Repo}
	return s.Job(Event{Name: "workflow_run", Action: "completed", WorkflowRun: run}, s.Pull.Base.SHA, "")
}

// Job sets up what a GitHub Actions runner would for an event: the variables, with sha as GITHUB_SHA, the payload's
// file and a workspace. The workspace has the commit that checkout names, or is empty if checkout is "".
func (s *Stage) Job(event Event, sha, checkout string) Job {
	s.t.Helper()
	temp := s.t.TempDir()
	job := Job{Dir: s.t.TempDir(), Env: s.Env(), t: s.t}
	maps.Copy(job.Env, map[string]string{
		"GITHUB_ACTIONS":      "true",
		"GITHUB_EVENT_NAME":   event.Name,
		"GITHUB_EVENT_PATH":   filepath.Join(temp, "event.json"),
		"GITHUB_OUTPUT":       filepath.Join(temp, "output"),
		"GITHUB_SHA":          sha,
		"GITHUB_STEP_SUMMARY": filepath.Join(temp, "summary"),
		"RUNNER_TEMP":         temp,
	})

	payload, err := json.Marshal(event)
	if err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(job.Env["GITHUB_EVENT_PATH"], payload, 0o600); err != nil {
		s.t.Fatal(err)
	}

	if checkout != "" {
		job.Dir = s.shallowClone(checkout)
	}
	return job
}

// shallowClone does what actions/checkout does: it fetches one commit of Origin, without history or tags,
// into a new repository. It returns that repository's folder.
func (s *Stage) shallowClone(commit string) string {
	s.t.Helper()
	clone := gittest.New(s.t)
	clone.Git("-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "--no-tags", s.Origin.Dir, commit)
	clone.Git("checkout", "--quiet", "--detach", commit)
	return clone.Dir
}

// readFileNamedBy returns the content of the file that one of the job's variables names, such as GITHUB_OUTPUT.
// It returns "" if the step did not write that file.
func (j Job) readFileNamedBy(variable string) string {
	j.t.Helper()
	data, err := os.ReadFile(j.Env[variable])
	if err != nil && !os.IsNotExist(err) {
		j.t.Fatal(err)
	}
	return string(data)
}

// Summary returns the Markdown that the step wrote to the job's summary.
func (j Job) Summary() string { return j.readFileNamedBy("GITHUB_STEP_SUMMARY") }

// Outputs returns the outputs that the step wrote to GITHUB_OUTPUT, by name.
// It fails the test on an output of more than one line.
func (j Job) Outputs() map[string]string {
	j.t.Helper()
	outputs := map[string]string{}
	for line := range strings.Lines(j.readFileNamedBy("GITHUB_OUTPUT")) {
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

// Schema returns a Pulumi schema whose one resource, acme:index:Queue, has the given string inputs.
// Each input has a line of its own, from line 4 on.
func Schema(inputs ...string) string {
	lines := make([]string, len(inputs))
	for i, input := range inputs {
		name, _ := json.Marshal(input) // Strings always encode.
		lines[i] = fmt.Sprintf(`%s: {"type": "string"}`, name)
	}
	return fmt.Sprintf(`{"name": "acme", "resources": {
"acme:index:Queue": {
"inputProperties": {
%s
}}}}
`, strings.Join(lines, ",\n"))
}

// Queue returns the files of a commit that writes the Pulumi schema of a queue with these inputs (see Schema).
func Queue(inputs ...string) Files { return Files{SchemaPath: Schema(inputs...)} }
