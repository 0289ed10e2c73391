package main

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/report"
)

// githubFlags are the flags of the commands that write to GitHub.
// There is none for the token, since other users of a machine can see a program's arguments.
func githubFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "repo", Usage: "the repository, as `OWNER/NAME`", DefaultText: "$GITHUB_REPOSITORY"},
		&cli.StringFlag{
			Name:        "api-url",
			Usage:       "the REST API's root `URL`",
			DefaultText: "$GITHUB_API_URL, or that of github.com",
		},
		&cli.StringFlag{
			Name:        "config",
			TakesFile:   true,
			Usage:       "read the config from `FILE`",
			DefaultText: config.File + " at the repository's root",
		},
		command.ProjectFlag(),
		command.ProbeFlag(),
	}
}

// dryRunFlag defines --dry-run for the commands that write to GitHub.
func dryRunFlag() cli.Flag {
	return &cli.BoolFlag{Name: "dry-run", Usage: "print the text and write nothing to GitHub; this needs no token"}
}

// releaseFlags returns the flags that "relbot prepare" and "relbot release" share.
func releaseFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"},
		offlineFlag(),
	}
	return append(flags, githubFlags()...)
}

// releaseRequest turns the flags that "relbot prepare" and "relbot release" share into the options for opening the
// repository with workspace.Open. client is for looking up pull requests. If it is nil, the workspace makes one from
// the environment, provided that this has a token.
func releaseRequest(c *cli.Context, env command.Env, client *github.Client) workspace.Request {
	return workspace.Request{
		Dir:          env.Dir,
		Config:       c.String("config"),
		Project:      c.String("project"),
		FirstRelease: c.Bool("first-release"),
		GitHub:       client,
		Offline:      c.Bool("offline"),
		Probe:        probeChoice(c),
		Getenv:       env.Getenv,
		Now:          env.Now(),
		Log:          env.Stderr,
	}
}

// reportRefusal prints the report of a release that the gate has refused, and returns the error that makes the command
// exit 1. In a GitHub Actions workflow, it prints the findings as annotations, which GitHub shows on the changed lines
// of the schema files.
func reportRefusal(c *cli.Context, env command.Env, p *plan.Plan) error {
	format := report.FormatText
	verdict := p.Verdict
	if actionsStep(env).InWorkflow() {
		// Anchors finds each finding's line in p.End, the files that were to be released.
		anchors := report.Anchors{Files: p.End, Dir: env.Dir, FromRoot: true, Config: c.String("config"), Getenv: env.Getenv}
		format = report.FormatActions
		verdict = anchors.Apply(c.Context, verdict)
	}

	if err := report.Write(env.Stdout, format, verdict, report.Options{Color: env.Color()}); err != nil {
		return err
	}
	return command.ErrFailed
}

// actionsStep returns the GitHub Actions step that the command runs in, through which it logs messages and sets
// outputs. Outside a workflow, the step only logs to standard error.
func actionsStep(env command.Env) actions.Step {
	return actions.Step{Getenv: env.Getenv, Log: env.Stderr}
}

// newGitHubClient makes a GitHub client from the environment, --repo and --api-url. If willWrite is set, it fails
// without a repository and a token. Otherwise GitHub is optional, as in a dry run, and it returns a nil client and no
// error when no repository is named.
func newGitHubClient(c *cli.Context, env command.Env, willWrite bool) (*github.Client, error) {
	options := github.OptionsFromEnv(env.Getenv)
	options.Now = env.Now
	options.Log = env.Stderr
	options.Repository = cmp.Or(c.String("repo"), options.Repository)
	if url := c.String("api-url"); url != "" && url != options.APIURL {
		options.APIURL = url
		// The environment's GraphQL address is that of another server.
		options.GraphQLURL = ""
	}

	switch {
	case options.Repository == "" && !willWrite:
		return nil, nil
	case options.Repository == "":
		return nil, command.Usagef(c, "name the repository with --repo OWNER/NAME, or give --dry-run")
	case options.Token == "" && willWrite:
		return nil, errors.New("set GITHUB_TOKEN or GH_TOKEN, or give --dry-run")
	}
	return github.New(options)
}
