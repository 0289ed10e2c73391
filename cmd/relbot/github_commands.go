package main

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/github"
)

// githubFlags are the flags of the commands that write to GitHub. The token has none, since other users can see arguments.
func githubFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "dry-run", Usage: "print the text and write nothing to GitHub; this needs no token"},
		&cli.StringFlag{Name: "repo", Usage: "the repository, as `OWNER/NAME`", DefaultText: "$GITHUB_REPOSITORY"},
		&cli.StringFlag{Name: "api-url", Usage: "the REST API's root `URL`", DefaultText: "$GITHUB_API_URL, or that of github.com"},
		&cli.StringFlag{Name: "config", TakesFile: true, Usage: "read the config from `FILE`", DefaultText: config.File + " at the repository's root"},
		command.ProjectFlag(), command.ProbeFlag(),
	}
}

func stepOf(env command.Env) actions.Step { return actions.Step{Getenv: env.Getenv, Log: env.Stderr} }

// newGitHubClient reads githubFlags. A dry run that names no repository gets no client.
func newGitHubClient(c *cli.Context, env command.Env) (*github.Client, error) {
	options := github.OptionsFromEnv(env.Getenv)
	options.Now, options.Log = env.Now, env.Stderr
	options.Repository = cmp.Or(c.String("repo"), options.Repository)
	if url := c.String("api-url"); url != "" && url != options.APIURL {
		options.APIURL, options.GraphQLURL = url, ""
	}
	switch dryRun := c.Bool("dry-run"); {
	case options.Repository == "" && dryRun:
		return nil, nil
	case options.Repository == "":
		return nil, command.Usagef(c, "name the repository with --repo OWNER/NAME, or give --dry-run")
	case options.Token == "" && !dryRun:
		return nil, errors.New("set GITHUB_TOKEN or GH_TOKEN, or give --dry-run")
	}
	return github.New(options)
}
