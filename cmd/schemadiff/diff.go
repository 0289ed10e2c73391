package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
)

func diffCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "compare two schemas, and say what breaks and which version bump that needs",
		ArgsUsage: "OLD NEW",
		Description: "OLD and NEW are Pulumi schemas, Terraform schema dumps, Kubernetes OpenAPI specs or CRDs. Each is a file,\n" +
			"a folder, - for standard input, git:REF:PATH, github:OWNER/REPO@REF:PATH, tfprovider:BINARY or an https:// URL.",
		Flags: append(reportFlags(), configFlag(), command.ProbeFlag(),
			&cli.StringFlag{Name: "version", Usage: "take NEW as `VERSION`, which ends the waivers that run until then"}),
		Action: func(c *cli.Context) error {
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
			cfg, err := config.LoadFromDisk(c.Context, env.Dir, c.String("config"))
			if err != nil {
				return err
			}
			before, after := c.Args().Get(0), c.Args().Get(1)
			result, err := compare.Sources(c.Context, env.Sources(), before, after, sourceComparer(c, env, cfg))
			if err != nil {
				return err
			}
			out.anchors.New = after
			return out.finish(c.Context, policy.Judge(cfg, before+" → "+after, result, out.judging(version)))
		},
	}
}

// sourceComparer compares SOURCE arguments. They are none of the config's schemas, so only --probe has them probed.
func sourceComparer(c *cli.Context, env command.Env, cfg config.Config) compare.Comparer {
	return probe.Options{Config: cfg, Log: env.Stderr}.Comparer(c.Bool("probe"))
}
