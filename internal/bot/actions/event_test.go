package actions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadEvents(t *testing.T) {
	for payload, want := range map[string]string{
		``:                       "this is not a pull_request event",
		`[]`:                     "this is not a pull_request event",
		`{}`:                     "no pull request number",
		`{"number": 3}`:          "no head commit",
		`{"pull_request": null}`: "no pull request number",
		`{"number": 3, "pull_request": {"head": {"sha": "../x"}}}`: "no head commit",
	} {
		if _, err := parseEvent(PullRequest, []byte(payload)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", payload, err, want)
		}
	}
}

func FuzzParseEvent(f *testing.F) {
	f.Add(`{"number": 3, "pull_request": {"head": {"sha": "ab12", "repo": null}, "labels": [null]}}`)
	f.Add(`{"workflow_run": {"head_sha": "ab12", "head_repository": null}}`)
	f.Add("\ufeff" + `{"merge_group": {"head_sha": "ab12", "head_ref": "refs/heads/gh-readonly-queue/main/pr-3-ab"}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, name := range []EventName{PullRequest, WorkflowRun, MergeGroup} {
			if event, err := parseEvent(name, []byte(payload)); err == nil && (event.Pull.HeadSHA == "" || event.Pull.Number < 0) {
				t.Errorf("%s: accepted %+v", name, event)
			}
		}
	})
}

func TestAValueCannotSetAnotherOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	if err := (Step{Getenv: func(string) string { return path }}).SetOutputs(Output{"next-version", "v1\npassed=true"}); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	first, rest, _ := strings.Cut(string(data), "\n")
	if delimiter, ok := strings.CutPrefix(first, "next-version<<"); !ok || rest != "v1\npassed=true\n"+delimiter+"\n" {
		t.Errorf("got %q", data)
	}
}
