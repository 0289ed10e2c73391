package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// scanCommand defines "schemadiff k8s scan".
func scanCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "scan",
		Usage:     "find the apiVersions and fields in manifests that a Kubernetes release does not take",
		ArgsUsage: "PATH...",
		Description: "Each PATH is a file, a folder, git:REF:PATH, or - for standard input:\n\n" +
			"   helm template ./chart | schemadiff k8s scan - --target 1.32-1.36\n\n" +
			"In a cluster's export, Helm's releases, last-applied-configuration and managedFields are read too.",
		Flags: append(inspectionFlags(),
			&cli.StringSliceFlag{
				Name:  "target",
				Usage: "check against `RELEASES`, such as 1.32 or 1.32-1.36 (default: the config's, or the newest in the table)",
			},
			configFlag(),
		),
		Action: func(c *cli.Context) error { return runScan(c, env) },
	}
}

// runScan checks manifests against the Kubernetes releases that --target or the config names, or else the newest one.
// If a file could not be read, it still prints the report on the others, and then ends with that error.
func runScan(c *cli.Context, env command.Env) error {
	out, err := newOutput(c, env)
	if err != nil {
		return err
	}
	if c.NArg() == 0 {
		return command.Usagef(c, "name at least one file or folder of manifests, or - for standard input")
	}
	cfg, err := loadConfig(c, env)
	if err != nil {
		return err
	}
	targets, err := releasesFlag(c, "target")
	if err != nil {
		return err
	}

	table := k8sversions.Embedded()
	targets = cmp.Or(targets, cfg.Kubernetes.Versions.Releases, kuberelease.Only(table.Newest()))
	scanned, err := scan.New(table, targets)
	if err != nil {
		return err
	}
	files, readErrs := env.Sources().ReadEach(c.Context, c.Args().Slice(), tree.IsDocument)
	scanned.Unreadable(readErrs...)
	step := progress.Begin(c.Context, "Checking %s", text.Count(len(files), "file"))
	scanned.Check(files...)
	step.End()

	paths := pathNames(c.Args().Slice())
	unread := errors.Join(scanned.Problems()...)
	if scanned.IsEmpty() {
		return cmp.Or(unread, fmt.Errorf("%s: there is no Kubernetes manifest here", paths))
	}

	title := text.Richf("Manifests in %s, against Kubernetes %s", paths, targets)
	verdict := policy.JudgeManifests(cfg, title, scanned.Result(), out.policyOptions(versioning.Tag{}))
	verdict.Conclusion = text.Plain(scanned.Conclusion())
	verdict.Incomplete = unread != nil
	reportErr := out.writeAndApplyFailOn(c.Context, verdict)
	return cmp.Or(unread, reportErr)
}

// pathNames lists PATH arguments for a report's title, each once, with "standard input" in place of "-".
func pathNames(paths []string) text.Rich {
	names := lists.Distinct(paths, func(path string) text.Rich {
		if path == "-" {
			return "standard input"
		}
		return text.AsCode(path)
	})
	return text.JoinRich(names, ", ")
}
