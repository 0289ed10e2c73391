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

// reportFlags are the flags of a command that prints the verdict on a comparison.
func reportFlags() []cli.Flag {
	return verdictFlags("list the safe changes, every place of each change, and what a probe did not determine")
}

// inspectionFlags returns --format, --fail-on and --all for a command that prints a verdict without comparing two
// releases, such as "schemadiff k8s scan". Such a command runs no probe, so its help for --all mentions none.
func inspectionFlags() []cli.Flag {
	return verdictFlags("list the safe findings, and every place of each finding")
}

// verdictFlags are the flags of every command that prints a verdict. allUsage is the help line of --all.
func verdictFlags(allUsage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:  "format",
			Value: string(report.FormatText),
			Usage: "write the report as `FORMAT`: " + text.List(report.FormatNames(), "or"),
		},
		&cli.StringFlag{
			Name:  "fail-on",
			Value: string(policy.FailOnBreaking),
			Usage: "exit 1 from this `SEVERITY` up: breaking, risky or never",
		},
		&cli.BoolFlag{Name: "all", Usage: allUsage},
	}
}

// configFlag defines --config, which names a config file other than the repository's own.
func configFlag() cli.Flag {
	return &cli.StringFlag{
		Name:        "config",
		TakesFile:   true,
		Usage:       "read the config from `FILE`",
		DefaultText: config.File + " at the repository's root",
	}
}

// loadConfig loads the config that --config names, or else the one at the repository's root, if there is one.
func loadConfig(c *cli.Context, env command.Env) (config.Config, error) {
	return config.LoadFromDisk(c.Context, env.Dir, c.String("config"))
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

// output is how a command prints its verdict and when that fails it, as --format, --fail-on and --all say.
type output struct {
	env    command.Env
	format report.Format
	failOn policy.FailOn
	all    bool
	// anchors finds the lines that annotations go on. By default, the findings' paths start at the working directory.
	anchors report.Anchors
}

// newOutput reads the flags that every command with a verdict has: --format, --fail-on and --all.
func newOutput(c *cli.Context, env command.Env) (output, error) {
	format, err := report.ParseFormat(c.String("format"))
	if err != nil {
		return output{}, err
	}
	failOn, err := policy.ParseFailOn(c.String("fail-on"))
	if err != nil {
		return output{}, err
	}
	anchors := report.Anchors{Dir: env.Dir, Config: c.String("config"), Getenv: env.Getenv}
	return output{env: env, format: format, failOn: failOn, all: c.Bool("all"), anchors: anchors}, nil
}

// policyOptions returns the options with which package policy turns findings into a verdict: the current time and the
// version to be released, either of which can make a waiver expire, and the values of --fail-on and --all. version is
// the zero Tag if it is not known.
func (o output) policyOptions(version versioning.Tag) policy.Options {
	return policy.Options{Now: o.env.Now(), Version: version.Version, FailOn: o.failOn, All: o.all}
}

// write prints the verdict in the chosen format. For a format that points
// at lines of files, as GitHub's annotations do, it first finds each finding's line.
func (o output) write(ctx context.Context, verdict policy.Verdict) error {
	if o.format.IsAnchored() {
		verdict = o.anchors.Apply(ctx, verdict)
	}
	return report.Write(o.env.Stdout, o.format, verdict, report.Options{Color: o.env.Color(), All: o.all})
}

// writeAndApplyFailOn prints the verdict, and returns the error that makes the command exit 1 if a finding is as severe
// as --fail-on, or if some input could not be checked. With --fail-on never, neither fails the command.
func (o output) writeAndApplyFailOn(ctx context.Context, verdict policy.Verdict) error {
	if err := o.write(ctx, verdict); err != nil {
		return err
	}
	if verdict.Fails(o.failOn) {
		return command.ErrFailed
	}
	return nil
}
