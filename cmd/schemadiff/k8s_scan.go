package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func scanCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "scan",
		Usage:     "find the apiVersions and fields in manifests that a Kubernetes release does not take",
		ArgsUsage: "PATH...",
		Description: "Each PATH is a file, a folder, git:REF:PATH, or - for standard input:\n\n" +
			"   helm template ./chart | schemadiff k8s scan - --target 1.32-1.36\n\n" +
			"In a cluster's export, Helm's releases, last-applied-configuration and managedFields are read too.",
		Flags: append(reportFlags(),
			&cli.StringSliceFlag{Name: "target", Usage: "check against `RELEASES`, such as 1.32 or 1.32-1.36 (default: the config's, or the newest in the table)"},
			configFlag(),
		),
		Action: func(c *cli.Context) error { return runScan(c, env) },
	}
}

func runScan(c *cli.Context, env command.Env) error {
	out, err := newOutput(c, env)
	if err != nil {
		return err
	}
	if c.NArg() == 0 {
		return command.Usagef(c, "name at least one file or folder of manifests, or - for standard input")
	}
	cfg, err := config.LoadFromDisk(c.Context, env.Dir, c.String("config"))
	if err != nil {
		return err
	}
	targets, err := releasesFlag(c, "target")
	if err != nil {
		return err
	}
	table := k8sversions.Embedded()
	targets = cmp.Or(targets, cfg.Kubernetes.Versions.Releases, k8sversions.Only(table.Newest()))
	scanned, err := scan.New(table, targets)
	if err != nil {
		return err
	}
	files, errs := env.Sources().ReadEach(c.Context, c.Args().Slice(), tree.IsDocument)
	scanned.Unreadable(errs...)
	scanned.Check(files...)
	what, unread := pathNames(c.Args().Slice()), errors.Join(scanned.Problems()...)
	if scanned.IsEmpty() {
		return cmp.Or(unread, fmt.Errorf("%s: there is no Kubernetes manifest here", what))
	}
	verdict := policy.JudgeManifests(cfg, fmt.Sprintf("Manifests in %s, against Kubernetes %s", what, targets), scanned.Result(), out.judging(versioning.Tag{}))
	verdict.Conclusion, verdict.Incomplete = scanned.Conclusion(), unread != nil
	return cmp.Or(unread, out.finish(c.Context, verdict))
}

// pathNames names PATH arguments in a title.
func pathNames(paths []string) string {
	return strings.Join(lists.Distinct(paths, func(path string) string {
		if path == "-" {
			return "standard input"
		}
		return path
	}), ", ")
}
