package github

import (
	"context"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// PutCheckRun shows a check run on its commit, and is safe to repeat: if GitHub has one with the same name and
// ExternalID, no second one is created. GitHub takes only 50 annotations in a request, so the rest follow as updates.
// If an earlier call was cut short, only the missing annotations are sent.
func (c *Client) PutCheckRun(ctx context.Context, run CheckRun) error {
	stored, err := c.findCheckRun(ctx, run)
	if err != nil {
		return err
	}

	annotationsSent := stored.GetOutput().GetAnnotationsCount()
	if stored == nil {
		stored, err = c.createCheckRun(ctx, run)
		if err != nil {
			return err
		}
		annotationsSent = annotationsPerRequest
	}

	for first := annotationsSent; first < len(run.Annotations); first += annotationsPerRequest {
		if err := c.appendAnnotations(ctx, stored.GetID(), run, first); err != nil {
			return err
		}
	}
	return nil
}

// findCheckRun returns the check run that GitHub already has for run's commit, name and ExternalID, or nil if it has
// none. The ExternalID identifies the content, so a match means that this run need not be created again.
func (c *Client) findCheckRun(ctx context.Context, run CheckRun) (*gh.CheckRun, error) {
	options := &gh.ListCheckRunsOptions{CheckName: &run.Name}
	list, _, err := c.API.Checks.ListCheckRunsForRef(ctx, c.Owner, c.Name, run.HeadSHA, options)
	if err != nil {
		return nil, err
	}

	for _, stored := range list.CheckRuns {
		if stored.GetExternalID() == run.ExternalID {
			return stored, nil
		}
	}
	return nil, nil
}

// createCheckRun creates a completed check run on GitHub, with as many of its annotations as one request takes. A
// failed request may have been stored all the same, so it looks for the check run before it tries again.
func (c *Client) createCheckRun(ctx context.Context, run CheckRun) (*gh.CheckRun, error) {
	options := gh.CreateCheckRunOptions{
		Name:       run.Name,
		HeadSHA:    run.HeadSHA,
		ExternalID: &run.ExternalID,
		Status:     gh.String("completed"),
		Conclusion: gh.String(run.conclusion()),
		Output:     run.output(0),
	}

	var created *gh.CheckRun
	send := func(ctx context.Context) (err error) {
		created, _, err = c.API.Checks.CreateCheckRun(ctx, c.Owner, c.Name, options)
		return err
	}
	wasStored := func() (found bool, err error) {
		created, err = c.findCheckRun(ctx, run)
		return created != nil, err
	}
	err := c.writeOnce(ctx, send, wasStored)
	return created, err
}

// appendAnnotations adds the next batch of run's annotations, starting at the index first, to the check run that GitHub
// stores under id. GitHub appends whatever it is sent. So after a failed request, the batch is sent again only if
// GitHub's count of annotations shows that it did not arrive.
func (c *Client) appendAnnotations(ctx context.Context, id int64, run CheckRun, first int) error {
	options := gh.UpdateCheckRunOptions{Name: run.Name, Output: run.output(first)}
	send := func(ctx context.Context) error {
		_, _, err := c.API.Checks.UpdateCheckRun(ctx, c.Owner, c.Name, id, options)
		return err
	}
	wasStored := func() (bool, error) {
		stored, err := c.findCheckRun(ctx, run)
		return stored.GetOutput().GetAnnotationsCount() > first, err
	}
	return c.writeOnce(ctx, send, wasStored)
}

// conclusion returns GitHub's word for the result of the check run.
func (r CheckRun) conclusion() string {
	if r.Passed {
		return "success"
	}
	return "failure"
}

// output returns the check run's title and summary in the API's form, with
// as many annotations as one request takes, starting at the index first.
func (r CheckRun) output(first int) *gh.CheckRunOutput {
	end := min(first+annotationsPerRequest, len(r.Annotations))
	return &gh.CheckRunOutput{
		Title:       gh.String(truncate(r.Title, maxTitleBytes)),
		Summary:     &r.Summary,
		Annotations: lists.Map(r.Annotations[first:end], Annotation.toRequest),
	}
}

// toRequest converts an annotation to the API's form, within GitHub's limits. One without a line is put on line 1.
func (a Annotation) toRequest() *gh.CheckRunAnnotation {
	level := "warning"
	if a.Failure {
		level = "failure"
	}
	line := max(a.Line, 1)

	return &gh.CheckRunAnnotation{
		Path:            &a.Path,
		StartLine:       &line,
		EndLine:         &line,
		AnnotationLevel: &level,
		Title:           gh.String(truncate(a.Title, maxTitleBytes)),
		Message:         gh.String(truncate(a.Message, maxAnnotationBytes)),
	}
}

// truncate cuts a text to at most maxBytes. It drops invalid UTF-8, such as a character that the cut has split.
func truncate(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = text[:maxBytes]
	}
	return strings.ToValidUTF8(text, "")
}
