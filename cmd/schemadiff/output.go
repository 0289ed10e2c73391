package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// reportFlags are the flags of every command that prints a verdict.
func reportFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Value: string(report.FormatText), Usage: "write the report as `FORMAT`: " + text.List(report.FormatNames(), "or")},
		&cli.StringFlag{Name: "fail-on", Value: string(policy.FailOnBreaking), Usage: "exit 1 from this `SEVERITY` up: breaking, risky or never"},
		&cli.BoolFlag{Name: "all", Usage: "list the safe changes, every place of each change, and what a probe did not determine"},
	}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", TakesFile: true, Usage: "read the config from `FILE`", DefaultText: config.File + " at the repository's root"}
}

// versionFlag is the parsed --version, and the zero Tag without one.
func versionFlag(c *cli.Context) (versioning.Tag, error) {
	if !c.IsSet("version") {
		return versioning.Tag{}, nil
	}
	version, err := versioning.ParseVersion(c.String("version"))
	if err != nil {
		return versioning.Tag{}, command.Usagef(c, "--version: %w", err)
	}
	return version, nil
}

// output is the parsed reportFlags.
type output struct {
	env    command.Env
	format report.Format
	failOn policy.FailOn
	all    bool
	// anchors starts as that of a command whose paths are the user's own.
	anchors report.Anchors
}

func newOutput(c *cli.Context, env command.Env) (output, error) {
	format, err := report.ParseFormat(c.String("format"))
	if err != nil {
		return output{}, err
	}
	failOn, err := policy.ParseFailOn(c.String("fail-on"))
	anchors := report.Anchors{Dir: env.Dir, Config: c.String("config"), Getenv: env.Getenv}
	return output{env: env, format: format, failOn: failOn, all: c.Bool("all"), anchors: anchors}, err
}

// judging has findings judged as those of a version, which may be the zero Tag.
func (o output) judging(version versioning.Tag) policy.Options {
	return policy.Options{Now: o.env.Now(), Version: version.Version, FailOn: o.failOn, All: o.all}
}

func (o output) write(ctx context.Context, verdict policy.Verdict) error {
	if o.format.IsAnchored() {
		verdict = o.anchors.Apply(ctx, verdict)
	}
	return report.Write(o.env.Stdout, o.format, verdict, report.Options{Color: o.env.Color(), All: o.all})
}

// finish writes the verdict, and fails the command if a finding reaches --fail-on.
func (o output) finish(ctx context.Context, verdict policy.Verdict) error {
	if err := o.write(ctx, verdict); err != nil {
		return err
	}
	if verdict.Fails(o.failOn) {
		return command.ErrFailed
	}
	return nil
}
