package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/policy"
)

func checkCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "say whether this repository may ship under a version number, or from its release branch",
		Description: "Compares the schemas in the working tree with those of the previous release. A patch release takes\n" +
			"no additions, and a minor release no breaks. With no version and no release branch, breaks fail.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "version", Usage: "the `VERSION` to be released, such as v1.2.3"},
			&cli.StringFlag{Name: "base", Usage: "compare with the merge base of HEAD and `REF`, not with a release"},
			&cli.StringFlag{Name: "branch", Usage: "apply the rules of the branch `NAME`", DefaultText: "the current one"},
			&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"},
			configFlag(),
		}, gateReportFlags()...),
		Action: func(c *cli.Context) error {
			out, err := newOutput(c, env)
			if err != nil {
				return err
			}
			check, err := newCheck(c, out)
			if err != nil {
				return err
			}
			verdict, err := check.Run(c.Context)
			if errors.Is(err, plan.ErrNoBaseline) {
				return fmt.Errorf("%w, or pass --first-release if there is none", err)
			} else if err != nil {
				return err
			}
			if err := out.write(verdict); err != nil {
				return err
			}
			if !verdict.Release.Passed && out.failOn != policy.FailNever {
				return command.ErrFailed
			}
			return nil
		},
	}
}

// gateReportFlags is reportFlags with --fail-on described as it acts here, beside the version's own limit.
func gateReportFlags() []cli.Flag {
	flags := reportFlags()
	for _, flag := range flags {
		if failOn, ok := flag.(*cli.StringFlag); ok && failOn.Name == "fail-on" {
			failOn.Usage = "also fail from this `SEVERITY` up, breaking or risky; with never, exit 0 whatever the answer"
			failOn.DefaultText = "what the version allows"
		}
	}
	return flags
}

func newCheck(c *cli.Context, out output) (check plan.Check, err error) {
	env := out.env
	switch {
	case c.NArg() > 0:
		return check, command.Usagef(c, "check takes no arguments; name a version with --version")
	case c.IsSet("base") && c.String("base") == "":
		return check, command.Usagef(c, "--base is empty")
	}
	check = plan.Check{
		Repo: git.Repo{Dir: env.Dir}, Base: c.String("base"), Branch: c.String("branch"), FirstRelease: c.Bool("first-release"),
		Gate: policy.Gate{Now: env.Now(), All: out.all},
	}
	// "never" changes only the exit status, and the report still gives the answer.
	if c.IsSet("fail-on") && out.failOn != policy.FailNever {
		check.Gate.FailOn = out.failOn
	}
	if check.Gate.Version, err = versionFlag(c); err != nil {
		return check, err
	}
	if check.Options, err = projectOptions(c, env); err != nil {
		return check, err
	}
	if !c.IsSet("branch") {
		check.Branch, err = plan.CurrentBranch(c.Context, check.Repo, env.Getenv)
	}
	return check, err
}

func projectOptions(c *cli.Context, env command.Env) (plan.Options, error) {
	cfg, err := plan.LoadConfig(env.Dir, c.String("config"))
	return plan.Options{Config: cfg, Getenv: env.Getenv, Log: env.Stderr}, err
}
