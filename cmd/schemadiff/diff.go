package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/install"
)

// diffCommand defines "schemadiff diff".
func diffCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "compare two schemas, and say what breaks and which version bump that needs",
		ArgsUsage: "OLD NEW",
		Description: "OLD and NEW are Pulumi schemas, Terraform schema dumps, Kubernetes OpenAPI specs or CRDs. " +
			"Each is a file,\n" +
			"a folder, - for standard input, git:REF:PATH, github:OWNER/REPO@REF:PATH, tfprovider:BINARY " +
			"or an https:// URL.",
		Flags: append(reportFlags(), configFlag(), command.ProbeFlag(),
			&cli.StringFlag{Name: "version", Usage: "take NEW as `VERSION`, which ends the waivers that run until then"}),
		Action: func(c *cli.Context) error { return runDiff(c, env) },
	}
}

// runDiff compares two sources, judges the findings by the config, and prints the report.
func runDiff(c *cli.Context, env command.Env) error {
	out, err := newOutput(c, env)
	if err != nil {
		return err
	}
	if c.NArg() != 2 {
		return command.Usagef(c, "diff takes two sources, OLD and NEW, and got %d", c.NArg())
	}
	version, err := versionFlag(c)
	if err != nil {
		return err
	}
	cfg, err := loadConfig(c, env)
	if err != nil {
		return err
	}

	before := c.Args().Get(0)
	after := c.Args().Get(1)
	comparer := install.Comparer(sourceComparer(c, env, cfg), cfg.Kubernetes.Versions.Releases)
	result, err := compare.Sources(c.Context, env.Sources(), before, after, comparer)
	if err != nil {
		return err
	}
	verdict := policy.Judge(cfg, text.Richf("`%s` → `%s`", before, after), result, out.policyOptions(version))
	out.anchors.New = after // Annotations go on the lines of the new side's files.
	return out.writeAndApplyFailOn(c.Context, verdict)
}

// sourceComparer returns the function that compares the schemas of two SOURCE arguments. With --probe, that function
// also probes the two Terraform providers. The config's "probe: true" has no effect here, since it applies only to the
// schemas that the config lists.
func sourceComparer(c *cli.Context, env command.Env, cfg config.Config) compare.Comparer {
	return probe.Options{Config: cfg, Log: env.Stderr}.Comparer(c.Bool("probe"))
}
