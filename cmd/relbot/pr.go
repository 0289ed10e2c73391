package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/pullrequest"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// commentModes lists the values of --comment, for its help and for its usage error.
var commentModes = text.List(config.CommentMode("").Choices(), "or")

// prCommand defines "relbot pr".
func prCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "pr",
		Usage: "report a pull request's schema changes in one comment that stays current",
		Description: "In GitHub Actions the event names the pull request. Elsewhere give --repo and --pr, or\n" +
			"preview a branch with --dry-run --base main. The token comes from GITHUB_TOKEN or GH_TOKEN.",
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "pr", Usage: "the pull request's `NUMBER`", DefaultText: "the event's"},
			&cli.StringFlag{
				Name:        "base",
				Usage:       "the `REF` that the pull request is to be merged into",
				DefaultText: "its own",
			},
			&cli.StringFlag{Name: "head", Usage: "the `REF` to be merged", DefaultText: "its own, or HEAD"},
			&cli.StringFlag{
				Name:      "old",
				TakesFile: true,
				Usage:     "compare `SOURCE` with --new, not the schemas that are found",
			},
			&cli.StringFlag{Name: "new", TakesFile: true, Usage: "the `SOURCE` to compare --old with"},
			&cli.StringFlag{
				Name:      "report",
				TakesFile: true,
				Usage:     "post the JSON report in `FILE`, and compare nothing",
			},
			&cli.StringFlag{
				Name:  "fail-on",
				Value: string(policy.FailOnBreaking),
				Usage: "exit 1 from this `SEVERITY` up: breaking, risky or never",
			},
			&cli.StringFlag{
				Name:        "comment",
				Usage:       "`WHEN` to comment: " + commentModes,
				DefaultText: "the config's, or always",
			},
			&cli.StringFlag{
				Name:        "id",
				DefaultText: "the project's name, or " + pullrequest.DefaultID,
				Usage:       "keep the comment and check run apart from others, by `NAME`",
			},
			&cli.StringFlag{
				Name:        "output",
				TakesFile:   true,
				Usage:       "save the JSON report as `FILE`",
				DefaultText: "in $RUNNER_TEMP",
			},
			dryRunFlag(),
		}, githubFlags()...),
		Action: func(c *cli.Context) error { return runPullRequest(c, env) },
	}
}

// runPullRequest reviews a pull request and reports on it, and fails the command if the pull request does not pass.
func runPullRequest(c *cli.Context, env command.Env) error {
	if err := checkPullRequestFlags(c); err != nil {
		return err
	}
	options, err := pullRequestOptions(c, env)
	if err != nil {
		return err
	}

	passed, err := pullrequest.Run(c.Context, options)
	if err != nil {
		return err
	}
	if !passed {
		return command.ErrFailed
	}
	return nil
}

// checkPullRequestFlags gives a usage error for arguments and flags that "relbot pr" does not take.
func checkPullRequestFlags(c *cli.Context) error {
	hasOld := c.String("old") != ""
	hasNew := c.String("new") != ""
	switch {
	case c.Args().Present():
		return command.Usagef(c, "pr takes only flags, not %q", c.Args().First())
	case hasOld != hasNew:
		return command.Usagef(c, "--old and --new go together")
	case hasOld && c.String("report") != "":
		return command.Usagef(c, "give --old and --new, or --report, but not both")
	case c.IsSet("pr") && c.Int("pr") <= 0:
		return command.Usagef(c, "--pr takes a pull request's number, not %d", c.Int("pr"))
	case c.IsSet("comment") && !slices.Contains(config.CommentMode("").Choices(), c.String("comment")):
		return command.Usagef(c, "--comment takes %s, not %q", commentModes, c.String("comment"))
	case c.IsSet("id") && !config.PlainName.MatchString(c.String("id")):
		return command.Usagef(c, "--id takes up to 50 letters, digits, dots, dashes and underscores, not %q", c.String("id"))
	}
	return nil
}

// pullRequestOptions turns the flags of "relbot pr" into the options of a review, with a client for GitHub.
func pullRequestOptions(c *cli.Context, env command.Env) (pullrequest.Options, error) {
	failOn, err := policy.ParseFailOn(c.String("fail-on"))
	if err != nil {
		return pullrequest.Options{}, err
	}
	client, err := newGitHubClient(c, env, !c.Bool("dry-run"))
	if err != nil {
		return pullrequest.Options{}, err
	}
	if client == nil && c.Int("pr") != 0 {
		return pullrequest.Options{}, command.Usagef(c, "--pr needs --repo OWNER/NAME")
	}
	output := c.String("output")
	if output != "" {
		output = env.Path(output)
	}

	return pullrequest.Options{
		Number:  c.Int("pr"),
		Base:    c.String("base"),
		Head:    c.String("head"),
		Old:     c.String("old"),
		New:     c.String("new"),
		Report:  c.String("report"),
		Config:  c.String("config"),
		Project: c.String("project"),
		FailOn:  failOn,
		Probe:   probeChoice(c),
		Comment: config.CommentMode(c.String("comment")),
		ID:      c.String("id"),
		Output:  output,
		DryRun:  c.Bool("dry-run"),
		Client:  client,
		Sources: sourceReaderFor(env, c.String("api-url")),
		Step:    actionsStep(env),
		Stdout:  env.Stdout,
		Now:     env.Now(),
	}, nil
}

// sourceReaderFor returns the reader of SOURCE arguments, with apiURL in place of GITHUB_API_URL unless it is empty. A
// source such as github:OWNER/REPO@REF:PATH is fetched with the token, so it has to go to the server that --api-url
// names, like the command's other requests.
func sourceReaderFor(env command.Env, apiURL string) *source.Reader {
	reader := env.Sources()
	reader.Getenv = func(name string) string {
		if name == "GITHUB_API_URL" && apiURL != "" {
			return apiURL
		}
		return env.Getenv(name)
	}
	return reader
}
