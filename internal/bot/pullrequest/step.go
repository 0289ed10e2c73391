package pullrequest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
)

// finishStep writes what needs no token: the log, the saved report, the job summary and the outputs.
func (r *run) finishStep(ctx context.Context, v review, commentURL string) error {
	logErr := r.log(ctx, v)
	path, saveErr := r.save(v)
	summaryErr := r.Step.Summarize(func(maxBytes int) string {
		return v.markdown(report.MarkdownOptions{MaxBytes: maxBytes, All: true, Overflow: "Every finding is in the JSON report, at the step's output `report-path`."})
	})
	counts, next := v.verdict.Summary, v.next.Name
	if v.verdict.Release != nil {
		next = v.verdict.Release.NextVersion
	}
	return errors.Join(logErr, saveErr, summaryErr, r.Step.SetOutputs(
		actions.Output{Name: "passed", Value: strconv.FormatBool(v.passed())},
		actions.Output{Name: "breaking", Value: strconv.Itoa(counts.Breaking)},
		actions.Output{Name: "risky", Value: strconv.Itoa(counts.Risky)},
		actions.Output{Name: "safe", Value: strconv.Itoa(counts.Safe)},
		actions.Output{Name: "waived", Value: strconv.Itoa(counts.Waived)},
		actions.Output{Name: "bump", Value: string(v.verdict.Bump)},
		actions.Output{Name: "next-version", Value: next},
		actions.Output{Name: "report-path", Value: path},
		actions.Output{Name: "comment-url", Value: commentURL},
	))
}

// anchored is the verdict with its findings on lines of the pull request's files.
func (r *run) anchored(ctx context.Context, v review) policy.Verdict {
	anchors := report.Anchors{Dir: r.Sources.Dir, FromRoot: !r.overridden(), New: r.New, Config: r.Config, Getenv: r.Step.Getenv}
	switch {
	case r.sides.known() && r.untrusted():
		anchors.Files = r.sides.current.Distrusted()
	case r.sides.known() && r.Old == "":
		anchors.Files = r.sides.current
	}
	return anchors.Apply(ctx, v.verdict)
}

func (r *run) log(ctx context.Context, v review) error {
	var out bytes.Buffer
	if r.DryRun {
		out.WriteString(text.Lines(r.commentBody(v, v.breaks())))
	}
	switch {
	case r.Step.InWorkflow():
		out.WriteString(report.Annotations(r.anchored(ctx, v)))
	case !r.DryRun:
		if err := report.Write(&out, report.FormatText, v.verdict, report.Options{}); err != nil {
			return err
		}
	}
	if _, err := io.Copy(r.Stdout, &out); err != nil {
		return err
	}
	if sentence := v.acceptanceSentence(strconv.Quote); sentence != "" {
		r.Step.Say(sentence)
	}
	if v.lacksRequiredNotes() {
		fmt.Fprint(r.Step.Log, text.Lines(v.notes.Text()))
	}
	if v.missingEntry != "" {
		r.Step.Say(v.missingEntry)
	}
	return nil
}

// save writes the JSON report, and gives its path. That is empty when there is nowhere to put it.
func (r *run) save(v review) (string, error) {
	path := r.Output
	if temp := r.Step.Getenv("RUNNER_TEMP"); path == "" && temp != "" {
		path = filepath.Join(temp, "schemarelease-"+r.ID, "report.json")
	}
	if path == "" {
		return "", nil
	}
	var saved bytes.Buffer
	if err := report.WriteJSON(&saved, v.verdict); err != nil {
		return "", err
	}
	if err := atomicfile.Output(path, saved.Bytes()); err != nil {
		return "", err
	}
	return path, nil
}
