package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/bot/release"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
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
			offlineFlag(),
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
	prepared, warnings, err := release.Prepare(c.Context, workspace.Request{
		Dir: env.Dir, Config: c.String("config"), Project: c.String("project"), FirstRelease: c.Bool("first-release"),
		GitHub: client, Offline: client == nil || c.Bool("offline"), Probe: probeChoice(c), Getenv: env.Getenv, Now: env.Now(), Log: env.Stderr,
	}, tag, c.Bool("dry-run") || c.Bool("draft"))
	for _, warning := range warnings {
		stepOf(env).Warn(warning)
	}
	if err != nil {
		return err
	}
	if c.Bool("dry-run") {
		_, err := fmt.Fprint(env.Stdout, text.Lines(strings.ReplaceAll(prepared.Preview(), "\t", "    ")))
		return err
	}
	prepared.Pushed = env.Getenv("GITHUB_REF") == "refs/tags/"+tag.Name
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
