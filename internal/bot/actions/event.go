// Package actions reads the environment of a GitHub Actions step, and writes its outputs and summary.
package actions

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// EventName is what started a workflow.
type EventName string

// The events that concern a pull request.
const (
	PullRequest       EventName = "pull_request"
	PullRequestTarget EventName = "pull_request_target"
	WorkflowRun       EventName = "workflow_run"
	MergeGroup        EventName = "merge_group"
)

// ErrNoPullRequest marks an event that is about something else.
var ErrNoPullRequest = errors.New("not about a pull request")

// Event is what an event says of its pull request.
type Event struct {
	Name EventName
	// Action is the kind of activity, such as "opened", and Label is the label that it added or removed.
	Action, Label string
	// Pull is as it was when the event fired. Under workflow_run only its head is known.
	// Under merge_group its base and head are the group's, and its number may be 0.
	Pull github.Pull
	// HeadBranch is the branch that a workflow_run ran on.
	HeadBranch string
	// SHA is GITHUB_SHA, which under pull_request is the test merge commit.
	SHA string
}

// Privileged reports whether the event is one under which GitHub gives the workflow a write token and secrets, even for
// a fork's pull request. Such a run must not run or trust anything that the pull request's author wrote.
func (e Event) Privileged() bool { return e.Name == PullRequestTarget || e.Name == WorkflowRun }

// ReadEvent reads the GitHub Actions event that started the workflow, to learn which pull request the run is for. The
// error is or wraps ErrNoPullRequest outside a workflow, and for an event such as push that has no pull request.
func ReadEvent(getenv func(string) string) (Event, error) {
	name := EventName(getenv("GITHUB_EVENT_NAME"))
	if name == "" {
		return Event{}, ErrNoPullRequest
	}
	if !slices.Contains([]EventName{PullRequest, PullRequestTarget, WorkflowRun, MergeGroup}, name) {
		return Event{}, fmt.Errorf("the %s event is %w", name, ErrNoPullRequest)
	}

	path := getenv("GITHUB_EVENT_PATH")
	data, err := os.ReadFile(path)
	if err != nil {
		return Event{}, fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
	}
	event, err := parseEvent(name, data)
	if err != nil {
		return Event{}, fmt.Errorf("%s: %w", path, err)
	}
	event.SHA = getenv("GITHUB_SHA")
	return event, nil
}

// eventPayload is the part of an event's JSON that tells of its pull request.
type eventPayload = struct {
	Action      string
	Number      int
	Label       *gh.Label
	PullRequest *gh.PullRequest `json:"pull_request"`
	WorkflowRun *gh.WorkflowRun `json:"workflow_run"`
	MergeGroup  *gh.MergeGroup  `json:"merge_group"`
}

// commitHash matches a commit's hash of any length, such as "0123abc".
var commitHash = lazyregexp.New(`^[0-9a-f]+$`)

// parseEvent extracts the pull request from the JSON payload of a workflow's event. A workflow_run event gives only the
// head, and a merge_group event the merge queue's commits. It fails if the payload has no head commit or, under
// pull_request and pull_request_target, no pull request number.
func parseEvent(name EventName, data []byte) (Event, error) {
	payload, err := decodePayload(data)
	if err != nil {
		return Event{}, fmt.Errorf("this is not a %s event: %w", name, err)
	}

	event := Event{Name: name, Action: payload.Action, Label: payload.Label.GetName()}
	switch name {
	case WorkflowRun:
		run := payload.WorkflowRun
		event.Pull = github.Pull{HeadSHA: run.GetHeadSHA(), HeadRepository: run.GetHeadRepository().GetFullName()}
		event.HeadBranch = run.GetHeadBranch()
	case MergeGroup:
		event.Pull = pullOfMergeGroup(payload.MergeGroup)
	default:
		event.Pull = github.NewPull(payload.PullRequest)
		// The number may be in the pull request's object or at the top of the payload. A missing one is 0.
		event.Pull.Number = max(event.Pull.Number, payload.Number)
		if event.Pull.Number <= 0 {
			return Event{}, fmt.Errorf("the %s event has no pull request number", name)
		}
	}

	if !commitHash.MatchString(event.Pull.HeadSHA) {
		return Event{}, fmt.Errorf("the %s event names no head commit", name)
	}
	return event, nil
}

// decodePayload reads an event's JSON, which may have a byte order mark.
func decodePayload(raw []byte) (eventPayload, error) {
	var payload eventPayload
	data, err := source.Decode(raw)
	if err != nil {
		return payload, err
	}
	err = json.Unmarshal(data, &payload)
	return payload, err
}

// mergeQueueRef matches the end of a merge queue's branch, such as "gh-readonly-queue/main/pr-12-0123abc", and captures
// the pull request's number.
var mergeQueueRef = lazyregexp.New(`/pr-(\d{1,9})-[0-9a-f]+$`)

// pullOfMergeGroup converts a group in GitHub's merge queue to a Pull, so that it can be reviewed like a pull request.
// The pull request's number is read from the group's branch, such as "gh-readonly-queue/main/pr-12-0123abc", and is 0
// if that name has another form.
func pullOfMergeGroup(group *gh.MergeGroup) github.Pull {
	pull := github.Pull{
		HeadSHA: group.GetHeadSHA(),
		BaseSHA: group.GetBaseSHA(),
		BaseRef: strings.TrimPrefix(group.GetBaseRef(), "refs/heads/"),
	}
	if match := mergeQueueRef.FindStringSubmatch(group.GetHeadRef()); match != nil {
		pull.Number, _ = strconv.Atoi(match[1])
	}
	return pull
}
