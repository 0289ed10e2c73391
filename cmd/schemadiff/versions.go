package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// versionsCommand defines "schemadiff versions".
func versionsCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "versions",
		Usage:     "compare the versions inside each CRD, to see what a conversion webhook has to translate",
		ArgsUsage: "CRD...",
		Flags:     append(inspectionFlags(), configFlag()),
		Action:    func(c *cli.Context) error { return runVersions(c, env) },
	}
}

// runVersions runs "schemadiff versions". It compares each API version inside a CRD with the next one, such as v1beta1
// with v1, to show what a conversion webhook has to translate, and prints the report.
func runVersions(c *cli.Context, env command.Env) error {
	out, err := newOutput(c, env)
	if err != nil {
		return err
	}
	if c.NArg() == 0 {
		return command.Usagef(c, "name at least one file or folder of CRDs")
	}
	cfg, err := loadConfig(c, env)
	if err != nil {
		return err
	}

	crds, err := compare.LoadAll(c.Context, env.Sources(), c.Args().Slice())
	if err != nil {
		return err
	}
	names := pathNames(c.Args().Slice())
	if crds.Format != schema.CRD {
		return fmt.Errorf("%s: this is %s, and versions reads CRDs", names, crds.Format.Describe())
	}
	result, err := diff.Versions(crds)
	if err != nil {
		return err
	}

	verdict := policy.Judge(cfg, "Each version against the next, in "+names, result, out.policyOptions(versioning.Tag{}))
	verdict.Inspection = true // No two releases are compared, so the report names no version bump.
	return out.writeAndApplyFailOn(c.Context, verdict)
}
