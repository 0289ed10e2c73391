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

// githubFlags are the flags of the commands that write to GitHub. The token has none, since other users can see arguments.
func githubFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "repo", Usage: "the repository, as `OWNER/NAME`", DefaultText: "$GITHUB_REPOSITORY"},
		&cli.StringFlag{Name: "api-url", Usage: "the REST API's root `URL`", DefaultText: "$GITHUB_API_URL, or that of github.com"},
		&cli.StringFlag{Name: "config", TakesFile: true, Usage: "read the config from `FILE`", DefaultText: config.File + " at the repository's root"},
		command.ProjectFlag(), command.ProbeFlag(),
	}
}

func dryRunFlag() cli.Flag {
	return &cli.BoolFlag{Name: "dry-run", Usage: "print the text and write nothing to GitHub; this needs no token"}
}

// releaseFlags are the flags that prepare and release share.
func releaseFlags() []cli.Flag {
	return append([]cli.Flag{&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"}, offlineFlag()}, githubFlags()...)
}

// releaseRequest reads releaseFlags. client may be nil.
func releaseRequest(c *cli.Context, env command.Env, client *github.Client) workspace.Request {
	return workspace.Request{
		Dir: env.Dir, Config: c.String("config"), Project: c.String("project"), FirstRelease: c.Bool("first-release"),
		GitHub: client, Offline: c.Bool("offline"), Probe: probeChoice(c), Getenv: env.Getenv, Now: env.Now(), Log: env.Stderr,
	}
}

// refuse prints the report of a closed gate, and fails the command.
func refuse(c *cli.Context, env command.Env, p *plan.Plan) error {
	format, verdict := report.FormatText, p.Verdict
	if stepOf(env).InWorkflow() {
		anchors := report.Anchors{Files: p.End, Dir: env.Dir, FromRoot: true, Config: c.String("config"), Getenv: env.Getenv}
		format, verdict = report.FormatActions, anchors.Apply(c.Context, verdict)
	}
	return cmp.Or(report.Write(env.Stdout, format, verdict, report.Options{Color: env.Color()}), command.ErrFailed)
}

func stepOf(env command.Env) actions.Step { return actions.Step{Getenv: env.Getenv, Log: env.Stderr} }

// newGitHubClient reads githubFlags. A run that is not to write, and names no repository, gets no client.
func newGitHubClient(c *cli.Context, env command.Env, toWrite bool) (*github.Client, error) {
	options := github.OptionsFromEnv(env.Getenv)
	options.Now, options.Log = env.Now, env.Stderr
	options.Repository = cmp.Or(c.String("repo"), options.Repository)
	if url := c.String("api-url"); url != "" && url != options.APIURL {
		options.APIURL, options.GraphQLURL = url, ""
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
