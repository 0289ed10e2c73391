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

// finishStep writes what needs no token: the log, the saved report, the job
// summary and the step's outputs. If one of them fails, the others are still written.
func (r *run) finishStep(ctx context.Context, v review, commentURL string) error {
	logErr := r.logReview(ctx, v)
	reportPath, saveErr := r.saveReport(v.verdict)
	summaryErr := r.Step.Summarize(func(maxBytes int) string {
		const overflow = "Every finding is in the JSON report, at the step's output `report-path`."
		return v.markdown(report.MarkdownOptions{MaxBytes: maxBytes, All: true, Overflow: overflow})
	})
	outputsErr := r.Step.SetOutputs(v.stepOutputs(reportPath, commentURL)...)
	return errors.Join(logErr, saveErr, summaryErr, outputsErr)
}

// stepOutputs returns the GitHub Actions outputs of "relbot pr", which later steps of the workflow can read.
func (v review) stepOutputs(reportPath, commentURL string) []actions.Output {
	nextVersion := v.next.Name
	// A saved report of "schemadiff check" has the gate's decision, which names the next version itself.
	if v.verdict.Release != nil {
		nextVersion = v.verdict.Release.NextVersion
	}
	counts := v.verdict.Summary
	return []actions.Output{
		{Name: "passed", Value: strconv.FormatBool(v.passed())},
		{Name: "breaking", Value: strconv.Itoa(counts.Breaking)},
		{Name: "risky", Value: strconv.Itoa(counts.Risky)},
		{Name: "safe", Value: strconv.Itoa(counts.Safe)},
		{Name: "waived", Value: strconv.Itoa(counts.Waived)},
		{Name: "bump", Value: string(v.verdict.Bump)},
		{Name: "next-version", Value: nextVersion},
		{Name: "report-path", Value: reportPath},
		{Name: "comment-url", Value: commentURL},
	}
}

// withAnnotationLines returns the verdict with each finding pointing at a line in the pull request's version of the
// files, which is where GitHub can show an annotation. The lines are looked up on disk if the pull request's commits
// were not found, or if a trusted run compares --old and --new. An untrusted pull request's symbolic links are not
// followed.
func (r *run) withAnnotationLines(ctx context.Context, verdict policy.Verdict) policy.Verdict {
	anchors := report.Anchors{
		Dir:      r.Sources.Dir,
		FromRoot: r.comparesRepository(),
		New:      r.New,
		Config:   r.Config,
		Getenv:   r.Step.Getenv,
	}
	switch {
	case r.sides.known() && r.distrustsHead():
		anchors.Files = r.sides.afterWithDiskEdits.Distrusted()
	case r.sides.known() && r.Old == "":
		anchors.Files = r.sides.afterWithDiskEdits
	}
	return anchors.Apply(ctx, verdict)
}

// logReview prints the findings, and then logs the other things that decide whether the pull request passes: a label or
// a planned release that accepts its breaking changes, and missing release notes.
func (r *run) logReview(ctx context.Context, v review) error {
	if err := r.printFindings(ctx, v); err != nil {
		return err
	}

	if sentence := v.acceptanceSentence(strconv.Quote); sentence != "" {
		r.Step.Say(sentence)
	}
	if v.lacksRequiredNotes() {
		fmt.Fprint(r.Step.Log, text.Lines(v.notes.result.Text()))
	}
	if v.notes.missingEntry != "" {
		r.Step.Say(v.notes.missingEntry)
	}
	return nil
}

// printFindings writes the findings to standard output. A dry run prints the comment
// that it would post, and a run in a workflow prints annotations. Any other prints the text report.
func (r *run) printFindings(ctx context.Context, v review) error {
	var out bytes.Buffer
	if r.DryRun {
		digest := breaksDigest(v.breaksToAccept(v.failOn))
		out.WriteString(text.Lines(r.commentBody(v, digest)))
	}
	if r.Step.InWorkflow() {
		out.WriteString(report.Annotations(r.withAnnotationLines(ctx, v.verdict)))
	} else if !r.DryRun {
		if err := report.Write(&out, report.FormatText, v.verdict, report.Options{}); err != nil {
			return err
		}
	}
	_, err := io.Copy(r.Stdout, &out)
	return err
}

// saveReport writes the JSON report to the file that --output names, or else into
// the runner's temporary folder, and gives its path. With neither, it saves nothing and the path is empty.
func (r *run) saveReport(verdict policy.Verdict) (path string, err error) {
	path = r.Output
	if path == "" {
		runnerTemp := r.Step.Getenv("RUNNER_TEMP")
		if runnerTemp == "" {
			return "", nil
		}
		path = filepath.Join(runnerTemp, "schemarelease-"+r.reportID, "report.json")
	}

	var encoded bytes.Buffer
	if err := report.Write(&encoded, report.FormatJSON, verdict, report.Options{}); err != nil {
		return "", err
	}
	if err := atomicfile.Output(path, encoded.Bytes()); err != nil {
		return "", err
	}
	return path, nil
}
