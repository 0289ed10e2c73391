package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func versionsCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "versions",
		Usage:     "compare the versions inside each CRD, to see what a conversion webhook has to translate",
		ArgsUsage: "CRD...",
		Flags:     append(reportFlags(), configFlag()),
		Action: func(c *cli.Context) error {
			out, err := newOutput(c, env)
			if err != nil {
				return err
			}
			if c.NArg() == 0 {
				return command.Usagef(c, "name at least one file or folder of CRDs")
			}
			cfg, err := config.LoadFromDisk(c.Context, env.Dir, c.String("config"))
			if err != nil {
				return err
			}
			crds, err := compare.LoadAll(c.Context, env.Sources(), c.Args().Slice())
			if err != nil {
				return err
			}
			names := strings.Join(c.Args().Slice(), ", ")
			if crds.Format != schema.CRD {
				return fmt.Errorf("%s: this is %s, and versions reads CRDs", names, crds.Format.Describe())
			}
			result, err := diff.Versions(crds)
			if err != nil {
				return err
			}
			verdict := policy.Judge(cfg, "Each version against the next, in "+names, result, out.judging(versioning.Tag{}))
			verdict.Inspection = true
			return out.finish(c.Context, verdict)
		},
	}
}
