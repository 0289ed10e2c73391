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

func dryRunFlag() cli.Flag {
	return &cli.BoolFlag{Name: "dry-run", Usage: "print the text and write nothing to GitHub; this needs no token"}
}

// releaseFlags are the flags that prepare and release share.
func releaseFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"},
		offlineFlag(),
	}
	return append(flags, githubFlags()...)
}

// releaseRequest turns the flags that prepare and release share into a request for a workspace. client may be nil.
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

// reportRefusal prints why the gate refuses a release, and gives the error that fails the command.
// In a workflow, the report has annotations on the lines of the schemas.
func reportRefusal(c *cli.Context, env command.Env, p *plan.Plan) error {
	format := report.FormatText
	verdict := p.Verdict
	if stepOf(env).InWorkflow() {
		anchors := report.Anchors{Files: p.End, Dir: env.Dir, FromRoot: true, Config: c.String("config"), Getenv: env.Getenv}
		format = report.FormatActions
		verdict = anchors.Apply(c.Context, verdict)
	}

	if err := report.Write(env.Stdout, format, verdict, report.Options{Color: env.Color()}); err != nil {
		return err
	}
	return command.ErrFailed
}

// stepOf is the GitHub Actions step that the command runs in. Outside a workflow, it only logs to standard error.
func stepOf(env command.Env) actions.Step { return actions.Step{Getenv: env.Getenv, Log: env.Stderr} }

// newGitHubClient makes a client from the environment, --repo and --api-url. A run that is to write needs
// a repository and a token. One that is not, and that names no repository, gets a nil client and no error.
func newGitHubClient(c *cli.Context, env command.Env, toWrite bool) (*github.Client, error) {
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
	case options.Repository == "" && !toWrite:
		return nil, nil
	case options.Repository == "":
		return nil, command.Usagef(c, "name the repository with --repo OWNER/NAME, or give --dry-run")
	case options.Token == "" && toWrite:
		return nil, errors.New("set GITHUB_TOKEN or GH_TOKEN, or give --dry-run")
	}
	return github.New(options)
}
