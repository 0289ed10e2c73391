package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/bot/release"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func releaseCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "release",
		Usage: "create or update a tag's GitHub release, or tag and release a merged release pull request",
		Description: "It is safe to repeat, and keeps any text that others have put in the release. A backport or a\n" +
			"pre-release never becomes Latest. The token comes from GITHUB_TOKEN or GH_TOKEN.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "tag", Usage: "the `TAG` to release, such as v1.2.3", DefaultText: "the one that started the workflow, or that of the merged release pull request"},
			&cli.BoolFlag{Name: "draft", Usage: "make a new release a draft; --draft=false publishes a draft", DisableDefaultText: true},
			dryRunFlag(),
		}, releaseFlags()...),
		Action: func(c *cli.Context) error { return runRelease(c, env) },
	}
}

func runRelease(c *cli.Context, env command.Env) error {
	tag, err := releaseTag(c, env)
	if err != nil {
		return err
	}
	client, err := newGitHubClient(c, env, !c.Bool("dry-run"))
	if err != nil {
		return err
	}
	request := releaseRequest(c, env, client)
	request.Offline = request.Offline || client == nil
	if !tag.Exists() {
		if client == nil || !client.HasToken() {
			return command.Usagef(c, "name the tag with --tag, or set GITHUB_TOKEN to look for a merged release pull request")
		}
		merged, err := release.FindMerged(c.Context, request, client, tag, releaseVisibility(c))
		if err != nil {
			return err
		}
		return releaseMerged(c, env, client, merged)
	}
	composed, warnings, err := release.Compose(c.Context, request, tag, c.Bool("dry-run") || c.Bool("draft"))
	if errors.Is(err, release.ErrNoTag) {
		// Unless a merged pull request has prepared this very tag, its absence is the error to tell of.
		if merged, mergedErr := release.FindMerged(c.Context, request, client, tag, releaseVisibility(c)); mergedErr == nil && merged.Tag.Name == tag.Name {
			return releaseMerged(c, env, client, merged)
		}
	}
	if stepOf(env).Warn(warnings...); err != nil {
		return err
	}
	composed.Pushed = env.Getenv("GITHUB_REF") == "refs/tags/"+tag.Name
	return publish(c, env, client, composed)
}

func releaseMerged(c *cli.Context, env command.Env, client *github.Client, merged release.Merged) error {
	if merged.Idle != "" {
		stepOf(env).Say(merged.Idle)
		return nil
	}
	composed, refusal, warnings, err := merged.Review(c.Context)
	if stepOf(env).Warn(warnings...); err != nil {
		return err
	} else if refusal != nil {
		if stepOf(env).Fail(refusal.Sentences...); refusal.Gate == nil {
			return command.ErrFailed
		}
		return refuse(c, env, refusal.Gate)
	}
	if !c.Bool("dry-run") {
		if made, err := merged.MakeTag(c.Context); err != nil {
			return err
		} else if made {
			stepOf(env).Say(fmt.Sprintf("Tagged %.12s as %s.", composed.Commit, composed.Tag.Name))
		}
	}
	return publish(c, env, client, composed)
}

func publish(c *cli.Context, env command.Env, client *github.Client, composed release.Composed) error {
	if c.Bool("dry-run") {
		_, err := fmt.Fprint(env.Stdout, text.Lines(strings.ReplaceAll(composed.Preview(), "\t", "    ")))
		return err
	}
	written, outcome, err := composed.Publish(c.Context, client, releaseVisibility(c))
	if err != nil {
		return err
	}
	stepOf(env).Say(outcome + ": " + written.URL)
	return stepOf(env).SetOutputs(actions.Output{Name: "release-url", Value: written.URL}, actions.Output{Name: "tag", Value: composed.Tag.Name})
}

// releaseTag is the zero Tag when neither a flag nor the workflow's event names one.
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
	return versioning.Tag{}, nil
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
