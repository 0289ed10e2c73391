package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/bot/release"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func releaseCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "release",
		Usage: "create or update a tag's GitHub release, from the changelog and the schema report",
		Description: "It is safe to repeat, and keeps any text that others have put in the release. A backport or a\n" +
			"pre-release never becomes Latest. The token comes from GITHUB_TOKEN or GH_TOKEN.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "tag", Usage: "the `TAG` to release, such as v1.2.3", DefaultText: "the one that started the workflow"},
			&cli.BoolFlag{Name: "draft", Usage: "make a new release a draft; --draft=false publishes a draft", DisableDefaultText: true},
			&cli.BoolFlag{Name: "first-release", Usage: "accept that no earlier release is found"},
		}, githubFlags()...),
		Action: func(c *cli.Context) error { return runRelease(c, env) },
	}
}

func runRelease(c *cli.Context, env command.Env) error {
	tag, err := releaseTag(c, env)
	if err != nil {
		return err
	}
	client, err := newGitHubClient(c, env)
	if err != nil {
		return err
	}
	prepared, err := planRelease(c, env, tag, client)
	if errors.Is(err, plan.ErrNoBaseline) {
		return fmt.Errorf("%w, or pass --first-release if there is none", err)
	} else if err != nil {
		return err
	}
	if c.Bool("dry-run") {
		_, err := fmt.Fprint(env.Stdout, text.Lines(strings.ReplaceAll(prepared.Preview(), "\t", "    ")))
		return err
	}
	written, outcome, err := prepared.Publish(c.Context, client, releaseVisibility(c))
	if err != nil {
		return err
	}
	stepOf(env).Say(outcome + ": " + written.URL)
	return stepOf(env).SetOutputs(actions.Output{Name: "release-url", Value: written.URL})
}

func releaseTag(c *cli.Context, env command.Env) (versioning.Tag, error) {
	pushed, isTag := strings.CutPrefix(env.Getenv("GITHUB_REF"), "refs/tags/")
	switch {
	case c.Args().Present():
		return versioning.Tag{}, command.Usagef(c, "release takes only flags; name the tag with --tag")
	case c.IsSet("tag"):
		return versioning.ParseVersion(c.String("tag"))
	case isTag:
		return versioning.ParseVersion(pushed)
	}
	return versioning.Tag{}, command.Usagef(c, "name the tag with --tag")
}

func releaseVisibility(c *cli.Context) release.Visibility {
	switch {
	case c.Bool("draft"):
		return release.Draft
	case c.IsSet("draft"):
		return release.Published
	}
	return release.AsItIs
}

func planRelease(c *cli.Context, env command.Env, tag versioning.Tag, client *github.Client) (release.Plan, error) {
	cfg, err := plan.LoadConfig(env.Dir, c.String("config"))
	if err != nil {
		return release.Plan{}, err
	}
	var noteWarnings []string
	prepared, warnings, err := release.Request{
		Repo: git.Repo{Dir: env.Dir}, Tag: tag,
		AllowUntagged: c.Bool("dry-run") || c.Bool("draft"), FirstRelease: c.Bool("first-release"),
		Options: plan.Options{Config: cfg, Getenv: env.Getenv, Log: env.Stderr},
		Judging: policy.Options{Now: env.Now(), Version: tag.Version},
		Notes: func(ctx context.Context, ref string) (notes string, err error) {
			notes, noteWarnings, err = workspace.Body(ctx, workspace.Request{
				Dir: env.Dir, Config: c.String("config"), To: ref, Version: tag.Name, FirstRelease: c.Bool("first-release"), WithoutReport: true,
				GitHub: client, Offline: client == nil, Getenv: env.Getenv, Now: env.Now(), Log: env.Stderr,
			})
			return notes, err
		},
	}.Prepare(c.Context)
	for _, warning := range append(warnings, noteWarnings...) {
		stepOf(env).Warn(warning)
	}
	return prepared, err
}
