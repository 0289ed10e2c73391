package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// checkCommand defines "schemadiff check", the release gate.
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
			&cli.StringFlag{
				Name:        "branch",
				Usage:       "apply the rules of the branch `NAME`",
				DefaultText: "the current one",
			},
			&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"},
			configFlag(),
			command.ProjectFlag(),
			command.ProbeFlag(),
		}, gateReportFlags()...),
		Action: func(c *cli.Context) error { return runCheck(c, env) },
	}
}

// gateReportFlags returns the usual report flags, with another help text for --fail-on. In "schemadiff check", the
// version already decides which findings fail, and --fail-on can only make that stricter or switch the failure off.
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

// runCheck asks the gate whether the working tree may be released, and prints the report.
// It fails the command if the gate refuses, unless --fail-on is never.
func runCheck(c *cli.Context, env command.Env) error {
	out, err := newOutput(c, env)
	if err != nil {
		return err
	}
	request, err := checkRequest(c, env, out)
	if err != nil {
		return err
	}
	p, err := plan.ForGate(c.Context, request)
	if err != nil {
		return err
	}

	// The findings are in the repository's own files, with paths that start at its root.
	out.anchors.Files = p.End
	out.anchors.FromRoot = true
	if err := out.write(c.Context, p.Verdict); err != nil {
		return err
	}
	if !p.Verdict.Release.Passed && out.failOn != policy.FailNever {
		return command.ErrFailed
	}
	return nil
}

// checkRequest turns the flags of "schemadiff check" into a request for package plan, which compares the working tree
// with the baseline and asks the gate. out holds the values of --fail-on and --all.
func checkRequest(c *cli.Context, env command.Env, out output) (plan.Request, error) {
	if c.NArg() > 0 {
		return plan.Request{}, command.Usagef(c, "check takes no arguments; name a version with --version")
	}
	if c.IsSet("base") && c.String("base") == "" {
		return plan.Request{}, command.Usagef(c, "--base is empty")
	}
	version, err := versionFlag(c)
	if err != nil {
		return plan.Request{}, err
	}
	options, err := planOptions(c, env, version)
	if err != nil {
		return plan.Request{}, err
	}

	// An explicit --branch "" turns off the rules for release branches. The plan would take "" to mean the current
	// branch, so it is given "HEAD", which is not the name of any branch.
	branch := c.String("branch")
	if c.IsSet("branch") && branch == "" {
		branch = "HEAD"
	}
	// "never" changes only the exit status, and the report still gives the answer.
	judging := policy.Options{Now: env.Now(), All: out.all}
	if c.IsSet("fail-on") && out.failOn != policy.FailNever {
		judging.FailOn = out.failOn
	}

	return plan.Request{
		Options:      options,
		History:      versioning.History{Repo: git.Repo{Dir: env.Dir}},
		Uncommitted:  true,
		Base:         c.String("base"),
		Branch:       branch,
		Version:      version,
		FirstRelease: c.Bool("first-release"),
		Judging:      judging,
	}, nil
}

// planOptions loads the config, and returns the options for comparing the repository's own schemas. If the config lists
// several projects, --project chooses one, or else the prefix of version does, as in sdk/v1.2.0, or else the working
// directory. version may be the zero Tag.
func planOptions(c *cli.Context, env command.Env, version versioning.Tag) (plan.Options, error) {
	cfg, err := config.LoadForProject(c.Context, env.Dir, c.String("config"), c.String("project"), version)
	if err != nil {
		return plan.Options{}, err
	}
	return plan.Options{
		Config: cfg,
		Probe:  probe.Choice(command.FlagValue(c, "probe")),
		Getenv: env.Getenv,
		Log:    env.Stderr,
	}, nil
}
