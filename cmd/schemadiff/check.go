package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func checkCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "say whether this repository may ship under a version number, or from its release branch",
		Description: "Compares the schemas in the working tree with those of the previous release. A patch release takes\n" +
			"no additions, and a minor release no breaks. With no version and no release branch, breaks fail\n" +
			"unless release.next in the config plans a release that takes them.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "version", Usage: "the `VERSION` to be released, such as v1.2.3"},
			&cli.StringFlag{Name: "base", Usage: "compare with the merge base of HEAD and `REF`, not with a release"},
			&cli.StringFlag{Name: "branch", Usage: "apply the rules of the branch `NAME`", DefaultText: "the current one"},
			&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"},
			configFlag(), command.ProjectFlag(), command.ProbeFlag(),
		}, gateReportFlags()...),
		Action: func(c *cli.Context) error {
			out, err := newOutput(c, env)
			if err != nil {
				return err
			}
			request, err := checkRequest(c, out)
			if err != nil {
				return err
			}
			p, err := plan.ForGate(c.Context, request)
			if err != nil {
				return err
			}
			out.anchors.Files, out.anchors.FromRoot = p.End, true
			if err := out.write(c.Context, p.Verdict); err != nil {
				return err
			}
			if !p.Verdict.Release.Passed && out.failOn != policy.FailNever {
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

func checkRequest(c *cli.Context, out output) (request plan.Request, err error) {
	env := out.env
	switch {
	case c.NArg() > 0:
		return request, command.Usagef(c, "check takes no arguments; name a version with --version")
	case c.IsSet("base") && c.String("base") == "":
		return request, command.Usagef(c, "--base is empty")
	}
	request = plan.Request{
		History: versioning.History{Repo: git.Repo{Dir: env.Dir}}, Uncommitted: true,
		Base: c.String("base"), Branch: c.String("branch"), FirstRelease: c.Bool("first-release"), Judging: policy.Options{Now: env.Now(), All: out.all},
	}
	// An empty --branch asks for no branch's rules.
	if c.IsSet("branch") {
		request.Branch = cmp.Or(request.Branch, "HEAD")
	}
	// "never" changes only the exit status, and the report still gives the answer.
	if c.IsSet("fail-on") && out.failOn != policy.FailNever {
		request.Judging.FailOn = out.failOn
	}
	if request.Version, err = versionFlag(c); err == nil {
		request.Options, err = planOptions(c, env, request.Version)
	}
	return request, err
}

// planOptions reads the config of the project that --project or a version's prefix names.
func planOptions(c *cli.Context, env command.Env, version versioning.Tag) (plan.Options, error) {
	cfg, err := config.LoadForProject(c.Context, env.Dir, c.String("config"), c.String("project"), version)
	return plan.Options{Config: cfg, Probe: probe.Choice(command.FlagValue(c, "probe")), Getenv: env.Getenv, Log: env.Stderr}, err
}
