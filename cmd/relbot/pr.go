package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/pullrequest"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/policy"
)

var commentModes = text.List(config.CommentMode("").Choices(), "or")

func prCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "pr",
		Usage: "report a pull request's schema changes in one comment that stays current",
		Description: "In GitHub Actions the event names the pull request. Elsewhere give --repo and --pr, or\n" +
			"preview a branch with --dry-run --base main. The token comes from GITHUB_TOKEN or GH_TOKEN.",
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "pr", Usage: "the pull request's `NUMBER`", DefaultText: "the event's"},
			&cli.StringFlag{Name: "base", Usage: "the `REF` that the pull request is to be merged into", DefaultText: "its own"},
			&cli.StringFlag{Name: "head", Usage: "the `REF` to be merged", DefaultText: "its own, or HEAD"},
			&cli.StringFlag{Name: "old", TakesFile: true, Usage: "compare `SOURCE` with --new, not the schemas that are found"},
			&cli.StringFlag{Name: "new", TakesFile: true, Usage: "the `SOURCE` to compare --old with"},
			&cli.StringFlag{Name: "report", TakesFile: true, Usage: "post the JSON report in `FILE`, and compare nothing"},
			&cli.StringFlag{Name: "fail-on", Value: string(policy.FailOnBreaking), Usage: "exit 1 from this `SEVERITY` up: breaking, risky or never"},
			&cli.StringFlag{Name: "comment", Usage: "`WHEN` to comment: " + commentModes, DefaultText: "the config's, or always"},
			&cli.StringFlag{Name: "id", DefaultText: "the project's name, or " + pullrequest.DefaultID, Usage: "keep the comment and check run apart from others, by `NAME`"},
			&cli.StringFlag{Name: "output", TakesFile: true, Usage: "save the JSON report as `FILE`", DefaultText: "in $RUNNER_TEMP"},
			dryRunFlag(),
		}, githubFlags()...),
		Action: func(c *cli.Context) error {
			options, err := prOptions(c, env)
			if err != nil {
				return err
			}
			passed, err := pullrequest.Run(c.Context, options)
			if err == nil && !passed {
				return command.ErrFailed
			}
			return err
		},
	}
}

func prOptions(c *cli.Context, env command.Env) (options pullrequest.Options, err error) {
	options = pullrequest.Options{
		Number: c.Int("pr"), Base: c.String("base"), Head: c.String("head"),
		Old: c.String("old"), New: c.String("new"), Report: c.String("report"),
		Config: c.String("config"), Project: c.String("project"), ID: c.String("id"), DryRun: c.Bool("dry-run"), Probe: probeChoice(c),
		Comment: config.CommentMode(c.String("comment")), Sources: env.Sources(), Step: stepOf(env), Stdout: env.Stdout, Now: env.Now(),
	}
	switch {
	case c.Args().Present():
		return options, command.Usagef(c, "pr takes only flags, not %q", c.Args().First())
	case (options.Old == "") != (options.New == ""):
		return options, command.Usagef(c, "--old and --new go together")
	case options.Old != "" && options.Report != "":
		return options, command.Usagef(c, "give --old and --new, or --report, but not both")
	case c.IsSet("pr") && options.Number <= 0:
		return options, command.Usagef(c, "--pr takes a pull request's number, not %d", options.Number)
	case c.IsSet("comment") && !slices.Contains(options.Comment.Choices(), c.String("comment")):
		return options, command.Usagef(c, "--comment takes %s, not %q", commentModes, options.Comment)
	case c.IsSet("id") && !config.PlainName.MatchString(options.ID):
		return options, command.Usagef(c, "--id takes up to 50 letters, digits, dots, dashes and underscores, not %q", options.ID)
	}
	// A github: source takes the token along, so it has to go to the same server.
	options.Sources.Getenv = func(name string) string {
		if name == "GITHUB_API_URL" && c.String("api-url") != "" {
			return c.String("api-url")
		}
		return env.Getenv(name)
	}
	if output := c.String("output"); output != "" {
		options.Output = env.Path(output)
	}
	if options.FailOn, err = policy.ParseFailOn(c.String("fail-on")); err != nil {
		return options, err
	}
	if options.Client, err = newGitHubClient(c, env, !options.DryRun); err == nil && options.Client == nil && options.Number != 0 {
		err = command.Usagef(c, "--pr needs --repo OWNER/NAME")
	}
	return options, err
}
