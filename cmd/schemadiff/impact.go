package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/impact"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// impactCommand defines "schemadiff impact".
func impactCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "impact",
		Usage:     "say which changes between two schemas hit your own code, state or manifests",
		ArgsUsage: "OLD NEW PATH...",
		Description: "OLD and NEW are sources, as for diff. Each PATH is a file, a folder, or - for standard input. " +
			"It holds Terraform\n" +
			"configuration or raw state, a Pulumi YAML program or a stack export, or Kubernetes manifests:\n\n" +
			"   tofu state pull | schemadiff impact tfprovider:OLD tfprovider:NEW . - --probe",
		Flags: append(reportFlags(), configFlag(), command.ProbeFlag(),
			&cli.BoolFlag{Name: "fix", Usage: "edit Terraform configuration in place where that keeps its meaning, and report the rest"},
			&cli.BoolFlag{Name: "dry-run", Usage: "with --fix, print the edits as a diff and write nothing"},
		),
		Action: func(c *cli.Context) error { return runImpact(c, env) },
	}
}

// runImpact compares two sources, and reports the changes that hit the user's own files.
// If one of those files could not be read, it still prints the report, and then ends with that error.
func runImpact(c *cli.Context, env command.Env) error {
	out, err := newOutput(c, env)
	if err != nil {
		return err
	}
	if c.NArg() < 3 {
		return command.Usagef(c, "impact takes two sources, OLD and NEW, and at least one file or folder of your own")
	}
	if c.Bool("dry-run") && !c.Bool("fix") {
		return command.Usagef(c, "--dry-run goes with --fix; without that, nothing is written anyway")
	}
	cfg, err := loadConfig(c, env)
	if err != nil {
		return err
	}

	before := c.Args().Get(0)
	after := c.Args().Get(1)
	assessment := &impact.Assessment{
		Sources:  env.Sources(),
		Paths:    c.Args().Slice()[2:],
		Probe:    c.Bool("probe"),
		Options:  probe.Options{Config: cfg, Log: env.Stderr},
		Fix:      c.Bool("fix"),
		IsDryRun: c.Bool("dry-run"),
		Policy:   out.policyOptions(versioning.Tag{}),
	}
	hits, err := compare.Sources(c.Context, assessment.Sources, before, after, assessment.Compare)
	if err != nil {
		return err
	}
	if err := applyEdits(assessment, out); err != nil {
		return err
	}

	title := text.Richf("`%s` → `%s`, in %s", before, after, pathNames(assessment.Paths))
	// assessment.Compare has set Unread to the errors in the user's files, and Rest to the count of changes without a hit.
	incomplete := assessment.Unread != nil
	verdict := policy.JudgeHits(cfg, title, hits, assessment.Rest, incomplete, assessment.Policy)
	reportErr := out.writeAndApplyFailOn(c.Context, verdict)
	if incomplete && assessment.Fix {
		return errors.Join(assessment.Unread, errors.New("no file was edited, since not all could be read"))
	}
	return cmp.Or(assessment.Unread, reportErr)
}

// applyEdits writes the files that --fix has edited or, for a dry run, prints their diff. The diff goes to standard
// output if the report is plain text. With any other format it goes to standard error, since a program may be parsing
// the report.
func applyEdits(assessment *impact.Assessment, out output) error {
	if !assessment.IsDryRun {
		return assessment.Edits.Write()
	}
	if len(assessment.Edits) == 0 {
		return nil
	}

	to := out.env.Stdout
	if out.format != report.FormatText {
		to = out.env.Stderr
	}
	_, err := fmt.Fprintln(to, assessment.Edits.Diff())
	return err
}
