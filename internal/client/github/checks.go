package github

import (
	"context"
	"slices"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

const (
	// MaxCheckSummaryBytes is the most that a check run's summary may take.
	MaxCheckSummaryBytes = 65535

	annotationsPerRequest = 50
	maxAnnotationBytes    = 64_000
	maxTitleBytes         = 255
)

// CheckRun is a finished check of a commit.
type CheckRun struct {
	Name, HeadSHA string
	// ExternalID stands for the run's content: a run with the same one is not made again.
	ExternalID     string
	Passed         bool
	Title, Summary string
	Annotations    []Annotation
}

// Annotation is a check run's note on a line.
type Annotation struct {
	Path string
	Line int
	// Failure marks it as a failure rather than a warning.
	Failure        bool
	Title, Message string
}

// PutCheckRun makes run the commit's latest check of its name, or completes one that was cut short.
func (c *Client) PutCheckRun(ctx context.Context, run CheckRun) error {
	var stored *gh.CheckRun
	lookUp := func() (bool, error) {
		list, _, err := c.API.Checks.ListCheckRunsForRef(ctx, c.Owner, c.Name, run.HeadSHA, &gh.ListCheckRunsOptions{CheckName: &run.Name})
		if err != nil {
			return false, err
		}
		at := slices.IndexFunc(list.CheckRuns, func(r *gh.CheckRun) bool { return r.GetExternalID() == run.ExternalID })
		if at >= 0 {
			stored = list.CheckRuns[at]
		}
		return at >= 0, nil
	}
	found, err := lookUp()
	if err != nil {
		return err
	}
	sent := stored.GetOutput().GetAnnotationsCount()
	if !found {
		sent = annotationsPerRequest
		err = c.writeOnce(ctx, func(ctx context.Context) (err error) {
			stored, _, err = c.API.Checks.CreateCheckRun(ctx, c.Owner, c.Name, gh.CreateCheckRunOptions{
				Name: run.Name, HeadSHA: run.HeadSHA, ExternalID: &run.ExternalID,
				Status: gh.String("completed"), Conclusion: gh.String(run.conclusion()), Output: run.output(0),
			})
			return err
		}, lookUp)
	}
	// Each update appends its annotations, so a repeat would double them.
	for ; err == nil && sent < len(run.Annotations); sent += annotationsPerRequest {
		err = c.writeOnce(ctx, func(ctx context.Context) error {
			_, _, err := c.API.Checks.UpdateCheckRun(ctx, c.Owner, c.Name, stored.GetID(), gh.UpdateCheckRunOptions{Name: run.Name, Output: run.output(sent)})
			return err
		}, func() (bool, error) {
			_, err := lookUp()
			return stored.GetOutput().GetAnnotationsCount() > sent, err
		})
	}
	return err
}

func (r CheckRun) conclusion() string {
	if r.Passed {
		return "success"
	}
	return "failure"
}

// output carries one request's worth of annotations, from the first given.
func (r CheckRun) output(first int) *gh.CheckRunOutput {
	output := &gh.CheckRunOutput{Title: clip(r.Title, maxTitleBytes), Summary: &r.Summary}
	for _, a := range r.Annotations[first:min(first+annotationsPerRequest, len(r.Annotations))] {
		level, line := "warning", max(a.Line, 1)
		if a.Failure {
			level = "failure"
		}
		output.Annotations = append(output.Annotations, &gh.CheckRunAnnotation{
			Path: &a.Path, StartLine: &line, EndLine: &line, AnnotationLevel: &level,
			Title: clip(a.Title, maxTitleBytes), Message: clip(a.Message, maxAnnotationBytes),
		})
	}
	return output
}

func clip(s string, maxBytes int) *string {
	return gh.String(strings.ToValidUTF8(s[:min(len(s), maxBytes)], ""))
}
